"""Cuts the Lua of a `.des` file into chunks whose lines are the file's own, and compiles them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from delvewright.core.text import chomp, split_lines
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.lua.process import Halted, ask
from delvewright.vault.dialects.crawl.syntax import Directive, Lua, Token, scan
from delvewright.vault.model import Source, Vault

_BLOCK = re.compile(r"\s*(\w*)\s*\{\{(.*?)(?:\}\}\s*)?", re.DOTALL)
_DEFINITION = re.compile(
    r"(?<![\w.:])(?:function\s+([\w.]+)|([A-Za-z_][\w.]*)\s*=(?!=))|namespace\W+(\w+)"
)
_ONE_DEFINITION_OF_MANY = re.compile(r"^(\w+(?:[ \t]*,[ \t]*\w+)+)[ \t]*=(?!=)", re.MULTILINE)
_LOCAL = re.compile(r"\blocal\s+(?:function\s+)?\w+")
_MAIN = "main"
_POSITION = re.compile(r"map:(\d+): (.*)", re.DOTALL)
_OTHER_LINE = re.compile(r"(?<=at line )\d+|(?<=on line )\d+")
_OPENING = re.compile(r"(?:to close '[^']+'|starting) at line (\d+)")
_LONG_QUOTE = re.compile(r"( near '.{40}).+", re.DOTALL)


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
    blocks = {}
    for kind, lines in pieces.items():
        code = "\n".join(lines.get(n, "") for n in range(max(lines) + 1))
        # Lua would take a carriage return for one more line.
        blocks[kind] = "local _, _directive = ...; " + code
    return blocks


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


@lru_cache(maxsize=256)
def _messages(chunks: tuple[str, ...]) -> list[str]:
    return ask({"compile": chunks})


def syntax_errors(chunks: Collection[str], first_line: int) -> Iterator[tuple[int, str]]:
    """Yield each error's line, from 0, and message. The chunks begin on the file's `first_line`."""
    try:
        messages = _messages(tuple(chunks))
    except Halted:  # A roll says why.
        return
    for chunk, message in zip(chunks, messages, strict=True):
        if not message:
            continue
        found = _POSITION.match(message)
        line = int(found[1]) if found else 1
        text = found[2] if found else message
        # The end of a chunk is no place to look for what was left open.
        if text.endswith("<eof>") and (opening := _OPENING.search(text)):
            line = int(opening[1])
        elif text.endswith("'_directive'"):  # It is the Lua before it that is unfinished.
            earlier = enumerate(chunk.split("\n")[: line - 1], 1)
            line = max((n for n, code in earlier if code.strip()), default=line)
        text = _OTHER_LINE.sub(lambda number: str(first_line + int(number[0]) - 1), text)
        text = _LONG_QUOTE.sub(r"\1…", text)
        text = text.replace("near '_directive'", "before the next directive")
        yield line - 1, " ".join(text.replace("near <eof>", "before the Lua ends").split())
