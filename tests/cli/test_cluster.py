"""Runs batches on a real Dask scheduler and its workers, each a process on loopback."""

import json
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from distributed import Client

from delvewright.analysis.runners import cluster
from delvewright.core import shipped
from tests import samples
from tests.processes import PATIENCE, restore_ctrl_c, wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SWEEP = ("sweep", "--size", "40x30", "--seeds", "1-6")
COMMAND = Path(sys.executable).with_name("delvewright")


class LocalCluster:
    """Starts Dask's processes in an empty folder, where a relative path finds nothing."""

    def __init__(self, folder, stack):
        self._folder = folder
        self._stack = stack
        self.workers = {}
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "at.json")
        file = folder / "at.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def add_workers(self, *names):
        for name in names:
            options = ("--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
            self.workers[name] = self._start("worker", self.address, *options)
        self.client.wait_for_workers(len(self.workers), PATIENCE)

    def loads(self):
        """Return for each worker how many results it holds, and how many tasks it has left."""
        return self.client.run_on_scheduler(
            lambda dask_scheduler: {
                worker.name: (len(worker.has_what), len(worker.processing))
                for worker in dask_scheduler.workers.values()
            }
        )

    def is_idle(self):
        running = self.client.run(lambda dask_worker: dask_worker.state.executing_count)
        return not any(running.values())

    @contextmanager
    def running(self, *arguments):
        command = [COMMAND, *map(str, arguments), "--scheduler", self.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, preexec_fn=restore_ctrl_c, **pipes) as program:
            try:
                yield program
            finally:
                program.kill()


@pytest.fixture(scope="module")
def local_cluster(tmp_path_factory):
    with ExitStack() as stack:
        local_cluster = LocalCluster(tmp_path_factory.mktemp("local_cluster"), stack)
        local_cluster.add_workers("kept")
        yield local_cluster


@pytest.fixture
def empty_cluster(tmp_path):
    with ExitStack() as stack:
        yield LocalCluster(tmp_path, stack)


def test_a_worker_killed_midway_changes_no_result(local_cluster, as_json):
    arguments = ("balance", shipped.DUNGEONS / "feud.toml", "--runs", 24, "--json")
    local_cluster.add_workers("doomed")
    with local_cluster.running(*arguments) as program:
        wait_until(lambda: (load := local_cluster.loads()["doomed"])[0] > 2 and load[1])
        local_cluster.workers.pop("doomed").kill()
        assert program.poll() is None
        out, err = program.communicate(timeout=PATIENCE)
    assert program.returncode == 0
    assert "Traceback" not in err
    assert list(local_cluster.loads()) == ["kept"]
    assert json.loads(out) == as_json(*arguments[:-1], "--jobs", 1)


def test_workers_need_none_of_the_files(local_cluster, as_json, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "formats/examples", tmp_path / "mill")
    monkeypatch.chdir(tmp_path)
    arguments = (*SWEEP, "mill/mill.toml", "--floor", 2, "--vary", "joinDist=0,20")
    alone = as_json(*arguments, "--jobs", 1)
    run_batch = cluster.ClusterRunner.map

    def with_the_files_gone(*arguments):
        shutil.rmtree("mill")
        return run_batch(*arguments)

    monkeypatch.setattr(cluster.ClusterRunner, "map", with_the_files_gone)
    assert as_json(*arguments, "--scheduler", local_cluster.address) == alone


def test_a_worker_follows_each_batchs_own_lua(local_cluster, as_json, write):
    rows = ("xxxxxxx", "xaaaaax", "@aaaaax", "xaaaaax", "xxxxxxx")
    vault = samples.crawl("DEPTH: D\nSUBST: a = .\n: fill(_G)", *rows)
    results = []
    for glyph, flags in (("x", ()), ("x", ("--no-lua",)), ("1", ())):
        path = write("a.des", f"{{{{ function fill(e) e.subst('. = {glyph}') end }}}}\n{vault}")
        arguments = (*SWEEP, "--vault", path, *flags)
        results.append(as_json(*arguments, "--scheduler", local_cluster.address))
        alone = subprocess.check_output([COMMAND, *arguments, "--jobs", "1", "--json"])
        assert results[-1] == json.loads(alone)
    assert len(set(map(json.dumps, results))) == 3


def test_a_floor_that_fails_is_reported_as_on_one_core(local_cluster, cli, write):
    sheet = write("a.toml", "format = 1\n[[floor]]\n[[floor.room]]\nat = [0, 0]\nkind = 'lair'")
    status, _, err = cli(*SWEEP, sheet, "--scheduler", local_cluster.address)
    assert status == 2
    assert err == cli(*SWEEP, sheet, "--jobs", 1)[2]


def test_another_release_is_refused(local_cluster, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_release", lambda: "99.0")
    status, _, err = cli(*SWEEP, "--scheduler", local_cluster.address)
    assert status == 2
    assert "the same results need 99.0 on every machine" in err


@pytest.mark.parametrize("machine", ["scheduler", "worker"])
def test_another_version_of_dask_is_reported_as_that(local_cluster, cli, request, machine):
    def pose_as_old(server):
        server.handlers["versions"] = lambda packages=(): {"packages": {"distributed": "2021.1"}}
        return server.address

    def restore(server):
        server.handlers["versions"] = server.versions

    def on_machine(change):
        if machine == "scheduler":
            return client.run_on_scheduler(lambda dask_scheduler: change(dask_scheduler))
        [result] = client.run(lambda dask_worker: change(dask_worker)).values()
        return result

    client = local_cluster.client
    request.addfinalizer(lambda: on_machine(restore))
    address = on_machine(pose_as_old)
    status, _, err = cli(*SWEEP, "--scheduler", local_cluster.address)
    assert status == 2
    assert err.startswith(f"{address}: Dask version mismatch: it has 2021.1, and this machine has")


def test_a_machine_that_lacks_the_package_is_named(local_cluster, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_release", lambda: "1.0")
    monkeypatch.setattr(cluster, "_PACKAGE", "not-installed")
    status, _, err = cli(*SWEEP, "--scheduler", local_cluster.address)
    assert status == 2
    assert err.startswith("tcp://127.0.0.1:")
    assert "has no not-installed" in err


def test_ctrl_c_stops_even_the_task_that_is_running(local_cluster):
    endless = ("--seconds", 600_000, "--set", "feudSight=0")
    with local_cluster.running("balance", shipped.DUNGEONS / "feud.toml", *endless) as program:
        wait_until(lambda: local_cluster.loads()["kept"] >= (1, 1) and not local_cluster.is_idle())
        program.send_signal(signal.SIGINT)
        _, err = program.communicate(timeout=PATIENCE)
    assert program.returncode == 130
    assert "Traceback" not in err
    wait_until(local_cluster.is_idle)


def test_a_scheduler_with_no_worker_or_one_that_dies_is_reported(empty_cluster, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_WITH_NO_WORKER", 0)
    status, _, err = cli(*SWEEP, "--scheduler", empty_cluster.address)
    assert status == 2
    assert "start one with dask worker" in err

    def tasks():
        return empty_cluster.client.run_on_scheduler(
            lambda dask_scheduler: len(dask_scheduler.tasks)
        )

    wait_until(lambda: not tasks())
    with empty_cluster.running(*SWEEP) as program:
        wait_until(tasks)
        empty_cluster.client.close()
        empty_cluster.scheduler.kill()
        _, err = program.communicate(timeout=PATIENCE)
    assert program.returncode == 2, err
    assert "went away" in err, err
    assert "Traceback" not in err, err


def test_an_address_where_nothing_listens_is_reported(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*deaf.getsockname())
        status, _, err = cli(*SWEEP, "--scheduler", address)
    assert status == 2
    assert err.startswith(f"--scheduler {address}: no Dask scheduler")


@pytest.mark.parametrize("address", ["", "host", "http://host:80", "host:99999"])
def test_what_is_no_address_is_refused(cli, address):
    status, _, err = cli(*SWEEP, "--scheduler", address)
    assert status == 2
    assert "expected a host and a port" in err


def test_jobs_and_a_scheduler_exclude_each_other(cli):
    status, _, err = cli(*SWEEP, "--jobs", 2, "--scheduler", "unused")
    assert status == 2
    assert "choose one" in err


@pytest.mark.parametrize("command", [SWEEP, ("balance", shipped.DUNGEONS / "feud.toml")])
def test_without_the_extra_the_flag_says_what_to_install(cli, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, out, err = cli(*command, "--scheduler", "unused")
    assert status == 2
    assert out == ""
    assert "pip install '.[cluster]'" in err


def test_a_search_and_a_delve_give_the_same_on_a_cluster(local_cluster, as_json, write):
    sheet = write("a.toml", samples.GAUNTLET)
    search = ("tune", "--size", "40x30", "--adjust", "trapsPerFloor", "--want", "traps=6..10")
    for arguments in (search, ("difficulty", sheet, "--runs", 6, "--heat", "die")):
        alone = as_json(*arguments, "--jobs", 1)
        assert as_json(*arguments, "--scheduler", local_cluster.address) == alone
