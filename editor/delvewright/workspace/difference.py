"""What a regeneration changed, in a few words."""

from operator import ne

from delvewright.core.constants.table import TABLE, Stage, differences
from delvewright.core.text import pluralise
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Floor


def are_comparable(old: Floor, new: Floor) -> bool:
    """Square by square. Two seeds differ everywhere, which says nothing."""
    alike = (old.seed, old.number, old.width) == (new.seed, new.number, new.width)
    return alike and old.height == new.height


def changed_squares(old: Floor, new: Floor) -> int:
    rows = (pair for pair in zip(old.rows, new.rows, strict=True) if pair[0] != pair[1])
    return sum(sum(map(ne, *pair)) for pair in rows)


def describe_change(before: Dungeon, after: Dungeon, number: int) -> str:
    if number > min(len(before.floors), len(after.floors)):
        return "Another floor"
    old, new = before.floors[number - 1], after.floors[number - 1]
    if not are_comparable(old, new):
        return "Another seed" if old.seed != new.seed else "Another floor"
    if squares := changed_squares(old, new):
        return f"{pluralise(squares, 'square')} changed"
    if old.packs != new.packs:
        return "Same walls, other packs"
    stages = {TABLE[name].stage for name in differences(after.constants, before.constants)}
    return (
        "Same floor, new rules" if stages == {Stage.BEHAVIOUR} else "Nothing changed on this seed"
    )
