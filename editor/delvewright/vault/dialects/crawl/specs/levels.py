"""Reads the levels that DEPTH, PLACE and their like name."""

import re

from delvewright.vault.dialects.crawl.specs.reading import Flaw, Kind, Note, Use, split

_BRANCH = re.compile(r"[A-Za-z]+")
_LEVELS = re.compile(r"\*|\$|(\d{1,9})(?:\s*-\s*(?:\$|(\d{1,9}))?)?", re.ASCII)
_EXAMPLES = "write D:3, D:3-8, D:3- or D:$"


def read_ranges(text: str, notes: list[Note]) -> None:
    for entry in split(text, ","):
        span = entry.removeprefix("!").strip()
        branch, colon, levels = (part.strip() for part in span.partition(":"))
        if entry == "*":
            continue
        if not colon and span[:1].isdigit():
            _read_levels(span, notes)
        elif not _BRANCH.fullmatch(branch):
            notes.append(_no_branch(branch or entry))
        else:
            if branch not in ("any", "Any"):
                notes.append(Use(Kind.BRANCH, branch, branch))
            if colon:
                _read_levels(levels or entry, notes)


def _no_branch(text: str) -> Flaw:
    if found := re.fullmatch(r"([A-Za-z]+) ?(\d[\d-]*)", text):
        mended = f"{found[1]}:{found[2]}"
        return Flaw(f"a colon parts a branch from its levels: write {mended}", text, mended)
    return Flaw(f"{text!r} is no branch or range; {_EXAMPLES}, with commas between them", text)


def _read_levels(text: str, notes: list[Note]) -> None:
    found = _LEVELS.fullmatch(text)
    if not found:
        dashed = re.sub(r"\.\.+|[\u2013\u2014]", "-", text)
        mended = dashed if _LEVELS.fullmatch(dashed) else None
        notes.append(Flaw(f"{text!r} is no level or range; {_EXAMPLES}", text, mended))
    elif found[1] and int(found[1]) == 0:
        notes.append(Flaw("levels count from 1", text))
    elif found[2] and int(found[2]) < int(found[1]):
        mended = f"{found[2]}-{found[1]}"
        notes.append(Flaw(f"the range {text} runs backwards; write {mended}", text, mended))


def read_place(text: str, notes: list[Note]) -> None:
    """Read the one level that a monster's or an item's `place:` names."""
    if text:
        branch = text.partition(":")[0]
        notes.append(Use(Kind.BRANCH, branch, branch))
