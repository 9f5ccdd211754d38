"""Notes what each of a game's own `.des` files gives to the others, without rolling any map."""

import re
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from delvewright.core.disk_cache import cached, digest
from delvewright.core.files import Stamp
from delvewright.core.text import bare_lines
from delvewright.vault.dialects.crawl.game.versions import OWN_CODE
from delvewright.vault.dialects.crawl.lua.chunks import lua_outside_maps
from delvewright.vault.dialects.crawl.specs.monsters import parts_of
from delvewright.vault.dialects.crawl.specs.reading import Kind, Pair, Use, bare_note
from delvewright.vault.dialects.crawl.specs.values import directives_in, notes_on, without_comments
from delvewright.vault.dialects.crawl.syntax import Directive, Lua, scan
from delvewright.vault.games.game import text_of

PAIRS = "pairs"
_CALLED = re.compile(r"""(?<![\w.:])([A-Za-z_]\w*(?:\.\w+)?)\s*[({"']""")
_STRING = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\[\[(?s:.*?)(?:\]\]|\Z)""")
_NEW_COLOUR = re.compile(r"""add_colour\s*\(\s*["'](\w+)""")
_REQUIRED = re.compile(r"""require\s*\(?\s*["']([\w/.]+)""")


class DesFile(NamedTuple):
    path: str
    maps: dict[str, int]
    """The line of each map's name."""
    prelude: str
    """Its Lua outside its maps."""
    used: dict[str, list[str]]
    """The names of each kind that it uses, and under PAIRS how it pairs them."""
    called: list[str]
    required: list[str]
    colours: list[str]
    """Those that its Lua adds to the game."""


def functions_called(lua: str) -> set[str]:
    return set(_CALLED.findall(_STRING.sub('""', lua)))


def libraries_required(lua: str) -> list[str]:
    return _REQUIRED.findall(lua)


def colours_added(lua: str) -> list[str]:
    return _NEW_COLOUR.findall(lua)


@lru_cache(maxsize=1024)
def des_file(path: Path, stamp: Stamp | None) -> DesFile:
    return DesFile(*cached(["des", path], digest([OWN_CODE, stamp]), lambda: _read(path)))


def _read(path: Path) -> DesFile:
    text = text_of(path)
    tokens = list(scan(bare_lines(text)))
    lua = "\n".join(without_comments(token.text) for token in tokens if isinstance(token, Lua))
    written = [token for token in tokens if isinstance(token, Directive)]
    markers = "\n".join(value for word, value, _ in written if word == "MARKER")
    used: defaultdict[str, set[str]] = defaultdict(set)
    for directive in directives_in(tokens):
        for whole in notes_on(directive):
            note = bare_note(whole)
            parts = []
            # Some releases load a wrong item unless it is the last choice, so that proves nothing.
            if isinstance(note, Use) and (note is whole or note.kind is not Kind.ITEM):
                used[note.kind].add(note.name)
                parts = parts_of(note.name) if note.kind is Kind.MONSTER else []
            used[PAIRS].update(str(each) for each in (note, *parts) if isinstance(each, Pair))
    return DesFile(
        str(path),
        {value: line + 1 for word, value, line in reversed(written) if word == "NAME"},
        lua_outside_maps(text),
        {kind: sorted(names) for kind, names in used.items()},
        sorted(functions_called(f"{lua}\n{markers}")),
        libraries_required(lua),
        colours_added(lua),
    )
