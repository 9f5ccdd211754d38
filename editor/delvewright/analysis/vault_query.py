"""Reads a search for vaults, and says why a vault matches it."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.vault.excerpts import excerpt_of
from delvewright.vault.guide import Frequency, Topic, guide_for
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext

FINDINGS = "findings"
UNSAVED = "unsaved"
CHANGED = "changed"
_STATES = {"has": (FINDINGS, "lua"), "is": (UNSAVED, CHANGED)}
_TOPICS = {
    "tag": Topic.TAG,
    "mons": Topic.MONSTER,
    "monster": Topic.MONSTER,
    "item": Topic.ITEM,
    "feature": Topic.FEATURE,
    "subvault": Topic.SUBVAULT,
}
_KINDS = "|".join([*_TOPICS, *_STATES, "depth", "size"])
_TERM = re.compile(rf"""(?:({_KINDS}):)?(?:["“”]([^"“”]*)["“”]?|(\S*))""")
_SIZE = re.compile(r"([<>]?)=?(\d+)(?:x(\d+))?")
_BARE_SIZE = re.compile(r"[<>].*|=?\d+x\d+")
_MOST_QUOTED = 60


class Term(NamedTuple):
    kind: str
    """Empty for free text."""
    text: str


class Match(NamedTuple):
    reasons: tuple[str, ...] = ()
    frequency: Frequency | None = None
    """How often the vault is picked on the level that the search names."""

    def __str__(self) -> str:
        return "; ".join(self.reasons)


class Query:
    """Holds the terms of a search, all of which a vault has to match."""

    def __init__(self, text: str) -> None:
        self.terms = list(_terms(text.casefold()))
        self.states = {term.text for term in self.terms if term.kind in _STATES} - {"lua"}
        """What the caller has to test, since a vault's text cannot tell it."""
        self.looks_inside = any(term.kind in ("", "depth", *_TOPICS) for term in self.terms)
        """Whether `match` may find more than `match_quickly`."""

    def is_in_name(self, vault: Vault) -> bool:
        name = vault.name.casefold()
        return all(not term.kind and term.text in name for term in self.terms)

    def match_quickly(self, vault: Vault, path: Path) -> Match | None:
        """Match only by the name, the file, the size, and the vault's own tags and monsters."""
        for term in self.terms:
            if _plain_reason(term, vault, path) is None and not _is_keyword(term, vault):
                return None
        return Match()

    def match(self, book: Book, vault: Vault, path: Path, context: RollContext) -> Match | None:
        """Match by all that a vault and its Lua helpers name. This may run Lua."""
        reasons = []
        frequency = None
        for term in sorted(self.terms, key=lambda term: term.kind == "depth"):  # That is slowest.
            reason = _plain_reason(term, vault, path)
            if term.kind == "depth" and term.text:
                frequency = guide_for(vault, context).frequency(vault, term.text)
                reason = str(frequency) if frequency else None
            elif reason is None and term.kind in ("", *_TOPICS):
                reason = _mention(term, vault, context) or _quotation(term, book, vault)
            if reason is None:
                return None
            reasons.append(reason)
        return Match(tuple(dict.fromkeys(filter(None, reasons))), frequency)


def _terms(text: str) -> Iterator[Term]:
    for kind, phrase, word in _TERM.findall(text):
        if kind in _STATES and word:  # As much of a state's name will do as tells it apart.
            word = next((state for state in _STATES[kind] if state.startswith(word)), word)
        elif not kind and _BARE_SIZE.fullmatch(word):
            kind = "size"
        if phrase.strip() or word:
            yield Term(kind, " ".join(phrase.split()) or word)


def _plain_reason(term: Term, vault: Vault, path: Path) -> str | None:
    """Return why a term matches without a look inside the vault: maybe an empty text, or None."""
    kind, text = term
    if kind == "size":
        return f"size {vault.width}x{vault.height}" if _has_size(vault, text) else None
    if kind in _STATES:
        is_ruled_out = text not in _STATES[kind] or (text == "lua" and not vault.has_lua)
        return None if is_ruled_out else ""
    if kind:
        return None
    if text in vault.name.casefold():
        return "its name"
    file = path.as_posix() if "/" in text else path.name
    return "its file" if text in file.casefold() else None


def _has_size(vault: Vault, text: str) -> bool:
    if not (size := _SIZE.fullmatch(text)):
        return True  # It is only half typed.
    width = int(size[2][:9])
    height = int((size[3] or size[2])[:9])
    if size[1] == "<":
        return 0 < vault.width <= width and vault.height <= height
    if size[1] == ">":
        return vault.width >= width and vault.height >= height
    return (vault.width, vault.height) == (width, height)


def _is_keyword(term: Term, vault: Vault) -> bool:
    topic = _TOPICS.get(term.kind)
    if term.kind and topic not in (Topic.TAG, Topic.MONSTER):
        return False
    tags, monsters = vault.keywords
    is_tag = topic is not Topic.MONSTER and term.text in tags
    return is_tag or (topic is not Topic.TAG and term.text in monsters)


def _spoken(text: str) -> str:
    return text.casefold().replace("_", " ")


def _mention(term: Term, vault: Vault, context: RollContext) -> str | None:
    """Name the thing of the vault's that is most like a term, if any holds it."""
    wanted = _spoken(term.text)
    topic = _TOPICS.get(term.kind)
    mentions = guide_for(vault, context).mentions(vault)
    found = [
        each for each in mentions if topic in (None, each.topic) and wanted in _spoken(each.text)
    ]
    return str(min(found, key=lambda each: len(each.text))) if found else None


def _quotation(term: Term, book: Book, vault: Vault) -> str | None:
    """Quote a line of the vault or its comment that holds some free text. Its map is left out."""
    if (
        term.kind
        or term.text not in "".join([*book.lines_before(vault.index), *vault.lines]).casefold()
    ):
        return None
    above, lines = excerpt_of(book, vault.index)
    rows = {span.line for span in vault.spans}
    for number, line in enumerate(lines, -above):
        if number not in rows and term.text in line.casefold():
            return f"line {vault.line_in_file(number)}: {line.strip()[:_MOST_QUOTED]}"
    return None


def find_vaults(
    query: Query, books: Sequence[Book], context: RollContext, progress: Callable[[float], object]
) -> dict[tuple[int, int], Match]:
    """Return the matches, by the index of each one's book and its own index there."""
    found = {}
    for number, book in enumerate(books):
        for vault in book.vaults:
            raise_if_cancelled()
            if (match := query.match(book, vault, book.path or Path(), context)) is not None:
                found[number, vault.index] = match
        progress((number + 1) / len(books))
    return found
