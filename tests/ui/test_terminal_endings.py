"""However the app ends, the terminal is given back, the work is kept, and no child lives on."""

import os
import re
import signal
import sys

import pytest

from delvewright.workspace.recovery import recovery_files
from tests import samples
from tests.processes import command_of, descendants, needs_proc, wait_until
from tests.screens import APP, Terminal

termios = pytest.importorskip("termios")

STOP_SIGNALS = [signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT]
SLOW_LUA = samples.crawl("DEPTH: D\n: for n = 1, 1e6 + crawl.random2(9) do end", "x@x", "x.x")


@pytest.fixture
def nook(write):
    return write("nook.txt", samples.KHARNE)


def changed_app(*lines):
    """Return a command that runs some lines, and then the program."""
    imports = (
        "import functools, signal, time",
        "from delvewright.launch import main",
        "from delvewright.ui.app import WorkbenchApp as App",
    )
    return [sys.executable, "-c", "\n".join([*imports, *lines, "main()"])]


def paint(terminal):
    terminal.wait_for("Legend")
    terminal.press("%")
    terminal.wait_for("%####")


def assert_given_back(terminal, status):
    terminal.read_to_end()
    modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.output))
    assert {mode for mode, state in modes.items() if state == b"h"} <= {b"7", b"25"}
    assert {mode for mode, state in modes.items() if state == b"l"}.isdisjoint({b"7", b"25"})
    assert len(re.findall(rb"\x1b\[>\d+u", terminal.output)) == terminal.output.count(b"\x1b[<u")
    local_modes = termios.tcgetattr(terminal.child.child_fd)[3]
    assert local_modes & termios.ECHO
    assert local_modes & termios.ICANON
    assert b"Traceback" not in terminal.output
    assert terminal.exit_status() == status


def assert_work_is_kept():
    assert [each.data[:1] for each in recovery_files()] == [b"%"]


@pytest.mark.parametrize("number", STOP_SIGNALS, ids=lambda number: number.name)
def test_a_signal_ends_the_app_cleanly(nook, number):
    with Terminal([*APP, nook]) as terminal:
        paint(terminal)
        for _ in range(3):
            os.kill(terminal.child.pid, number)
        assert_given_back(terminal, 128 + number)
    assert b"recover" in terminal.output.rpartition(b"\x1b[?1049l")[2]
    assert_work_is_kept()
    assert nook.read_text() == samples.KHARNE


@pytest.mark.parametrize(
    "moment", ["App.run", "Driver.start_application_mode", "App.compose", "App.on_mount"]
)
def test_a_signal_during_the_start_ends_the_app_cleanly(nook, moment):
    command = changed_app(
        "from textual.drivers.linux_driver import LinuxDriver as Driver",
        f"real = {moment}",
        "fake = lambda self, **more: signal.raise_signal(15) or real(self, **more)",
        f"{moment} = functools.wraps(real)(fake)",
    )
    with Terminal([*command, nook]) as terminal:
        assert_given_back(terminal, 143)


@pytest.mark.parametrize("wait", ["time.sleep(600)", "any(False for _ in iter(int, 1))"])
def test_a_signal_ends_an_app_that_is_stuck(nook, wait):
    command = changed_app(f"App.action_help = lambda _: signal.raise_signal(15) or {wait}")
    with Terminal([*command, nook]) as terminal:
        paint(terminal)
        terminal.press("f1")
        assert_given_back(terminal, 143)
    assert_work_is_kept()


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ("ValueError", 70),
        ("type('Pretty', (Exception,), {'__rich__': lambda _: 'Traceback'})", 70),
        ("SystemExit(5)", 5),
        ("KeyboardInterrupt", 130),
    ],
    ids=["plain", "rich", "exit", "interrupt"],
)
def test_a_crash_ends_the_app_cleanly(nook, error, status):
    command = changed_app(f"def crash(_): raise {error}", "App.action_help = crash")
    with Terminal([*command, nook]) as terminal:
        paint(terminal)
        terminal.press("f1")
        assert_given_back(terminal, status)
    assert_work_is_kept()


