"""Chooses a dungeon's factions, and shares out a floor's rooms (rules S2, S3 and N1)."""

from collections.abc import Sequence
from dataclasses import replace

from delvewright.core.dice import Dice
from delvewright.dungeon.floor import Floor, Room
from delvewright.dungeon.sheet.model import Sheet


def choose_factions(sheet: Sheet, two_faction_rate: float) -> tuple[str, ...]:
    """Roll the factions that appear. Only the dungeon's seed is used, so that its floors agree."""
    factions = sheet.stocked_factions
    if len(factions) > 2:
        generated = (plan for plan in sheet.floors if not plan.is_drawn)
        written = {each.pack.faction for plan in generated for each in plan.packs}
        by_lot = Dice(sheet.seed, "pair of factions").shuffled(factions)
        pair = sorted(by_lot, key=lambda name: name not in written)[:2]
        factions = tuple(name for name in factions if name in pair)
    dice = Dice(sheet.seed, "factions")
    if dice.chance(two_faction_rate) or not factions:
        return factions
    return (dice.pick(factions),)


def with_territories(floor: Floor, factions: tuple[str, ...]) -> Floor:
    """Give each room to a faction: with two, to the nearer of the floor's two poles."""
    owners = dict.fromkeys((room.id for room in floor.rooms), factions[0] if factions else None)
    reached = [room for room in floor.rooms if room.depth is not None]
    if len(factions) > 1 and reached:
        deepest = max(reached, key=lambda room: room.depth or 0)
        from_deepest = _walks(floor, deepest, reached)
        from_farthest = _walks(floor, max(reached, key=lambda r: from_deepest[r.id]), reached)
        deep, far = Dice(floor.seed, floor.number, "territory").shuffled(factions)
        for room in reached:
            owners[room.id] = deep if from_deepest[room.id] <= from_farthest[room.id] else far
    rooms = tuple(replace(room, faction=owners[room.id]) for room in floor.rooms)
    return replace(floor, rooms=rooms, factions=factions)


def with_room_for_each(floor: Floor, habitable: Sequence[Room], den: Room | None) -> Floor:
    """Hand a room to a faction that has none that can hold a pack (rule N2)."""
    homeless = set(floor.factions) - {room.faction for room in habitable}
    spare = [room for room in habitable if room is not den]
    if len(homeless) != 1 or not spare or len(floor.factions) < 2:
        return floor
    given = min(spare, key=lambda room: room.depth or 0)
    taken = replace(given, faction=homeless.pop())
    return replace(floor, rooms=tuple(taken if room is given else room for room in floor.rooms))


def _walks(floor: Floor, origin: Room, rooms: Sequence[Room]) -> dict[int, int]:
    """Return by room id the walk from the origin to it."""
    walk = floor.passable.distances(origin.anchors)
    return {room.id: min(walk[floor.passable.index(at)] for at in room.anchors) for room in rooms}
