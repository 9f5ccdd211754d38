"""What the whole family needs of a new vault: a way in, a type that fits, and a rarity."""

import math

from delvewright.core.geometry import HEADINGS, Square, ahead
from delvewright.core.text import pluralise
from delvewright.vault.convert.draft import Draft, Edge, Size
from delvewright.vault.records import Facts
from delvewright.vault.tiles import PERMANENT, WALKABLE, T


def add_outer_wall(draft: Draft) -> None:
    """Give a draft the outer wall that corridors enter by. Diggable wall loses least by that."""
    edge = draft.edge()
    openings = [at for at, (terrain, _) in edge.items() if terrain in WALKABLE]
    if openings:
        leaks = pluralise(len(openings), "open square")
        draft.losses.append(f"{leaks} on its edge will leak: wall them in")
    if any(terrain is T.OUTER_WALL for terrain, _ in edge.values()):
        return
    walls = [at for at, (terrain, _) in edge.items() if terrain is T.WALL]
    if not any(edge[at][1] & WALKABLE for at in walls):
        hard = [
            at for at in edge if edge[at][0] in PERMANENT and _has_floor_behind(draft, edge, at)
        ]
        # The author's own way in is the best place to pierce.
        walls += [at for at in hard if any(math.dist(at, way) < 1.5 for way in openings)] or hard
    for column, row in walls:
        draft.rows[row][column] = draft.palette.glyph_of(T.OUTER_WALL)
    if walls:
        change = f"{pluralise(len(walls), 'square')} of wall on its edge became outer wall"
        draft.losses.append(f"{change}, for corridors to enter by")
    else:
        draft.losses.append("it has no outer wall for corridors to enter by")


def _has_floor_behind(draft: Draft, edge: Edge, square: Square) -> bool:
    neighbours = (ahead(square, way) for way in HEADINGS)
    return any(at not in edge and draft.terrain_at(at) in WALKABLE for at in neighbours)


def fitting_type(draft: Draft, limits: dict[str, Size]) -> str:
    """Return the first vault type that the draft fits; or the largest, and list that as a loss."""
    largest = max(limits, key=limits.__getitem__)
    chosen = next((name for name, limit in limits.items() if draft.fits(limit)), largest)
    draft.check_size(limits[chosen])
    return chosen


def rarity_of(facts: Facts) -> int:
    return max(1, round(Facts().weight / facts.weight)) if facts.weight else 0
