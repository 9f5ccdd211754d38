"""Feeds a fuzzer's bytes to each reader, which may raise nothing but InputError.

Nothing here needs atheris, so the tests can replay what it found.
"""

import json
import os
import re
import shutil
import tomllib
from collections.abc import Callable
from contextlib import chdir, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

from rich.cells import cell_len

from delvewright.analysis.file_search import search_files
from delvewright.analysis.pack_checks import check_packs
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.tuning.adjustments import make_adjustment, parse_adjustments
from delvewright.analysis.tuning.request import make_request
from delvewright.analysis.variations import format_varied, parse_seeds, parse_variation
from delvewright.analysis.vault_query import CHANGED, Query
from delvewright.analysis.wants import parse_wants
from delvewright.core import shipped
from delvewright.core.constants import file as constants_file
from delvewright.core.constants.file import with_values
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.errors import InputError, only_errors
from delvewright.core.text import decode, split_lines
from delvewright.core.toml.writer import table
from delvewright.dungeon.bestiary import built_in_bestiary, load_bestiary, species_values
from delvewright.dungeon.generators import maps
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.step import run_to
from delvewright.ui.clips.files import clip_bytes
from delvewright.ui.clips.frames import Take
from delvewright.ui.map.moment import MomentPainter
from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.library import open_vaults, read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.rolling.context import RollContext
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.events import EventBus
from delvewright.workspace.last_vault import last_vault
from delvewright.workspace.pane_layout import Job, remember_layout, remembered_layout
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.restoring import restore
from delvewright.workspace.user_state import recent_files
from delvewright.workspace.wants import FloorWants
from tests import samples
from tests.games import hut, make_checkout

EXAMPLES = Path(__file__).parents[1] / "formats/examples"
_QUICK_SQUARES = 2000
_STATE_TABLES = ("wants", "last-vaults", "layouts")
_WRITTEN_DIALECTS = ("common", "crawl", "angband4", "nxd", "frog", "kharne", "plain")


@contextmanager
def scratch_folder(within):
    """Enter a folder for the targets to run in, beside the files that the example sheets name."""
    with TemporaryDirectory(dir=within) as folder, chdir(folder):
        for examples in (EXAMPLES, EXAMPLES / "quarry"):
            shutil.copytree(examples, folder, dirs_exist_ok=True)
        homes = dict.fromkeys(("XDG_STATE_HOME", "XDG_CACHE_HOME"), folder)
        with mock.patch.dict(os.environ, homes, DELVEWRIGHT_NO_LUA="1"):
            yield


@contextmanager
def _never_refused():
    """Fail on an InputError, since what we wrote ourselves has to open."""
    try:
        yield
    except InputError as error:
        raise AssertionError(f"our own output was refused: {error}") from error


def _file(name, data):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def vaults(data):
    book = read_book(data, Path("fuzzed"))
    assert book.to_bytes() == data
    assert all(problem.message for problem in book.problems)
    check_book(book, rolls=2)
    for vault in book.vaults[:3]:
        assert vault.legend.keys() >= set("".join(vault.rows))
        assert len(vault.keywords) == 2
        assert len(vault.roll(1, book).rows) == vault.height
        if book.dialect == "common":
            check_packs(vault, 1, built_in_bestiary())
        with suppress(InputError):
            assert vault.with_glyph(0, 0, "+").rows[0][0] == "+"
    target = target_for(book, _WRITTEN_DIALECTS[len(data) % len(_WRITTEN_DIALECTS)])
    for _, converted in convert_book(book, book.vaults[:3], target).files:
        read_book(converted, None, target.full_name)


def constants(data):
    text = decode(data)[0]
    values = constants_file.parse(split_lines(text)).values
    with _never_refused():
        DEFAULTS.with_values(values)
    written = constants_file.parse(split_lines(with_values("", values)))
    assert written.values == values
    assert only_errors(written.problems) == []


