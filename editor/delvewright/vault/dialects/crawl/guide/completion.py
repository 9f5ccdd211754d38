"""Tells what kind of name belongs at a place in a line, and lists the game's names of that kind."""

import re
from collections.abc import Iterable

from delvewright.vault.dialects.crawl.game.names import Names
from delvewright.vault.dialects.crawl.specs.reading import Kind, Use
from delvewright.vault.guide import Completion

_DIRECTIVE = re.compile(r"\s*([A-Z]+|default-depth):(.*)")
_CALL = re.compile(r""".*\b(\w+)\s*\(\s*["']([^"']*)""")
_GLYPHS = re.compile(r"\s*\S.*?[=:](.*)")
_KINDS = {
    "MONS": Kind.MONSTER,
    "ITEM": Kind.ITEM,
    **dict.fromkeys(("DEPTH", "PLACE", "DEFAULT-DEPTH", "IN_BRANCH"), Kind.BRANCH),
    **dict.fromkeys(("LFLOORCOL", "LROCKCOL"), Kind.COLOUR),
    **dict.fromkeys(("LFLOORTILE", "LROCKTILE"), Kind.TERRAIN_TILE),
}
_KINDS_AFTER_GLYPHS = {
    "KMONS": Kind.MONSTER,
    "KITEM": Kind.ITEM,
    "KFEAT": Kind.FEATURE,
    "KPROP": Kind.PROPERTY,
    "KMASK": Kind.MASK,
    "COLOUR": Kind.COLOUR,
    **dict.fromkeys(("TILE", "FTILE", "RTILE"), Kind.TERRAIN_TILE),
}
_MODIFIERS = {
    "ego": Kind.EGO,
    "god": Kind.GOD,
    "col": Kind.COLOUR,
    "spells": Kind.SPELL,
    "place": Kind.BRANCH,
}
_LEADING = re.compile(r"\s*!?(?:(?:\w+:\S+|patrolling|generate_awake|good_item|randart)\s+)*")


def wanted_at(before_cursor: str) -> tuple[Kind, str] | None:
    """Return the kind of name that is being typed at the end of a text, and its start."""
    if not (found := _DIRECTIVE.fullmatch(before_cursor) or _CALL.fullmatch(before_cursor)):
        return None
    word = found[1].upper()
    if word in _KINDS_AFTER_GLYPHS and (value := _GLYPHS.fullmatch(found[2])):
        kind, text = _KINDS_AFTER_GLYPHS[word], value[1]
    elif word in _KINDS:
        kind, text = _KINDS[word], found[2]
    else:
        return None
    choice = re.split("[/,]", text)[-1]
    if (modifier := re.search(r"(\w+):(?:\S*[;&|])?(\w*)$", choice)) and modifier[1] in _MODIFIERS:
        return _MODIFIERS[modifier[1]], modifier[2]
    if ";" in choice:
        kind, choice = Kind.ITEM, re.split("[;.|]", choice)[-1]
    return kind, _LEADING.sub("", choice, count=1)


def complete_name(before_cursor: str, names: Names) -> Completion:
    if not (wanted := wanted_at(before_cursor)):
        return Completion()
    kind, typed = wanted
    spelt = (names.spelt_like(name, Use(kind, name, name)) for name in names.choices(kind))
    return completion_from(typed, spelt)


def completion_from(typed: str, names: Iterable[str]) -> Completion:
    """List the names that begin as typed, the shortest first, and then those with such a word."""
    start = typed.lower()
    if not start.strip():
        return Completion()
    word = re.compile(rf"(?<![a-z]){re.escape(start)}")
    found = [name for name in dict.fromkeys(names) if word.search(name.lower())]
    found.sort(key=lambda name: (not name.lower().startswith(start), len(name), name))
    return Completion(typed, found)
