from hashlib import sha256
from itertools import pairwise
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright.core import shipped, terrain
from delvewright.core.constants import DEFAULTS, TABLE, Stage, changed
from delvewright.core.geometry import Rect, ahead
from delvewright.core.grid import Mask
from delvewright.core.space import blocks_over
from delvewright.dungeon.generator.crawlers import Crew
from delvewright.dungeon.generator.rooms import build_rooms
from delvewright.dungeon.generator.site import Site
from delvewright.dungeon.links import Halls
from delvewright.vault.reading import read_book
from tests import samples


def values_of(constant):
    number = st.integers(int(constant.low), int(min(constant.high, 900)))
    return (
        st.lists(number, min_size=1, max_size=4) if isinstance(constant.default, tuple) else number
    )


WALLS = {name: values_of(each) for name, each in TABLE.items() if each.stage is Stage.WALLS}
KHARNE = [vault for vault in dw.open_library(shipped.VAULTS).vaults if vault.dialect == "kharne"]
ANY_FLOOR = {
    "seed": st.integers(0, 10**6),
    "size": st.tuples(st.integers(20, 90), st.integers(15, 60)),
    "constants": st.fixed_dictionaries({}, optional=WALLS),
    "vaults": st.lists(st.sampled_from(KHARNE), max_size=2),
}


def floors(**constants):
    return [dw.generate(seed, constants=constants) for seed in range(20)]


def crews(**values):
    constants = changed(DEFAULTS, values)
    for seed in range(20):
        crew = Crew(site := Site(80, 50, seed), constants)
        crew.run(build_rooms(site, constants, []))
        yield crew


def rises(values):
    return all(a < b for a, b in pairwise(values))


def columns_of(floor):
    return list(floor.find_all(terrain.COLUMN))


@given(**ANY_FLOOR)
def test_every_square_can_be_reached_and_every_key_without_a_key(seed, size, constants, vaults):
    floor = dw.generate(seed, size, constants, vaults=vaults)
    up = floor.find(terrain.UP_STAIRS)
    assert len(list(floor.passable.spread(up))) == floor.walkable.sum()
    unlocked = set(Mask(floor.rows, terrain.OPEN + terrain.DOOR).spread(up))
    assert set(floor.key_of_door) == set(floor.find_all(terrain.LOCKED_DOOR))
    assert set(floor.key_of_door.values()) <= unlocked & set(floor.find_all(terrain.KEY))
    assert floor.find(terrain.DOWN_STAIRS)


@given(**ANY_FLOOR)
def test_no_hall_is_narrower_than_min_corr_width(seed, size, constants, vaults):
    floor = dw.generate(seed, size, constants, vaults=vaults)
    width, halls = constants.get("minCorrWidth", 2), Halls(floor).mask
    blocks = halls.blocks(width)
    slid_to = set(blocks.spread(blocks.square(blocks.open.find(1))))
    for square in filter(halls.is_open, Rect(0, 0, *size).squares()):
        assert not slid_to.isdisjoint(blocks_over(square, width))
    for mouth in (mouth for room in floor.rooms for mouth in room.mouths):
        assert all(halls.is_open(ahead(square, mouth.outward)) for square in mouth.squares)


def test_one_seed_is_one_floor_on_every_machine():
    floor = dw.generate(7)
    assert sha256(repr((floor.rows, floor.packs)).encode()).hexdigest()[:16] == "01f13a63b2dad47a"


def test_max_crawlers_caps_the_living_and_aborts_births():
    aborted = []
    for most in (800, 50, 20, 5):
        runs = list(crews(maxCrawlers=most))
        assert max(crew.most_living for crew in runs) <= most
        aborted.append(mean(sum(crew.aborted) for crew in runs))
    assert rises(aborted)


def test_columns_thin_out_as_min_corr_width_grows():
    assert rises([mean(len(columns_of(f)) for f in floors(minCorrWidth=m)) for m in (4, 3, 2, 1)])


def test_a_room_under_smallest_room_width_is_refused_with_one_complaint():
    for usual, strict in zip(floors(), floors(smallestRoomWidth=7), strict=True):
        for room in strict.rooms:
            assert min(max(axis) - min(axis) + 1 for axis in zip(*room.squares, strict=True)) >= 7
        complaints = [text for text in strict.warnings if "smallestRoomWidth = 7" in text]
        assert len(complaints) == len(usual.rooms) - len(strict.rooms) > 0


def test_ch_dir_on_straight_turns_crawlers_off_their_course():
    turns = [
        sum(crew.tally["turns off course"] for crew in crews(chDirOnStraight=n))
        for n in (0, 30, 100)
    ]
    assert turns[0] == 0
    assert rises(turns)
    diagonal = [floors(diagonalProb=100, chDirOnStraight=n)[0].rows for n in (0, 100)]
    assert diagonal[0] == diagonal[1]


def test_jumper_life_bounds_the_columns():
    counts = [mean(len(columns_of(floor)) for floor in floors(jumperLife=n)) for n in (0, 1, 2, 7)]
    assert counts[0] == 0
    assert rises(counts)


def test_join_dist_bounds_each_join():
    laid = []
    for most in (0, 3, 6, 13):
        joins = [length for crew in crews(joinDist=most) for length in crew.joins]
        assert max(joins, default=0) <= most
        laid.append(sum(joins))
    assert rises(laid)


def test_a_vault_is_stamped_as_drawn_and_its_digits_become_monsters():
    vault = read_book(b"#####\n+.9,#\n##%##\n").vaults[0]
    floor = dw.generate(3, vaults=[vault])
    left, top = floor.vaults[0].at
    assert [row[left : left + 5] for row in floor.rows[top : top + 3]] == [
        "#####",
        "+..,#",
        "##%##",
    ]
    assert (left + 2, top + 1) in [pack.at for pack in floor.packs]


def test_a_sealed_part_of_a_vault_warns_and_gets_nothing():
    floor = dw.generate(3, vaults=read_book(b"#####\n+.#3#\n#####\n").vaults)
    assert (["sealed" in text for text in floor.warnings], floor.spawns) == ([True], ())


def test_a_vault_too_big_warns():
    floor = dw.generate(3, (20, 15), vaults=read_book(b"+" + b"." * 30 + b"\n").vaults)
    assert (floor.vaults, "no place" in floor.warnings[0]) == ((), True)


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


@pytest.mark.parametrize(
    "vault", dw.open_library(shipped.VAULTS).vaults, ids=lambda vault: vault.name
)
def test_a_vault_of_any_dialect_is_stamped_with_a_way_in(vault):
    floor = dw.generate(2, vaults=[vault])
    reached = set(floor.passable.spread(floor.find(terrain.UP_STAIRS)))
    assert len(floor.room_of_kind("vault").squares & reached) > 8


def test_an_angband_vaults_dug_rooms_get_doors_and_its_sealed_ones_none():
    text = samples.angband("%%%%%%%%", "%.#2#@@%", "%%%%%@2@", "%%%%%@@@")
    floor = dw.generate(2, vaults=read_book(text.encode()).vaults)
    assert (len(floor.spawns), ["(1 in all)" in text for text in floor.warnings]) == (1, [True])
