"""Watches the processes that a test has started."""

import time
from pathlib import Path

import pytest

PATIENCE = 60
needs_proc = pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="no /proc")


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            found += map(int, listing.read_text().split())
        except OSError:
            continue
    return found + [each for child in found for each in descendants(child)]


def command_of(pid):
    """Nothing, once it has ended."""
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
