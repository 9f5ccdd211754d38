"""What the glyphs of a Crawl map mean: the game's defaults, then the map's own directives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MONSTER_SLOTS
from delvewright.vault.dialects.crawl.syntax import Call, Directive
from delvewright.vault.legend import Kind, Meaning, meaning_of
from delvewright.vault.tiles import Glyphs

_SLOTS = {"MONS": (MONSTER_SLOTS, Kind.MONSTER), "ITEM": (ITEM_SLOTS, Kind.ITEM)}
_DEFINITIONS = {"KMONS": Kind.MONSTER, "KITEM": Kind.ITEM, "KFEAT": Kind.FEATURE}
_KEYED = re.compile(r"\s*(\S.*?)[=:](.*)", re.DOTALL)

_WEIGHT = re.compile(r"(?<=\S):\d+")


def legend_of(directives: Iterable[Directive], glyphs: Glyphs) -> dict[str, Meaning]:
    """Return the meaning of each glyph. Given the directives as written, all branches count."""
    defaults = {glyph: meaning_of(definition) for glyph, definition in glyphs.items()}
    legend = dict(defaults)
    free_slots = {word: iter(slots) for word, (slots, _) in _SLOTS.items()}
    defined: defaultdict[str, dict[str, str]] = defaultdict(dict)
    changes: defaultdict[str, list[str]] = defaultdict(list)
    for directive in directives:
        word, value, _ = directive
        if word in _SLOTS and value:
            entries = [value] if isinstance(directive, Call) else value.split(",")
            for entry, glyph in zip(entries, free_slots[word], strict=False):
                legend[glyph] = Meaning(_SLOTS[word][1], entry.strip())
        elif word in _DEFINITIONS:
            for glyph, text in _keyed([value]):
                defined[glyph][word] = text
        else:
            for glyph, text in _changes(word, value):
                changes[glyph].append(text)
    for glyph, texts in defined.items():
        words = [word for word in _DEFINITIONS if word in texts]
        kind, text = _defined_as(words[0], texts[words[0]], defaults)
        legend[glyph] = Meaning(kind, "; ".join([text, *(f"{w} {texts[w]}" for w in words[1:])]))
    unchanged = dict(legend)
    for glyph, notes in changes.items():
        kind, text = unchanged.get(glyph, (Kind.RANDOM, ""))
        results = _results(notes[0]) if unchanged.get(glyph) == defaults.get(glyph) else set()
        if subvaults := [note for note in notes if note.startswith("SUBVAULT")]:
            kind = Kind.RANDOM
            text = ""
            notes = list(dict.fromkeys(subvaults + notes))
        elif (
            results and glyph not in results
        ):  # Only a placeholder: its usual meaning would mislead.
            kinds = {
                unchanged[result].kind if result in unchanged else Kind.RANDOM for result in results
            }
            mixed = Kind.WALL if kinds <= {Kind.WALL, Kind.HARD_WALL} else Kind.RANDOM
            kind = kinds.pop() if len(kinds) == 1 else mixed
            text = ""
        legend[glyph] = Meaning(kind, "; ".join(filter(None, (text, *notes))))
    return legend


def _defined_as(word: str, text: str, defaults: dict[str, Meaning]) -> Meaning:
    """Return what a K line means. A feature or an item may be given as a default glyph."""
    if word != "KMONS" and text in defaults:
        return defaults[text]
    return Meaning(_DEFINITIONS[word], text)


def _results(note: str) -> set[str]:
    """Return the glyphs that a SUBST can leave in a square."""
    if not note.startswith("SUBST "):
        return set()
    return set(_WEIGHT.sub("", note.removeprefix("SUBST ")).replace(" ", ""))


def _keyed(entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    for entry in entries:
        if match := _KEYED.match(entry):
            for glyph in match[1].strip():
                yield glyph, " ".join(match[2].split())


def _changes(word: str, value: str) -> Iterator[tuple[str, str]]:
    if word in ("SUBST", "NSUBST", "SUBVAULT"):
        for glyph, text in _keyed(value.split(",")):
            yield glyph, f"{word} {text}"
    elif word in ("SHUFFLE", "CLEAR"):
        for entry in value.split(","):
            for glyph in dict.fromkeys(entry.replace(" ", "").replace("/", "")):
                yield glyph, f"{word} {entry.strip()}"
