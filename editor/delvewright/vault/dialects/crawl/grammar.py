"""The values of Crawl's directives, read as the game reads them."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from delvewright.vault.script import Choices, Deal, Replace, Share, Shuffle

DEFAULT_WEIGHT = 10
_KEYED = re.compile(r"(..*?)([=:])(.*)", re.DOTALL)
_WEIGHT = re.compile(r"(?<!\S)(?:w|weight):(\d{1,9})(?!\S)")
_NAMED_WEIGHT = re.compile(r"(?<!\s)\s*+:\s*+(\d{1,9})$")


class DirectiveError(ValueError):
    """The game would not load a directive, or would misread it."""

    def __init__(self, message: str, fragment: str) -> None:
        super().__init__(message)
        self.fragment = fragment


class Keyed(NamedTuple):
    keys: str
    together: bool
    value: str


def entries(value: str) -> list[str]:
    return [entry.strip() for entry in value.split(",") if entry.strip()]


def keyed(entry: str) -> Keyed:
    if not (match := _KEYED.fullmatch(entry.strip())):
        raise DirectiveError(
            f"{entry!r} has no = or : between its glyphs and their value; add one", entry
        )
    if not match[3].strip():
        raise DirectiveError(f"{entry!r} has nothing after its {match[2]}; add a value", entry)
    return Keyed(match[1].strip(), match[2] == ":", match[3].strip())


def _count(text: str) -> int:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def glyph_list(text: str) -> Choices:
    weights: Counter[str] = Counter()
    for token in text.split():
        if len(token) > 2 and token[1] == ":":
            if not _count(token[2:]):
                advice = "is a comma or a / missing before it? Counts need NSUBST"
                raise DirectiveError(
                    f"the weight in {token!r} is not a positive number; {advice}", token
                )
            weights[token[0]] += _count(token[2:])
        else:
            for glyph in token:
                weights[glyph] += DEFAULT_WEIGHT
    return tuple(weights.items())


def subst(entry: str) -> Replace:
    keys, together, value = keyed(entry)
    return Replace(keys, glyph_list(value), together)


def nsubst_parts(value: str) -> Iterator[Keyed]:
    parts = [part.strip() for part in value.split("/") if part.strip()]
    for number, part in enumerate(parts, 1):
        if "=" in part or ":" in part:
            yield keyed(part)
        else:
            yield Keyed("*" if number == len(parts) else "1", False, part)


def nsubst(entry: str) -> Deal:
    keys, _, value = keyed(entry)
    shares = []
    for count, together, glyphs in nsubst_parts(value):
        if count != "*" and not _count(count):
            cause = f"the count {count!r} is not a positive number or *; write count=glyphs"
            raise DirectiveError(cause, count)
        shares.append(Share(_count(count) or None, glyph_list(glyphs), together))
    return Deal(keys, tuple(shares))


def shuffle(entry: str) -> Shuffle:
    text = "".join(entry.split())
    blocks = tuple(filter(None, text.split("/"))) if "/" in text else tuple(text)
    if len(set(map(len, blocks))) != 1:
        raise DirectiveError(f"the blocks of {entry!r} differ in length; make them equal", entry)
    return Shuffle(blocks)


def alternatives(text: str, *, bare_weights: bool = False) -> list[tuple[str, int]]:
    """Split `a / b` into names with weights above 0. With `bare_weights`, `a:5` gives one too."""
    found = []
    for alternative in filter(str.strip, text.split("/")):
        # A weight after the semicolon belongs to the monster's equipment.
        head, semicolon, equipment = alternative.strip().partition(";")
        match = _WEIGHT.search(head) or (_NAMED_WEIGHT.search(head) if bare_weights else None)
        if match:
            head = head[: match.start()] + head[match.end() :]
        name = " ".join(f"{head}{semicolon}{equipment}".split())
        found.append((name, int(match[1]) if match else DEFAULT_WEIGHT))
    return [choice for choice in found if choice[1]]
