"""Watches the processes that a test has started."""

import signal
import time
from pathlib import Path

import pytest

PATIENCE = 60
needs_proc = pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="no /proc")


def restore_ctrl_c():
    """Undo, as Popen's preexec_fn, the ignoring of Ctrl+C that a background job would pass on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            found += map(int, listing.read_text().split())
        except OSError:
            continue
    return found + [deeper for child in found for deeper in descendants(child)]


def command_of(pid):
    """Return a process's command line, which is empty once it has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return b""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
