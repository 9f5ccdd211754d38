"""Writes Tiled's JSON map: a layer of tiles, and objects for rooms, packs, routes and more."""

import json
from itertools import count
from pathlib import Path

from delvewright.core import terrain
from delvewright.core.geometry import Rect, Square
from delvewright.core.space import Point
from delvewright.dungeon.exports.export_input import COLOURS, ExportInput
from delvewright.dungeon.exports.records import monster_record
from delvewright.dungeon.floor import Pack, Room

TILE_PICTURE = Path(__file__).with_name("delvewright-tiles.png")
_SIZE = 16
_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
Json = dict[str, object]


def _properties(**values: object) -> list[Json]:
    known = ((name, value) for name, value in values.items() if value is not None)
    return [{"name": name, "type": _TYPES[type(value)], "value": value} for name, value in known]


def _box(name: str, kind: str, rect: Rect) -> Json:
    x, y, width, height = (squares * _SIZE for squares in rect)
    return {"name": name, "type": kind, "x": x, "y": y, "width": width, "height": height}


def _room(room: Room, rect: Rect) -> Json:
    kinds = " ".join(room.kinds)
    facts = _properties(exits=room.exits, kinds=kinds, depth=room.depth, faction=room.faction)
    return _box(f"room {room.id}", "room", rect) | {"properties": facts}


def _pack(pack: Pack) -> Json:
    box = _box(f"pack {pack.id}", pack.role or "pack", Rect(*pack.at, 1, 1))
    names = ", ".join(pack.members)
    facing = float(pack.facing)
    facts = _properties(members=names, role=pack.role, faction=pack.faction, facing=facing)
    return box | {"ellipse": True, "properties": facts}


def _route(pack: Pack, walk: list[Point]) -> Json:
    left, top = walk[0]
    box = _box(f"route {pack.id}", "route", Rect(0, 0, 0, 0))
    line = [{"x": x - left, "y": y - top} for x, y in walk]
    return box | {"x": left, "y": top, "polyline": line, "properties": _properties(pack=pack.id)}


def _lock(door: Square, key: Square) -> Json:
    box = _box("lock {},{}".format(*door), "lock", Rect(*door, 1, 1))
    return box | {"properties": _properties(keyColumn=key[0], keyRow=key[1])}


def _tile(number: int, glyph: str) -> Json:
    walkable = glyph in terrain.PASSABLE
    facts = _properties(glyph=glyph, walkable=walkable, transparent=glyph in terrain.CLEAR)
    return {"id": number, "type": terrain.NAMES[glyph], "properties": facts}


def _tileset() -> Json:
    return {
        "firstgid": 1,
        "name": "delvewright",
        "image": TILE_PICTURE.name,
        "imagewidth": _SIZE * len(COLOURS),
        "imageheight": _SIZE,
        "tilewidth": _SIZE,
        "tileheight": _SIZE,
        "margin": 0,
        "spacing": 0,
        "tilecount": len(COLOURS),
        "columns": len(COLOURS),
        "tiles": [_tile(number, glyph) for number, glyph in enumerate(COLOURS)],
    }


def write(source: ExportInput) -> bytes:
    floor = source.floor
    ids = count(1)
    size = {"width": floor.width, "height": floor.height}
    gids = {glyph: gid for gid, glyph in enumerate(COLOURS, 1)}
    data = [gids.get(glyph, 0) for glyph in "".join(floor.rows)]
    layers: list[Json] = [{"name": "terrain", "type": "tilelayer", **size, "data": data}]
    walks = ((pack, source.walk_of(pack, _SIZE)) for pack in floor.packs)
    groups = {
        "rooms": [_room(room, bounds) for room in floor.rooms if (bounds := room.bounds)],
        "vaults": [_box(vault.name, "vault", vault.rect) for vault in floor.vaults],
        "packs": [_pack(pack) for pack in floor.packs],
        "routes": [_route(pack, walk) for pack, walk in walks if walk],
        "locks": [_lock(door, key) for door, key in floor.key_of_door.items()],
    }
    for name, group in groups.items():
        shapes = [{"id": next(ids), "rotation": 0, "visible": True, **shape} for shape in group]
        layer: Json = {"name": name, "type": "objectgroup", "draworder": "topdown"}
        layers.append(layer | {"objects": shapes})
    shown = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    monsters = json.dumps(list(map(monster_record, source.species)))
    tiled_map = {
        "type": "map",
        "version": "1.10",
        "tiledversion": "1.10.0",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        **size,
        "tilewidth": _SIZE,
        "tileheight": _SIZE,
        "nextlayerid": len(layers) + 1,
        "nextobjectid": next(ids),
        # A seed can be too long for Tiled's integers.
        "properties": _properties(seed=str(floor.seed), floor=floor.number, monsters=monsters),
        "tilesets": [_tileset()],
        "layers": [{"id": id_, **shown, **layer} for id_, layer in enumerate(layers, 1)],
    }
    return (json.dumps(tiled_map) + "\n").encode()
