"""Reads back what `generate -o` writes, with other people's readers."""

import json
from xml.etree import ElementTree

import pytest
import pytiled_parser
import resvg_py
import tcod.console
import tcod.image

from delvewright.core import shipped

FLOOR = ("--seed", 17, "--floor", 6, "--vault", shipped.VAULTS)


@pytest.fixture
def floor(as_json):
    return as_json("generate", *FLOOR)


@pytest.fixture
def export(cli, tmp_path):
    def export(name, *arguments):
        status, out, err = cli("generate", *(arguments or FLOOR), "-o", tmp_path / name)
        assert status == 0, err
        assert out == "", err
        return tmp_path / name

    return export


def test_text_and_json_files_hold_what_generate_prints(export, floor):
    assert export("a.txt").read_text().splitlines() == floor["rows"]
    assert json.loads(export("a.JSON").read_text()) == floor


def test_tiled_reads_the_squares_the_packs_and_the_routes(export, floor):
    path = export("a.tmj")
    tiled = pytiled_parser.parse_map(path)
    layers = {layer.name: layer for layer in tiled.layers}
    tiles = tiled.tilesets[1].tiles
    data = layers["terrain"].data
    rows = ["".join(tiles[gid - 1].properties["glyph"] for gid in row) for row in data]
    assert rows == floor["rows"]
    for marker, pack in zip(layers["packs"].tiled_objects, floor["packs"], strict=True):
        assert [marker.coordinates.x / 16, marker.coordinates.y / 16] == pack["at"]
        assert marker.properties["members"].split(", ") == pack["members"]
    patrols = [pack["id"] for pack in floor["packs"] if pack["role"] == "patrol"]
    assert patrols
    assert [route.properties["pack"] for route in layers["routes"].tiled_objects] == patrols
    vaults = [vault["name"] for vault in floor["vaults"]]
    assert [marker.name for marker in layers["vaults"].tiled_objects] == vaults
    picture = tcod.image.Image.from_file(path.parent / tiled.tilesets[1].image.name)
    assert picture.width == 16 * len(tiles)
    assert picture.height == 16


def test_rexpaint_reads_the_squares_and_the_packs(export, floor):
    squares, packs = tcod.console.load_xp(export("a.xp"))
    assert ["".join(map(chr, row)) for row in squares.ch] == floor["rows"]
    opaque = (packs.bg != (255, 0, 255)).any(axis=2)
    assert sorted([c, r] for r, c in zip(*opaque.nonzero(), strict=True)) == sorted(
        pack["at"] for pack in floor["packs"]
    )


def test_svg_draws_and_keeps_names_as_text(export, write):
    sheet = """format = 1\nname = "<b>&\\u001b"\n[[monster]]\nname = "</title>"
        [[floor]]\nmap = '#<.#'\n[[floor.pack]]\nmembers = ["</title>"]\nat = [2, 0]"""
    text = export("a.svg", write("a.toml", sheet)).read_text("utf-8")
    titles = [title.text for title in ElementTree.fromstring(text).findall(".//{*}title")]
    assert titles == ["<b>&\ufffd: seed 1, floor 1", "pack: </title>"]
    assert bytes(resvg_py.svg_to_bytes(svg_string=export("b.svg").read_text()))[1:4] == b"PNG"


def test_a_drawn_sheet_holds_the_same_squares_and_packs(export, floor, as_json):
    again = as_json("generate", export("a.toml"))
    assert again["rows"] == floor["rows"]
    assert [pack | {"room": 0} for pack in again["packs"]] == [
        pack | {"room": 0} for pack in floor["packs"]
    ]


def test_a_drawn_sheet_plays_as_the_generated_one_did(export, as_json, write):
    own = '[[monster]]\nname = "Meat Beast"\nhealth = 90\nresist = { physical = 0.5 }\n'
    text = shipped.TOUR.read_text().replace("tour.constants", f"{shipped.DUNGEONS}/tour.constants")
    sheet = write("own.toml", text.replace("../vaults", str(shipped.VAULTS)) + own)
    frozen = export("frozen.toml", sheet, "--set", "guardLeash=5")
    played = as_json("simulate", frozen, "--seconds", 12)
    assert played == as_json("simulate", sheet, "--seconds", 12, "--set", "guardLeash=5")


@pytest.mark.parametrize(
    ("name", "cause"), [("a.png", ".tmj"), ("gone/a.txt", "cannot be saved"), ("a.toml", "lost")]
)
def test_a_bad_place_to_write_is_refused(cli, write, name, cause):
    sheet = write("a.toml", "format = 1\n")
    status, _, err = cli("generate", sheet, "-o", sheet.parent / name)
    assert status == 2
    assert cause in err
    assert sheet.read_text() == "format = 1\n"
