"""Writes a draft as Crawl wants it: a header that fits, and a way in."""

import re
from collections.abc import Iterator

from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.crawl.grammar import DEFAULT_WEIGHT
from delvewright.vault.dialects.crawl.places import FLOATING_SIZE, LEVEL_SIZE
from delvewright.vault.script import Choices, Deal, Replace, Shuffle, Step
from delvewright.vault.tiles import WALKABLE, WAYS_OFF_THE_LEVEL, T


def write_record(draft: Draft, is_old: bool) -> Iterator[str]:
    facts = draft.facts
    yield f"NAME:    {draft.unique_name('Crawl')}"
    _add_exit(draft)
    draft.check_size(LEVEL_SIZE)
    allowed = {
        "no_rotate": facts.turns,
        "no_hmirror": facts.mirrors_across,
        "no_vmirror": facts.mirrors_down,
    }
    tags = [tag for tag in facts.tags if re.fullmatch(r"[\w-]+", tag, re.ASCII)]
    tags += (tag for tag in allowed if not allowed[tag])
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
    if used & WAYS_OFF_THE_LEVEL or any(terrain in WALKABLE for terrain, _ in edge.values()):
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
