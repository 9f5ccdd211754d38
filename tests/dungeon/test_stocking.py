"""The stocking rules, S1 to S6 of docs/generator.md."""

import math
from collections import Counter
from statistics import mean

import pytest
from pytest import approx

import delvewright as dw
from delvewright.core.space import bearing
from delvewright.dungeon.bestiary import built_in_bestiary


@pytest.fixture(scope="module")
def floors():
    return [dw.generate(seed) for seed in range(1, 201)]


def packs_in(floor, room):
    return [pack for pack in floor.packs if pack.room == room.id]


def test_s1_the_start_room_is_empty_and_some_rooms_hold_two(floors):
    assert not any(packs_in(floor, floor.room_of_kind("start")) for floor in floors)
    assert {len(packs_in(floor, room)) for floor in floors for room in floor.rooms} == {0, 1, 2}


def test_s1_larger_floors_hold_more_and_deeper_ones_are_tougher():
    def level(number):
        packs = dw.generate(1, floor=number).packs
        return mean(built_in_bestiary()[name].level for pack in packs for name in pack.members)

    assert len(dw.generate(1, (160, 100)).packs) == 24
    assert level(1) < level(8) < level(20)


def test_s2_all_floors_agree_on_the_factions(floors):
    assert mean(len(floor.factions) == 2 for floor in floors) == approx(0.35, abs=0.08)
    assert all(dw.generate(floor.seed, floor=5).factions == floor.factions for floor in floors[:10])


def test_s3_each_room_goes_to_the_nearer_of_two_poles(floors):
    def walks(floor, origin):
        walk = floor.passable.distances([origin.middle])
        return {room.id: walk[floor.passable.index(room.middle)] for room in floor.rooms}

    for floor in (floor for floor in floors if len(floor.factions) == 2):
        deepest = max(floor.rooms, key=lambda room: room.depth)
        deep = walks(floor, deepest)
        far = walks(floor, max(floor.rooms, key=lambda room: deep[room.id]))
        for room in floor.rooms:
            assert (room.faction == deepest.faction) == (deep[room.id] <= far[room.id])
            assert all(pack.faction == room.faction for pack in packs_in(floor, room))


def test_s4_patrol_rate_changes_roles_and_nothing_else():
    never, always = (
        [
            pack
            for seed in range(10)
            for pack in dw.generate(seed, constants={"patrolRate": rate}).packs
        ]
        for rate in (0, 1)
    )
    assert [(p.at, p.members) for p in never] == [(p.at, p.members) for p in always]
    assert sum(p.role == "patrol" for p in never) < sum(p.role == "patrol" for p in always)


def test_s4_the_lair_is_the_boss_rooms_and_goal_and_locked_rooms_are_guarded(floors):
    for floor in floors:
        den = floor.room_of_kind("boss") or floor.room_of_kind("goal")
        assert [pack.room for pack in floor.packs if pack.role == "lair"] == [den.id]
        for room in floor.rooms:
            roles = [pack.role for pack in packs_in(floor, room)]
            assert "patrol" not in roles or (room.exits and not {"goal", "locked"} & {*room.kinds})


def test_s4_a_choke_within_choke_range_makes_a_guard():
    def patrols(reach):
        floors = (dw.generate(seed, constants={"chokeRange": reach}) for seed in range(10))
        return {(f.seed, pack.id) for f in floors for pack in f.packs if pack.role == "patrol"}

    assert patrols(20) < patrols(6) <= patrols(0)


def test_s5_a_guard_stands_by_a_way_in_and_faces_it(floors):
    for floor in floors:
        for pack in (pack for pack in floor.packs if pack.role == "guard"):
            x, y = pack.at
            mouths = floor.room_at(pack.at).mouths
            near = [m.middle for m in mouths if m.is_way_in and math.dist(m.middle, pack.at) < 2.5]
            assert pack.facing in [bearing(column - x, row - y) for column, row in near]


def test_s6_the_mix_of_roles(floors):
    roles = Counter(pack.role for floor in floors for pack in floor.packs)
    assert 5 <= roles.total() / len(floors) <= 7
    assert 0.45 <= roles["guard"] / roles.total() <= 0.60
    assert 0.24 <= roles["patrol"] / roles.total() <= 0.38
