"""Vaults in generated floors."""

from collections import Counter

import pytest
from pytest import approx

import delvewright as dw
from delvewright.analysis.recipe import Recipe
from delvewright.core import shipped, terrain
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.geometry import ahead
from delvewright.dungeon.bestiary import built_in_bestiary
from delvewright.dungeon.sheet.model import FloorPlan, Sheet
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.vault.library import read_book
from tests import samples

SMALL = (40, 30)
HOOK = "#####\n+...#\n#.#,#\n#####"
PACK = '[[vault.pack]]\nmembers = ["serpent"]\nat = [2, 1]\n'


def common(*vaults):
    """Read common vaults, each from a name, more lines of its table, and perhaps a map."""
    tables = (
        f"[[vault]]\nname = '{name}'\nmap = '''\n{(*drawn, HOOK)[0]}\n'''\n{more}\n"
        for name, more, *drawn in vaults
    )
    return read_book(f"format = 1\n{''.join(tables)}".encode()).vaults


def floor_with(vault, seed=1):
    size = max(40, vault.width + 10), max(30, vault.height + 10)
    sheet = Sheet(seed=seed, floors=(FloorPlan(size=size),))
    return (
        Recipe(sheet, DEFAULTS, VaultPool((vault,), insisted=True)).create_world().levels[0].floor
    )


def stamped(floor):
    rect = floor.vaults[0].rect
    return tuple(row[rect.left : rect.right + 1] for row in floor.rows[rect.top : rect.bottom + 1])


def names(vaults, seed=1, **more):
    return [vault.name for vault in dw.generate(seed, SMALL, vaults=vaults, **more).vaults]


def test_only_vaults_of_the_floors_depth_are_drawn():
    vaults = common(
        ("top", "maxDepth = 2"), ("mid", "minDepth = 5\nmaxDepth = 6"), ("low", "minDepth = 60")
    )
    drawn = [names(vaults, floor=number) for number in (1, 2, 3, 5, 6, 7, 19, 20)]
    assert drawn == [["top"], ["top"], [], ["mid"], ["mid"], [], [], ["low"]]
    assert "nearest depth that has one is 5" in dw.generate(vaults=vaults, floor=4).warnings[0]


def test_vaults_are_drawn_by_weight():
    vaults = common(("often", "weight = 30"), ("rare", "weight = 10"), ("never", "weight = 0"))
    drawn = Counter(name for seed in range(200) for name in names(vaults, seed))
    assert drawn.total() == 200
    assert drawn["never"] == 0
    assert drawn["often"] / 200 == approx(0.75, abs=0.08)


@pytest.mark.parametrize("wanted", [0, 2, 5])
def test_vaults_per_floor_bounds_them_and_none_comes_twice(wanted):
    vaults = common(*((f"v{number}", "") for number in range(4)))
    floor = dw.generate(constants={"vaultsPerFloor": wanted}, vaults=vaults)
    assert len({vault.name for vault in floor.vaults}) == len(floor.vaults) == min(wanted, 4)


@pytest.mark.parametrize(
    ("facts", "ways"), [("", 8), ("rotate = false", 4), ('rotate = false\nmirror = "none"', 1)]
)
def test_a_vault_is_turned_as_far_as_it_allows(facts, ways):
    lying = {stamped(floor_with(*common(("a", facts)), seed)) for seed in range(60)}
    assert len(lying) == ways
    assert tuple(HOOK.split()) in lying


def test_one_that_fits_only_sideways_is_turned():
    tall = common(("tall", "", "\n".join(["+.#"] * 12)))
    for seed in range(6):
        assert dw.generate(seed, (30, 15), vaults=tall).vaults[0][2:4] == (12, 3)


def test_its_packs_turn_with_it():
    vault = common(("a", f'{PACK}facing = "west"\nrole = "patrol"\nroute = [[3, 2]]'))[0]
    for seed in range(30):
        floor = floor_with(vault, seed)
        [pack] = [pack for pack in floor.packs if floor.vaults[0].rect.holds(pack.at)]
        heading = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}[pack.facing]
        assert pack.members == ("Serpent",)
        assert pack.role == "patrol"
        assert floor.glyph_at(ahead(pack.at, heading, 2)) == terrain.DOOR
        assert floor.glyph_at(pack.route[0]) == terrain.TREASURE


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        (PACK.replace("serpent", "Nobody"), "no monster is called 'Nobody'"),
        (PACK.replace("serpent", "Marrow Ogre"), "2x2"),
        (PACK.replace("2, 1", "0, 0"), "pack at 0,0 is not on open floor"),
        (PACK.replace("2, 1", "50, 1"), "pack at 50,1 is not on open floor"),
        (PACK + "role = 'king'", "role must be one of"),
    ],
)
def test_a_pack_that_cannot_be_placed_is_left_out_with_its_cause(pack, cause):
    floor = floor_with(common(("a", pack))[0])
    [warning] = floor.warnings
    assert cause in warning
    assert not any(floor.vaults[0].rect.holds(placed.at) for placed in floor.packs)


