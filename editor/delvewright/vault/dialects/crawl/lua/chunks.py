"""Cuts the Lua of a `.des` file into chunks whose lines are the file's own, and compiles them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from delvewright.core.text import bare_lines
from delvewright.vault.dialects.crawl.lua.process import Halted, LuaSetup, ask
from delvewright.vault.dialects.crawl.syntax import Directive, Lua, Token, scan
from delvewright.vault.model import Source, Vault

_BLOCK = re.compile(r"\s*(\w*)\s*\{\{(.*?)(?:\}\}\s*)?", re.DOTALL)
_DEFINITION = re.compile(
    r"(?<![\w.:])(?:function\s+([\w.]+)|([A-Za-z_][\w.]*)\s*=(?!=))|namespace\W+(\w+)"
)
_ONE_DEFINITION_OF_MANY = re.compile(r"^(\w+(?:[ \t]*,[ \t]*\w+)+)[ \t]*=(?!=)", re.MULTILINE)
_LOCAL = re.compile(r"\blocal\s+(?:function\s+)?\w+")
_LUA_MARKER = re.compile(r"..*?[=:]\s*lua:(.*)")
_MAIN = "main"
_POSITION = re.compile(r"map:(\d+): (.*)", re.DOTALL)
_OTHER_LINE = re.compile(r"(?<=at line )\d+|(?<=on line )\d+")
_OPENING = re.compile(r"(?:to close '[^']+'|starting) at line (\d+)")
_LONG_QUOTE = re.compile(r"( near '.{40}).+", re.DOTALL)


def marker_code(directive: Directive) -> str:
    """Return the Lua that makes a directive's marker, if it has any."""
    found = _LUA_MARKER.match(directive.value) if directive.word == "MARKER" else None
    return found[1] if found else ""


def _call_for(directive: Directive) -> str:
    tags = re.sub(r"[^\w -]", " ", directive.value) if directive.word == "TAGS" else ""
    marker = f", function() return {code} end" if (code := marker_code(directive)) else ""
    return f"_directive({directive.line}, '{directive.word}', '{tags}'{marker});"


def blocks_of(tokens: Iterable[Token]) -> dict[str, str]:
    """Return the main program, and any of prelude, veto, validate and epilogue."""
    pieces: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for token in tokens:
        if isinstance(token, Directive) and token.word != "NAME":
            pieces[_MAIN][token.line] = _call_for(token)
        elif isinstance(token, Lua):
            block = _BLOCK.fullmatch(token.text) if token.is_block else None
            kind = block[1] if block and block[1] not in ("", "lua") else _MAIN
            code = block[2] if block else token.text
            pieces[kind].update(enumerate(code.split("\n"), token.line))
    blocks = {}
    for kind, lines in pieces.items():
        code = "\n".join(lines.get(n, "") for n in range(max(lines) + 1))
        blocks[kind] = "local _, _directive = ...; " + code
    return blocks


class Prelude(NamedTuple):
    """Holds a file's Lua outside its maps."""

    path: str
    text: str
    given_names: frozenset[str] | None = None

    @property
    def names(self) -> frozenset[str]:
        """Return the globals that it may define."""
        return self.given_names or defined_names(self.text)


Preludes = tuple[Prelude, ...]


@lru_cache(maxsize=1024)
def defined_names(lua: str) -> frozenset[str]:
    """Guess the globals that a prelude defines. One too many only costs the time to load it."""
    code = _LOCAL.sub("", lua)
    names = {"".join(found) for found in _DEFINITION.findall(code)}
    names.update(re.findall(r"\w+", " ".join(_ONE_DEFINITION_OF_MANY.findall(code))))
    # Lua's errors name a missing field without its table.
    return frozenset(names | {f".{name.rpartition('.')[2]}" for name in names if "." in name})


@lru_cache(maxsize=1024)
def _outside_maps(text: str) -> tuple[str, list[Directive]]:
    """Return a file's Lua outside its maps, and its `default-depth:` lines."""
    lua: list[Token] = []
    depths = []
    in_a_map = False
    for token in scan(bare_lines(text)):
        if isinstance(token, Directive) and token.word == "NAME":
            in_a_map = True
        elif isinstance(token, Directive) and token.word == "default-depth":
            depths.append(token)
            in_a_map = False
        elif isinstance(token, Lua) and not in_a_map:
            lua.append(token)
    return blocks_of(lua).get(_MAIN, ""), depths


def lua_outside_maps(text: str) -> str:
    return _outside_maps(text)[0]


def prelude_of(source: Source) -> Prelude | None:
    if source.dialect.lends_helpers and (lua := lua_outside_maps(source.text)):
        return Prelude(str(source.path or "the file"), lua)
    return None


def default_depth_of(vault: Vault) -> str:
    _, depths = _outside_maps(vault.source.text)
    return next((depth.value for depth in reversed(depths) if depth.line < vault.line), "")


@lru_cache(maxsize=256)
def _messages(setup: LuaSetup, chunks: tuple[str, ...]) -> list[str]:
    return ask(setup, {"compile": chunks})


def syntax_errors(
    setup: LuaSetup, chunks: Collection[str], first_line: int
) -> Iterator[tuple[int, str]]:
    """Yield each error's line, from 0, and message. The chunks begin on the file's `first_line`."""
    try:
        messages = _messages(setup, tuple(chunks))
    except Halted:  # A roll says why.
        return
    for chunk, message in zip(chunks, messages, strict=True):
        if not message:
            continue
        found = _POSITION.match(message)
        line = int(found[1]) if found else 1
        text = found[2] if found else message
        # The end of a chunk is no place to look for what was left open.
        text = text.replace("'<eof>'", "<eof>")  # Lua 5.1 quotes it.
        if text.endswith("<eof>") and (opening := _OPENING.search(text)):
            line = int(opening[1])
        elif text.endswith("'_directive'"):  # It is the Lua before it that is unfinished.
            earlier = enumerate(chunk.split("\n")[: line - 1], 1)
            line = max((n for n, code in earlier if code.strip()), default=line)
        text = _OTHER_LINE.sub(lambda number: str(first_line + int(number[0]) - 1), text)
        text = _LONG_QUOTE.sub(r"\1…", text)
        text = text.replace("near '_directive'", "before the next directive")
        yield line - 1, " ".join(text.replace("near <eof>", "before the Lua ends").split())
