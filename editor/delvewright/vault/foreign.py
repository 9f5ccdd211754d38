"""Names the map formats that delvewright does not read, so that none is taken for one it does."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import Problem
from delvewright.vault.folders import files_below, first_for_all


class _Format(NamedTuple):
    name: str
    """What one file of it is called."""
    suffixes: tuple[str, ...]
    """The files to look at in a folder."""
    sign: bytes
    """A pattern that the beginning of such a file holds."""
    needs_suffix: bool = False


_JSON = rb"(?s)\A[^\w\[{]*+[\[{].*?"
_FORMATS = (
    _Format("a NetHack level file", (".des",), rb'(?m)^(?:(?:MAZE|LEVEL) *: *"|GEOMETRY *:)'),
    _Format("a NetHack Lua level", (".lua",), rb"(?m)^[^#\n-]{0,40}\bdes\.(?:map|level_|room)"),
    _Format("a T-Engine (ToME 4) map", (".lua",), rb"(?m)^defineTile\("),
    _Format("a Cataclysm mapgen file", (".json",), _JSON + rb'"type" *: *"(?:mapgen|palette)"'),
    _Format("a Tiled map", (".tmx",), rb"(?m)(?:^|\?>)<map [^>]{0,400}\btilewidth="),
    _Format("a Tiled JSON map", (".tmj", ".json"), _JSON + rb'"(?:tilewidth|tilelayer)"'),
    _Format("an LDtk project", (".ldtk",), _JSON + rb'"app" *: *"LDtk"'),
    _Format("an Ogmo level", (".json",), _JSON + rb'"ogmoVersion"'),
    _Format("a Caves of Qud map", (".rpm",), rb"(?m)^<Map Width="),
    _Format("a Godot scene", (".tscn",), rb"\A\[gd_scene "),
    _Format("a REXPaint image", (".xp",), rb"\A\x1f\x8b", needs_suffix=True),
)
_HEAD_BYTES = 2**16


def foreign_format(data: bytes, path: Path | None) -> str | None:
    """Return what a file is called, such as "a Tiled map", if its format is not read."""
    head = data[:_HEAD_BYTES]
    suffix = path.suffix.lower() if path else ""
    possible = (each for each in _FORMATS if suffix in each.suffixes or not each.needs_suffix)
    return next((each.name for each in possible if re.search(each.sign, head)), None)


def refusal(name: str) -> str:
    return f"is {name}, which delvewright does not read"


def foreign_files(folder: Path) -> list[Problem]:
    """Return a warning for each format that is not read, of which a folder holds files."""
    suffixes = tuple(suffix for each in _FORMATS for suffix in each.suffixes)
    found: defaultdict[str, list[Problem]] = defaultdict(list)
    for file in files_below(folder, suffixes):
        with suppress(OSError), file.open("rb") as stream:
            if name := foreign_format(stream.read(_HEAD_BYTES), file):
                found[name].append(Problem(refusal(name), file))
    return [warning for problems in found.values() for warning in first_for_all(problems)]
