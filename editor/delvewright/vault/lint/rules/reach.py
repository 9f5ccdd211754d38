"""Finds what cannot be reached. The rules are those of this project's floors, where nobody digs."""

from delvewright.vault.lint.roll_planes import Plane, RollPlanes
from delvewright.vault.lint.rule import register_rule
from delvewright.vault.tiles import DOORS, GROUND, PERMANENT, STAIRS, WAYS_OFF_THE_LEVEL, T

_OPEN_A_WAY = "open a way there; a diagonal gap is none"


def _entrances(rolls: RollPlanes) -> Plane:
    return (rolls.edge & rolls.walkable) | rolls.made_of(T.OUTER_WALL)


@register_rule("disconnected", "warning", "map", order=20)
def disconnected(rolls: RollPlanes) -> None:
    walkable = rolls.walkable
    entrances = _entrances(rolls)
    has_way_in = rolls.anywhere(entrances | rolls.made_of(*WAYS_OFF_THE_LEVEL))
    shut = rolls.first_square(walkable) & ~has_way_in
    rolls.report(shut, "no way in to the floor", "put a door or floor on its edge", once=True)
    inner = walkable & ~rolls.edge
    blind = rolls.edge & rolls.made_of(*DOORS, T.ARCH, T.EXIT) & ~rolls.flood(inner, walkable)
    advice = "open the wall behind it, or remove it"
    rolls.report(blind & rolls.anywhere(inner), "entrance that leads nowhere", advice)
    stairs = rolls.made_of(*STAIRS)
    start = entrances | (rolls.first_square(stairs) & ~rolls.anywhere(entrances))
    cut_off = stairs & ~rolls.flood(start, walkable | entrances)
    rolls.report(cut_off, "stairs that cannot be walked to", _OPEN_A_WAY)


@register_rule("closet", "warning", "map", order=30)
def closets(rolls: RollPlanes) -> None:
    ways_in = _entrances(rolls) | rolls.made_of(*WAYS_OFF_THE_LEVEL)
    reached = rolls.flood(ways_in, rolls.walkable | ways_in)
    rolls.report(rolls.made_of(*GROUND) & ~reached & rolls.anywhere(ways_in), "closet", _OPEN_A_WAY)


def diggable(rolls: RollPlanes) -> Plane:
    return ~(rolls.made_of(*PERMANENT) | rolls.blank)


def closets_for_a_digger(rolls: RollPlanes) -> None:
    """Report the closets of a game in which all but permanent rock can be dug or crossed."""
    start = rolls.edge | rolls.made_of(T.OUTER_WALL)
    reached = rolls.flood(start, diggable(rolls), rolls.vault.source.dialect.moves_diagonally)
    advice = "make a gap in the permanent rock round it"
    rolls.report(rolls.made_of(*GROUND) & ~reached, "closet", advice)


def reached_on_foot(rolls: RollPlanes) -> Plane:
    """Return what a walker reaches from the entrances; or from the stairs, if there are none."""
    dialect = rolls.vault.source.dialect
    outer = rolls.made_of(T.OUTER_WALL)
    if dialect.surrounding_glyphs:
        surroundings = rolls.beside(rolls.holding(dialect.surrounding_glyphs))
        outer = rolls.edge | (rolls.made_of(T.WALL) & surroundings)
    entrances = rolls.walkable & (rolls.edge | rolls.beside(outer))
    start = entrances | (rolls.made_of(*WAYS_OFF_THE_LEVEL) & ~rolls.anywhere(entrances))
    return rolls.flood(start, rolls.walkable, dialect.moves_diagonally, rolls.links)
