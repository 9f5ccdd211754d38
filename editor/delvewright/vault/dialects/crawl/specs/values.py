"""Reads the value of any directive, whether it is written as one or called from Lua."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial

from delvewright.core.errors import did_you_mean, nearest_word
from delvewright.vault.dialects.crawl.directives import DirectiveError, keyed
from delvewright.vault.dialects.crawl.specs.features import read_features
from delvewright.vault.dialects.crawl.specs.items import read_items
from delvewright.vault.dialects.crawl.specs.levels import read_ranges
from delvewright.vault.dialects.crawl.specs.monsters import read_monsters
from delvewright.vault.dialects.crawl.specs.reading import (
    Flaw,
    Kind,
    Note,
    Spec,
    Use,
    integer,
    split,
)
from delvewright.vault.dialects.crawl.syntax import (
    CERTAIN,
    LISTED_WORDS,
    Call,
    Directive,
    Lua,
    Token,
)

Reader = Callable[[str, list[Note]], None]
ORIENTS = (
    *("float", "encompass", "centre", "north", "south", "east", "west"),
    *("northeast", "northwest", "southeast", "southwest"),
)
_ODDS = re.compile(r"([+-]?(?:\.\d{1,9}|\d{1,9}\.?\d{0,9}))\s*(%?)\s*(?:\(([^)]*)\))?")


def _each(read: Reader) -> Reader:
    def read_each(text: str, notes: list[Note]) -> None:
        for entry in split(text, ","):
            read(entry, notes)

    return read_each


def _after_glyphs(read: Reader) -> Reader:
    def read_value(text: str, notes: list[Note]) -> None:
        try:
            read(keyed(text).value, notes)
        except DirectiveError as error:
            notes.append(Flaw(str(error), error.fragment))

    return read_value


def _weighted_names(text: str, notes: list[Note]) -> Iterator[str]:
    """Yield the names of a list such as `red:3 / w:2 blue`."""
    for choice in split(text, "/"):
        spec = Spec(choice, notes)
        if spec.weight() is not None:
            yield spec.rest
            continue
        name, colon, weight = spec.rest.partition(":")
        if colon and (integer(weight.strip()) or 0) <= 0:
            spec.refuse(f"the weight in {choice!r} is not a positive number", choice)
        yield name.strip()


def _read_names(kind: Kind, blank: str, text: str, notes: list[Note]) -> None:
    for name in _weighted_names(text, notes):
        if name.lower() != blank:
            notes.append(Use(kind, name.lower(), name))


def _read_heights(text: str, notes: list[Note]) -> None:
    for height in _weighted_names(text, notes):
        if integer(height) is None:
            notes.append(Flaw(f"a height is a whole number, not {height!r}", height))


def _read_tiles(text: str, notes: list[Note]) -> None:
    spec = Spec(text, notes)
    spec.flags("no_random", "last_tile")
    _after_glyphs(partial(_read_names, Kind.TERRAIN_TILE, "none"))(spec.rest, notes)


def _read_masks(text: str, notes: list[Note]) -> None:
    for flag in split(text, "/"):
        name = flag.removeprefix("!")
        if " " in name or "," in name:
            mended = " / ".join(flag.replace(",", " ").split())
            notes.append(Flaw(f"masks are parted by slashes: write {mended}", flag, mended))
        else:
            notes.append(Use(Kind.MASK, name, name))


def _read_subvault(text: str, notes: list[Note]) -> None:
    if found := re.match(r"[^:]+?(=)", text):
        mended = f"{text[: found.start(1)]}:{text[found.end(1) :]}"
        notes.append(Flaw("SUBVAULT takes a colon after its glyphs, and not =", text, mended))
    else:
        _after_glyphs(_read_tags_wanted)(text, notes)


def _read_tags_wanted(text: str, notes: list[Note]) -> None:
    list(_weighted_names(text, notes))  # Any tag will do, so only the weights can be wrong.


def _read_marker(text: str, notes: list[Note]) -> None:
    if text.startswith("feat:"):
        feature = text.removeprefix("feat:").strip()
        notes.append(Use(Kind.FEATURE, feature, feature))
    elif not text.startswith("lua:"):
        notes.append(
            Flaw("the game drops a marker without lua: or feat:", text, severity="warning")
        )


def _read_orient(text: str, notes: list[Note]) -> None:
    if text and text not in ORIENTS:
        guess = did_you_mean(text, ORIENTS) or f"; use one of {', '.join(ORIENTS)}"
        notes.append(Flaw(f"{text!r} is no orientation{guess}", text, nearest_word(text, ORIENTS)))


def _read_odds(word: str, text: str, notes: list[Note]) -> None:
    """Read a WEIGHT or a CHANCE: numbers, each with the levels that it is for in brackets."""
    if not text and word == "CHANCE":
        return
    for entry in map(str.strip, re.split(r",(?![^(]*\))", text)):
        found = _ODDS.fullmatch(entry)
        if not found or (found[2] and word != "CHANCE"):
            example = "5%, or 5% (Lair)" if word == "CHANCE" else "5, or 5 (Lair)"
            comment = "; a comment needs a line of its own" if "#" in entry else ""
            notes.append(Flaw(f"{word} needs a number, as in {example}{comment}", entry))
            continue
        read_ranges(found[3] or "", notes)
        number = float(found[1]) * (100 if found[2] else 1)
        if int(number) < 0 or (word == "CHANCE" and int(number) > CERTAIN):
            allowed = "from 0% to 100%" if word == "CHANCE" else "0 or more"
            notes.append(Flaw(f"a {word} is {allowed}", entry))
        elif 0 < number < 1:
            notes.append(Flaw(f"the game rounds {entry} down to 0", entry, severity="warning"))


def _read_order(text: str, notes: list[Note]) -> None:
    if not re.fullmatch(r"[+-]?\d+\.?\d*", text):
        notes.append(Flaw("ORDER needs a number; write one", text))


def _read_name(kind: Kind, text: str, notes: list[Note]) -> None:
    if text:
        ignores_case = kind in (Kind.BRANCH_TITLE, Kind.TERRAIN_TILE)
        notes.append(Use(kind, text.lower() if ignores_case else text, text))


def _read_level_colour(text: str, notes: list[Note]) -> None:
    if text == "black":
        notes.append(Flaw("a level's floor or rock cannot be black", text))
    _read_name(Kind.COLOUR, text, notes)


_READERS: dict[str, Reader] = {
    "MONS": read_monsters,
    "ITEM": read_items,
    "KMONS": _after_glyphs(_each(read_monsters)),
    "KITEM": _after_glyphs(_each(read_items)),
    "KFEAT": _after_glyphs(read_features),
    "KMASK": _after_glyphs(_read_masks),
    "KPROP": _after_glyphs(partial(_read_names, Kind.PROPERTY, "nothing")),
    "COLOUR": _after_glyphs(partial(_read_names, Kind.COLOUR, "none")),
    "FHEIGHT": _after_glyphs(_read_heights),
    "MARKER": _after_glyphs(_read_marker),
    "SUBVAULT": _read_subvault,
    "ORIENT": _read_orient,
    "ORDER": _read_order,
    "WEIGHT": partial(_read_odds, "WEIGHT"),
    "CHANCE": partial(_read_odds, "CHANCE"),
    "IN_BRANCH": partial(_read_name, Kind.BRANCH_TITLE),
    **dict.fromkeys(("TILE", "FTILE", "RTILE"), _read_tiles),
    **dict.fromkeys(("DEPTH", "PLACE", "default-depth"), read_ranges),
    **dict.fromkeys(("LFLOORCOL", "LROCKCOL"), _read_level_colour),
    **dict.fromkeys(
        ("SET_FEATURE_NAME", "SET_BORDER_FILL_TYPE"), partial(_read_name, Kind.FEATURE)
    ),
    "BR_DEPTH": partial(_read_name, Kind.BRANCH),
    **dict.fromkeys(("LFLOORTILE", "LROCKTILE"), partial(_read_name, Kind.TERRAIN_TILE)),
}
_CALLED_WORDS = "|".join(word.lower() for word in _READERS if word.isupper())
_PLAIN_CALL = re.compile(
    rf"""(?:(?<![\w.:])(?:e\.|_G\.)?|you\.(?=in_branch))({_CALLED_WORDS})"""
    rf"""\s*\(\s*(["'])((?:(?!\2)[^\\\n])*)\2\s*\)"""
)
_COMMENT = re.compile(
    r"""--\[(=*)\[(?s:.*?)\]\1\]|--.*|("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
)


def notes_on(directive: Directive) -> tuple[Note, ...]:
    """Return the flaws of a directive's value, and the names that it uses."""
    is_list = directive.word in LISTED_WORDS and not isinstance(directive, Call)
    return _notes_on(directive.word, directive.value, is_list)


@lru_cache(maxsize=8192)  # The variants of a map, and the maps of a file, repeat most values.
def _notes_on(word: str, value: str, is_list: bool) -> tuple[Note, ...]:
    notes: list[Note] = []
    if read := _READERS.get(word):
        for entry in split(value, ",") if is_list else [value]:
            read(entry, notes)
    return tuple(dict.fromkeys(notes))


def without_comments(lua: str) -> str:
    """Return Lua with its comments blanked, and its lines where they were."""
    return _COMMENT.sub(lambda found: found[2] or "\n" * found[0].count("\n"), lua)


def directives_in(tokens: Iterable[Token]) -> Iterator[Directive]:
    """Yield the directives, and the Lua calls whose text is plain to see, under every arm."""
    for token in tokens:
        if isinstance(token, Directive):
            yield token
        elif isinstance(token, Lua):
            code = without_comments(token.text)
            for call in _PLAIN_CALL.finditer(code):
                line = token.line + code.count("\n", 0, call.start(3))
                yield Call(call[1].upper(), call[3], line)
