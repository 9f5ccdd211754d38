"""Writes a draft as Crawl wants it: a header that fits, a way in, and the vault's own odds."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product
from math import gcd, prod

from delvewright.vault import script, tiles
from delvewright.vault.convert.draft import Draft, Palette, claim_name, definition_of
from delvewright.vault.dialects.base import Lines
from delvewright.vault.dialects.crawl.glyphs import feature_named
from delvewright.vault.dialects.crawl.places import FLOATING_SIZE, LEVEL_SIZE
from delvewright.vault.dialects.crawl.syntax import DEFAULT_WEIGHT
from delvewright.vault.script import Choices, Deal, Replace, Shuffle, Step
from delvewright.vault.tiles import ANY, WALKABLE, Definition, T, Tile

_MOST_OUTCOMES = 64
_PLACEHOLDERS = "DEFHJKLMNOPQRSZapqrsuyz!&-;?_`~'\""
"""What Crawl gives no meaning to, and a substitution can name."""
_PLAIN_NAME = re.compile(r"[^,/\\]+")


def write_record(draft: Draft, is_old: bool) -> Iterator[str]:
    facts = draft.facts
    name = claim_name(draft.name, draft.taken_names)
    if name != draft.name:
        draft.losses.append(f"renamed {name}: a Crawl name is one word, and unique")
    yield f"NAME:    {name}"
    _add_exit(draft)
    draft.check_size(LEVEL_SIZE)
    tags = [tag for tag in facts.tags if re.fullmatch(r"[\w-]+", tag, re.ASCII)]
    may = {"rotate": facts.turns, "hmirror": facts.mirrors_across, "vmirror": facts.mirrors_down}
    tags += (f"no_{turn}" for turn, is_allowed in may.items() if not is_allowed)
    if tags:
        yield f"TAGS:    {' '.join(dict.fromkeys(tags))}"
    # A depth beyond the Dungeon's last level would keep the map out of the game.
    last = 27 if is_old else 15
    least, most = (n if n and n <= last else None for n in (facts.shallowest, facts.deepest))
    yield f"DEPTH:   D:{least or 1}-{most or ''}" if least or most else "DEPTH:   D"
    yield f"ORIENT:  {'float' if draft.fits(FLOATING_SIZE) else 'encompass'}"
    if facts.weight != DEFAULT_WEIGHT:
        yield f"{'CHANCE' if is_old else 'WEIGHT'}:  {facts.weight}"
    yield from map(_directive, draft.steps)
    yield from draft.definitions
    rows = [row.rstrip() for row in draft.text_rows]
    if not all(rows) or max(map(len, rows)) < draft.size[0]:
        draft.losses.append("blank rows and trailing blank columns are dropped")
    yield from ("MAP", *filter(None, rows), "ENDMAP", "")


def _add_exit(draft: Draft) -> None:
    edge = draft.edge()
    glyphs = draft.palette.glyphs
    used = {glyphs[glyph].terrains[0] for glyph in glyphs.keys() & "".join(draft.text_rows)}
    if used & tiles.WAYS_OFF_THE_LEVEL or any(terrain in WALKABLE for terrain, _ in edge.values()):
        return
    walls = [at for at, (_, around) in edge.items() if around & WALKABLE]
    walls = [at for at in walls if edge[at][0] is T.WALL] or walls
    if not walls:
        draft.losses.append("it has no way in, and no wall to make one in: add an exit (@)")
        return
    column, row = walls[len(walls) // 2]
    draft.rows[row][column] = "@"
    change = f"1 square of wall, at {column},{row}, became an exit (@)"
    draft.losses.append(f"{change}, since it had no way in")


def _assignment(keys: object, choices: Choices, together: bool) -> str:
    weighted = " ".join(f"{glyph}:{weight}" for glyph, weight in choices)
    return f"{keys} {':' if together else '='} {weighted if len(choices) > 1 else choices[0][0]}"


def _directive(step: Step) -> str:
    match step:
        case Replace(keys, ((" ", _),)):
            return f"CLEAR:   {keys}"
        case Replace(keys, choices, together):
            return f"SUBST:   {_assignment(keys, choices, together)}"
        case Deal(keys, shares):
            parts = (_assignment(n or "*", choices, together) for n, choices, together in shares)
            return f"NSUBST:  {keys} = {' / '.join(parts)}"
        case Shuffle(blocks):
            return f"SHUFFLE: {('/' if len(blocks[0]) > 1 else '').join(blocks)}"
    raise ValueError(f"{step} has no directive")


def draw_with_odds(draft: Draft, rows: Lines, source: script.Script, own_names: bool) -> bool:
    """Fill in a draft's rows, steps and definitions. Return False if Crawl cannot say the odds."""
    steps = [step for step in source.steps if not isinstance(step, script.Mark)]
    glyphs = {g: source.glyphs.get(g, tiles.UNDEFINED) for g in source.alphabet(tuple(rows))}
    keys = "".join(map(script.glyphs_read_by, steps))
    has_subvault = any(isinstance(step, script.Subvault) for step in steps)
    if source.skipped or has_subvault or " " in keys:
        return False
    for definition in glyphs.values():  # A substitution lists every outcome, for each square alone.
        outcomes = prod(len(layer.choices) for layer in definition.layers)
        if outcomes > _MOST_OUTCOMES or definition.has_shared_roll:
            return False
    squares = Counter("".join(rows))
    in_steps = source.alphabet(())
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
    draft.steps[:0] = [script.translated(step, names) for step in steps]
    draft.rows = [[names[glyph] for glyph in row] for row in rows]
    return True


def _choices(definition: Definition, squares: int, draft: Draft) -> Choices:
    """Return the nearest glyph to each outcome of a definition, with its weight."""
    outcomes = list(product(*(layer.choices for layer in definition.layers)))
    if len(outcomes) == 1:
        return ((draft.glyph_for(definition, squares), 1),)
    weights: Counter[str] = Counter()
    for choices in outcomes:
        tile = tiles.BARE
        for layer, _ in choices:
            tile = tile.under(layer)
        rolled = definition_of(tile, f"{tiles.describe(tile)}, when rolled,")
        weights[draft.glyph_for(rolled, squares)] += prod(weight for _, weight in choices)
    common = gcd(*weights.values())
    return tuple((glyph, weight // common) for glyph, weight in weights.items())


def _k_values(definition: Definition, palette: Palette) -> dict[str, str]:
    """Return a glyph's KFEAT, KMONS and KITEM; or none, if it names nothing that they can say."""
    names_used = (t.feature or {t.monster, *t.items} - {None, ANY} for t in definition.tiles)
    if not any(names_used) or palette.nearest(definition)[1]:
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
