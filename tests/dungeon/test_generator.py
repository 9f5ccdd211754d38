"""What holds of any generated floor, and what each constant does to it."""

from collections import Counter
from hashlib import sha256
from itertools import pairwise
from operator import ne
from statistics import mean, median

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import delvewright as dw
from delvewright.analysis.recipe import Recipe
from delvewright.core import shipped, terrain
from delvewright.core.constants.table import CONSTANT_TABLE, DEFAULTS, Stage
from delvewright.core.geometry import Rect, ahead
from delvewright.core.grid import UNREACHED
from delvewright.core.space import blocks_over
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.layouts.pipeline import WallsPlan, record
from delvewright.dungeon.layouts.registry import constants_for
from delvewright.dungeon.measures import measure
from delvewright.dungeon.sheet.model import FloorPlan, PartyPlan, Sheet
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.dungeon.stocking.packs import halls_of
from delvewright.sim.step import step
from tests.floors import values_of

SHAPING = {
    row.name: values_of(row)
    for row in constants_for(DEFAULTS)
    if row.stage != Stage.BEHAVIOUR and row.name != "layout"
}
VAULTS = dw.open_library(shipped.VAULTS).vaults
ANY_FLOOR = {
    "seed": st.integers(0, 10**6),
    "size": st.tuples(st.integers(20, 90), st.integers(15, 60)),
    "constants": st.fixed_dictionaries({}, optional=SHAPING),
    "vaults": st.lists(st.sampled_from(VAULTS), max_size=3, unique=True),
}


def floors(**constants):
    return [dw.generate(seed, constants=constants) for seed in range(20)]


def rises(values):
    return all(a < b for a, b in pairwise(values))


def columns_of(floor):
    return list(floor.find_all(terrain.COLUMN))


@given(**ANY_FLOOR)
def test_no_hall_is_narrower_than_min_corr_width(seed, size, constants, vaults):
    floor = dw.generate(seed, size, constants, vaults=vaults)
    width = constants.get("minCorrWidth", 2)
    halls = halls_of(floor)
    blocks = halls.blocks(width)
    slid_to = set(blocks.reachable_from(blocks.square(blocks.open.find(1))))
    for square in filter(halls.is_open, Rect(0, 0, *size).squares()):
        assert not slid_to.isdisjoint(blocks_over(square, width))
    for mouth in (mouth for room in floor.rooms for mouth in room.mouths):
        assert all(halls.is_open(ahead(square, mouth.outward)) for square in mouth.squares)


@settings(max_examples=15)
@given(**ANY_FLOOR)
def test_the_party_delves_through_any_two_floors(seed, size, constants, vaults):
    hardy = Species("Party", health=(10**9, 10**9), pace=60)
    party = PartyPlan(hardy, fights=False, orders="delve")
    sheet = Sheet(seed=seed, party=party, floors=(FloorPlan(size=size),) * 2)
    world = Recipe(sheet, DEFAULTS.with_values(constants), VaultPool(tuple(vaults))).create_world()
    for level in world.levels:
        level.living.clear()
    goal = world.levels[1].floor.find(terrain.DOWN_STAIRS)
    while (world.party.level, world.party.square) != (world.levels[1], goal):
        assert world.party.is_busy
        assert world.clock < 60_000
        step(world)


@pytest.mark.parametrize("size", [(20, 15), (1000, 15), (20, 1000), (1000, 1000)])
def test_the_extreme_sizes_are_whole(size):
    floor = dw.generate(1, size, {"packsPerFloor": 0})
    walks = floor.passable.distances([floor.find(terrain.UP_STAIRS)])
    assert (floor.width, floor.height) == size
    assert len(walks) - walks.count(UNREACHED) == floor.walkable.sum()


def test_a_small_change_stays_small():
    def share_changed(a, b):
        return mean(map(ne, "".join(a.rows), "".join(b.rows)))

    usual = floors()
    assert median(map(share_changed, usual, floors(joinDist=14))) < 0.01
    assert median(map(share_changed, usual, usual[1:])) > 0.25


def test_a_stocking_constant_moves_no_wall():
    def walls(floor):
        return [row.replace(",", ".").replace("^", ".") for row in floor.rows]

    usual = dw.generate(5)
    for name, constant in CONSTANT_TABLE.items():
        if constant.stage is Stage.STOCKING:
            least, most = (
                dw.generate(5, constants={name: n}) for n in (constant.low, constant.high)
            )
            assert walls(least) == walls(most) == walls(usual)
            # These matter only where there is a narrow way, or two factions.
            assert least != most or name in ("chokeRange", "raidRate", "raidRange")


def test_the_recorded_steps_replay_to_the_floor():
    sheet = Sheet(seed=4)
    pool = VaultPool(VAULTS)
    constants = DEFAULTS.with_values({"treasureRate": 0, "trapsPerFloor": 0})
    replay = record(WallsPlan.of(sheet, 1, constants), pool)
    replay.go_to(replay.last)
    assert replay.floor.rows == build_floor(sheet, 1, constants, pool).rows
    assert replay.markers == {}