def test_a_crash_of_the_thread_that_reads_keys_is_a_crash(nook):
    command = changed_app(
        "from textual.drivers.linux_driver import LinuxDriver as Driver",
        "Driver.process_message = None",
    )
    with Terminal([*command, nook]) as terminal:
        terminal.wait_for("Legend")
        terminal.press("%")
        assert_given_back(terminal, 70)


@pytest.mark.parametrize("stop", [None, signal.SIGSTOP, signal.SIGTSTP], ids=str)
def test_an_app_that_was_stopped_goes_on_and_ends_cleanly(nook, stop):
    with Terminal([*APP, nook]) as terminal:
        terminal.wait_for("Legend")
        if stop:
            os.kill(terminal.child.pid, stop)
            os.waitpid(terminal.child.pid, os.WUNTRACED)
        terminal.screen.reset()
        os.kill(terminal.child.pid, signal.SIGCONT)
        paint(terminal)
        terminal.press("ctrl+s", "ctrl+q")
        assert_given_back(terminal, 0)


def test_a_signal_to_go_on_may_come_in_the_middle_of_a_write(nook):
    command = changed_app(
        "import queue",
        "put = queue.Queue._put",
        "def put_and_signal(self, text):",
        "    if '%' in str(text):",
        "        queue.Queue._put = put",
        "        signal.raise_signal(signal.SIGCONT)",
        "    put(self, text)",
        "queue.Queue._put = put_and_signal",
    )
    with Terminal([*command, nook]) as terminal:
        paint(terminal)
        terminal.press("ctrl+s", "ctrl+q")
        assert_given_back(terminal, 0)


def test_a_stopped_app_that_the_shell_kills_ends_cleanly(nook):
    with Terminal([*APP, nook]) as terminal:
        paint(terminal)
        os.kill(terminal.child.pid, signal.SIGTSTP)
        os.waitpid(terminal.child.pid, os.WUNTRACED)
        os.kill(terminal.child.pid, signal.SIGTERM)
        os.kill(terminal.child.pid, signal.SIGCONT)
        assert_given_back(terminal, 143)
    assert_work_is_kept()


@pytest.mark.parametrize("shell", ['exec "$@"', 'trap "" HUP; "$@"; exit $?'])
def test_closing_the_window_ends_the_app_and_keeps_the_work(nook, shell):
    with Terminal(["sh", "-c", shell, "sh", *APP, nook]) as terminal:
        paint(terminal)
        terminal.press("f4", " ")
        terminal.hang_up()
        wait_until(lambda: not terminal.child.isalive())
        assert terminal.child.exitstatus == 129
    assert_work_is_kept()


def test_the_app_draws_on_the_terminal_when_errors_go_to_a_log(nook, tmp_path):
    with Terminal(["sh", "-c", 'exec "$@" 2>log', "sh", *APP, nook], cwd=tmp_path) as terminal:
        terminal.wait_for("Legend")
        terminal.press("ctrl+q")
        assert_given_back(terminal, 0)
    assert (tmp_path / "log").read_bytes() == b""


@needs_proc
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=lambda each: each.name)
@pytest.mark.parametrize("is_at_work", [False, True], ids=["starting", "working"])
def test_no_child_outlives_the_app(write, number, is_at_work):
    files = [write(f"{n}.des", SLOW_LUA * 1000) for n in range(2)]
    # The shell stays, so that no hang-up ends the children on the app's behalf.
    with Terminal(["sh", "-c", '"$@"; echo "status $?"; read _', "sh", *APP, *files]) as terminal:
        terminal.wait_for("Legend")
        app = descendants(terminal.child.pid)[0]
        terminal.press("ctrl+f", "has:findings")

        def has_begun():
            terminal.read()
            workers = [pid for pid in descendants(app) if b"spawn_main" in command_of(pid)]
            return any(map(descendants, workers)) if is_at_work else workers

        wait_until(has_begun)
        children = descendants(app)
        os.kill(app, number)
        terminal.wait_for(f"status {128 + number}")
        wait_until(lambda: not any(map(command_of, children)))
        terminal.press("\n")
        terminal.read_to_end()
    assert b"Traceback" not in terminal.output
    assert b"Warning" not in terminal.output
