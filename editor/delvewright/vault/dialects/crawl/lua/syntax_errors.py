"""Compiles Lua without running it, and finds the lines of its syntax errors."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from delvewright.vault.dialects.crawl.lua.process import Halted, ask

_POSITION = re.compile(r"map:(\d+): (.*)", re.DOTALL)
_OTHER_LINE = re.compile(r"(?<=at line )\d+|(?<=on line )\d+")
_OPENING = re.compile(r"(?:to close '[^']+'|starting) at line (\d+)")
_LONG_QUOTE = re.compile(r"( near '.{40}).+", re.DOTALL)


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