def test_a_vaults_third_faction_gives_way():
    vaults = common(("a", PACK + "faction = 'Moss'"))
    one, two = (dw.generate(vaults=vaults, constants={"twoFactionRate": n}) for n in (0, 1))
    assert one.packs[-1].faction == "Moss"
    assert len(one.factions) == 2
    assert one.warnings == ()
    assert two.factions == ("Meat", "Line")
    assert two.packs[-1].faction in two.factions
    assert "third faction" in two.warnings[0]


@pytest.mark.parametrize(
    "more", ['tags = ["lair"]', f'tags = ["Lair"]\n{PACK}', f'{PACK}role = "lair"']
)
def test_s4_a_vault_described_as_a_lair_holds_the_floors_one_lair(more):
    floor = dw.generate(vaults=common(("a", more)))
    lairs = [pack.room for pack in floor.packs if pack.role == "lair"]
    assert lairs == [floor.room_of_kind("vault").id]


def test_s1_a_digit_is_a_monster_so_many_levels_out_of_depth():
    def level(digit):
        floor = dw.generate(3, vaults=read_book(b"#####\n+.%d,#\n#####\n" % digit).vaults, floor=6)
        assert floor.packs[-1].at == floor.spawns[0].at
        return built_in_bestiary()[floor.packs[-1].members[0]].level

    assert level(0) <= 6 < level(9) <= 17


def test_a_sealed_part_warns_and_gets_nothing():
    floor = dw.generate(3, vaults=read_book(b"#####\n+.#3#\n#####\n").vaults)
    [warning] = floor.warnings
    assert "square 3,1" in warning
    assert floor.spawns == ()


def test_a_vault_too_big_warns():
    floor = dw.generate(3, (20, 15), vaults=read_book(b"+" + b"." * 30 + b"\n").vaults)
    assert floor.vaults == ()
    assert "no place" in floor.warnings[0]


def test_an_angband_vault_gets_one_to_three_outer_doors():
    vault = read_book(samples.angband("%%%%%%%", *["%.....%"] * 3, "%%%%%%%").encode()).vaults[0]
    assert {"".join(stamped(floor_with(vault, seed))).count("+") for seed in range(30)} == {1, 2, 3}


def test_what_angband_digs_to_gets_a_door_and_what_it_seals_none():
    text = samples.angband("%%%%%%%@@@", "%.##2##@2@", "%%%%%%%@@@")
    floor = floor_with(read_book(text.encode()).vaults[0])
    [warning] = floor.warnings
    assert "(1 in all)" in warning
    assert len(floor.spawns) == 1


def test_a_diagonal_step_of_its_own_game_becomes_a_way():
    floor = floor_with(read_book(b"#####\n+.###\n##3,#\n#####\n").vaults[0])
    assert len(floor.spawns) == 1
    assert floor.warnings == ()


def assert_reachable(floor):
    reached = set(floor.passable.reachable_from(floor.find(terrain.UP_STAIRS)))
    room = floor.rooms[-1]
    assert {mouth.middle for mouth in room.mouths} <= room.squares <= reached
    is_sealed = any("sealed" in text for text in floor.warnings)
    assert (len(reached) < floor.walkable.sum()) == is_sealed
    return is_sealed


@pytest.mark.parametrize("vault", dw.open_library(shipped.VAULTS).vaults, ids=lambda v: v.name)
def test_a_shipped_vault_of_any_dialect_can_be_walked_through(vault):
    assert not assert_reachable(floor_with(vault))


def test_the_games_own_vaults_are_stamped_with_their_entrances_reachable(corpus):
    for game in (folder for folder in sorted(corpus.iterdir()) if folder.is_dir()):
        vaults = [vault for vault in dw.open_library(game).vaults if 0 < vault.width <= 60]
        sealed = [assert_reachable(floor_with(vault)) for vault in vaults[:: len(vaults) // 12]]
        assert sum(sealed) < len(sealed) / 2, game
