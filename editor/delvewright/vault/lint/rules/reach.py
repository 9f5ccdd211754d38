"""Finds what cannot be reached: by walking, as on this project's floors, or by digging."""

from delvewright.vault.lint.roll_planes import Plane, RollPlanes
from delvewright.vault.lint.rule import register_rule
from delvewright.vault.tiles import DOORS, GROUND, PERMANENT, STAIRS, WAYS_OFF_THE_LEVEL, T

_OPEN_A_WAY = "open a way there; a diagonal gap is none"


def _entrances(rolls: RollPlanes) -> Plane:
    return (rolls.edge & rolls.walkable) | rolls.made_of(T.OUTER_WALL)


@register_rule("disconnected", "warning", "map", order=20)
def disconnected(rolls: RollPlanes) -> None:
    dialect = rolls.vault.source.dialect
    if dialect.player_digs:  # It needs no entrance.
        return
    walkable = rolls.walkable
    entrances = _entrances(rolls)
    has_way_in = rolls.anywhere(entrances | rolls.made_of(*WAYS_OFF_THE_LEVEL))
    shut = rolls.first_square(walkable) & ~has_way_in
    rolls.report(shut, "no way in to the floor", "put a door or floor on its edge", once=True)
    inner = walkable & ~rolls.edge
    doors = rolls.edge & rolls.made_of(*DOORS, T.ARCH, T.EXIT)
    blind = doors & ~rolls.flood(inner, walkable, dialect.moves_diagonally)
    advice = "open the wall behind it, or remove it"
    rolls.report(blind & rolls.anywhere(inner), "entrance that leads nowhere", advice)
    stairs = rolls.made_of(*STAIRS)
    start = entrances | (rolls.first_square(stairs) & ~rolls.anywhere(entrances))
    cut_off = stairs & ~rolls.flood(start, walkable | entrances, dialect.moves_diagonally)
    rolls.report(cut_off, "stairs that cannot be walked to", _OPEN_A_WAY)


@register_rule("closet", "warning", "map", order=30)
def closets(rolls: RollPlanes) -> None:
    dialect = rolls.vault.source.dialect
    ground = rolls.made_of(*GROUND)
    if dialect.player_digs:
        start = rolls.edge | rolls.made_of(T.OUTER_WALL)
        reached = rolls.flood(start, diggable(rolls), dialect.moves_diagonally)
        rolls.report(ground & ~reached, "closet", "make a gap in the permanent rock round it")
    else:
        ways_in = _entrances(rolls) | rolls.made_of(*WAYS_OFF_THE_LEVEL)
        reached = rolls.flood(ways_in, rolls.walkable | ways_in, dialect.moves_diagonally)
        rolls.report(ground & ~reached & rolls.anywhere(ways_in), "closet", _OPEN_A_WAY)


def diggable(rolls: RollPlanes) -> Plane:
    """Return all but permanent rock, since the rest can be dug or crossed."""
    return ~(rolls.made_of(*PERMANENT) | rolls.blank)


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
