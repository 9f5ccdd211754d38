"""Fuzzes what describes a dungeon: constants, sheets, bestiaries and a generator's maps."""

import json
import os
import re
from pathlib import Path
from unittest import mock

from rich.cells import cell_len

from delvewright.analysis.recipe import load_recipe
from delvewright.core.constants import file as constants_file
from delvewright.core.constants.file import with_values
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.errors import only_errors
from delvewright.core.text import decode, split_lines
from delvewright.core.toml.writer import table
from delvewright.dungeon.bestiary import load_bestiary, species_values
from delvewright.dungeon.generators import maps
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.step import run_to
from delvewright.ui.clips.files import clip_bytes
from delvewright.ui.clips.frames import Take
from delvewright.ui.map.moment import MomentPainter
from tests.fuzz.harness import (
    Target,
    examples,
    names_only_its_own_files,
    never_refused,
    write_file,
)

_QUICK_SQUARES = 2000
_PRINTED = [
    b"\n#########\n#...#...#\n#.<.+.>.#\n#...#.1.#\n#########\n",
    b"\n11111\n10001\n10001\n10001\n11111\n",
    b"X:wall space:floor D:door\nXXXXXXXXX\nX   X~~ X\nX k =   D\nX   X TLX\nXXXXXXXXX\n",
]
_IN_BRACES = b"""format = 1
party = { at = [1, 0], orders = [{ t = 0.1, hit = "1.1" }] }
[[floor]]
map = ["#.....#"]
pack = [{ members = ["Serpent"], at = [3, 0] }, { members = "Serpent", at = [5, 0] }]
"""
_IN_OTHER_WAYS = b"""format = 1
about = '''
[[floor]]
'''
party.at = [1, 0]
party.health = 5
[[ "floor" ]] # the only one
"map" = "#.....#"
[[floor . pack]]
members = [
  "Serpent", # a comment
]
at = [3, 0]
[[floor.pack]]
members = "Serpent"
at = [5, 0]
"""
_IN_TABLES = b"""format = 1
friends = [
  ["Meat"]
]
[[party.orders]]
t = 0.1
go = [2, 2]
[[floor]]
size = [20, 15]
[[floor.pack]]
members = ["Serpent", "Meat Beast"]
role = "guard"
at = [3, 3]
"""
_SHEETS = [
    *examples("mill.toml", "mill_scene.toml", "quarry/dungeon.toml"),
    *(_IN_BRACES, _IN_OTHER_WAYS, _IN_TABLES),
]


def constants(data):
    text = decode(data)[0]
    values = constants_file.parse(split_lines(text)).values
    with never_refused():
        DEFAULTS.with_values(values)
    written = constants_file.parse(split_lines(with_values("", values)))
    assert written.values == values
    assert only_errors(written.problems) == []


def bestiaries(data):
    species = list(load_bestiary(write_file("fuzzed.toml", data))[0])
    text = "\n".join(table("[[monster]]", species_values(kind)) for kind in species)
    with never_refused():
        assert len(list(load_bestiary(write_file("saved.toml", text.encode()))[0])) == len(species)


def _healths(world):
    return [monster.health for monster in world.monsters]


def _world_if_quick(data):
    if not names_only_its_own_files(data):
        return None
    recipe, _ = load_recipe(write_file("fuzzed.toml", data))
    generated = [plan.size for plan in recipe.sheet.floors if not plan.rows]
    if sum(width * height for width, height in generated) > _QUICK_SQUARES:
        return None
    return recipe.create_world()


def sheets(data):
    if not (world := _world_if_quick(data)):
        return
    run_to(world, world.clock + 40)
    with never_refused():
        resumed = load_recipe(write_file("saved.toml", scene_text(world).encode()))[
            0
        ].create_world()
    assert _healths(resumed) == _healths(world)


def clips(data):
    """Check that any sheet that plays can be recorded, in rows that are all as wide as the clip."""
    if not (world := _world_if_quick(data)):
        return
    painter = MomentPainter(world.dungeon.sheet.overlays)
    take = Take(Timeline(world), range(world.clock, world.clock + 7), painter)
    with never_refused():
        header, first, *_ = map(json.loads, clip_bytes(take, Path("a.cast")).splitlines())
    rows = re.split(r"\x1b\[\d+;1H", first[2])[1:]
    widths = [cell_len(re.sub(r"\x1b\[[\d;]*m", "", row)) for row in rows]
    assert widths == [header["width"]] * header["height"]


def sheet_edits(data):
    """Check that an edit is made exactly, or refused."""
    if not names_only_its_own_files(data):
        return
    source = "".join(f"{line.rstrip(chr(13))}\n" for line in decode(data)[0].split("\n"))
    before = parse_sheet(source)
    last = len(before.floors)
    places = [plan.pack.at for plan in before.floors[-1].packs]

    def places_in(sheet):
        assert len(sheet.floors) == last
        return [plan.pack.at for plan in sheet.floors[-1].packs]

    def after(edit):
        text = SheetText(source)
        edit(text)
        with never_refused():
            return parse_sheet(str(text))

    pack = {"members": [next(iter(before.bestiary)).name], "at": (3, 4)}
    assert after(lambda text: text.set_top({"seed": 99})).seed == 99
    assert after(lambda text: text.set_party({"at": (5, 6)})).party.at == (5, 6)
    assert after(lambda text: text.set_floor(last, {"depth": 7})).floors[-1].depth == 7
    assert places_in(after(lambda text: text.add(last, "pack", pack))) == [*places, (3, 4)]
    assert places_in(after(lambda text: text.renumber_packs(1, 1))) == places
    if places:
        moved = after(lambda text: text.set_pack(last, 0, {"at": (8, 9)}))
        assert places_in(moved) == [(8, 9), *places[1:]]
        assert places_in(after(lambda text: text.remove_pack(last, 0))) == places[1:]


def generated_maps(data):
    """Take the first line for `generatorLegend`, and the rest for what a generator prints."""
    legend, _, printed = data.partition(b"\n")
    recipe, _ = load_recipe(None, generator="never-started")
    recipe = recipe.with_values({"generatorLegend": os.fsdecode(legend)})
    with mock.patch.object(maps, "ask", return_value=printed):
        rows = maps.generate_map(recipe.constants, 1, 1, (9, 9)).rows
        with never_refused():
            world = recipe.create_world()
    run_to(world, 10)
    assert list(map(len, world.dungeon.floors[0].rows)) == list(map(len, rows))


TARGETS = {
    "constants": Target(constants, examples("mill.constants", "quarry/quarry.constants")),
    "sheet": Target(sheets, _SHEETS),
    "bestiary": Target(bestiaries, examples("mill_bestiary.toml", "quarry/bestiary.toml")),
    "sheet-editing": Target(sheet_edits, _SHEETS),
    "clip": Target(clips, _SHEETS),
    "generator": Target(generated_maps, _PRINTED),
}
