"""Reads sheets, bestiaries and constants as editors and people really save them."""

import codecs
from pathlib import Path

import pytest

from delvewright.analysis.recipe import load_recipe
from delvewright.core.errors import InputError
from delvewright.sim.history.scenes import scene_text

EXAMPLES = Path(__file__).parents[1] / "formats/examples"
NAMES = ("mill.toml", "mill_scene.toml", "mill_bestiary.toml", "mill.constants", "mill.vault.toml")
SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Notepad's Unicode": lambda text: (
        codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le")
    ),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "no last line end": lambda text: text.rstrip().encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "doubled line ends": lambda text: text.replace("\n", "\r\r\n").encode(),
}


@pytest.fixture
def scene_of(write):
    """Return a function that saves and loads the files, and gives their meaning as a scene."""

    def scene_of(sheet, save=str.encode):
        texts = {name: (EXAMPLES / name).read_text().replace("Sack", "S\u00e4ck") for name in NAMES}
        paths = {name: write(name, save(text)) for name, text in texts.items()}
        recipe, warnings = load_recipe(paths[sheet])
        assert warnings == []
        return scene_text(recipe.create_world())

    return scene_of


@pytest.mark.parametrize("sheet", NAMES[:2])
@pytest.mark.parametrize("way", SAVED)
def test_how_it_was_saved_changes_nothing(scene_of, sheet, way):
    clean = scene_of(sheet)
    assert "S\u00e4ck Bearer" in clean
    assert scene_of(sheet, SAVED[way]) == clean


@pytest.mark.parametrize(
    ("sheet", "old", "new"),
    [
        ("mill.toml", 'role = "patrol"', 'role = "Patrol"'),
        ("mill.toml", '["Weir Toad", "Chaff', '["weir  toad", "CHAFF'),
        ("mill.toml", '"Meat"', '"MEAT"'),
        ("mill.toml", "joinDist", "JOINDIST"),
        ("mill.toml", "7.5 m", "7.5\u00a0m"),
        ("mill_scene.toml", "guardLeash", "GuardLeash"),
        ("mill_scene.toml", '"dropped"', '"Dropped"'),
    ],
)
def test_letter_case_of_values_and_constants_changes_nothing(scene_of, sheet, old, new):
    assert any(old in (EXAMPLES / name).read_text() for name in NAMES)
    assert scene_of(sheet, lambda text: text.replace(old, new)) == scene_of(sheet)


@pytest.mark.parametrize(
    ("sheet", "old", "new", "message"),
    [
        ("mill.toml", "7.5 m", "7,5 m", r"mill.constants:12: .*write decimals with a point"),
        ("mill.toml", "= yes", "= \u201cyes\u201d", r"mill.constants:13: .*curly quotes"),
        ("mill.toml", "12.5", "12,5", r"mill_bestiary.toml:14:\d+: .*write decimals with a point"),
        ("mill.toml", '"acid"', "\u201eacid\u201c", r"mill_bestiary.toml:18:\d+: .*curly quotes"),
        ("mill.toml", "us = true", "us = TRUE", r"mill_bestiary.toml:21:\d+: .*small letters"),
        ("mill.toml", "20]\n", "20]\n\x1a", r"mill.toml:71:1: .*an invisible character"),
        ("mill.toml", "soak = 2", 'soak = "2"', r"bestiary.toml:20: .*its quotes make text"),
        ("mill.toml", "soak", "Soak", r"mill_bestiary.toml:20: .*Soak must be soak"),
        ("mill.toml", "t = 0.5", "t = 0,5", r"mill.toml:27:\d+: .*write decimals with a point"),
        ("mill.toml", "[party]", "[Party]", r"mill.toml:17: .*Party must be party"),
        ("mill.toml", "format", "Format", r"mill.toml:2: .*Format must be format"),
        (
            "mill.toml",
            '"mill.con',
            '"sub\\mill.con',
            r"mill.toml:6:\d+: .*a backslash is an escape",
        ),
        ("mill_scene.toml", "x = 31.5", "x = 31,5", r"scene.toml:\d+:\d+: .*decimals with a point"),
        ("mill_scene.toml", "h = 7.5", "h = 7,5", r"scene.toml:6:\d+: .*decimals with a point"),
        ("mill_scene.toml", "diceSeed", "diceseed", r"scene.toml:39: .*diceseed must be diceSeed"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_place_and_cause(
    scene_of, sheet, old, new, message
):
    with pytest.raises(InputError, match=message):
        scene_of(sheet, lambda text: text.replace(old, new))


def test_utf_16_with_no_mark_is_refused_with_advice(scene_of):
    with pytest.raises(InputError, match="save it with a byte order mark"):
        scene_of("mill.toml", lambda text: text.encode("utf-16-le"))
