"""The public calls load little, take the commands' options, and refuse bad arguments by name."""

import subprocess
import sys
from itertools import count

import numpy as np
import pytest

import delvewright as dw
from delvewright.core import shipped
from tests import samples
from tests.cli.test_lua_commands import BY_LEVEL, HELPER, USER

FEUD = shipped.DUNGEONS / "feud.toml"
ISLAND = samples.crawl("", "@....", ".www.", ".w.w.", ".www.")
NAN = float("nan")


def modules_loaded_by(program):
    program = f"import sys, delvewright as dw; {program}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_the_public_names_are_all_there():
    assert [getattr(dw, name).__name__ for name in dw.__all__] == dw.__all__
    assert dir(dw) == dw.__all__
    assert not hasattr(dw, "load_recipe")


def test_importing_the_package_imports_nothing_else_of_it():
    assert not any(name.startswith("delvewright.") for name in modules_loaded_by("pass"))


def test_using_the_library_imports_no_screen():
    modules = modules_loaded_by("dw.generate(); dw.open_vaults; dw.Simulation(dw.open_dungeon())")
    assert "delvewright.dungeon.build" in modules
    assert not {"textual", "rich", "typer", "numpy"} & modules


def test_a_dungeon_and_its_simulation_keep_the_warnings_of_its_files(write):
    dungeon = dw.open_dungeon(write("a.toml", "format = 1\nsed = 4\n"))
    [warning] = dungeon.warnings
    assert "a.toml:2" in warning
    assert warning in dw.Simulation(dungeon).warnings


def test_a_saved_simulation_plays_on_from_its_clock(tmp_path):
    simulation = dw.Simulation(dw.open_dungeon(FEUD))
    simulation.run(2)
    saved = simulation.save(tmp_path / "scene.toml")
    assert dw.Simulation(dw.open_dungeon(saved.path)).frame.t == 2


def test_check_takes_the_options_of_the_command(write):
    user = write("user.des", USER)
    helper = write("helper.des", HELPER)
    assert dw.check(user) == []
    assert len(dw.check([user, helper])) == 1
    assert len(dw.check(user, library=helper)) == 1
    assert dw.check(user, library=helper, run_lua=False) == []
    assert dw.check(user, library=helper, disable="closet") == []
    assert len(dw.check(write("level.des", BY_LEVEL), branch="Lair", depth=3)) == 1


def test_check_repairs_a_file_when_asked(write):
    path = write("old.txt", samples.NXD.replace("&", "&amp;"))
    assert dw.check(path, fix=True) == []
    assert path.read_text() == samples.NXD


def test_check_raises_for_a_file_that_cannot_be_read(tmp_path):
    with pytest.raises(dw.InputError, match=r"gone\.des: no such file"):
        dw.check(tmp_path / "gone.des")


def test_convert_takes_a_book_with_edits_that_are_not_saved(write, tmp_path):
    book = dw.open_vaults(write("a.des", ISLAND))
    dw.convert(book.replace(book.vaults[0].with_glyph(1, 0, "x")), tmp_path / "a.vault.toml")
    assert dw.open_vaults(tmp_path / "a.vault.toml").vaults[0].rows[0] == "@%..."  # Rock.


def test_nothing_is_written_over_a_file_that_the_dungeon_was_read_from(write):
    sheet = write("a.toml", "format = 1\n")
    constants = write("constants.txt", "joinDist = 3\n")
    dungeon = dw.open_dungeon(sheet, constants_file=constants)
    for path in (sheet, constants):
        with pytest.raises(dw.InputError, match="would be lost"):
            dw.export(dungeon, path)
        with pytest.raises(dw.InputError, match="would be lost"):
            dw.Simulation(dungeon).save(path)


@pytest.fixture
def calls(write, tmp_path):
    """Give each public call, and arguments that it accepts."""
    dungeon = dw.open_dungeon(FEUD)
    vaults = write("a.des", ISLAND)
    return {
        "open_dungeon": (dw.open_dungeon, {}),
        "Simulation": (dw.Simulation, {"dungeon": dungeon}),
        "run": (dw.Simulation(dungeon).run, {}),
        "check": (dw.check, {"paths": vaults}),
        "convert": (dw.convert, {"source": vaults, "out": tmp_path / "a.toml"}),
        "export": (dw.export, {"dungeon": dungeon, "out": tmp_path / "a.svg"}),
        "sweep": (dw.sweep, {"dungeon": dungeon}),
        "balance": (dw.balance, {"dungeon": dungeon}),
    }


