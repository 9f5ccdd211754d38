"""The commands take a game's own monsters: stats, the arena, and exports for an engine."""

import json

import pytest

import delvewright as dw
from delvewright.core import shipped

FEUD = shipped.DUNGEONS / "feud.toml"


@pytest.fixture
def folder(tmp_path):
    return dw.new_project(tmp_path / "barrow").parent


def result(cli, *words):
    status, out, err = cli(*words, "--json")
    assert status == 0, err
    return json.loads(out)


def test_set_takes_a_monsters_stat_the_partys_and_a_packs_size(cli, folder):
    settings = ("--set", "ghoul.Health=7..7", "--set", "party.health=9", "--set", "pack1.count=6")
    (frame,) = result(cli, "simulate", folder, "--seconds", 0, *settings)["frames"]
    assert frame["party"]["health"] == 9
    assert {each["health"] for each in frame["monsters"] if each["name"] == "Ghoul"} == {7}
    assert sum(each["id"].startswith("1.") for each in frame["monsters"]) == 6


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("Serpnt.health=3", "did you mean Serpent?"),
        ("Serpent.helth=3", "did you mean health?"),
        ("Serpent.health=0", "Serpent.health must be"),
        ("party.health=3", "has no party"),
        ("pack9.count=3", "there is no pack 9"),
        ("pack1.count=0", "pack1.count must be"),
    ],
)
def test_a_bad_stat_is_refused_by_name(cli, setting, cause):
    status, _, err = cli("simulate", FEUD, "--set", setting)
    assert status == 2
    assert cause in err


def test_one_stat_changes_who_wins_in_the_arena(cli, folder):
    fight = ("arena", "3 Goblins", "2 Ghoul", "--bestiary", folder / "bestiary.toml", "--runs", 10)
    weak, strong = result(cli, *fight, "--jobs", 1, "--vary", "Ghoul.health=2,200")["groups"]
    assert (weak["set"], weak["factions"]["Goblins"]["wins"]) == ({"Ghoul.health": 2}, 10)
    assert strong["factions"]["Undead"]["wins"] == 10


@pytest.mark.parametrize("side", ["Serpent", "40 Serpent", "5 Marrow Ogre"])
def test_equal_packs_in_the_arena_stand_mirrored_and_fight_it_out(side):
    hall = dw.arena(side, side)
    monsters = dw.Simulation(hall).monsters
    west, east = (
        [each.x for each in monsters if each.faction == name] for name in ("West", "East")
    )
    assert sorted(west) == sorted(3 * hall.floors[0].width - x for x in east)
    (group,) = dw.balance(hall, runs=3)
    assert all(len(fight.survivors) < 2 for fight in group.fights)


def test_balance_says_how_the_party_died(cli, write):
    sheet = write("a.toml", 'format = 1\n[party]\nhealth = 1\norders = "delve"\n[[floor]]\n')
    status, out, _ = cli("balance", sheet, "--set", "twoFactionRate=1", "--runs", 2, "--jobs", 1)
    assert status == 0
    assert "The party died in 2 runs: 2 on floor 1" in out


def test_json_carries_all_that_a_game_needs(cli, folder):
    record = result(cli, "generate", folder)
    dungeon = dw.open_dungeon(folder)
    assert [floor["rows"] for floor in record["floors"]] == [
        list(each.rows) for each in dungeon.floors
    ]
    last = record["floors"][2]
    assert (
        {tuple(lock["door"]): tuple(lock["key"]) for lock in last["locks"]}
        == dungeon.floors[2].key_of_door
        != {}
    )
    for room, built in zip(last["rooms"], dungeon.floors[2].rooms, strict=True):
        assert room["bounds"]["left"] == min(column for column, _ in built.squares)
    walks = {pack["id"]: pack["walk"] for floor in record["floors"] for pack in floor["packs"]}
    routes = dw.Simulation(dungeon).routes
    assert routes
    assert all(walks[each.pack] == [[x / 3, y / 3] for x, y in each.points] for each in routes)
    glyphs = {kind["name"]: kind["glyph"] for kind in record["monsters"]}
    assert set(glyphs) == {
        name for f in record["floors"] for p in f["packs"] for name in p["members"]
    }
    assert glyphs["Ghoul"] == "z"
    assert "floors" not in result(cli, "generate", folder, "--floor", 2)


def test_every_floor_is_written_to_one_sheet_or_to_a_file_each(cli, folder, tmp_path):
    for name in ("all.toml", "all.txt"):
        assert cli("generate", folder, "--all-floors", "-o", tmp_path / name)[0] == 0
    floors = dw.open_dungeon(folder).floors
    assert [each.rows for each in dw.open_dungeon(tmp_path / "all.toml").floors] == [
        each.rows for each in floors
    ]
    assert tuple((tmp_path / "all-3.txt").read_text().splitlines()) == floors[2].rows