def _names_only_its_own_files(data):
    """Return whether a sheet names no other folder. A fuzzer must not wander through the disk."""
    with suppress(ValueError, RecursionError):
        top = tomllib.loads("\n".join(decode(data)[0].splitlines()))
        floors = top["floor"] if isinstance(top.get("floor"), list) else []
        tables = [each for each in (top, *floors) if isinstance(each, dict)]
        keys = ("vaults", "constants", "bestiary", "generator")
        named = str([each.get(key) for each in tables for key in keys])
        return not any(sign in named for sign in ("/", "\\", ".."))
    return True


def _healths(world):
    return [monster.health for monster in world.monsters]


def _world_if_quick(data):
    if not _names_only_its_own_files(data):
        return None
    recipe, _ = load_recipe(_file("fuzzed.toml", data))
    generated = [plan.size for plan in recipe.sheet.floors if not plan.rows]
    if sum(width * height for width, height in generated) > _QUICK_SQUARES:
        return None
    return recipe.create_world()


def sheets(data):
    if not (world := _world_if_quick(data)):
        return
    run_to(world, world.clock + 40)
    with _never_refused():
        resumed = load_recipe(_file("saved.toml", scene_text(world).encode()))[0].create_world()
    assert _healths(resumed) == _healths(world)


def clips(data):
    """Check that any sheet that plays can be recorded, in rows that are all as wide as the clip."""
    if not (world := _world_if_quick(data)):
        return
    painter = MomentPainter(world.dungeon.sheet.overlays)
    take = Take(Timeline(world), range(world.clock, world.clock + 7), painter)
    with _never_refused():
        header, first, *_ = map(json.loads, clip_bytes(take, Path("a.cast")).splitlines())
    rows = re.split(r"\x1b\[\d+;1H", first[2])[1:]
    widths = [cell_len(re.sub(r"\x1b\[[\d;]*m", "", row)) for row in rows]
    assert widths == [header["width"]] * header["height"]


def generated_maps(data):
    """Take the first line for `generatorLegend`, and the rest for what a generator prints."""
    legend, _, printed = data.partition(b"\n")
    recipe, _ = load_recipe(None, generator="never-started")
    recipe = recipe.with_values({"generatorLegend": os.fsdecode(legend)})
    with mock.patch.object(maps, "ask", return_value=printed):
        rows = maps.generate_map(recipe.constants, 1, 1, (9, 9)).rows
        with _never_refused():
            world = recipe.create_world()
    run_to(world, 10)
    assert list(map(len, world.dungeon.floors[0].rows)) == list(map(len, rows))


def wants(data):
    recipe = _small_project()
    read = parse_wants(os.fsdecode(data), recipe.factions)
    with _never_refused():
        assert parse_wants(" ".join(map(str, read)), recipe.factions) == read
    make_request(recipe, 1, [], read)


def adjustments(data):
    """Check that the search could set the least, the greatest and the first of its values."""
    recipe = _small_project()
    for name, bounds in parse_adjustments(os.fsdecode(data))[:3]:
        adjustment = make_adjustment(name, bounds, recipe, recipe.constants)
        assert all(-1e-9 <= position <= 1 + 1e-9 for position in adjustment.positions or ())
        for index in (0, adjustment.start, -1):
            with _never_refused():
                recipe.with_values({adjustment.name: adjustment.values[index]})


@cache
def _small_project():
    return load_recipe(EXAMPLES / "quarry/dungeon.toml")[0].with_cache()


def searches(data):
    books = [read_book(text.encode(), Path(name)) for name, text in samples.ALL.items()]
    query = os.fsdecode(data)
    if CHANGED not in Query(query).states:  # That would run git.
        found = search_files(query, RollContext(tuple(books)), None, None, lambda share: None)
        assert len(found) <= sum(len(book.vaults) for book in books)


def _in_game(folder, data, vault_name, vault_text):
    """Check and roll a vault, while the game's file that the first line names holds the rest."""
    name, _, content = data.partition(b"\n")
    files = {path.relative_to(folder).as_posix().encode(): path for path in folder.rglob("*.*")}
    if name not in files:
        return
    whole = files[name].read_bytes()
    files[name].write_bytes(content)
    try:
        book = read_book(vault_text.encode(), folder / vault_name)
        check_book(book, rolls=2)
        assert book.vaults[0].roll(1, book).rows
    finally:
        files[name].write_bytes(whole)