BAD_ARGUMENTS = {
    "open_dungeon path": [1, b"a.toml"],
    "open_dungeon seed": [1.5, "1", True, 2**64],
    "open_dungeon constants": ["joinDist=1", [("joinDist", 1)]],
    "open_dungeon constants_file": [{}],
    "open_dungeon vaults": [None, [1]],
    "open_dungeon size": [80, "80x50", (80,), (80.0, 50), (5, 5), (-80, 50)],
    "Simulation dungeon": ["feud.toml", None],
    "Simulation dice_seed": ["1", 2**64],
    "run seconds": [-1, NAN, float("inf"), "3", None, True],
    "check paths": [None, [1], []],
    "check rolls": [0, 1.5],
    "check disable": ["closets", [1]],
    "check dialect": ["angband", 1],
    "check branch": ["Liar", 1],
    "check depth": [0, "1"],
    "check jobs": [0, None],
    "check progress": [1],
    "convert source": [None],
    "convert to": [1],
    "convert names": [[1]],
    "convert seed": ["1"],
    "export out": [None],
    "export floor": [0, 2, "1"],
    "sweep seeds": [[], "1-200", [1.5], count()],
    "sweep vary": ["reach=1,2"],
    "sweep floor": [2],
    "sweep jobs": [0],
    "sweep scheduler": [1, "no address"],
    "balance runs": [0, 10**6],
    "balance seconds": [-1],
}


@pytest.mark.parametrize("case", BAD_ARGUMENTS)
def test_a_bad_argument_is_refused_by_name(calls, case):
    call_name, argument = case.split()
    call, good = calls[call_name]
    for value in BAD_ARGUMENTS[case]:
        with pytest.raises(dw.InputError, match=argument):
            call(**good | {argument: value})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"vary": {"joinDst": [1]}}, "did you mean joinDist"),
        ({"vary": {"joinDist": [1, 200]}}, "joinDist must be 0 to 100"),
        ({"vary": {"joinDist": []}}, "joinDist must be"),
        ({"vary": {"joinDist": [1], "joindist": [2]}}, "varied twice"),
        ({"jobs": 2, "scheduler": "unused"}, "choose one"),
    ],
)
def test_a_batch_that_makes_no_sense_is_explained(arguments, message):
    with pytest.raises(dw.InputError, match=message):
        dw.sweep(dw.open_dungeon(FEUD), **arguments)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("seed", [1.5, NAN, "1", None, True]),
        ("floor", [0, -1, 21, 10**5000, 1.0, "1"]),
        ("size", [80, "80x50", (80,), (80, 50, 1), (80.0, 50), (NAN, 50), (-80, 50), None]),
        ("constants", [[("joinDist", 1)], "joinDist=1", 0]),
        ("vaults", [None, "a.des", [1]]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_generate_refuses_a_bad_argument_by_name(name, values):
    for value in values:
        with pytest.raises(dw.InputError, match=name):
            dw.generate(**{name: value})


@pytest.mark.parametrize("name", ["joinDist", "guardLeash", "maxAge", "leashInFeud", "maxCrawlers"])
def test_generate_refuses_a_bad_constant_by_name(name):
    for value in (-1, NAN, float("inf"), "3", None, 10**5000, [], [[1]], 1j, np.zeros(2)):
        with pytest.raises(dw.InputError, match=f"^{name} must be"):
            dw.generate(constants={name: value})


def test_numpys_numbers_count_as_numbers():
    floor = dw.generate(np.int64(3), np.array([40, 30]), {"joinDist": np.int32(2)})
    assert floor.rows == dw.generate(3, (40, 30), {"joinDist": 2}).rows


@pytest.mark.parametrize("file", ["cells.des", "vault.txt"])
def test_roll_refuses_a_bad_argument_by_name(write, file):
    vault = dw.open_vaults(write(file, samples.ALL[file])).vaults[0]
    for name in ("seed", "depth", "branch", "library"):
        negative = () if name == "seed" else (-1,)
        for value in (NAN, 1.5, True, b"x", *negative):
            with pytest.raises(dw.InputError, match=f"^{name} must be"):
                vault.roll(**{name: value})
