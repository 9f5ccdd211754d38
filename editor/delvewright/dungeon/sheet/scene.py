"""Reads and writes the `[scene]` of a sheet: where everyone is, at some moment of play."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from delvewright.core.arguments import SEED_RANGE
from delvewright.core.geometry import Square
from delvewright.core.space import SQUARE_METRES, Point
from delvewright.core.toml.reader import Location, Table
from delvewright.core.toml.writer import assignment, table
from delvewright.dungeon.floor import MAX_SIZE
from delvewright.dungeon.keys import MAX_STAT

LONGEST_PLAY = 7 * 24 * 3600
"""Game seconds."""
_LOOT = ("carried", "dropped", "taken")
_OF_ANYONE = ("floor", "facing", "poisoned")
_NEEDED = ("x", "y", "health")


@dataclass(frozen=True)
class SavedCreature:
    id: str
    floor: int
    at: Point
    facing: float
    health: int
    poisoned: float = 0
    """Seconds left. The party's lasts until it heals."""
    is_ally: bool = False
    loot: str = "carried"
    place: Location = field(default_factory=Location)


class PartyState(NamedTuple):
    creature: SavedCreature
    xp: int
    treasure: int
    loot: int
    known: tuple[tuple[str, str, float], ...]


@dataclass(frozen=True)
class FloorState:
    opened: tuple[Square, ...]
    taken: tuple[Square, ...]
    place: Location = field(default_factory=Location)


class Scene(NamedTuple):
    t: float
    dice_seed: int | None
    floors: tuple[FloorState, ...]
    party: PartyState | None
    monsters: tuple[SavedCreature, ...]
    """One that is left out stands where it was placed."""


def read_scene(scene: Table, floors: int) -> Scene:
    scene.check_keys("t", "diceSeed", "floors", "party", "monsters")
    states = []
    for entry in scene.tables("floors"):
        entry.check_keys("opened", "taken")
        states.append(FloorState(entry.squares("opened"), entry.squares("taken"), entry.location()))
    monsters: dict[str, SavedCreature] = {}
    for entry in scene.tables("monsters"):
        entry.check_keys(*_OF_ANYONE, "ally", "loot", required=("id", *_NEEDED))
        if (id_ := entry.text("id", "")) in monsters:
            raise entry.location().error(f"{id_} is listed twice")
        loot = entry.choice("loot", "carried", _LOOT)
        is_ally = entry.flag("ally", False)
        monsters[id_] = replace(_read_creature(entry, id_, floors), is_ally=is_ally, loot=loot)
    time = scene.number("t", 0, 0, 1000 * LONGEST_PLAY)
    dice_seed = scene.whole("diceSeed", None, *SEED_RANGE)
    party = _read_party(scene.table("party"), floors) if "party" in scene else None
    return Scene(time, dice_seed, tuple(states), party, tuple(monsters.values()))


def _read_creature(saved: Table, id_: str, floors: int) -> SavedCreature:
    x, y = (saved.number(axis, 0, 0, max(MAX_SIZE) * SQUARE_METRES) for axis in "xy")
    floor = saved.whole("floor", 1, 1, floors)
    facing = saved.number("facing", 0, -360, 360) % 360
    health = saved.whole("health", 0, 0, MAX_STAT)
    poisoned = saved.number("poisoned", 0, 0, LONGEST_PLAY)
    return SavedCreature(id_, floor, (x, y), facing, health, poisoned, place=saved.location())


def _read_party(saved: Table, floors: int) -> PartyState:
    saved.check_keys(*_OF_ANYONE, "xp", "treasure", "loot", "known", required=_NEEDED)
    known = tuple(
        (entry.text("monster", ""), entry.text("damage", ""), entry.number("resist", 0, -10, 10))
        for entry in saved.tables("known")
    )
    xp, treasure, loot = (saved.whole(key, 0, 0, 2**62) for key in ("xp", "treasure", "loot"))
    return PartyState(_read_creature(saved, "party", floors), xp, treasure, loot, known)


def scene_tables(scene: Scene) -> Iterator[str]:
    clock: dict[str, object] = {"t": scene.t}
    if scene.dice_seed is not None:
        clock["diceSeed"] = scene.dice_seed
    floors = [{"opened": floor.opened, "taken": floor.taken} for floor in scene.floors]
    monsters = [{"id": monster.id, **_values(monster)} for monster in scene.monsters]
    floors_text = assignment("floors", floors, by_line=True)
    monsters_text = assignment("monsters", monsters, by_line=True)
    yield f"{table('[scene]', clock)}\n{floors_text}\n{monsters_text}"
    if party := scene.party:
        known = [{"monster": m, "damage": d, "resist": r} for m, d, r in party.known]
        gains = {"xp": party.xp, "treasure": party.treasure, "loot": party.loot, "known": known}
        yield table("[scene.party]", {**_values(party.creature), **gains})


def _values(creature: SavedCreature) -> dict[str, object]:
    loot = "" if creature.loot == "carried" else creature.loot
    unusual = {"poisoned": creature.poisoned, "ally": creature.is_ally, "loot": loot}
    x, y = creature.at
    pose = {"floor": creature.floor, "x": x, "y": y, "facing": creature.facing}
    given = {key: value for key, value in unusual.items() if value}
    return {**pose, "health": creature.health, **given}
