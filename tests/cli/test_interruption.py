"""Interrupts the installed command, with Ctrl+C and with a closed pipe."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

from delvewright import cli
from delvewright.core import shipped
from tests import samples
from tests.processes import (
    PATIENCE,
    command_of,
    descendants,
    needs_proc,
    restore_ctrl_c,
    wait_until,
)

COMMAND = Path(sys.executable).with_name("delvewright")
FEUD = shipped.DUNGEONS / "feud.toml"
SLOW_LUA = samples.crawl(
    "DEPTH: D\n: for n = 1, 1e6 + crawl.random2(9) do end", "x@x", "x.x", "xxx"
)


@contextmanager
def started(*arguments, **streams):
    """Start the command in a process group of its own, as a shell would."""
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | streams
    command = [COMMAND, *map(str, arguments)]
    with subprocess.Popen(
        command, start_new_session=True, preexec_fn=restore_ctrl_c, text=True, **streams
    ) as program:
        try:
            yield program
        finally:
            program.kill()


def children_running(program, word, count):
    children = descendants(program.pid)
    return sum(word in command_of(pid) for pid in children) >= count and children


def interrupt(program, children=(), presses=1):
    for _ in range(presses):
        os.killpg(program.pid, signal.SIGINT)
    _, err = program.communicate(timeout=PATIENCE)
    messages = [line for line in err.splitlines() if line and not line.endswith("%")]
    assert program.returncode == 130
    assert messages == []
    wait_until(lambda: not any(map(command_of, children)))


@needs_proc
@pytest.mark.parametrize(
    "arguments", [("sweep", "--seeds", "1-99999"), ("balance", FEUD, "--runs", 99_999)]
)
def test_ctrl_c_while_the_workers_are_starting(arguments):
    with started(*arguments, "--jobs", 2) as program:
        interrupt(program, wait_until(lambda: children_running(program, b"spawn_main", 2)))


@needs_proc
@pytest.mark.parametrize(("jobs", "presses"), [(1, 1), (2, 1), (2, 50)])
def test_ctrl_c_during_a_check_ends_its_lua_too(write, jobs, presses):
    files = [write(f"{n}.des", SLOW_LUA * 1000) for n in range(2)]
    with started("check", *files, "--jobs", jobs) as program:
        children = wait_until(lambda: children_running(program, b"worker.py", jobs))
        interrupt(program, children, presses)


PRESSED_AMONG_THE_LOCKS = """
import os, signal
from concurrent.futures._base import _AcquireFutures
from delvewright.launch import main

take = _AcquireFutures.__enter__

def take_and_press(self):
    take(self)
    os.kill(os.getpid(), signal.SIGINT)

_AcquireFutures.__enter__ = take_and_press
main()
"""


def test_ctrl_c_while_the_futures_are_locked():
    command = [sys.executable, "-c", PRESSED_AMONG_THE_LOCKS]
    command += ("balance", FEUD, "--runs", "99999", "--jobs", "2")
    ended = subprocess.run(
        command, preexec_fn=restore_ctrl_c, capture_output=True, timeout=PATIENCE, check=False
    )
    assert ended.returncode == 130
    assert b"Traceback" not in ended.stderr


def test_a_fault_that_ctrl_c_caused_is_not_reported(monkeypatch):
    def trip(*_):
        try:
            raise KeyboardInterrupt
        finally:
            threading.Lock().release()

    monkeypatch.setattr(cli, "_dispatch", trip)
    with pytest.raises(KeyboardInterrupt):
        cli.main(["list"])


def test_ctrl_c_while_the_program_loads():
    listing_imports = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    with started("simulate", FEUD, "--seconds", 600_000, env=listing_imports) as program:
        assert any("typer" in line for line in program.stderr)
        program.send_signal(signal.SIGINT)
        assert "Traceback" not in program.stderr.read()
        assert program.wait(PATIENCE) == 130


def test_ctrl_c_leaves_no_half_saved_scene(tmp_path):
    arguments = ("--seconds", 600_000, "--every", 0.1, "--save", tmp_path / "a.toml")
    with started("simulate", FEUD, *arguments, stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        interrupt(program)
    assert list(tmp_path.iterdir()) == []


@contextmanager
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        yield pipe


@pytest.mark.parametrize(
    "arguments",
    [
        ("--help",),
        ("list", shipped.VAULTS),
        ("show", shipped.VAULTS / "crawl_lua_sample.des", "delvewright_three_fords"),
        ("check", shipped.VAULTS / "snail.txt", "--json"),
        ("convert", shipped.VAULTS / "snail.txt", "snail.des", "--json"),
        ("generate", "--size", "200x100"),
        ("sweep", "--seeds", "1-2", "--csv"),
        ("simulate", FEUD, "--seconds", 600_000, "--every", 0.1),
        ("balance", FEUD, "--runs", 1),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_closed_pipe_ends_a_command_in_silence(arguments, tmp_path):
    with closed_pipe() as pipe, started(*arguments, stdout=pipe, cwd=tmp_path) as program:
        assert program.communicate(timeout=PATIENCE)[1] == ""
        assert program.returncode == 141


def test_an_error_message_to_a_closed_pipe_ends_it_alike():
    with closed_pipe() as pipe, started("list", "missing.des", stderr=pipe) as program:
        assert program.wait(PATIENCE) == 141
