"""A real Dask scheduler and its workers, each a process on loopback."""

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
from tests.processes import PATIENCE, heed_ctrl_c, wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SWEEP = ("sweep", "--size", "40x30", "--seeds", "1-6")
COMMAND = Path(sys.executable).with_name("delvewright")


class Farm:
    """Its processes work in an empty folder, where a relative path finds nothing."""

    def __init__(self, folder, stack):
        self._folder, self._stack, self.workers = folder, stack, {}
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

    def hire(self, *names):
        for name in names:
            options = ("--name", name, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
            self.workers[name] = self._start("worker", self.address, *options)
        self.client.wait_for_workers(len(self.workers), PATIENCE)

    def loads(self):
        """By worker: the results that it holds, and the tasks that it has yet to finish."""
        return self.client.run_on_scheduler(
            lambda dask_scheduler: {
                each.name: (len(each.has_what), len(each.processing))
                for each in dask_scheduler.workers.values()
            }
        )

    def is_idle(self):
        running = self.client.run(lambda dask_worker: dask_worker.state.executing_count)
        return not any(running.values())

    @contextmanager
    def running(self, *arguments):
        command = [COMMAND, *map(str, arguments), "--scheduler", self.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, preexec_fn=heed_ctrl_c, **pipes) as program:
            try:
                yield program
            finally:
                program.kill()


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    with ExitStack() as stack:
        farm = Farm(tmp_path_factory.mktemp("farm"), stack)
        farm.hire("kept")
        yield farm


@pytest.fixture
def empty_farm(tmp_path):
    with ExitStack() as stack:
        yield Farm(tmp_path, stack)


def test_a_worker_killed_midway_changes_no_result(farm, as_json):
    arguments = ("balance", shipped.DUNGEONS / "feud.toml", "--runs", 24, "--json")
    farm.hire("doomed")
    with farm.running(*arguments) as program:
        wait_until(lambda: (load := farm.loads()["doomed"])[0] > 2 and load[1])
        farm.workers.pop("doomed").kill()
        assert program.poll() is None
        out, err = program.communicate(timeout=PATIENCE)
    assert (program.returncode, "Traceback" in err, list(farm.loads())) == (0, False, ["kept"])
    assert json.loads(out) == as_json(*arguments[:-1], "--jobs", 1)


def test_workers_need_none_of_the_files(farm, as_json, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "formats/examples", tmp_path / "mill")
    monkeypatch.chdir(tmp_path)
    arguments = (*SWEEP, "mill/mill.toml", "--floor", 2, "--vary", "joinDist=0,20")
    alone, connect = as_json(*arguments, "--jobs", 1), cluster.Cluster.map

    def with_the_files_gone(*arguments):
        shutil.rmtree("mill")
        return connect(*arguments)

    monkeypatch.setattr(cluster.Cluster, "map", with_the_files_gone)
    assert as_json(*arguments, "--scheduler", farm.address) == alone


def test_a_worker_follows_each_batchs_own_lua(farm, as_json, write):
    rows = ("xxxxxxx", "xaaaaax", "@aaaaax", "xaaaaax", "xxxxxxx")
    vault = samples.crawl("DEPTH: D\nSUBST: a = .\n: fill(_G)", *rows)
    results = []
    for glyph, flags in (("x", ()), ("x", ("--no-lua",)), ("1", ())):
        path = write("a.des", f"{{{{ function fill(e) e.subst('. = {glyph}') end }}}}\n{vault}")
        arguments = (*SWEEP, "--vault", path, *flags)
        results.append(as_json(*arguments, "--scheduler", farm.address))
        alone = subprocess.check_output([COMMAND, *arguments, "--jobs", "1", "--json"])
        assert results[-1] == json.loads(alone)
    assert results[0] != results[1] != results[2] != results[0]


def test_a_floor_that_fails_is_told_as_on_one_core(farm, cli, write):
    sheet = write("a.toml", "format = 1\n[[floor]]\n[[floor.room]]\nat = [0, 0]\nkind = 'lair'")
    status, _, err = cli(*SWEEP, sheet, "--scheduler", farm.address)
    assert (status, err) == (2, cli(*SWEEP, sheet, "--jobs", 1)[2])


def test_another_release_is_refused(farm, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_release", lambda: "99.0")
    status, _, err = cli(*SWEEP, "--scheduler", farm.address)
    assert (status, "the same results need 99.0 on every machine" in err) == (2, True)


def test_a_machine_that_lacks_the_package_is_named(farm, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_release", lambda: "1.0")
    monkeypatch.setattr(cluster, "_PACKAGE", "not-installed")
    status, _, err = cli(*SWEEP, "--scheduler", farm.address)
    assert (status, err.startswith("tcp://127.0.0.1:"), "has no not-installed" in err) == (
        2,
        True,
        True,
    )


def test_ctrl_c_stops_even_the_task_that_is_running(farm):
    endless = ("--seconds", 600_000, "--set", "feudSight=0")
    with farm.running("balance", shipped.DUNGEONS / "feud.toml", *endless) as program:
        wait_until(lambda: farm.loads()["kept"] >= (1, 1) and not farm.is_idle())
        program.send_signal(signal.SIGINT)
        _, err = program.communicate(timeout=PATIENCE)
    assert (program.returncode, "Traceback" in err) == (130, False)
    wait_until(farm.is_idle)


def test_a_scheduler_with_no_worker_or_one_that_dies_is_told(empty_farm, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_WITH_NO_WORKER", 0)
    status, _, err = cli(*SWEEP, "--scheduler", empty_farm.address)
    assert (status, "start one with dask worker" in err) == (2, True)

    def tasks():
        return empty_farm.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

    wait_until(lambda: not tasks())
    with empty_farm.running(*SWEEP) as program:
        wait_until(tasks)
        empty_farm.client.close()
        empty_farm.scheduler.kill()
        _, err = program.communicate(timeout=PATIENCE)
    assert (program.returncode, "went away" in err, "Traceback" in err) == (2, True, False), err


def test_an_address_where_nothing_listens_is_told(cli, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = "{}:{}".format(*deaf.getsockname())
        status, _, err = cli(*SWEEP, "--scheduler", address)
    assert (status, err.startswith(f"--scheduler {address}: no Dask scheduler")) == (2, True)


@pytest.mark.parametrize("address", ["", "farm", "http://farm:80", "farm:99999"])
def test_what_is_no_address_is_refused(cli, address):
    status, _, err = cli(*SWEEP, "--scheduler", address)
    assert (status, "expected a host and a port" in err) == (2, True)


def test_jobs_and_a_scheduler_exclude_each_other(cli):
    status, _, err = cli(*SWEEP, "--jobs", 2, "--scheduler", "unused")
    assert (status, "choose one" in err) == (2, True)


@pytest.mark.parametrize("command", [SWEEP, ("balance", shipped.DUNGEONS / "feud.toml")])
def test_without_the_extra_the_flag_says_what_to_install(cli, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, out, err = cli(*command, "--scheduler", "unused")
    assert (status, out, "pip install '.[cluster]'" in err) == (2, "", True)
