"""Redraws a vault for Crawl with its odds kept, as substitutions and K lines of placeholders."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import gcd, prod

from delvewright.vault.convert.draft import Draft
from delvewright.vault.convert.palette import Palette, definition_of
from delvewright.vault.dialects.crawl.glyphs import feature_named
from delvewright.vault.script import (
    Choices,
    Mark,
    Replace,
    Script,
    Subvault,
    glyphs_read_by,
    translated,
)
from delvewright.vault.tiles import ANY, BARE, UNDEFINED, Definition, T, Tile, describe

_MOST_OUTCOMES = 64
_PLACEHOLDERS = "DEFHJKLMNOPQRSZapqrsuyz!&-;?_`~'\""
"""What Crawl gives no meaning to, and a substitution can name."""
_PLAIN_NAME = re.compile(r"[^,/\\]+")


def draw_with_odds(draft: Draft, rows: Sequence[str], script: Script, own_names: bool) -> bool:
    """Fill in a draft's rows, steps and definitions. Return False if Crawl cannot say the odds."""
    steps = [step for step in script.steps if not isinstance(step, Mark)]
    glyphs = {glyph: script.glyphs.get(glyph, UNDEFINED) for glyph in script.alphabet(tuple(rows))}
    keys = "".join(map(glyphs_read_by, steps))
    has_subvault = any(isinstance(step, Subvault) for step in steps)
    if script.skipped or has_subvault or " " in keys or not all(map(_can_list, glyphs.values())):
        return False
    squares = Counter("".join(rows))
    in_steps = script.alphabet(())
    spare = (glyph for glyph in _PLACEHOLDERS if glyph not in draft.palette.glyphs)
    names: dict[str, str] = {}
    for glyph, definition in glyphs.items():
        choices: Choices = ()
        k_values = {}
        if draft.palette.glyphs.get(glyph) == definition:
            choices = ((glyph, 1),)
        elif not (own_names and (k_values := _k_values(definition, draft.palette))):
            choices = _choices(definition, squares[glyph], draft)
        if len(choices) > 1 and " " in dict(choices):
            return False
        if len(choices) == 1 and glyph not in keys:
            only = choices[0][0]
            if not (glyph in in_steps and only in " ="):  # No substitution can name those two.
                names[glyph] = only
                continue
        if not (placeholder := next(spare, None)):
            return False
        names[glyph] = placeholder
        draft.definitions += (f"{word}:   {placeholder} = {k_values[word]}" for word in k_values)
        if choices:
            draft.steps.append(Replace(placeholder, choices))
    draft.steps[:0] = [translated(step, names) for step in steps]
    draft.rows = [[names[glyph] for glyph in row] for row in rows]
    return True


def _can_list(definition: Definition) -> bool:
    """Return whether a substitution can list a glyph's outcomes, each rolled for its own square."""
    outcomes = prod(len(layer.choices) for layer in definition.layers)
    return outcomes <= _MOST_OUTCOMES and not definition.has_shared_roll


def _choices(definition: Definition, squares: int, draft: Draft) -> Choices:
    """Return the nearest glyph to each outcome of a definition, with its weight."""
    outcomes = list(product(*(layer.choices for layer in definition.layers)))
    if len(outcomes) == 1:
        return ((draft.glyph_for(definition, squares), 1),)
    weights: Counter[str] = Counter()
    for choices in outcomes:
        tile = BARE
        for layer, _ in choices:
            tile = tile.under(layer)
        glyph = draft.glyph_for(definition_of(tile, f"{describe(tile)}, when rolled,"), squares)
        weights[glyph] += prod(weight for _, weight in choices)
    common = gcd(*weights.values())
    return tuple((glyph, weight // common) for glyph, weight in weights.items())


def _k_values(definition: Definition, palette: Palette) -> dict[str, str]:
    """Return a glyph's KFEAT, KMONS and KITEM; or none, if it names nothing that they can say."""
    tiles = definition.tiles
    is_named = any(tile.feature or {tile.monster, *tile.items} - {None, ANY} for tile in tiles)
    if not is_named or palette.nearest(definition)[1]:
        return {}
    values: dict[str, list[str]] = {}
    for layer in definition.layers:
        parts = [_parts(tile, palette) for tile, _ in layer.choices]
        words = {word for part in parts for word in part}
        if len(words) > 1 and len(parts) > 1:
            return {}
        for word in sorted(words):
            names = [part.get(word, "." if word == "KFEAT" else "nothing") for part in parts]
            if not all(map(_PLAIN_NAME.fullmatch, names)) or (word in values and word != "KITEM"):
                return {}
            weighted = (f"w:{n} {name}" for name, (_, n) in zip(names, layer.choices, strict=True))
            values.setdefault(word, []).append(" / ".join(weighted) if len(names) > 1 else names[0])
    return {word: ", ".join(entries) for word, entries in values.items()}


def _parts(tile: Tile, palette: Palette) -> dict[str, str]:
    parts = {}
    feature = tile.feature
    if feature and " " not in feature and feature_named(feature).terrain is tile.terrain:
        parts["KFEAT"] = feature
    elif tile.trap or tile.terrain is not T.FLOOR:
        parts["KFEAT"] = "^" if tile.trap else palette.glyph_of(tile.terrain)
    if tile.monster:
        parts["KMONS"] = "0" if tile.monster == ANY else tile.monster
    if tile.items:
        parts["KITEM"] = ", ".join(tile.items)
    return parts
