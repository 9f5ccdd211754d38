"""Names the map formats that delvewright does not read, so that none is taken for one it does."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import Problem
from delvewright.core.text import pluralise
from delvewright.vault.folders import files_below


class ForeignFormat(NamedTuple):
    name: str
    """What one file of it is called."""
    suffixes: tuple[str, ...]
    """The files to look at in a folder."""
    sign: bytes
    """A pattern that the beginning of such a file holds."""
    needs_suffix: bool = False


_JSON = rb"(?s)\A\W*?[\[{].*?"
_FORMATS = (
    ForeignFormat("NetHack level file", (".des",), rb'(?m)^(?:(?:MAZE|LEVEL) *: *"|GEOMETRY *:)'),
    ForeignFormat("NetHack Lua level", (".lua",), rb"(?m)^[^#\n-]{0,40}\bdes\.(?:map|level_|room)"),
    ForeignFormat("T-Engine (ToME 4) map", (".lua",), rb"(?m)^defineTile\("),
    ForeignFormat("Cataclysm mapgen file", (".json",), _JSON + rb'"type" *: *"(?:mapgen|palette)"'),
    ForeignFormat("Tiled map", (".tmx",), rb"<map [^>]{0,400}\btilewidth="),
    ForeignFormat("Tiled JSON map", (".tmj", ".json"), _JSON + rb'"(?:tilewidth|tilelayer)"'),
    ForeignFormat("LDtk project", (".ldtk",), _JSON + rb'"app" *: *"LDtk"'),
    ForeignFormat("Ogmo level", (".json",), _JSON + rb'"ogmoVersion"'),
    ForeignFormat("Caves of Qud map", (".rpm",), rb"<Map Width="),
    ForeignFormat("Godot scene", (".tscn",), rb"\A\[gd_scene "),
    ForeignFormat("REXPaint image", (".xp",), rb"\A\x1f\x8b", needs_suffix=True),
)
_HEAD_BYTES = 2**16


def foreign_format(data: bytes, path: Path | None) -> str | None:
    """Return what a file is called, such as "Tiled map", if it is in a format that is not read."""
    head = data[:_HEAD_BYTES]
    suffix = path.suffix.lower() if path else ""
    possible = (each for each in _FORMATS if suffix in each.suffixes or not each.needs_suffix)
    return next((each.name for each in possible if re.search(each.sign, head)), None)


def refusal(name: str) -> str:
    article = "an" if name.startswith(("LD", "O")) else "a"
    return f"is {article} {name}, which delvewright does not read"


def foreign_files(folder: Path) -> list[Problem]:
    """Return a warning for each format that is not read, of which a folder holds files."""
    suffixes = tuple(suffix for each in _FORMATS for suffix in each.suffixes)
    found: defaultdict[str, list[Path]] = defaultdict(list)
    for file in files_below(folder, suffixes):
        with suppress(OSError), file.open("rb") as stream:
            if name := foreign_format(stream.read(_HEAD_BYTES), file):
                found[name].append(file)
    warnings = []
    for name, (first, *others) in found.items():
        more = f", with {pluralise(len(others), 'other')} like it" if others else ""
        cause = f"{refusal(name)}: it is left out{more}"
        warnings.append(Problem(cause, first, severity="warning"))
    return warnings
