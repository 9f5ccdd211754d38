"""Files of format 1, which every later release has to open whole. Add to them; never edit one."""

import shutil
import tomllib
from dataclasses import astuple
from pathlib import Path

import pytest

import delvewright as dw
from delvewright.analysis.recipe import load_recipe
from delvewright.core.constants import file as constants_file
from delvewright.dungeon.bestiary import Species, load_bestiary
from delvewright.vault.dialects.base import Facts
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.recovery import leftovers, recent_files
from tests.conversions import VALIDATOR


@pytest.fixture(autouse=True)
def among_the_examples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("examples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_the_constants_file():
    reading = constants_file.load(Path("mill.constants"))
    assert reading.problems == ()
    assert reading.values == {
        "maxCrawlers": 300,
        "minCorrWidth": 1,
        "smallestRoomWidth": 4,
        "chDirOnStraight": 45,
        "jumperLife": 2,
        "joinDist": 9,
        "maxAge": (9, 5, 3),
        "stepLength": (3, 4),
        "roomProb": 55,
        "guardLeash": 7.5,
        "leashInFeud": True,
    }


def test_the_bestiary():
    bestiary, warnings = load_bestiary(Path("mill_bestiary.toml"))
    plain, toad = bestiary
    assert warnings == []
    assert (plain.name, plain.health, plain.speed, plain.strength, plain.pace, plain.notice) == (
        ("Sack Bearer", (10, 10), (10, 10), (4, 4), 3, 20)
    )
    assert toad == Species(
        *("Weir Toad", 4, (20, 26), (6, 6), (5, 9), ("spits at", "gulps"), 1.5, 12.5, 2, "chase"),
        *(6, "acid", (("poison", 0.5), ("fire", -1)), 2, True, 3, "Meat"),
    )


def test_the_sheet():
    recipe, warnings = load_recipe(Path("mill.toml"))
    sheet, party = recipe.sheet, recipe.sheet.party
    assert warnings == []
    assert (sheet.name, sheet.about, sheet.seed) == (
        "The drowned mill",
        "Two gangs share a cellar.",
        41,
    )
    assert (sheet.friends, sheet.overlays) == ({frozenset(["Meat", "Millers"])}, ("posts", "sight"))
    assert (recipe.constants.guardLeash, len(recipe.pool.vaults)) == (7.5, 2)
    assert [each.name for each in sheet.bestiary] == ["Sack Bearer", "Weir Toad", "Chaff Wisp"]
    assert (party.floor, party.at, party.fights) == (1, (1, 1), False)
    assert astuple(party.species)[2:7] == ((90, 90), (9, 11), (7, 7), ("jabs",), 3.5)
    assert [(each.t, each.verb, each.square or each.word) for each in party.orders] == [
        *((0.5, "go", (3, 2)), (2, "put", (2, 2)), (2.5, "hit", "1.1"), (3, "strike", "1.2")),
        *((20, "raise", "1.2"), (21, "heal", ""), (22, "fights", "true"), (23, "stairs", "down")),
        (40, "delve", ""),
    ]
    drawn, generated = recipe.stage().dungeon.floors
    assert (drawn.depth, drawn.rows[2], drawn.key_of_door) == (
        3,
        "#..k..:...o...=.,.#",
        {(14, 2): (3, 2)},
    )
    assert "lair" in drawn.room_at((16, 1)).kinds
    assert [(p.members, p.at, p.facing, p.role, p.faction, p.route) for p in drawn.packs] == [
        (("Sack Bearer",) * 2, (8, 1), 180, "patrol", "Millers", ((12, 1), (12, 3))),
        (("Weir Toad", "Chaff Wisp"), (15, 1), 30, "lair", "Meat", ()),
    ]
    assert (generated.width, generated.height, generated.depth) == (30, 20, 2)


def test_the_saved_scene():
    recipe, warnings = load_recipe(Path("mill_scene.toml"))
    world = recipe.stage()
    party, [level] = world.party, world.levels
    assert (warnings, world.warnings, world.clock, world.dice_seed) == ([], [], 750, 77)
    assert (world.constants.guardLeash, world.constants.maxAge) == (7.5, (9, 5, 3))
    assert (set(level.opened_doors), level.taken, list(level.loot)) == (
        {(6, 2)},
        {(3, 2)},
        [(8, 1)],
    )
    assert [(m.at, m.facing, m.health, m.is_ally, m.has_dropped_loot) for m in world.monsters] == [
        ((31.5, 7.5), 180, 7, False, False),
        ((25.5, 4.5), 90, 0, False, True),
        ((10.5, 10.5), 0, 12, True, True),
    ]
    assert (world.monsters[0].poison.ends, party.poison.ends) == (750 + 270, None)
    assert (party.at, party.facing, party.health) == ((13.5, 7.5), 45, 61)
    assert (party.xp, party.treasure, party.loot) == (30, 2, 1)
    assert party.known == {("Sack Bearer", "physical"): 0.25}


def test_the_common_vault():
    book, data = dw.open_vaults("mill.vault.toml"), Path("mill.vault.toml").read_bytes()
    pit, hatch = book.vaults
    assert (book.problems, book.to_bytes()) == ((), data)
    VALIDATOR.validate(tomllib.loads(data.decode()))
    assert pit.facts == Facts("delvewright", ("wet", "small"), 2, 9, 4, False, True, False)
    assert {glyph: pit.script.glyphs[glyph].text for glyph in "?BCG"} == {
        "?": "floor or trap",
        "B": "Weir Toad +2 or flour +1",
        "C": "the stone",
        "G": "trap; item",
    }
    rolls = [pit.roll(seed).rows for seed in range(20)]
    assert {rows[1][1] + rows[1][5] for rows in rolls} == {",.", ".,"}
    assert {rows[3][1] + rows[3][5] for rows in rolls} == {"o.", ".o"}
    assert [(p.members, p.at, p.role, p.faction, p.route) for p in packs_of(pit)] == [
        (("Serpent",), (2, 4), "patrol", "Meat", ((4, 4),))
    ]
    assert hatch.rows == (" #+# ", " #s# ", " ### ")
    assert hatch.roll().skipped == ("a creaking floor", "subvault small: no library")


@pytest.mark.parametrize(
    ("kind", "path", "work"),
    [
        ("vault", "nook.txt", b"#####\r\n+.,.#\r\n#####\r\n"),
        ("constants", "mill.constants", b"joinDist = 21\n"),
        ("sheet", "mill.toml", b'format = 1\nname = "Unsaved"\nseed = 5\n'),
    ],
)
def test_each_recovery_file(state_folder, kind, path, work):
    (run := state_folder / "delvewright/recovery/run").mkdir(parents=True)
    shutil.copy(f"recovery_{kind}.json", run)
    document = Desk().recover(*leftovers())
    assert (document.path, document.to_bytes()) == (Path(path), work)
    assert (document.is_dirty, document.is_contested) == (True, False)


def test_the_recent_list(state_folder):
    (state_folder / "delvewright").mkdir()
    shutil.copy("recent.json", state_folder / "delvewright")
    assert recent_files() == [Path("mill.toml"), Path("mill.constants")]
