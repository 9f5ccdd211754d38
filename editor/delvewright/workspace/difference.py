"""What a regeneration changed, in a few words."""

from operator import ne

from delvewright.core.constants import Stage, only
from delvewright.core.text import counted
from delvewright.dungeon.build import Dungeon


def describe_change(before: Dungeon, after: Dungeon, number: int) -> str:
    if len(before.floors) != len(after.floors) or before.sheet.floors != after.sheet.floors:
        return "Another floor"
    old, new = before.floors[number - 1], after.floors[number - 1]
    rows = (pair for pair in zip(old.rows, new.rows, strict=True) if pair[0] != pair[1])
    if squares := sum(sum(map(ne, *pair)) for pair in rows):
        return f"{counted(squares, 'square')} changed"
    if old.packs != new.packs:
        return "Same walls, other packs"
    if only(before.constants, Stage.BEHAVIOUR) != only(after.constants, Stage.BEHAVIOUR):
        return "Same floor, new rules"
    return "No change on this floor"
