"""Opens files of format 1, as every later release has to. Add to them, and never edit one."""

import json
import os
import shutil
import tomllib
from dataclasses import astuple
from pathlib import Path

import pytest

import delvewright as dw
from delvewright.analysis.recipe import load_recipe
from delvewright.core.constants import file as constants_file
from delvewright.dungeon.bestiary import Species, load_bestiary
from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.vault.records import Facts
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.events import EventBus
from delvewright.workspace.last_vault import last_vault
from delvewright.workspace.pane_layout import Job, PaneLayout, remembered_layout
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.restoring import restore
from delvewright.workspace.user_state import recent_files
from delvewright.workspace.wants import FloorWants
from tests.conversions import VALIDATOR


@pytest.fixture(autouse=True)
def among_the_examples(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("examples"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_the_constants_file_gives_every_value():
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


def test_the_bestiary_gives_every_field_or_its_default():
    bestiary, warnings = load_bestiary(Path("mill_bestiary.toml"))
    plain, toad = bestiary
    assert warnings == []
    assert plain.name == "Sack Bearer"
    assert plain.health == (10, 10)
    assert plain.speed == (10, 10)
    assert plain.strength == (4, 4)
    assert plain.pace == 3
    assert plain.notice == 20
    assert toad == Species(
        *("Weir Toad", 4, (20, 26), (6, 6), (5, 9), ("spits at", "gulps"), 1.5, 12.5, 2, "chase"),
        *(6, "acid", (("poison", 0.5), ("fire", -1)), 2, True, 3, "Meat"),
    )


def test_the_sheet_gives_its_party_floors_and_packs():
    recipe, warnings = load_recipe(Path("mill.toml"))
    sheet = recipe.sheet
    party = sheet.party
    assert warnings == []
    assert sheet.name == "The drowned mill"
    assert sheet.about == "Two gangs share a cellar."
    assert sheet.seed == 41
    assert sheet.friends == {frozenset(["Meat", "Millers"])}
    assert sheet.overlays == ("posts", "sight")
    assert recipe.constants.guardLeash == 7.5
    assert len(recipe.pool.vaults) == 2
    assert [species.name for species in sheet.bestiary] == [
        "Sack Bearer",
        "Weir Toad",
        "Chaff Wisp",
    ]
    assert party.floor == 1
    assert party.at == (1, 1)
    assert party.fights is False
    assert astuple(party.species)[2:7] == ((90, 90), (9, 11), (7, 7), ("jabs",), 3.5)
    assert [(order.t, order.verb, order.square or order.word) for order in party.orders] == [
        *((0.5, "go", (3, 2)), (2, "put", (2, 2)), (2.5, "hit", "1.1"), (3, "strike", "1.2")),
        *((20, "raise", "1.2"), (21, "heal", ""), (22, "fights", "true"), (23, "stairs", "down")),
        (40, "delve", ""),
    ]
    drawn, generated = recipe.create_world().dungeon.floors
    assert drawn.depth == 3
    assert drawn.rows[2] == "#..k..:...o...=.,.#"
    assert drawn.key_of_door == {(14, 2): (3, 2)}
    assert "lair" in drawn.room_at((16, 1)).kinds
    assert [(p.members, p.at, p.facing, p.role, p.faction, p.route) for p in drawn.packs] == [
        (("Sack Bearer",) * 2, (8, 1), 180, "patrol", "Millers", ((12, 1), (12, 3))),
        (("Weir Toad", "Chaff Wisp"), (15, 1), 30, "lair", "Meat", ()),
    ]
    assert generated.width == 30
    assert generated.height == 20
    assert generated.depth == 2


def test_the_saved_scene_resumes_where_it_was():
    recipe, warnings = load_recipe(Path("mill_scene.toml"))
    world = recipe.create_world()
    party = world.party
    [level] = world.levels
    assert warnings == []
    assert world.warnings == []
    assert world.clock == 750
    assert world.dice_seed == 77
    assert world.constants.guardLeash == 7.5
    assert world.constants.maxAge == (9, 5, 3)
    assert set(level.opened_doors) == {(6, 2)}
    assert level.taken == {(3, 2)}
    assert list(level.loot) == [(8, 1)]
    assert [(m.at, m.facing, m.health, m.is_ally, m.has_dropped_loot) for m in world.monsters] == [
        ((31.5, 7.5), 180, 7, False, False),
        ((25.5, 4.5), 90, 0, False, True),
        ((10.5, 10.5), 0, 12, True, True),
    ]
    assert world.monsters[0].poison.ends == 750 + 270
    assert party.poison.ends is None
    assert party.at == (13.5, 7.5)
    assert party.facing == 45
    assert party.health == 61
    assert party.xp == 30
    assert party.treasure == 2
    assert party.loot == 1
    assert party.known == {("Sack Bearer", "physical"): 0.25}


def test_the_common_vault_reads_and_rolls_as_written():
    book = dw.open_vaults("mill.vault.toml")
    data = Path("mill.vault.toml").read_bytes()
    pit, hatch = book.vaults
    assert book.problems == ()
    assert book.to_bytes() == data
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
    assert packs_of(pit)[0].facing == 0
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
def test_a_recovery_file_gives_back_the_unsaved_work(state_folder, kind, path, work):
    _, document = recovered(state_folder, kind)
    assert document.path == Path(path)
    assert document.to_bytes() == work
    assert document.is_dirty is True
    assert document.is_contested is False


def test_the_recent_list_keeps_its_order(state_folder):
    (state_folder / "delvewright").mkdir()
    shutil.copy("recent.json", state_folder / "delvewright")
    assert recent_files() == [Path("mill.toml"), Path("mill.constants")]


def test_the_projects_sheet_gives_its_factions_and_its_party():
    recipe, warnings = load_recipe(Path("quarry"))
    sheet = recipe.sheet
    assert warnings == []
    assert sheet.factions == ("Delvers", "Hounds")
    assert dict(sheet.faction_colours) == {"Delvers": "green", "Hounds": "#b9a3f5"}
    assert sheet.stock_all_minds is True
    assert sheet.overlays == ("territory", "noise", "targets", "alarms")
    assert sheet.party.heals == 2
    assert sheet.party.orders == "delve"
    assert recipe.constants.alarmRange == 24


def test_the_projects_floors_have_their_own_constants_vaults_and_drawn_parts():
    recipe, _ = load_recipe(Path("quarry"))
    dungeon = recipe.build()
    drawn, caves, partly_drawn = dungeon.floors
    assert recipe.sheet.floors[0].has_chambers is True
    assert drawn.rows[1:4] == ("#<.;;.###..w..#", "#..T......ww.>#", "#.....###...L.#")
    assert [(pack.role, pack.raids) for pack in drawn.packs] == [
        ("sentry", None),
        ("patrol", "Delvers"),
    ]
    assert [dungeon.constants_of(number).layout for number in (2, 3)] == ["caves", "rooms"]
    assert [dungeon.constants_of(number).roomCount for number in (2, 3)] == [5, 2]
    assert recipe.sheet.floors[1].required == (
        *(("Hoist", "start"), ("Seam", "goal"), ("Kennel", "boss"), ("Tool shed", "")),
    )
    assert any(pack.members == ("Hewer",) and pack.role == "sentry" for pack in caves.packs)
    assert partly_drawn.rows[2].startswith("#...+")
    assert "?" not in "".join(partly_drawn.rows)


def test_the_projects_bestiary_says_how_monsters_look_are_stocked_and_fight():
    bestiary, warnings = load_bestiary(Path("quarry/bestiary.toml"))
    assert warnings == []
    hound, foreman, hewer = bestiary
    assert hound.glyph == "d"
    assert hound.colour == "#c08040"
    assert hound.rarity == 2.5
    assert hound.pack_size == (2, 3)
    assert hound.flee_below == 0.3
    assert hound.aggression == 0.8
    assert foreman.colour == "red"
    assert foreman.depths == (1, 3)
    assert foreman.unique is True
    assert hewer.pack_size == (2, 2)


def test_a_sheet_a_floor_and_a_constants_file_each_name_a_generator():
    recipe, warnings = load_recipe(Path("dug.toml"), trust=True)
    dungeon = recipe.build()
    constants = dungeon.constants_of(3)
    assert warnings == []
    assert [floor.rows[0] for floor in dungeon.floors] == ["#" * 6, "#" * 8, "#" * 10]
    assert constants.arguments == {"wall": "X", "span": 8}
    assert constants.generatorTimeout == 30
    assert constants.generatorStaysAlive is True


def test_plain_grids_come_back_from_the_common_format_with_their_quotes():
    book = dw.open_vaults("quarry_grids.txt")
    data = Path("quarry_grids.txt").read_bytes()
    assert book.dialect == "plain"
    assert book.to_bytes() == data
    assert [vault.name for vault in book.vaults] == ["Spoil heap", "adit"]
    assert book.vaults[1].rows == ("#+###", "#..$#", "#####")
    common = dw.open_vaults("quarry_grids.vault.toml")
    VALIDATOR.validate(tomllib.loads(common.to_bytes().decode()))
    [(_, converted)] = convert_book(common, common.vaults, target_for(common, "plain")).files
    assert converted == data


def recovered(state_folder, kind):
    run = state_folder / "delvewright/recovery/run"
    run.mkdir(parents=True)
    shutil.copy(f"recovery_{kind}.json", run)
    files = OpenFiles()
    return files, restore(files, *recovery_files())


def test_a_recovered_bestiary_comes_back_with_its_sheet_and_its_encoding(state_folder):
    files, document = recovered(state_folder, "bestiary")
    assert document.encoding == "cp1251"
    assert files.sheet_document.path == Path("mill.toml")
    assert files.sheet_document.sheet.bestiary["Weir Toad"].level == 1


def test_a_sheets_own_constants_are_recovered_in_that_sheet(state_folder):
    files, _ = recovered(state_folder, "sheet_constants")
    assert files.sheet_document.path == Path("mill_scene.toml")
    assert files.constants_document.to_bytes() == b"guardLeash = 9\n"


def test_text_that_was_no_vault_yet_is_recovered_as_a_draft(state_folder):
    _, document = recovered(state_folder, "draft")
    assert [draft["text"] for draft in document.stored_drafts()] == ["// Half typed\n"]
    assert document.to_bytes() == Path("quarry_grids.txt").read_bytes()


def test_the_wants_the_last_vault_and_the_panes_are_as_they_were_left(state_folder):
    here = json.dumps(f"{Path.cwd().resolve()}{os.sep}")[1:-1]
    (state_folder / "delvewright").mkdir()
    for file in Path("state").iterdir():
        text = file.read_text().replace("HERE/", here)
        (state_folder / "delvewright" / file.name).write_text(text)
    files = OpenFiles([Path("mill.vault.toml")])
    floor_wants = FloorWants(Worker(lambda callback: None), EventBus())
    floor_wants.open(files)
    assert floor_wants.text == "rooms=14..16 openShare=40%..60% deadEnds=..3"
    assert last_vault(files).vault.name == "Hatch"
    assert remembered_layout(Job.VAULTS) == PaneLayout(frozenset({"floor"}), 40, 70)
