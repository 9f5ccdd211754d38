"""Tiled's JSON map: a layer of tiles, and layers of objects for rooms, vaults, packs and routes."""

import json
import struct
import zlib
from collections.abc import Iterator
from itertools import count

from delvewright.core import terrain
from delvewright.core.geometry import Rect
from delvewright.dungeon.exports.export_input import COLOURS, ExportInput, rgb

TILES_FILE = "delvewright-tiles.png"
_SIZE = 16
_DOT = 2
_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}
_MARKS = {
    terrain.FLOOR: "...... ...... ..x... ...... ...... ......",
    terrain.DIGGABLE: "x.x.x. .x.x.x x.x.x. .x.x.x x.x.x. .x.x.x",
    terrain.DOOR: "..xx.. ..xx.. xxxxxx xxxxxx ..xx.. ..xx..",
    terrain.LOCKED_DOOR: "..xx.. .xxxx. .xxxx. ..xx.. ..xx.. .xxxx.",
    terrain.ARCH: "..xx.. ..xx.. ...... ...... ..xx.. ..xx..",
    terrain.LEDGE: "...... ...... ...... ...... xxxxxx xxxxxx",
    terrain.WATER: ".xx... x..xxx ...... ...... .xx... x..xxx",
    terrain.COLUMN: ".xxxx. xxxxxx xxxxxx xxxxxx xxxxxx .xxxx.",
    terrain.TREASURE: "...... ...... ..xx.. .xxxx. xxxxxx xxxxxx",
    terrain.TRAP: "...... ..xx.. .xxxx. xx..xx x....x ......",
    terrain.KEY: "...... xxx... x.xxxx xxx.x. ....x. ......",
    terrain.UP_STAIRS: "....xx ..xxx. xxx... xxx... ..xxx. ....xx",
    terrain.DOWN_STAIRS: "xx.... .xxx.. ...xxx ...xxx .xxx.. xx....",
}
Json = dict[str, object]


def _properties(**values: object) -> list[Json]:
    known = ((name, value) for name, value in values.items() if value is not None)
    return [{"name": name, "type": _TYPES[type(value)], "value": value} for name, value in known]


def _box(rect: Rect) -> Json:
    return dict(zip(("x", "y", "width", "height"), (each * _SIZE for each in rect), strict=True))


def _rooms(subject: ExportInput) -> Iterator[Json]:
    for room in (room for room in subject.floor.rooms if room.squares):
        columns, rows = zip(*room.squares, strict=True)
        left, top = min(columns), min(rows)
        facts = {"kinds": " ".join(room.kinds), "depth": room.depth, "faction": room.faction}
        yield {
            "name": f"room {room.id}",
            "type": "room",
            **_box(Rect(left, top, max(columns) + 1 - left, max(rows) + 1 - top)),
            "properties": _properties(exits=room.exits, **facts),
        }


def _packs(subject: ExportInput) -> Iterator[Json]:
    for pack in subject.floor.packs:
        facts = {"role": pack.role, "faction": pack.faction, "facing": float(pack.facing)}
        yield {
            "name": f"pack {pack.id}",
            "type": pack.role or "pack",
            **_box(Rect(*pack.at, 1, 1)),
            "ellipse": True,
            "properties": _properties(members=", ".join(pack.members), **facts),
        }


def _routes(subject: ExportInput) -> Iterator[Json]:
    for pack in subject.floor.packs:
        if walk := subject.walk_of(pack, _SIZE):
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
        "image": TILES_FILE,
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


def write(subject: ExportInput) -> bytes:
    floor, ids = subject.floor, count(1)
    size = {"width": floor.width, "height": floor.height}
    gids = {glyph: gid for gid, glyph in enumerate(COLOURS, 1)}
    data = [gids.get(glyph, 0) for glyph in "".join(floor.rows)]
    layers: list[Json] = [{"name": "terrain", "type": "tilelayer", **size, "data": data}]
    vaults = ({"name": each.name, "type": "vault", **_box(each.rect)} for each in floor.vaults)
    groups = {"rooms": _rooms(subject), "vaults": vaults}
    for name, group in (groups | {"packs": _packs(subject), "routes": _routes(subject)}).items():
        objects = [{"id": next(ids), "rotation": 0, "visible": True, **each} for each in group]
        layers.append(
            {"name": name, "type": "objectgroup", "draworder": "topdown", "objects": objects}
        )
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


def tiles_png() -> bytes:
    """One row of tiles: each a mark of 6x6 dots on its ground."""

    def pixel(glyph: str, x: int, y: int) -> bytes:
        mark, column, row = _MARKS.get(glyph, "").split(), x // _DOT - 1, y // _DOT - 1
        inked = 0 <= row < len(mark) and 0 <= column < len(mark) and mark[row][column] == "x"
        return rgb(COLOURS[glyph][not inked])

    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    lines = (
        b"\0" + b"".join(pixel(glyph, x, y) for glyph in COLOURS for x in range(_SIZE))
        for y in range(_SIZE)
    )
    header = struct.pack(">IIBBBBB", _SIZE * len(COLOURS), _SIZE, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(b"".join(lines)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks) + chunk(b"IEND", b"")
