"""Stocking with a game's own monsters and factions, and raids (rules N1 to N4)."""

from collections import Counter

import pytest
from pytest import approx

import delvewright as dw
from delvewright.analysis.feuds import unaided_first_blow
from delvewright.analysis.recipe import Recipe, make_recipe
from delvewright.core.constants.table import DEFAULTS
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import parse_sheet
from tests.scenes import attacks, hall, pack, run, scene, toml

THREE_FACTIONS = [{"name": f"{name} {n}", "faction": name} for name in "ABC" for n in (1, 2)]
TWO = {"twoFactionRate": 1}
RAIDING = TWO | {"raidRate": 1}


@pytest.fixture
def dungeons(write):
    def dungeons(monsters, seeds=10, floors=1, vaults=(), constants=TWO, **top):
        bestiary = write("beasts.toml", f"monster = {toml(monsters)}\n")
        values = {"format": 1, "bestiary": bestiary.name, "floor": [{"size": (50, 35)}] * floors}
        text = "".join(f"{key} = {toml(value)}\n" for key, value in (values | top).items())
        recipe = make_recipe(
            parse_sheet(text, bestiary.with_name("s.toml")), DEFAULTS.with_values(constants), vaults
        )
        return [recipe.with_seed(seed).build().floors for seed in range(seeds)]

    return dungeons


def packs_of(dungeons):
    return [pack for floors in dungeons for floor in floors for pack in floor.packs]


def test_n1_the_seed_picks_two_factions_and_packs_hold_only_their_own(dungeons):
    built = dungeons([*THREE_FACTIONS, {"name": "Rat"}], seeds=15, floors=2)
    assert {floors[0].factions for floors in built} == {("A", "B"), ("A", "C"), ("B", "C")}
    assert all(first.factions == second.factions for first, second in built)
    assert not any(floor.warnings for floors in built for floor in floors)
    mixes = {(pack.faction, name.split()[0]) for pack in packs_of(built) for name in pack.members}
    assert mixes == {(name, other) for name in "ABC" for other in (name, "Rat")}


def test_n1_a_sheet_may_name_its_factions(dungeons):
    assert {pack.faction for pack in packs_of(dungeons(THREE_FACTIONS, factions=["c", "A"]))} == {
        "c",
        "A",
    }


def test_n1_a_bestiary_with_no_faction_gets_none(dungeons):
    assert {pack.faction for pack in packs_of(dungeons([{"name": "Rat"}], seeds=2))} == {None}


def test_n1_a_vault_brings_no_third_faction(dungeons, write):
    text = """format = 1
        [[vault]]
        name = "den"
        map = "#####\\n#...#\\n:...:\\n#...#\\n#####"
        pack = [{ members = ["C 1", "King"], at = [2, 2], faction = "C" }]
    """
    vaults = dw.open_vaults(write("a.vault.toml", text)).vaults
    king = {"name": "King", "unique": True, "rarity": 0}
    built = dungeons(
        [*THREE_FACTIONS, king], floors=3, vaults=vaults, constants=TWO | {"vaultsPerFloor": 5}
    )
    assert all(name[0] in (pack.faction, "K") for pack in packs_of(built) for name in pack.members)
    kings = [sum(pack.members.count("King") for pack in packs_of([floors])) for floors in built]
    assert max(kings) == 1


@pytest.mark.parametrize("packs", [2, 6])
def test_n2_each_of_two_factions_has_a_pack(packs):
    for seed in range(60):
        floor = dw.generate(seed, constants=TWO | {"packsPerFloor": packs})
        assert len(floor.packs) == packs
        assert {pack.faction for pack in floor.packs} == set(floor.factions)


def test_n2_a_faction_with_nobody_for_a_depth_is_absent_there(dungeons):
    monsters = [{"name": "a", "faction": "A"}, {"name": "b", "faction": "B", "depths": [2, 2]}]
    (floors,) = dungeons(monsters, seeds=1, floors=2)
    assert [floor.factions for floor in floors] == [("A",), ("A", "B")]


