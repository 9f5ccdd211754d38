"""Feeds a fuzzer's bytes to each reader, which may raise nothing but InputError.

Nothing here needs atheris, so the tests can replay what it found.
"""

import os
import shutil
import tomllib
from collections.abc import Callable
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

from delvewright.analysis.pack_checks import check_packs
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.variations import format_varied, parse_seeds, parse_variation
from delvewright.core import shipped
from delvewright.core.constants import file as constants_file
from delvewright.core.constants.file import with_values
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.errors import InputError, only_errors
from delvewright.core.text import decode, split_lines
from delvewright.core.toml.writer import table
from delvewright.dungeon.bestiary import built_in_bestiary, load_bestiary, species_values
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.step import run_to
from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.library import open_vaults, read_book
from delvewright.vault.lint.linter import check_book
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.restoring import restore
from delvewright.workspace.user_state import recent_files
from tests import samples

EXAMPLES = Path(__file__).parents[1] / "formats/examples"
_QUICK_SQUARES = 2000
_WRITTEN_DIALECTS = ("common", "crawl", "angband4", "nxd", "frog", "kharne", "plain")


@contextmanager
def scratch_folder(within):
    """Enter a folder for the targets to run in, beside the files that the example sheets name."""
    with TemporaryDirectory(dir=within) as folder, chdir(folder):
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        with mock.patch.dict(os.environ, XDG_STATE_HOME=folder, DELVEWRIGHT_NO_LUA="1"):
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
        named = str([top.get(key) for key in ("vaults", "constants", "bestiary")])
        return not any(sign in named for sign in ("/", "\\", ".."))
    return True


def _healths(world):
    return [monster.health for monster in world.monsters]


def sheets(data):
    if not _names_only_its_own_files(data):
        return
    recipe, _ = load_recipe(_file("fuzzed.toml", data))
    generated = [plan.size for plan in recipe.sheet.floors if not plan.rows]
    if sum(width * height for width, height in generated) > _QUICK_SQUARES:
        return
    world = recipe.create_world()
    run_to(world, world.clock + 40)
    with _never_refused():
        resumed = load_recipe(_file("saved.toml", scene_text(world).encode()))[0].create_world()
    assert _healths(resumed) == _healths(world)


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
_SHEETS = [*_examples("mill.toml", "mill_scene.toml"), _IN_BRACES, _IN_OTHER_WAYS, _IN_TABLES]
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
    "plain": Target(vaults, [b'Den\n#####\n# g ~\n##+##\n\nm = [\n  "#a#",\n  "#.#",\n]\n']),
    "kharne": Target(vaults, [samples.KHARNE.encode(), _DATABASE]),
    "common": Target(vaults, [samples.COMMON.encode(), *_examples("mill.vault.toml")]),
    "constants": Target(constants, _examples("mill.constants")),
    "sheet": Target(sheets, _SHEETS),
    "bestiary": Target(bestiaries, _examples("mill_bestiary.toml")),
    "recovery": Target(recovery, [path.read_bytes() for path in sorted(EXAMPLES.glob("*.json"))]),
    "flags": Target(flags, [b"maxAge=[9,4], [5]", b"guardLeash=1.5,2 m", b"leashInFeud=on,off"]),
    "sheet-editing": Target(sheet_edits, _SHEETS),
}
