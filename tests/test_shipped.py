"""The shipped vaults, sheets and constants files do what they say."""

from collections import defaultdict
from itertools import combinations
from statistics import mean

import pytest

import delvewright as dw
from delvewright.analysis.check import CheckOptions, check_files, list_files
from delvewright.analysis.feuds import unaided_first_blow
from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.dungeon.bestiary import built_in_bestiary
from delvewright.dungeon.measures import measure
from delvewright.sim.clock import seconds
from delvewright.sim.roles import guard, lair, patrol
from delvewright.sim.state import reasons
from delvewright.sim.step import step
from tests.scenes import run


def test_every_shipped_vault_reads_cleanly():
    library = dw.open_library(shipped.VAULTS)
    assert {book.dialect for book in library.books} == {
        "crawl",
        "angband4",
        "kharne",
        "nxd",
        "frog",
        "common",
    }
    assert len(library.books) == len(list(shipped.VAULTS.iterdir()))
    assert not [problem for book in library.books for problem in book.problems]


@pytest.mark.parametrize("sheet", ["tour", "toll_gate"])
def test_a_scene_shows_a_leash_a_file_a_waking_and_a_feud(sheet):
    recipe, warnings = load_recipe(shipped.DUNGEONS / f"{sheet}.toml")
    world = run(recipe.create_world(), 30)
    causes = defaultdict(list)
    for event in world.events:
        between_monsters = event.kind == "hit" and "party" not in (event.actor, event.target)
        causes["blow" if between_monsters else event.cause].append(seconds(event.step))
    assert causes[guard.LEASH]
    assert causes[lair.WOKEN_BY_PARTY] or causes[lair.WOKEN_BY_BLOW]
    assert causes["blow"][0] < (10 if sheet == "tour" else 25)
    assert max(len(route.pack.members) for route in world.levels[0].routes) >= 3
    assert warnings == []
    assert world.warnings == []


@pytest.mark.parametrize("sheet", [shipped.TOUR, shipped.TEMPLATE / "dungeon.toml"])
def test_a_feud_comes_from_a_raid_and_from_no_written_pack(sheet):
    recipe, _ = load_recipe(sheet)
    assert not recipe.sheet.floors[0].packs
    assert unaided_first_blow(recipe, 1, 15)
    assert not unaided_first_blow(load_recipe(sheet, settings=["raidRate=0"])[0], 1, 15)


def test_the_shipped_constants_make_plainly_different_floors():
    looks = []
    for name in ("default", "halls", "warren", "temple", "fortress", "ruin"):
        recipe, warnings = load_recipe(None, constants_path=shipped.DUNGEONS / f"{name}.constants")
        floors = [recipe.with_seed(seed).build().floors[0] for seed in range(4)]
        assert warnings == []
        assert not any(floor.warnings for floor in floors)
        stats = list(map(measure, floors))
        looks.append(
            [
                1 + mean(measures[key] for measures in stats)
                for key in ("deadEnds", "loops", "columns")
            ]
        )
    for one, other in combinations(looks, 2):
        assert max(max(a / b, b / a) for a, b in zip(one, other, strict=True)) > 1.4


def test_the_tour_is_generated_and_holds_a_shipped_vault():
    recipe, _ = load_recipe(shipped.TOUR)
    assert recipe.sheet.floors[0].rows is None
    assert [vault.name for vault in recipe.create_world().dungeon.floors[0].vaults] == [
        "toll_house"
    ]


def test_at_least_twenty_vaults_ship_and_nothing_shipped_gets_a_finding():
    jobs = [*list_files(shipped.VAULTS), *list_files(shipped.DUNGEONS)]
    reports = check_files(jobs, CheckOptions(), 1, lambda _: None)
    assert sum(report.vaults for report in reports) >= 20
    assert [found for report in reports for found in (*report.findings, *report.errors)] == []


@pytest.mark.parametrize(
    ("sheet", "causes"),
    [
        ("guard", [reasons.SEES_PARTY, guard.LEASH, guard.HEARS_PARTY]),
        ("patrol", [patrol.AWAITS_TURN, patrol.AWAITS_OTHERS, patrol.RESTS, patrol.WALKS_BACK]),
        ("lair", [lair.SLEEPS, lair.WOKEN_BY_PARTY, reasons.FORGOT_PARTY]),
        ("feud", [patrol.WALKS_OUT, reasons.SEES_RIVAL, reasons.KILLED]),
        ("chase", [reasons.SEES_PARTY, reasons.SEES_RIVAL, reasons.KILLED]),
    ],
)
def test_a_scene_of_the_tour_shows_what_it_says_in_that_order(sheet, causes):
    world = load_recipe(shipped.DUNGEONS / f"{sheet}.toml")[0].create_world()
    seen = {}
    while world.clock < 45 * 60:
        step(world)
        seen |= {monster.why.cause: None for monster in world.monsters}
    assert [cause for cause in seen if cause in causes] == causes
    assert 0 < len(world.dungeon.sheet.about) <= 78


def test_a_party_that_lives_through_the_three_floors_reaches_the_last_goal():
    recipe, _ = load_recipe(shipped.DUNGEONS / "delve.toml", settings=["party.health=900"])
    world = run(recipe.create_world(), 330)
    assert world.party.alive
    assert world.party.square == world.levels[2].floor.room_of_kind("goal").middle


def test_the_bestiary_has_every_kind():
    kinds = list(built_in_bestiary())
    assert {(kind.mind, kind.size) for kind in kinds} == {
        ("chase", 1),
        ("chase", 2),
        ("flyer", 1),
        ("simple", 1),
    }
    assert all(kind.verbs for kind in kinds)
    assert any(kind.poisonous for kind in kinds)
    assert {kind.faction for kind in kinds if kind.range} == {"Line"}
