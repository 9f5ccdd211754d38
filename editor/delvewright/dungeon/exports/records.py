"""Turns a floor into plain data, with all that a game needs and the fields that scripts rely on."""

from delvewright.core import terrain
from delvewright.dungeon.bestiary import Species, species_values
from delvewright.dungeon.colours import colour_code
from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.floor import Floor, Pack, Room
from delvewright.dungeon.keys import MONSTER_KEYS, Kind
from delvewright.dungeon.measures import measure

Record = dict[str, object]
_ROOM_FIELDS = ("id", "middle", "kinds", "exits", "depth", "faction")
_PACK_FIELDS = ("id", "at", "room", "members", "role", "faction", "route", "facing", "raids")


def floor_record(source: ExportInput) -> Record:
    """Return a floor and its monsters. If all floors are wanted, they follow as `floors`."""
    sheet = source.sheet
    record = _own_record(source) | {
        "monsters": list(map(monster_record, source.species)),
        "factionColours": dict(source.floor.colours),
        "friends": sorted(map(sorted, sheet.friends)),
        "party": sheet.party.values() if sheet.party else None,
    }
    if source.all_floors:
        record["floors"] = list(map(_own_record, source.of_each_floor()))
    return record


def _own_record(source: ExportInput) -> Record:
    floor = source.floor
    return {
        "seed": floor.seed,
        "floor": floor.number,
        "depth": floor.depth,
        "width": floor.width,
        "height": floor.height,
        "rows": floor.rows,
        "factions": floor.factions,
        "rooms": list(map(_room_record, floor.rooms)),
        "packs": [_pack_record(source, pack) for pack in floor.packs],
        "locks": _lock_records(floor),
        "stairsUp": floor.find(terrain.UP_STAIRS),
        "stairsDown": floor.find(terrain.DOWN_STAIRS),
        "vaults": [vault._asdict() for vault in floor.vaults],
        "aborted": floor.aborted._asdict(),
        "stats": measure(floor),
        "warnings": source.warnings,
    }


def _room_record(room: Room) -> Record:
    bounds = room.bounds
    return {
        **{field: getattr(room, field) for field in _ROOM_FIELDS},
        "bounds": bounds._asdict() if bounds else None,
        "mouths": [{"glyph": mouth.glyph, "squares": mouth.squares} for mouth in room.mouths],
    }


def _pack_record(source: ExportInput, pack: Pack) -> Record:
    fields = {field: getattr(pack, field) for field in _PACK_FIELDS}
    return fields | {"walk": source.walk_of(pack, 1)}


def _lock_records(floor: Floor) -> list[Record]:
    """List each locked door with its key, or with None if any key of the floor opens it."""
    doors = floor.find_all(terrain.LOCKED_DOOR)
    return [{"door": door, "key": floor.key_of_door.get(door)} for door in doors]


def monster_record(species: Species) -> Record:
    """Return every key of a monster. A range always has both of its ends."""
    values = species_values(species, plain=None)
    for key in MONSTER_KEYS.values():
        if key.kind is Kind.RANGE:
            values[key.name] = getattr(species, key.field)
    return values | {
        "glyph": species.letter,
        "colour": species.colour and colour_code(species.colour),
    }
