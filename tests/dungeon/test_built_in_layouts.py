"""Every built-in layout gives whole, stocked floors, and its constants do what they say."""

from collections import Counter
from statistics import mean, median

import pytest
from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright.core import shipped, terrain
from delvewright.core.constants.table import CONSTANT_TABLE, DEFAULTS
from delvewright.dungeon.chambers import find_chambers
from delvewright.dungeon.layouts.pipeline import WallsPlan, lay_out, record
from delvewright.dungeon.measures import measure
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.stamping.placement import VaultPool
from tests.floors import any_constants, assert_all_can_be_reached

LAYOUTS = ("crawlers", "rooms", "caves")
VAULTS = dw.open_library(shipped.VAULTS).vaults
STYLES = ("passages", "mausoleum", "village", "cavern", "flooded_cave", "volcano", "wood")
NEEDS = {
    "lakeSize": {"lakeProb": 50},
    "lakeKind": {"lakeProb": 50},
    "longestLoop": {"corridorLoopProb": 90},
}
TWO_CAVES = [
    "###################",
    "#......#####......#",
    "#.......###.......#",
    "#.................#",
    "#.......###.......#",
    "#......#####......#",
    "###################",
]


def floors(count=10, **constants):
    return [dw.generate(seed, constants=constants) for seed in range(count)]


def share_changed(one, other):
    pairs = zip("".join(one.rows), "".join(other.rows), strict=True)
    return mean((a in terrain.PASSABLE) != (b in terrain.PASSABLE) for a, b in pairs)


@pytest.mark.parametrize("layout", LAYOUTS)
@given(data=st.data())
def test_with_any_constants_every_room_key_and_stairway_can_be_reached(layout, data):
    seed = data.draw(st.integers(0, 10**6))
    size = data.draw(st.tuples(st.integers(20, 90), st.integers(15, 60)))
    vaults = data.draw(st.lists(st.sampled_from(VAULTS), max_size=3, unique=True))
    constants = data.draw(any_constants(layout))
    assert_all_can_be_reached(dw.generate(seed, size, constants, vaults=vaults))


@pytest.mark.parametrize("layout", ["rooms", "caves"])
def test_a_layout_gets_vaults_locks_every_role_two_territories_and_raids(layout):
    constants = {"layout": layout, "twoFactionRate": 1, "raidRate": 1}
    built = [dw.generate(seed, constants=constants, vaults=VAULTS) for seed in range(10)]
    roles = Counter(pack.role for floor in built for pack in floor.packs)
    assert roles["guard"] > 10
    assert roles["patrol"] > 10
    assert roles["lair"] >= 10
    assert all(floor.vaults for floor in built)
    assert all(len({room.faction for room in floor.rooms}) == 2 for floor in built)
    assert sum(bool(floor.key_of_door) for floor in built) >= 3
    assert sum(any(pack.raids for pack in floor.packs) for floor in built) >= 8


@pytest.mark.parametrize(
    "constant",
    [each for each in CONSTANT_TABLE.values() if each.topic in ("rooms", "caves", "nature")],
    ids=lambda constant: constant.name,
)
def test_each_constant_of_a_layout_changes_its_floors(constant):
    base = {
        "layout": "rooms" if constant.topic == "rooms" else "caves",
        **NEEDS.get(constant.name, {}),
    }
    ends = list(constant.choices()) if constant.choices else [constant.low, constant.high]
    one, other = (floors(3, **base, **{constant.name: end}) for end in ends)
    assert [floor.rows for floor in one] != [floor.rows for floor in other]


@pytest.mark.parametrize(
    ("layout", "change"),
    [
        ("rooms", {"roomCount": 17}),
        ("rooms", {"corridorLoopProb": 30}),
        ("rooms", {"roundRoomProb": 25}),
        ("caves", {"caveOpenProb": 53}),
        ("caves", {"caveRounds": 5}),
        ("caves", {"lakeProb": 5}),
    ],
)
def test_a_small_change_stays_small(layout, change):
    usual = floors(layout=layout)
    assert median(map(share_changed, usual, floors(layout=layout, **change))) < 0.06
    assert median(map(share_changed, usual, usual[1:])) > 0.3


@pytest.mark.parametrize("style", STYLES)
def test_the_build_view_ends_at_the_floor(style):
    constants = dw.open_dungeon(constants_file=shipped.DUNGEONS / f"{style}.constants").constants
    plan = WallsPlan.of(Sheet(seed=4), 1, constants)
    replay = record(plan, VaultPool(VAULTS))
    replay.go_to(replay.last)
    assert replay.last > 6
    assert replay.floor.rows == lay_out(plan, VaultPool(VAULTS)).rows


def test_fifteen_rooms_of_the_crawlers_fit_in_the_default_size():
    built = floors(cellWidth=16, cellHeight=16, roomProb=100)
    assert [len(floor.rooms) for floor in built] == [15] * 10


def test_the_stairs_lie_where_they_are_asked_for():
    for floor in floors(stairsUp="southeast"):
        column, row = floor.find(terrain.UP_STAIRS)
        assert column > 40
        assert row >= 25
    near, far = (floors(stairsDownDepth=depth) for depth in (30, 100))
    assert 2 * mean(measure(f)["pathLength"] for f in near) < mean(
        measure(f)["pathLength"] for f in far
    )


def test_a_mirrored_floor_is_symmetrical():
    for floor in floors(layout="rooms", mirrored=True):
        is_open = floor.walkable[:, :79]
        assert (is_open != is_open[:, ::-1]).mean() < 0.01


def test_a_narrow_place_parts_two_chambers_that_have_no_door():
    west, east = find_chambers(TWO_CAVES)
    assert (3, 3) in west.squares
    assert (15, 3) in east.squares
    assert [mouth.outward for mouth in (*west.mouths, *east.mouths)] == [(1, 0), (-1, 0)]


def test_an_exported_cave_keeps_its_chambers(tmp_path):
    dungeon = dw.open_dungeon(constants={"layout": "caves"})
    dw.export(dungeon, tmp_path / "cave.toml")
    [drawn] = dw.open_dungeon(tmp_path / "cave.toml").floors
    assert drawn.rows == dungeon.floors[0].rows
    assert abs(len(drawn.rooms) - len(dungeon.floors[0].rooms)) <= 2
    assert len(drawn.rooms) > 5


def test_each_floor_of_the_shipped_descent_has_a_style_of_its_own():
    dungeon = dw.open_dungeon(shipped.DUNGEONS / "descent.toml")
    styles = {dungeon.constants_of(floor.number) for floor in dungeon.floors}
    assert len(styles) == len(dungeon.floors) >= 5
    assert DEFAULTS not in styles
    for floor in dungeon.floors:
        assert_all_can_be_reached(floor)
