"""Cuts the Lua of a `.des` file into chunks whose lines are the file's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from delvewright.core.text import chomp, split_lines
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.syntax import Directive, Lua, Token, scan
from delvewright.vault.model import Source, Vault

_BLOCK = re.compile(r"\s*(\w*)\s*\{\{(.*?)(?:\}\}\s*)?", re.DOTALL)
_DEFINITION = re.compile(
    r"(?<![\w.:])(?:function\s+([\w.]+)|([A-Za-z_][\w.]*)\s*=(?!=))|namespace\W+(\w+)"
)
_ONE_DEFINITION_OF_MANY = re.compile(r"^(\w+(?:[ \t]*,[ \t]*\w+)+)[ \t]*=(?!=)", re.MULTILINE)
_LOCAL = re.compile(r"\blocal\s+(?:function\s+)?\w+")
_MAIN = "main"


def blocks_of(tokens: Iterable[Token]) -> dict[str, str]:
    """Return the main program, and any of prelude, veto, validate and epilogue."""
    pieces: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for token in tokens:
        if isinstance(token, Directive) and token.word != "NAME":
            tags = re.sub(r"[^\w -]", " ", token.value) if token.word == "TAGS" else ""
            pieces[_MAIN][token.line] = f"_directive({token.line}, '{token.word}', '{tags}');"
        elif isinstance(token, Lua):
            block = _BLOCK.fullmatch(token.text) if token.is_block else None
            kind = block[1] if block and block[1] not in ("", "lua") else _MAIN
            code = block[2] if block else token.text
            pieces[kind].update(enumerate(code.split("\n"), token.line))
    return {kind: "local _, _directive = ...; " + _joined(lines) for kind, lines in pieces.items()}


def _joined(lines: Mapping[int, str]) -> str:
    # Lua would take a carriage return for one more line.
    return "\n".join(lines.get(n, "") for n in range(max(lines) + 1)).replace("\r", " ")


class Prelude(NamedTuple):
    """Holds a file's Lua outside its maps."""

    path: str
    text: str


Preludes = tuple[Prelude, ...]


@lru_cache(maxsize=1024)
def defined_names(lua: str) -> frozenset[str]:
    """Guess the globals that a prelude defines. One too many only costs the time to load it."""
    code = _LOCAL.sub("", lua)
    names = {"".join(found) for found in _DEFINITION.findall(code)}
    names.update(re.findall(r"\w+", " ".join(_ONE_DEFINITION_OF_MANY.findall(code))))
    return frozenset(names)


@lru_cache(maxsize=1024)
def _outside_maps(text: str) -> tuple[str, list[Directive]]:
    """Return a file's Lua outside its maps, and its `default-depth:` lines."""
    lua: list[Token] = []
    depths = []
    in_a_map = False
    for token in scan([chomp(line) for line in split_lines(text)]):
        if isinstance(token, Directive) and token.word == "NAME":
            in_a_map = True
        elif isinstance(token, Directive) and token.word == "default-depth":
            depths.append(token)
            in_a_map = False
        elif isinstance(token, Lua) and not in_a_map:
            lua.append(token)
    return blocks_of(lua).get(_MAIN, ""), depths


def prelude_of(source: Source) -> Prelude | None:
    if isinstance(source.dialect, Crawl) and (lua := _outside_maps(source.text)[0]):
        return Prelude(str(source.path or "the file"), lua)
    return None


def default_depth_of(vault: Vault) -> str:
    _, depths = _outside_maps(vault.source.text)
    return next((depth.value for depth in reversed(depths) if depth.line < vault.line), "")
