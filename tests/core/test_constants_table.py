import ast
import pickle
from pathlib import Path

import pytest

import delvewright
from delvewright import InputError
from delvewright.core.constants.table import (
    CONSTANT_TABLE,
    DEFAULTS,
    Constant,
    Stage,
    register_constants,
)
from tests.plugins import PluginFolder

WEATHER = """
    from delvewright.core.constants.table import Constant, Stage, register_constants

    register_constants(
        Stage.WALLS,
        "weather",
        Constant("rain_depth", 2, 0, 9, "mm", "How deep the puddles are."),
        Constant.choice("sky", "clear", lambda: ["clear", "Cloudy", "no"], "What is overhead."),
    )
"""


@pytest.fixture
def with_weather(tmp_path):
    plugins = PluginFolder(tmp_path, cwd=tmp_path)
    plugins.install("weather", WEATHER)
    return plugins


@pytest.mark.parametrize(
    ("name", "default", "message"),
    [
        ("two words", 1, "name must be a letter, then letters, digits or _, not 'two words'"),
        ("_hidden", 1, "name must be a letter"),
        (7, 1, "name must be a letter"),
        ("class", 1, "'class', which is reserved"),
        ("with_values", 1, "'with_values', which is reserved"),
        ("JOIN_dist", 1, "there is already a constant called 'joinDist'"),
        ("fresh", 10, "fresh must be 0 to 9, not 10"),
        ("fresh", (1, 10), "fresh must be 0 to 9, one for each generation, not 10"),
        ("fresh", None, "fresh must be a number"),
    ],
)
def test_a_bad_constant_is_not_registered(name, default, message):
    with pytest.raises(InputError, match=message):
        register_constants(Stage.WALLS, "test", Constant(name, default, 0, 9, "", "Nothing."))
    assert name not in CONSTANT_TABLE


def test_an_unknown_stage_is_refused():
    with pytest.raises(InputError, match="one of walls, stocking, behaviour, not 'paint'"):
        register_constants("paint", "test")


def test_a_value_set_back_to_its_default_is_no_change():
    restored = DEFAULTS.with_values({"joinDist": 1}).with_values({"joinDist": DEFAULTS.joinDist})
    assert restored == DEFAULTS
    assert hash(restored) == hash(DEFAULTS)


def test_changes_are_listed_in_the_tables_order():
    constants = DEFAULTS.with_values({"guardLeash": 1, "JOIN DIST": 2})
    assert list(constants.changes_from(DEFAULTS).items()) == [("joinDist", 2), ("guardLeash", 1)]


def test_the_constants_for_a_stage_ignore_the_other_stages():
    constants = DEFAULTS.with_values({"guardLeash": 1, "joinDist": 2})
    assert constants.for_stages(Stage.WALLS) == DEFAULTS.with_values({"joinDist": 2})


def test_constants_cannot_be_set_or_misspelt():
    with pytest.raises(AttributeError, match="immutable"):
        DEFAULTS.joinDist = 1
    with pytest.raises(AttributeError, match="no constant is called 'joinDst'"):
        _ = DEFAULTS.joinDst


def test_a_fresh_process_that_unpickles_constants_knows_every_default(with_weather, tmp_path):
    (tmp_path / "sent").write_bytes(pickle.dumps(DEFAULTS.with_values({"joinDist": 2})))
    program = """
        import pathlib, pickle

        constants = pickle.loads(pathlib.Path("sent").read_bytes())
        print(constants.joinDist, constants.guardLeash, constants.rain_depth)
    """
    assert with_weather.python(program).stdout == f"2 {DEFAULTS.guardLeash} 2\n"


def test_a_plug_ins_constants_are_read_and_edited_like_any_other(with_weather):
    program = """
        from delvewright.core.constants.file import completions, nudged
        from delvewright.core.constants.file import parse
        from delvewright.core.constants.table import CONSTANT_TABLE

        print(parse(["RainDepth = 3 mm", 'sky = "CLOUDY"']).values)
        print(parse(["sky = no"]).values)
        print(*parse(["sky = cleer"]).problems)
        print(nudged("sky = clear  # Today.", 1))
        print(completions("raind", (), CONSTANT_TABLE.values())[0].name)
    """
    assert with_weather.python(program).stdout.splitlines() == [
        "{'rain_depth': 3, 'sky': 'Cloudy'}",
        "{'sky': 'no'}",
        "1: sky must be one of clear, Cloudy, no, not 'cleer'; did you mean clear?",
        "sky = Cloudy  # Today.",
        "rain_depth",
    ]


def test_every_constant_that_the_source_reads_is_registered():
    """Any attribute of Constants passes mypy, so only this test sees a misspelt one."""
    read = set()
    defined = set()  # Other things are called `constants` too, such as the open constants file.
    for path in Path(delvewright.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.FunctionDef(name=name) | ast.Attribute(attr=name, ctx=ast.Store()):
                    defined.add(name)
                case ast.Attribute(value=ast.Name(id=owner) | ast.Attribute(attr=owner)):
                    if owner in ("constants", "_constants", "DEFAULTS"):
                        read.add(node.attr)
    assert "guardLeash" in read
    assert read - CONSTANT_TABLE.keys() - defined <= {"generator", "arguments"}
