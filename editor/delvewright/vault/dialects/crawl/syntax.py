"""Tells the lines of a `.des` file apart, and picks out the directives of a map's header."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from delvewright.core.errors import Problem

DEFAULT_WEIGHT = 10
CERTAIN = 10_000
"""A chance with no % sign is out of this."""
_DIRECTIVE = re.compile(r"([A-Z]+|default-depth):(.*)", re.DOTALL)
_LUA_BLOCK = re.compile(r"(?:(?:lua|prelude|veto|validate|epilogue)\s*)?\{\{")
_ONLY_A_COMMENT = re.compile(r"--(?!\[=*\[|.*\]=*\])")
"""A Lua comment that neither opens nor closes a long comment."""
_NEXT_MAP = re.compile(r"NAME:\s*\S")
_BRANCHING = re.compile(r"\b(if|elseif|else|end|do|function)\b")
_NOT_CODE = re.compile(r"""--.*|"[^"]*"|'[^']*'""")
OLD_WORDS = {"FLAGS", "LFLAGS", "BFLAGS", "FLOORCOL", "ROCKCOL"}
RECENT_WORDS = {"WEIGHT", "CLEAR", "SUBVAULT", "KPROP", "TILE", "FTILE", "RTILE", "FHEIGHT"}
RECENT_WORDS |= {"DESC", "ORDER", "LFLOORCOL", "LROCKCOL", "LFLOORTILE", "LROCKTILE"}
WORDS = OLD_WORDS | RECENT_WORDS | {"NAME", "TAGS", "ORIENT", "DEPTH", "PLACE", "default-depth"}
WORDS |= {"CHANCE", "WELCOME", "MONS", "ITEM", "SUBST", "NSUBST", "SHUFFLE", "COLOUR", "MARKER"}
WORDS |= {"KFEAT", "KMONS", "KITEM", "KMASK"}
LISTED_WORDS = {"MONS", "ITEM", "SUBST", "NSUBST", "SHUFFLE", "COLOUR", "FHEIGHT"}
LISTED_WORDS |= {"TILE", "FTILE", "RTILE"}
"""The directives that the game splits at commas, and takes entry by entry."""
_NEVER_CONTINUED = ("NAME", "WEIGHT", "CHANCE", "ORDER")
_NO_ENDMAP = "this MAP has no ENDMAP; add one after its last row"
_NO_BRACES = "this {{ has no closing }}; end a line with one"
_UNCLOSED = {_NO_ENDMAP: "its MAP has no ENDMAP", _NO_BRACES: "its {{ has no closing }}"}
_HELPER = re.compile(r"\s*\{\{(?:.*\n)*?[ \t]*function\s+[\w.]+\s*\(")


class Directive(NamedTuple):
    word: str
    value: str
    """Its continuation lines are joined."""
    line: int


class Call(Directive):
    """A directive that Lua called as a function. Its value is one entry, commas and all."""


class VagueCall(Call):
    """A call whose value holds the name of something that is not known, in place of its text."""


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
Header = Sequence[Directive]


def own_tokens(lines: Sequence[str]) -> tuple[Token, ...]:
    """Return the tokens of one map, which a `default-depth:` ends."""
    return _own_tokens(tuple(lines))


@lru_cache(maxsize=16)
def _own_tokens(lines: tuple[str, ...]) -> tuple[Token, ...]:
    def is_own(token: Token) -> bool:
        return not (isinstance(token, Directive) and token.word == "default-depth")

    return tuple(takewhile(is_own, scan(lines)))


def written_header(lines: Sequence[str]) -> Header:
    """Return a map's directives, under every arm of every Lua `if`."""
    return [token for token in own_tokens(lines) if isinstance(token, Directive)]


def first_arm_header(lines: Sequence[str]) -> Header:
    """Return the directives that run if every Lua `if` holds: both arms would be no real roll."""
    header = []
    passed_over: list[bool] = []
    for token in own_tokens(lines):
        if isinstance(token, Directive) and not any(passed_over):
            header.append(token)
        elif isinstance(token, Lua) and not token.is_block:
            for word in _BRANCHING.findall(_NOT_CODE.sub("", token.text)):
                if word in ("if", "do", "function"):
                    passed_over.append(False)
                elif passed_over and word == "end":
                    passed_over.pop()
                elif passed_over:
                    passed_over[-1] = True
    return header


def unclosed(problems: Iterable[Problem]) -> str:
    """Name the first block that the problems say is left open, if any."""
    return next((_UNCLOSED[each.message] for each in problems if each.message in _UNCLOSED), "")


def helpers_start(tokens: Sequence[Token]) -> int | None:
    """Return the line of a Lua block after a map that defines functions for the maps to come."""
    after_map = list(takewhile(lambda token: not isinstance(token, Row), reversed(tokens)))
    if len(after_map) == len(tokens):
        return None
    blocks = (token for token in after_map if isinstance(token, Lua) and token.is_block)
    return min((block.line for block in blocks if _HELPER.match(block.text)), default=None)


def values_of(header: Iterable[Directive], *words: str) -> list[str]:
    return [directive.value for directive in header if directive.word in words]


def entries(*values: str) -> list[str]:
    """Split the values of directives at their commas."""
    return [entry.strip() for entry in ",".join(values).split(",") if entry.strip()]


def scan(lines: Sequence[str]) -> Iterator[Token]:
    """Yield the tokens of some lines. Their lines count from 0, but a problem's from 1."""
    number = 0
    while number < len(lines):
        first = number
        text = lines[number].strip()
        if text == "MAP":
            number = yield from _map_block(lines, number)
        elif _LUA_BLOCK.match(text):
            number = yield from _lua_block(lines, number)
            yield Lua("\n".join(lines[first : number + 1]), first, is_block=True)
        elif text.startswith(":"):
            if (code := text[1:].strip()) and not _ONLY_A_COMMENT.match(code):
                yield Lua(code, number, is_block=False)
        elif match := _DIRECTIVE.match(text):
            word, value = match.groups()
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
    yield Problem(_NO_ENDMAP, line=opening + 1)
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
    yield Problem(_NO_BRACES, line=opening + 1)
    ends = (n for n in range(opening, next_map or len(lines)) if lines[n].rstrip() == "MAP")
    return next(ends, next_map or len(lines)) - 1