def test_one_seed_is_one_floor_on_every_machine():
    floor = dw.generate(7)
    released = repr((floor.rows, floor.packs)).replace(", raids=None", "")
    assert sha256(released.encode()).hexdigest()[:16] == "19aa9d2764122348"


def test_columns_thin_out_as_min_corr_width_grows():
    assert rises([mean(len(columns_of(f)) for f in floors(minCorrWidth=m)) for m in (4, 3, 2, 1)])


def test_a_room_under_smallest_room_width_is_refused_with_one_complaint():
    for usual, strict in zip(floors(), floors(smallestRoomWidth=7), strict=True):
        for room in strict.rooms:
            assert min(max(axis) - min(axis) + 1 for axis in zip(*room.squares, strict=True)) >= 7
        complaints = [text for text in strict.warnings if "smallestRoomWidth = 7" in text]
        assert complaints
        assert len(complaints) == len(usual.rooms) - len(strict.rooms)


def test_jumper_life_bounds_the_columns():
    counts = [mean(len(columns_of(floor)) for floor in floors(jumperLife=n)) for n in (0, 1, 2, 7)]
    assert counts[0] == 0
    assert rises(counts)


@pytest.mark.parametrize(
    "bad", [{"size": (19, 15)}, {"size": (5000, 50)}, {"constants": {"x": 1}}, {"floor": 0}]
)
def test_bad_arguments_are_refused(bad):
    with pytest.raises(dw.InputError):
        dw.generate(1, **bad)


def test_the_arrays_are_indexed_by_row_then_column():
    floor = dw.generate(1, (40, 30))
    assert floor.walkable.tolist() == [[g in terrain.PASSABLE for g in row] for row in floor.rows]
    assert floor.transparent.tolist() == [[g in terrain.CLEAR for g in row] for row in floor.rows]


def test_rooms_fall_as_smallest_room_width_rises():
    rooms = [mean(len(f.rooms) for f in floors(smallestRoomWidth=n)) for n in (11, 9, 7, 5, 3)]
    assert rooms[0] == 0
    assert rises(rooms)


def kinds(floor):
    return Counter(kind for room in floor.rooms for kind in room.kinds)


def test_room_prob_decides_only_the_side_rooms():
    assert {(kinds(f)["through"], kinds(f)["side"]) for f in floors(roomProb=0)} == {(6, 0)}
    assert {(kinds(f)["through"], kinds(f)["side"]) for f in floors(roomProb=100)} == {(6, 6)}


def test_the_boss_room_is_large_deep_and_neither_start_nor_goal():
    assert not any(kinds(floor)["boss"] for floor in floors(bossProb=0))
    for floor in floors(bossProb=100, jumperLife=0):
        boss = floor.room_of_kind("boss")
        goal = floor.room_of_kind("goal")
        fit = [r for r in floor.rooms if len(r.squares) >= 45 and 2 * r.depth >= goal.depth]
        assert boss == max(
            (r for r in fit if r is not goal), key=lambda r: len(r.squares), default=None
        )


def test_the_stairs_are_in_the_start_room_and_the_deepest():
    for floor in floors():
        start = floor.room_of_kind("start")
        goal = floor.room_of_kind("goal")
        assert floor.find("<") == start.middle
        assert floor.find(">") == goal.middle
        assert sum(start.middle) == min(sum(room.middle) for room in floor.rooms)
        assert goal.depth == max(room.depth for room in floor.rooms)


@pytest.mark.parametrize("lock_prob", [0, 100])
def test_only_a_room_with_only_doors_is_locked_and_such_a_goal_always(lock_prob):
    for room in (room for floor in floors(lockProb=lock_prob) for room in floor.rooms):
        only_doors = all(mouth.glyph in terrain.DOORS for mouth in room.mouths)
        wanted = "goal" in room.kinds or (lock_prob and "start" not in room.kinds)
        assert ("locked" in room.kinds) == bool(only_doors and wanted)


def test_backfill_turns_blind_alleys_into_rock():
    def alleys(floor):
        return measure(floor)["deadEnds"]

    open_shares = [mean(f.walkable.mean() for f in floors(backfillWidth=n)) for n in (10, 4, 0)]
    assert rises(open_shares)
    assert (
        mean(map(alleys, floors(backfillWidth=10))) < mean(map(alleys, floors(backfillWidth=0))) / 3
    )


def test_treasure_lies_in_rooms_and_traps_spare_the_start():
    for floor in floors(treasureRate=1, trapsPerFloor=100):
        start = floor.room_of_kind("start")
        holding = {floor.room_at(at).id for at in floor.find_all(terrain.TREASURE)}
        assert holding == {room.id for room in floor.rooms} - {start.id}
        traps = list(floor.find_all(terrain.TRAP))
        assert start.squares.isdisjoint(traps)
        assert 50 < len(traps) < 130
    assert not {",", "^"} & set("".join(floors(treasureRate=0, trapsPerFloor=0)[0].rows))