def test_n3_rarity_divides_how_often_a_monster_is_picked(dungeons):
    monsters = [{"name": str(n), "rarity": rarity} for n, rarity in enumerate((1, 1, 1, 4, 0))]
    built = dungeons(monsters, seeds=40, constants={"packsPerFloor": 20})
    counts = Counter(name for pack in packs_of(built) for name in pack.members)
    assert counts["3"] / counts.total() == approx(1 / 13, abs=0.03)
    assert "4" not in counts


def test_n3_a_pack_size_makes_packs_of_one_kind(dungeons):
    built = dungeons([{"name": "Ant", "packSize": [6, 7]}, {"name": "Rat"}])
    with_ants = {pack.members for pack in packs_of(built) if "Ant" in pack.members}
    assert with_ants == {("Ant",) * 6, ("Ant",) * 7}


def test_n3_depths_outrank_level(dungeons):
    built = dungeons([{"name": "Wyrm", "level": 20, "depths": [2, 3]}, {"name": "Rat"}], floors=4)
    floors = (floor for floors in built for floor in floors)
    assert {f.number for f in floors if any("Wyrm" in p.members for p in f.packs)} == {2, 3}


def test_n3_a_depth_with_no_monster_is_empty_and_warns(dungeons):
    ((floor,),) = dungeons([{"name": "Wyrm", "faction": "A", "depths": 5}], seeds=1)
    assert floor.packs == ()
    assert floor.warnings == ("no monster of A can be stocked at depth 1",)


def test_n3_a_unique_is_met_once_in_a_dungeon(dungeons):
    for floors in dungeons([{"name": "King", "unique": True}, {"name": "Rat"}], floors=4):
        assert sum(pack.members.count("King") for pack in packs_of([floors])) == 1


@pytest.mark.parametrize("allowed", [False, True])
def test_n3_a_sheet_may_let_flyers_be_stocked(dungeons, allowed):
    built = dungeons([{"name": "Bat", "mind": "flyer"}, {"name": "Rat"}], stockAllMinds=allowed)
    assert any("Bat" in pack.members for pack in packs_of(built)) == allowed


def test_n4_raids_move_no_wall_and_change_no_member():
    for seed in range(30):
        calm, raided = (dw.generate(seed, constants=constants) for constants in (TWO, RAIDING))
        assert calm.rows == raided.rows
        assert [p.members for p in calm.packs] == [p.members for p in raided.packs]
        assert not any(pack.raids for pack in calm.packs)
        for raid in (each for each in raided.packs if each.raids):
            assert raided.room_at(raid.route[-1]).faction == raid.raids != raid.faction


def test_n4_four_floors_in_five_see_a_feud_within_90_seconds():
    recipe = Recipe(Sheet(), DEFAULTS.with_values(RAIDING))
    blows = [unaided_first_blow(recipe.with_seed(seed), 1, 90) for seed in range(1, 41)]
    assert sum(blow is not None for blow in blows) >= 32


@pytest.mark.parametrize(
    ("more", "constants"), [({}, {"raidRate": 1}), ({"raids": "Line"}, {})], ids=["rate", "key"]
)
def test_n4_a_drawn_patrol_raids_however_far_it_is_and_says_so(more, constants):
    packs = pack((1, 1), "patrol", "Meat", **more), pack((75, 1), "guard", "Line")
    world = run(scene(hall(75), *packs, **constants), 1)
    assert world.monsters[0].reason.text(world.constants).startswith("raids the ground of Line")
    assert attacks(run(world, 90))


def test_n4_friends_are_not_raided():
    packs = pack((1, 1), "patrol", "Meat"), pack((20, 1), "guard", "Line")
    world = scene(hall(20), *packs, friends=[["Meat", "Line"]], raidRate=1)
    assert not any(pack.raids for pack in world.levels[0].floor.packs)
