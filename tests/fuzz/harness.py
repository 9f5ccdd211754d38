"""Gives the targets their folder, their files and their common checks."""

import os
import shutil
import tomllib
from collections.abc import Callable
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

from delvewright.core.errors import InputError
from delvewright.core.text import decode

EXAMPLES = Path(__file__).parents[1] / "formats/examples"


class Target(NamedTuple):
    read: Callable[[bytes], None]
    seeds: list[bytes]

    def attempt(self, data):
        with suppress(InputError):
            self.read(data)


@contextmanager
def scratch_folder(within):
    """Enter a folder for the targets to run in, beside the files that the example sheets name."""
    with TemporaryDirectory(dir=within) as folder, chdir(folder):
        for source in (EXAMPLES, EXAMPLES / "quarry"):
            shutil.copytree(source, folder, dirs_exist_ok=True)
        homes = dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), folder)
        with mock.patch.dict(os.environ, homes, DELVEWRIGHT_NO_LUA="1"):
            yield


@contextmanager
def never_refused():
    """Fail on an InputError, since what we wrote ourselves has to open."""
    try:
        yield
    except InputError as error:
        raise AssertionError(f"our own output was refused: {error}") from error


def write_file(name, data):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def examples(*names):
    return [(EXAMPLES / name).read_bytes() for name in names]


def names_only_its_own_files(data):
    """Return whether a sheet names no other folder. A fuzzer must not wander through the disk."""
    with suppress(ValueError, RecursionError):
        top = tomllib.loads("\n".join(decode(data)[0].splitlines()))
        floors = top["floor"] if isinstance(top.get("floor"), list) else []
        tables = [each for each in (top, *floors) if isinstance(each, dict)]
        keys = ("vaults", "constants", "bestiary", "generator")
        named = str([each.get(key) for each in tables for key in keys])
        return not any(sign in named for sign in ("/", "\\", ".."))
    return True
