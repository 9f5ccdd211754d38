"""Tells the lines of a `.des` file apart: directives, map rows, Lua and comments."""

import re
from collections.abc import Generator, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from delvewright.core.errors import Problem

_DIRECTIVE = re.compile(r"([A-Z]+|default-depth):(.*)", re.DOTALL)
_LUA_BLOCK = re.compile(r"(?:(?:lua|prelude|veto|validate|epilogue)\s*)?\{\{")
_ONLY_A_COMMENT = re.compile(r"--(?!\[=*\[|.*\]=*\])")
"""A Lua comment that neither opens nor closes a long comment."""
_NEXT_MAP = re.compile(r"NAME:\s*\S")
RECENT_WORDS = frozenset(
    {"WEIGHT", "CLEAR", "SUBVAULT", "KPROP", "TILE", "FTILE", "RTILE", "FHEIGHT", "DESC", "ORDER"}
    | {"LFLOORCOL", "LROCKCOL", "LFLOORTILE", "LROCKTILE"}
)
OLD_WORDS = frozenset({"FLAGS", "LFLAGS", "BFLAGS", "FLOORCOL", "ROCKCOL"})
WORDS = frozenset(
    {"NAME", "TAGS", "ORIENT", "DEPTH", "PLACE", "CHANCE", "WELCOME", "default-depth"}
    | {"MONS", "ITEM"}
    | {"SUBST", "NSUBST", "SHUFFLE", "KFEAT", "KMONS", "KITEM", "KMASK", "COLOUR", "MARKER"}
    | RECENT_WORDS
    | OLD_WORDS
)
_NEVER_CONTINUED = ("NAME", "WEIGHT", "CHANCE", "ORDER")


class Directive(NamedTuple):
    word: str
    value: str
    """Its continuation lines are joined."""
    line: int


class Call(Directive):
    """A directive that Lua called as a function. Its value is one entry, commas and all."""


class Row(NamedTuple):
    line: int


class Lua(NamedTuple):
    text: str
    line: int
    is_block: bool


class Stray(NamedTuple):
    """A line that is nothing that the game knows."""

    line: int


Token = Directive | Row | Lua | Stray | Problem


def own_tokens(lines: Sequence[str]) -> tuple[Token, ...]:
    """Return the tokens of one map, which a `default-depth:` ends."""
    return _own_tokens(tuple(lines))


@lru_cache(maxsize=16)
def _own_tokens(lines: tuple[str, ...]) -> tuple[Token, ...]:
    def is_own(token: Token) -> bool:
        return not (isinstance(token, Directive) and token.word == "default-depth")

    return tuple(takewhile(is_own, scan(lines)))


def scan(lines: Sequence[str]) -> Iterator[Token]:
    """Yield the tokens of some lines. Their lines count from 0, but a problem's from 1."""
    number = 0
    while number < len(lines):
        text = lines[number].strip()
        if text == "MAP":
            number = yield from _map_block(lines, number)
        elif _LUA_BLOCK.match(text):
            first = number
            number = yield from _lua_block(lines, number)
            yield Lua("\n".join(lines[first : number + 1]), first, is_block=True)
        elif text.startswith(":"):
            if (code := text[1:].strip()) and not _ONLY_A_COMMENT.match(code):
                yield Lua(code, number, is_block=False)
        elif match := _DIRECTIVE.match(text):
            word, value = match.groups()
            first = number
            while value.endswith("\\") and word not in _NEVER_CONTINUED and number + 1 < len(lines):
                number += 1
                value = value[:-1] + (" " if word == "TAGS" else "") + lines[number].strip()
            yield Directive(word, value.strip(), first)
        elif text and not text.startswith("#"):
            yield Stray(number)
        number += 1


def _map_block(lines: Sequence[str], opening: int) -> Generator[Token, None, int]:
    """Yield the rows and the problems of a MAP block. Return its last line."""
    end = opening + 1
    while end < len(lines) and lines[end].strip() != "ENDMAP" and not _NEXT_MAP.match(lines[end]):
        end += 1
    if end < len(lines) and lines[end].strip() == "ENDMAP":
        # A blank line is no row: a paste from the web puts one between every two.
        for number in range(opening + 1, end):
            if lines[number].strip(" \t"):
                yield Row(number)
            else:
                yield Problem("Crawl refuses a blank row in a map; delete it", line=number + 1)
        return end
    yield Problem("this MAP has no ENDMAP; add one after its last row", line=opening + 1)
    for number in range(opening + 1, end):
        if not lines[number].strip():
            break
        yield Row(number)
    return end - 1


def _lua_block(lines: Sequence[str], opening: int) -> Generator[Token, None, int]:
    """Return a Lua block's last line. An unclosed block must not swallow the maps after it."""
    next_map = None
    for number in range(opening, len(lines)):
        if lines[number].rstrip().endswith("}}"):
            return number
        if next_map is None and _NEXT_MAP.match(lines[number]):
            next_map = number
        # NAME: could be Lua, but not with a map or another block after it.
        if next_map and (lines[number].rstrip() == "MAP" or _LUA_BLOCK.match(lines[number])):
            break
    yield Problem("this {{ has no closing }}; end a line with one", line=opening + 1)
    ends = (n for n in range(opening, next_map or len(lines)) if lines[n].rstrip() == "MAP")
    return next(ends, next_map or len(lines)) - 1
