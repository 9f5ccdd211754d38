"""A user's own generator gets the whole workbench, and never runs unasked."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

import delvewright as dw
from tests.generators import FUNCTION, MARKER, PROGRAM, PYTHON

MANUAL = Path(__file__).parents[2] / "docs" / "own-generator.md"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.py").write_text(FUNCTION)
    Path("p.py").write_text(PROGRAM)
    Path("m.py").write_text(MARKER)


def floor_of(body, **constants):
    Path("f.py").write_text(f"def make(seed, width, height):\n    {body}\n")
    return dw.open_dungeon(seed=7, generator="f.py:make", constants=constants).floors[0]


def test_a_functions_walls_stay_and_its_doorless_map_is_stocked(as_json):
    floor = as_json(
        "generate", "--generator", "g.py:make", "--set", "halls=6", "--set", "wide=true"
    )
    assert len(floor["rooms"]) == 6
    assert {pack["role"] for pack in floor["packs"]} >= {"guard", "lair"}
    scope = {}
    exec(FUNCTION, scope)
    own = scope["make"](1, 80, 50, halls=6, wide=True)
    assert [re.sub("[^#]", ".", row) for row in floor["rows"]] == list(map("".join, own))


def test_its_parameters_are_swept_in_workers_and_hide_built_in_names(as_json):
    flags = "--generator", "g.py:make", "--set", "roomCount=999", "--vary", "halls=2,5"
    groups = as_json("sweep", "--seeds", "1-4", "--jobs", 2, *flags)["groups"]
    assert [group["stats"]["rooms"]["mean"] for group in groups] == [2, 5]


def test_a_misspelt_parameter_is_named(cli):
    status, _, error = cli("generate", "--generator", "g.py:make", "--set", "hals=3")
    assert status == 2
    assert "did you mean halls?" in error


@pytest.mark.parametrize(("stays_alive", "processes"), [("false", 4), ("true", 1)])
def test_a_program_is_sent_the_files_constants_and_may_stay_alive(cli, stays_alive, processes):
    text = (
        f"span = 12\nmood = grim\nsizes = 1, 2.5\nraidRate = 1\ngeneratorStaysAlive = {stays_alive}"
    )
    Path("a.constants").write_text(text)
    flags = "--generator", f"{PYTHON} p.py", "--constants", "a.constants"
    assert cli("sweep", "--seeds", "5-7", "--jobs", 1, *flags)[0] == 0
    log = [line.split(" ", 1) for line in Path("asked.log").read_text().splitlines()]
    constants = {"span": 12, "mood": "grim", "sizes": [1, 2.5]}
    assert json.loads(log[0][1]) == {"seed": 5, "width": 80, "height": 50, "constants": constants}
    assert len({process for process, _ in log}) == processes


@pytest.mark.parametrize(
    "sheet",
    [
        'generator = "m.py:make"\n[constants]\nspan = 8',
        '[constants]\ngenerator = "m.py:make"\nspan = 8',
        'constants = "m.constants"',
        'constants = "m.constants"\n[[floor]]\nconstants = { span = 8 }',
        '[[floor]]\nconstants = "m.constants"',
        '[[floor]]\ngenerator = "m.py:make"\nconstants = { span = 8 }',
    ],
)
def test_code_that_a_file_names_runs_only_when_trusted(cli, sheet, tmp_path, monkeypatch):
    Path("m.constants").write_text("generator = m.py:make\nspan = 8\n")
    Path("a.toml").write_text(f"format = 1\n{sheet}\n")
    monkeypatch.chdir(tmp_path.parent)
    path = tmp_path / "a.toml"
    for command in ("generate", "sweep", "simulate"):
        status, _, error = cli(command, path)
        assert status == 2
        assert "--trust" in error
    status, _, notes = cli("check", "--strict", path, tmp_path / "m.constants")
    assert status == 0
    assert "its floors are not checked" in notes
    with pytest.raises(dw.InputError, match="not run"):
        dw.open_dungeon(path)
    assert not (tmp_path / "ran").exists()
    assert cli("generate", path, "--trust")[1].splitlines()[0] == "#" * 10


def test_an_export_holds_the_map_and_needs_no_generator(cli):
    _, rows, _ = cli("generate", "--generator", "g.py:make", "--set", "halls=3")
    cli("generate", "--generator", "g.py:make", "--set", "halls=3", "-o", "out.toml")
    assert cli("generate", "out.toml")[1] == rows


@pytest.mark.parametrize(
    ("body", "constants"),
    [
        ('return "#####\\r\\n#...#\\r\\n#####\\r\\n"', {}),
        ("return [[1] * 5, [1, 0, 0, 0, 1], [1] * 5]", {}),
        ("import numpy; return numpy.pad(numpy.zeros((1, 3), bool), 1, constant_values=True)", {}),
        ("return [[0] * 5, [0, 1, 1, 1, 0], [0] * 5]", {"generatorLegend": "0:wall 1:floor"}),
        ('return ["XXXXX", "X   X", "XXXXX"]', {"generatorLegend": "X:wall, space:floor"}),
    ],
)
def test_text_rows_and_arrays_are_all_read(body, constants):
    assert floor_of(body, trapsPerFloor=0, **constants).rows == ("#####", "#<.>#", "#####")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", r"f.py:2: .* seed 7: ZeroDivisionError: division by zero"),
        ("return (", r"f.py:2: .* SyntaxError"),
        ("return None", "must return text, a list of rows or a 2-D array, not None"),
        ('return ["###", "#."]', "seed 7: its rows are ragged: row 1 has 2"),
        ('return ["#.&"]', "'&' at square 2,0 has no meaning"),
        ('return ["###"]', "no floor"),
        ("return []", "empty"),
        ('return ["." * 1001]', "over the limit"),
        ('import os; print("farewell", flush=True); os._exit(3)', r"status 3. It said:\s+farewell"),
        ('return "." * 17_000_000', "over the limit of 16,000,000 bytes"),
    ],
)
def test_a_failure_is_told_with_the_seed_and_the_programs_own_words(body, message):
    with pytest.raises(dw.InputError, match=message):
        floor_of(body)


@pytest.mark.skipif(os.name != "posix", reason="it asks about a process by a signal")
def test_a_hang_is_stopped():
    body = 'import os, time; print(os.getpid(), file=open("pid", "w"), flush=True); time.sleep(999)'
    with pytest.raises(dw.InputError, match="gave no map in 2 s"):
        floor_of(body, generatorTimeout=2)
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


@pytest.mark.parametrize(
    ("generator", "message"),
    [
        ("nowhere.py:make", "no such file"),
        ("g.py:other", "has no function called other"),
        ("g.py", "g.py:FUNCTION"),
        ("no-such-program x", "no-such-program cannot be started"),
        ("'open", "FILE.py:FUNCTION, or a command"),
    ],
)
def test_a_generator_that_is_not_there_is_named(cli, generator, message):
    status, _, error = cli("generate", "--generator", generator)
    assert status == 2
    assert message in error


def test_a_map_in_pieces_is_warned_of_and_not_repaired():
    floor = floor_of('return ["#" * 14, *["#...##.......#"] * 4, "#" * 14]')
    assert "in pieces" in floor.warnings[0]
    assert all(row[4:6] == "##" for row in floor.rows)
    assert floor.find("<")[0] > 5


def test_a_seed_that_gives_two_maps_is_warned_of():
    floor = floor_of(
        'import os; return ["." * 5 + "#" + "".join(".^"[b % 2] for b in os.urandom(60)), "." * 66]'
    )
    assert any("two different maps" in warning for warning in floor.warnings)


@pytest.mark.parametrize(
    ("language", "name", "generator"),
    [("python", "drunk.py", "drunk.py:dig"), ("js", "drunk.js", "node drunk.js")],
)
def test_the_manuals_examples_give_stocked_floors(language, name, generator):
    if language == "js" and not shutil.which("node"):
        pytest.skip("Node is not installed")
    source = re.search(f"```{language}\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    Path(name).write_text(source)
    constants = {"generatorStaysAlive": True, "steps": 5000}
    [floor] = dw.open_dungeon(generator=generator, constants=constants).floors
    assert floor.warnings == ()
    assert len(floor.rooms) >= 4
    assert len(floor.packs) >= 4


def test_a_map_that_is_open_to_its_edges_is_a_floor(as_json, write):
    file = write("plain.py", "def make(seed, width, height):\n    return ['.....'] * 5\n")
    assert len(as_json("generate", "--generator", f"{file}:make")["rooms"]) == 1