def crawl_game(data):
    source = Path("game/crawl-ref/source")
    if not source.exists():
        make_checkout(Path("game"))
    _in_game(source, data, "dat/des/hut.des", _HUT)


def angband_game(data):
    folder = Path("angband")
    for name, text in _ANGBAND_FILES.items():
        _file(folder / name, text.encode())
    vault = samples.angband("%%%%", "%vq%", "%%%%", header="type:Lesser vault\nmax-depth:0")
    _in_game(folder, data, "lib/gamedata/vault.txt", vault)
    template = samples.angband("%%%", "%.%", "%%%", header="type:1\nrating:1\ndoors:1\ntval:kettle")
    _in_game(folder, data, "lib/gamedata/room_template.txt", template)


def state_files(data):
    """Take the same bytes for each table that the app keeps, with HERE for this folder."""
    files = OpenFiles([Path("mill.vault.toml")])
    here = json.dumps(os.path.realpath(".") + os.sep)[1:-1].encode()
    for name in _STATE_TABLES:
        _file(f"delvewright/{name}.json", data.replace(b"HERE/", here))
    floor_wants = FloorWants(Worker(lambda callback: None), EventBus())
    with _never_refused():
        floor_wants.open(files)
        ref = last_vault(files)
        layout = remembered_layout(Job.VAULTS)
        floor_wants.set_text(floor_wants.text)
        remember_layout(Job.VAULTS, layout)
    assert ref is None or ref.exists
    assert remembered_layout(Job.VAULTS) == layout


def bestiaries(data):
    species = list(load_bestiary(_file("fuzzed.toml", data))[0])
    text = "\n".join(table("[[monster]]", species_values(kind)) for kind in species)
    with _never_refused():
        assert len(list(load_bestiary(_file("saved.toml", text.encode()))[0])) == len(species)


def recovery(data):
    _file("delvewright/recent.json", data)
    _file("delvewright/recovery/run/work.json", data)
    assert all(path.exists() for path in recent_files())
    for file in list(recovery_files()):
        if file.path.parent == Path() and _names_only_its_own_files(file.data):
            restore(OpenFiles([Path("mill.constants")]), file).to_bytes()


def flags(data):
    text = os.fsdecode(data)
    with suppress(InputError):
        seeds = parse_seeds(text)
        assert seeds
        assert len(set(seeds)) == len(seeds)
    name, values = parse_variation(text)
    with _never_refused():
        assert parse_variation(f"{name}={','.join(map(format_varied, values))}") == (name, values)


def sheet_edits(data):
    """Check that an edit is made exactly, or refused."""
    if not _names_only_its_own_files(data):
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
        with _never_refused():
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


class Target(NamedTuple):
    read: Callable[[bytes], None]
    seeds: list[bytes]

    def attempt(self, data):
        with suppress(InputError):
            self.read(data)


def _examples(*names):
    return [(EXAMPLES / name).read_bytes() for name in names]


def _shipped(*names):
    """Return each vault as a file of its own, since a small input is tried many times faster."""
    books = (open_vaults(shipped.VAULTS / name) for name in names)
    return [
        "".join(book.preamble + vault.lines).encode() for book in books for vault in book.vaults
    ]


def _named(files):
    return [f"{name}\n{text}".encode() for name, text in files.items()]


def _checkout_files():
    with TemporaryDirectory() as folder:
        source = make_checkout(Path(folder))
        paths = sorted(source.rglob("*.*"))
        return {path.relative_to(source).as_posix(): path.read_text() for path in paths}


