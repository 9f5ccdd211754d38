"""Writes Tiled's JSON map: a layer of tiles, and objects for rooms, vaults, packs and routes."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from delvewright.core import terrain
from delvewright.core.geometry import Rect
from delvewright.dungeon.exports.export_input import COLOURS, ExportInput

TILE_PICTURE = Path(__file__).with_name("delvewright-tiles.png")
_SIZE = 16
_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
Json = dict[str, object]


def _properties(**values: object) -> list[Json]:
    known = ((name, value) for name, value in values.items() if value is not None)
    return [{"name": name, "type": _TYPES[type(value)], "value": value} for name, value in known]


def _box(rect: Rect) -> Json:
    keys = ("x", "y", "width", "height")
    return {key: squares * _SIZE for key, squares in zip(keys, rect, strict=True)}


def _rooms(source: ExportInput) -> Iterator[Json]:
    for room in (room for room in source.floor.rooms if room.squares):
        columns, rows = zip(*room.squares, strict=True)
        left = min(columns)
        top = min(rows)
        facts = {"kinds": " ".join(room.kinds), "depth": room.depth, "faction": room.faction}
        yield {
            "name": f"room {room.id}",
            "type": "room",
            **_box(Rect(left, top, max(columns) + 1 - left, max(rows) + 1 - top)),
            "properties": _properties(exits=room.exits, **facts),
        }


def _packs(source: ExportInput) -> Iterator[Json]:
    for pack in source.floor.packs:
        facts = {"role": pack.role, "faction": pack.faction, "facing": float(pack.facing)}
        yield {
            "name": f"pack {pack.id}",
            "type": pack.role or "pack",
            **_box(Rect(*pack.at, 1, 1)),
            "ellipse": True,
            "properties": _properties(members=", ".join(pack.members), **facts),
        }


def _routes(source: ExportInput) -> Iterator[Json]:
    for pack in source.floor.packs:
        if walk := source.walk_of(pack, _SIZE):
            left, top = walk[0]
            yield {
                "name": f"route {pack.id}",
                "type": "route",
                "x": left,
                "y": top,
                "width": 0,
                "height": 0,
                "polyline": [{"x": x - left, "y": y - top} for x, y in walk],
                "properties": _properties(pack=pack.id),
            }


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
        "tiles": [
            {
                "id": id_,
                "type": terrain.NAMES[glyph],
                "properties": _properties(
                    glyph=glyph,
                    walkable=glyph in terrain.PASSABLE,
                    transparent=glyph in terrain.CLEAR,
                ),
            }
            for id_, glyph in enumerate(COLOURS)
        ],
    }


def write(source: ExportInput) -> bytes:
    floor = source.floor
    ids = count(1)
    size = {"width": floor.width, "height": floor.height}
    gids = {glyph: gid for gid, glyph in enumerate(COLOURS, 1)}
    data = [gids.get(glyph, 0) for glyph in "".join(floor.rows)]
    layers: list[Json] = [{"name": "terrain", "type": "tilelayer", **size, "data": data}]
    vaults = ({"name": vault.name, "type": "vault", **_box(vault.rect)} for vault in floor.vaults)
    groups = (_rooms(source), vaults, _packs(source), _routes(source))
    for name, group in zip(("rooms", "vaults", "packs", "routes"), groups, strict=True):
        objects = [{"id": next(ids), "rotation": 0, "visible": True, **shape} for shape in group]
        layer: Json = {"name": name, "type": "objectgroup", "draworder": "topdown"}
        layers.append(layer | {"objects": objects})
    shown = {"x": 0, "y": 0, "opacity": 1, "visible": True}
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
        "properties": _properties(seed=str(floor.seed), floor=floor.number),
        "tilesets": [_tileset()],
        "layers": [{"id": id_, **shown, **layer} for id_, layer in enumerate(layers, 1)],
    }
    return (json.dumps(tiled_map) + "\n").encode()
