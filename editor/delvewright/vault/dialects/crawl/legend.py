"""What the glyphs of a Crawl map mean: the game's defaults, then the map's own directives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from delvewright.vault.dialect import Kind, Meaning, glyph_table
from delvewright.vault.dialects.crawl.syntax import Directive

_SLOTS = {"MONS": ("1234567", Kind.MONSTER), "ITEM": ("defghijk", Kind.ITEM)}
_DEFINITIONS = {"KMONS": Kind.MONSTER, "KITEM": Kind.ITEM, "KFEAT": Kind.FEATURE}
_KEYED = re.compile(r"\s*(\S.*?)[=:](.*)", re.DOTALL)

_WEIGHT = re.compile(r"(?<=\S):\d+")

_DEFAULTS = glyph_table(
    (".", Kind.FLOOR, "floor"),
    ("x", Kind.WALL, "rock wall"),
    ("c", Kind.HARD_WALL, "stone wall"),
    ("v", Kind.HARD_WALL, "metal wall"),
    ("b", Kind.HARD_WALL, "crystal wall"),
    ("X", Kind.HARD_WALL, "permanent wall"),
    ("m", Kind.GLASS, "clear rock wall"),
    ("n", Kind.GLASS, "clear stone wall"),
    ("o", Kind.GLASS, "clear permanent wall"),
    ("+", Kind.DOOR, "closed door"),
    ("=", Kind.DOOR, "runed door"),
    ("@", Kind.ENTRANCE, "exit, if on the edge"),
    (" ", Kind.OUTSIDE, "outside"),
    ("t", Kind.PLANT, "tree"),
    ("w", Kind.WATER, "deep water"),
    ("W", Kind.WATER, "shallow water"),
    ("l", Kind.LAVA, "lava"),
    ("G", Kind.FEATURE, "granite statue"),
    ("I", Kind.FEATURE, "orcish idol"),
    ("{([", Kind.STAIRS, "stairs up"),
    ("})]", Kind.STAIRS, "stairs down"),
    ("<", Kind.STAIRS, "escape hatch up"),
    (">", Kind.STAIRS, "escape hatch down"),
    ("A", Kind.FEATURE, "arch"),
    ("B", Kind.FEATURE, "temple altar"),
    ("C", Kind.FEATURE, "random altar"),
    ("T", Kind.FEATURE, "fountain"),
    ("U", Kind.FEATURE, "sparkling fountain"),
    ("V", Kind.FEATURE, "dry fountain"),
    ("Y", Kind.FEATURE, "blood fountain"),
    ("^", Kind.TRAP, "random trap"),
    ("$", Kind.ITEM, "gold"),
    ("%", Kind.ITEM, "item"),
    ("*", Kind.ITEM, "good item"),
    ("|", Kind.ITEM, "superb item"),
    ("0", Kind.MONSTER, "monster"),
    ("9", Kind.MONSTER, "monster +5"),
    ("8", Kind.MONSTER, "monster from twice the depth"),
    ("1234567", Kind.MONSTER, "MONS slot"),
    ("defghijk", Kind.ITEM, "ITEM slot"),
)


def legend_of(directives: Iterable[Directive]) -> dict[str, Meaning]:
    """Reads the directives as written. It runs no Lua, so both arms of an `if` count."""
    legend = dict(_DEFAULTS)
    free_slots = {word: iter(glyphs) for word, (glyphs, _) in _SLOTS.items()}
    defined: defaultdict[str, dict[str, str]] = defaultdict(dict)
    changes: defaultdict[str, list[str]] = defaultdict(list)
    for word, value, _ in directives:
        if word in _SLOTS and value:
            for entry, glyph in zip(value.split(","), free_slots[word], strict=False):
                legend[glyph] = Meaning(_SLOTS[word][1], entry.strip())
        elif word in _DEFINITIONS:
            for glyph, text in _keyed([value]):
                defined[glyph][word] = text
        else:
            for glyph, text in _changes(word, value):
                changes[glyph].append(text)
    for glyph, texts in defined.items():
        words = [word for word in _DEFINITIONS if word in texts]
        kind, text = _defined_as(words[0], texts[words[0]])
        legend[glyph] = Meaning(kind, "; ".join([text, *(f"{w} {texts[w]}" for w in words[1:])]))
    settled = dict(legend)
    for glyph, notes in changes.items():
        kind, text = settled.get(glyph, (Kind.RANDOM, ""))
        heirs = _heirs(notes[0]) if settled.get(glyph) == _DEFAULTS.get(glyph) else set()
        if subvaults := [note for note in notes if note.startswith("SUBVAULT")]:
            kind, text, notes = Kind.RANDOM, "", list(dict.fromkeys(subvaults + notes))
        elif heirs and glyph not in heirs:  # Only a placeholder: its usual meaning would mislead.
            kinds = {settled[heir].kind if heir in settled else Kind.RANDOM for heir in heirs}
            is_wall = kinds <= {Kind.WALL, Kind.HARD_WALL}
            kind, text = (
                kinds.pop() if len(kinds) == 1 else Kind.WALL if is_wall else Kind.RANDOM,
                "",
            )
        legend[glyph] = Meaning(kind, "; ".join(filter(None, (text, *notes))))
    return legend


def _defined_as(word: str, text: str) -> Meaning:
    """A feature or an item may be given as a default glyph."""
    if word != "KMONS" and text in _DEFAULTS:
        return _DEFAULTS[text]
    return Meaning(_DEFINITIONS[word], text)


def _heirs(note: str) -> set[str]:
    """The glyphs that a SUBST can leave in a square."""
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
