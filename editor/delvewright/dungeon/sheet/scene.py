"""The `[scene]` of a sheet: where everyone is, at some moment of play."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from delvewright.core.arguments import SEED_RANGE
from delvewright.core.geometry import Square
from delvewright.core.space import SQUARE_METRES, Point
from delvewright.core.toml.reader import Location, Table
from delvewright.core.toml.writer import assignment, table
from delvewright.dungeon.bestiary import MAX_STAT
from delvewright.dungeon.floor import MAX_SIZE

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


@dataclass(frozen=True)
class PartyState:
    standing: SavedCreature
    xp: int
    treasure: int
    loot: int
    known: tuple[tuple[str, str, float], ...]


@dataclass(frozen=True)
class FloorState:
    opened: tuple[Square, ...]
    taken: tuple[Square, ...]
    place: Location = field(default_factory=Location)


@dataclass(frozen=True)
class Scene:
    t: float
    dice_seed: int | None
    floors: tuple[FloorState, ...]
    party: PartyState | None
    monsters: tuple[SavedCreature, ...]
    """One that is left out stands where it was placed."""


def read_scene(scene: Table, floors: int) -> Scene:
    scene.expect("t", "diceSeed", "floors", "party", "monsters")
    states = []
    for each in scene.tables("floors"):
        each.expect("opened", "taken")
        states.append(FloorState(each.squares("opened"), each.squares("taken"), each.place()))
    monsters: dict[str, SavedCreature] = {}
    for each in scene.tables("monsters"):
        each.expect(*_OF_ANYONE, "ally", "loot", required=("id", *_NEEDED))
        if (id_ := each.text("id", "")) in monsters:
            raise each.place().error(f"{id_} is listed twice")
        loot = each.choice("loot", "carried", _LOOT)
        monsters[id_] = _standing(each, id_, floors, each.flag("ally", False), loot)
    return Scene(
        scene.number("t", 0, 0, 1000 * LONGEST_PLAY),
        scene.whole("diceSeed", None, *SEED_RANGE),
        tuple(states),
        _party(scene.table("party"), floors) if "party" in scene else None,
        tuple(monsters.values()),
    )


def _standing(saved: Table, id_: str, floors: int, is_ally: bool, loot: str) -> SavedCreature:
    x, y = (saved.number(axis, 0, 0, max(MAX_SIZE) * SQUARE_METRES) for axis in "xy")
    return SavedCreature(
        id_,
        saved.whole("floor", 1, 1, floors),
        (x, y),
        saved.number("facing", 0, -360, 360) % 360,
        saved.whole("health", 0, 0, MAX_STAT),
        saved.number("poisoned", 0, 0, LONGEST_PLAY),
        is_ally,
        loot,
        saved.place(),
    )


def _party(saved: Table, floors: int) -> PartyState:
    saved.expect(*_OF_ANYONE, "xp", "treasure", "loot", "known", required=_NEEDED)
    known = tuple(
        (each.text("monster", ""), each.text("damage", ""), each.number("resist", 0, -10, 10))
        for each in saved.tables("known")
    )
    xp, treasure, loot = (saved.whole(key, 0, 0, 2**62) for key in ("xp", "treasure", "loot"))
    return PartyState(
        _standing(saved, "party", floors, False, "carried"), xp, treasure, loot, known
    )


def scene_tables(scene: Scene) -> Iterator[str]:
    floors = [{"opened": each.opened, "taken": each.taken} for each in scene.floors]
    monsters = [{"id": each.id, **_values(each)} for each in scene.monsters]
    seed = {} if scene.dice_seed is None else {"diceSeed": scene.dice_seed}
    lists = (
        assignment(*pair, by_line=True) for pair in (("floors", floors), ("monsters", monsters))
    )
    yield "\n".join([table("[scene]", {"t": scene.t, **seed}), *lists])
    if party := scene.party:
        known = [
            dict(zip(("monster", "damage", "resist"), each, strict=True)) for each in party.known
        ]
        gains = {"xp": party.xp, "treasure": party.treasure, "loot": party.loot, "known": known}
        yield table("[scene.party]", {**_values(party.standing), **gains})


def _values(standing: SavedCreature) -> dict[str, object]:
    loot = "" if standing.loot == "carried" else standing.loot
    unusual = {"poisoned": standing.poisoned, "ally": standing.is_ally, "loot": loot}
    return {
        "floor": standing.floor,
        "x": standing.at[0],
        "y": standing.at[1],
        "facing": standing.facing,
        "health": standing.health,
        **{key: value for key, value in unusual.items() if value},
    }
