"""Writes a floor as JSON, in the fields that scripts rely on."""

import json

from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.measures import measure

_ROOM_FIELDS = ("id", "middle", "kinds", "exits", "depth", "faction")
_PACK_FIELDS = ("id", "at", "room", "members", "role", "faction", "route", "facing")


def floor_record(source: ExportInput) -> dict[str, object]:
    floor = source.floor
    return {
        "seed": floor.seed,
        "floor": floor.number,
        "width": floor.width,
        "height": floor.height,
        "rows": floor.rows,
        "factions": floor.factions,
        "rooms": [{field: getattr(room, field) for field in _ROOM_FIELDS} for room in floor.rooms],
        "packs": [{field: getattr(pack, field) for field in _PACK_FIELDS} for pack in floor.packs],
        "vaults": [vault._asdict() for vault in floor.vaults],
        "aborted": floor.aborted._asdict(),
        "stats": measure(floor),
        "warnings": source.warnings,
    }


def write(source: ExportInput) -> bytes:
    return (json.dumps(floor_record(source)) + "\n").encode()
