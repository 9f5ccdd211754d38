"""Runs the Lua of Crawl's maps.

A map's Lua and directives become one chunk (`chunks`), which runs in a sandbox (`sandbox/`) in a
process that can be killed (`worker`, `process`). It rolls no square: it leaves a trace of the
directives and calls that it reached (`trace`), and those become a script like any other.
"""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

SWITCH = "DELVEWRIGHT_NO_LUA"  # TEMPORARY, with all below
"""In the environment, so that it reaches child processes."""


@contextmanager
def switched(on: bool) -> Iterator[None]:
    """For every thread, and for the processes that start meanwhile."""
    before = os.environ.get(SWITCH)
    os.environ[SWITCH] = "0" if on else "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ[SWITCH]
        else:
            os.environ[SWITCH] = before


def turned_off() -> AbstractContextManager[None]:
    return switched(on=False)