_HUT = hut(
    "MONS: fen hound leader band, bog sentry ; boat hook ego:keen\nFTILE: . = floor_mud",
    *("@.1.x", "..2.x"),
    depth="DEPTH: D, Fen:2-$",
)
_ANGBAND_FILES = {
    "lib/gamedata/dungeon_profile.txt": "name:classic\nroom:room template:1:11:33\n",
    "lib/gamedata/monster_base.txt": "name:vole\nglyph:v\n",
    "lib/gamedata/monster.txt": "name:bank vole\nbase:vole\nglyph:q\n",
    "lib/gamedata/object_base.txt": "name:kettle:Kettle~\n",
    "lib/gamedata/constants.txt": "world:max-depth:128\n",
    "src/list-rooms.h": 'ROOM("Lesser vault", 22, 33, lesser_vault)\n',
}
_PRINTED = [
    b"\n#########\n#...#...#\n#.<.+.>.#\n#...#.1.#\n#########\n",
    b"\n11111\n10001\n10001\n10001\n11111\n",
    b"X:wall space:floor D:door\nXXXXXXXXX\nX   X~~ X\nX k =   D\nX   X TLX\nXXXXXXXXX\n",
]
_WANTS = [b"rooms=14..16 deadEnds=..3, openShare=40..60%", b"party.survives=0.5;Delvers.wins=45%.."]
_ADJUSTMENTS = [
    b"roomProb=10..90, maxAge, guardLeash=0.5..",
    b"Pit Hound.health=10..40; party.pace, pack1.count=..9",
    b"layout, Old Foreman.depths=1..4, Pit Hound.rarity",
]
_SEARCHES = [
    b'tag:transparent mons:"orc" size:<20x20 has:findings',
    b"depth:D:3 >5x5 item:gold is:u",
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
    *_examples("mill.toml", "mill_scene.toml", "quarry/dungeon.toml"),
    *(_IN_BRACES, _IN_OTHER_WAYS, _IN_TABLES),
]
_ANGBANDS = (samples.ANGBAND, samples.TEMPLATE, samples.NXD, samples.FROG)
_DATABASE = samples.database(("Nook", 3, 2, ["X+X", "X&X"]))
TARGETS = {
    "crawl": Target(
        vaults, [samples.CRAWL.encode(), *_shipped("crawl_sample.des", "crawl_lua_sample.des")]
    ),
    "angband": Target(
        vaults,
        [
            *map(str.encode, _ANGBANDS),
            *_shipped("frog_sample.txt", "sil_sample.txt", "hengband_sample.txt"),
        ],
    ),
    "plain": Target(
        vaults,
        [
            b'Den\n#####\n# g ~\n##+##\n\nm = [\n  "#a#",\n  "#.#",\n]\n',
            *_examples("quarry_grids.txt"),
        ],
    ),
    "kharne": Target(vaults, [samples.KHARNE.encode(), _DATABASE]),
    "common": Target(
        vaults, [samples.COMMON.encode(), *_examples("mill.vault.toml", "quarry/quarry.vault.toml")]
    ),
    "constants": Target(constants, _examples("mill.constants", "quarry/quarry.constants")),
    "sheet": Target(sheets, _SHEETS),
    "bestiary": Target(bestiaries, _examples("mill_bestiary.toml", "quarry/bestiary.toml")),
    "recovery": Target(recovery, [path.read_bytes() for path in sorted(EXAMPLES.glob("*.json"))]),
    "flags": Target(
        flags,
        [
            b"maxAge=[9,4], [5]",
            b"guardLeash=1.5,2 m",
            b"leashInFeud=on,off",
            b"Serpent.health=5,[8,9]",
        ],
    ),
    "sheet-editing": Target(sheet_edits, _SHEETS),
    "clip": Target(clips, _SHEETS),
    "generator": Target(generated_maps, _PRINTED),
    "wants": Target(wants, _WANTS),
    "adjustments": Target(adjustments, _ADJUSTMENTS),
    "search": Target(searches, _SEARCHES),
    "crawl-game": Target(crawl_game, _named(_checkout_files())),
    "angband-game": Target(angband_game, _named(_ANGBAND_FILES)),
    "state": Target(state_files, _examples(*(f"state/{name}.json" for name in _STATE_TABLES))),
}
