"""What the glyphs of a Crawl map mean: the game's defaults, then the map's own directives."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MONSTER_SLOTS
from delvewright.vault.dialects.crawl.syntax import Call, Directive, Token
from delvewright.vault.tiles import Kind, Meaning

_SLOTS = {"MONS": (MONSTER_SLOTS, Kind.MONSTER), "ITEM": (ITEM_SLOTS, Kind.ITEM)}
_DEFINITIONS = {"KMONS": Kind.MONSTER, "KITEM": Kind.ITEM, "KFEAT": Kind.FEATURE}
_KEYED = re.compile(r"\s*(\S.*?)[=:](.*)", re.DOTALL)
_WEIGHT = re.compile(r"(?<=\S):\d+")


def legend_of(tokens: Iterable[Token], defaults: dict[str, Meaning]) -> dict[str, Meaning]:
    """Return the meaning of each glyph. Given the directives as written, all branches count."""
    legend = dict(defaults)
    free_slots = {word: iter(slots) for word, (slots, _) in _SLOTS.items()}
    defined: defaultdict[str, dict[str, str]] = defaultdict(dict)
    changes: defaultdict[str, list[str]] = defaultdict(list)
    for directive in (token for token in tokens if isinstance(token, Directive)):
        word, value, _ = directive
        if word in _SLOTS and value:
            entries = [value] if isinstance(directive, Call) else value.split(",")
            for entry, glyph in zip(entries, free_slots[word], strict=False):
                legend[glyph] = Meaning(_SLOTS[word][1], entry.strip())
        elif word in _DEFINITIONS:
            for glyph, text in _keyed([value]):
                defined[glyph][word] = text
        elif word in ("SUBST", "NSUBST", "SUBVAULT"):
            for glyph, text in _keyed(value.split(",")):
                changes[glyph].append(f"{word} {text}")
        elif word in ("SHUFFLE", "CLEAR"):
            for entry in value.split(","):
                for glyph in dict.fromkeys(entry.replace(" ", "").replace("/", "")):
                    changes[glyph].append(f"{word} {entry.strip()}")
    for glyph, texts in defined.items():
        first, *others = (word for word in _DEFINITIONS if word in texts)
        kind, text = Meaning(_DEFINITIONS[first], texts[first])
        if first != "KMONS" and text in defaults:  # A feature or an item may be a default glyph.
            kind, text = defaults[text]
        legend[glyph] = Meaning(kind, "; ".join([text, *(f"{w} {texts[w]}" for w in others)]))
    return legend | {glyph: _changed(glyph, changes[glyph], legend, defaults) for glyph in changes}


def _changed(
    glyph: str, notes: list[str], legend: dict[str, Meaning], defaults: dict[str, Meaning]
) -> Meaning:
    """Return the meaning of a glyph that the noted directives replace or move."""
    if subvaults := [note for note in notes if note.startswith("SUBVAULT")]:
        return Meaning(Kind.RANDOM, "; ".join(dict.fromkeys(subvaults + notes)))
    for number, note in enumerate(notes):
        word, _, choices = note.partition(" ")
        results = set(_WEIGHT.sub("", choices).replace(" ", ""))
        is_replaced = word == "SUBST" and results and glyph not in results
        # It is only a placeholder, and its usual meaning would mislead.
        if is_replaced and legend.get(glyph) == defaults.get(glyph):
            if number:
                return Meaning(Kind.RANDOM, "; ".join(notes))
            kinds = {legend[result].kind if result in legend else Kind.RANDOM for result in results}
            mixed = Kind.WALL if kinds <= {Kind.WALL, Kind.HARD_WALL} else Kind.RANDOM
            return Meaning(kinds.pop() if len(kinds) == 1 else mixed, "; ".join(notes))
    kind, text = legend.get(glyph, (Kind.RANDOM, ""))
    return Meaning(kind, "; ".join(filter(None, (text, *notes))))


def _keyed(entries: Iterable[str]) -> Iterator[tuple[str, str]]:
    for match in filter(None, map(_KEYED.match, entries)):
        for glyph in match[1].strip():
            yield glyph, " ".join(match[2].split())
