"""The statistics of a floor."""

from textwrap import dedent

from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright.core import terrain
from delvewright.core.geometry import Rect
from delvewright.dungeon.measures import STATS, measure
from delvewright.dungeon.room_finding import read_drawn


def test_a_drawn_floor_measures_as_it_looks():
    drawn = """\
        ##################
        #<.......#.....###
        #.##.##..+..o..###
        #.##.##..#.....###
        #........#.....###
        #.####^#.#.....###
        #.####.#.#########
        #.####.#.......,>#
        ##################"""
    measures = measure(read_drawn(1, 1, dedent(drawn).split("\n")))
    assert list(measures) == list(STATS)
    wanted = {"rooms": 1, "loops": 2, "deadEnds": 4, "pathLength": 21, "columns": 1, "traps": 1}
    assert {name: measures[name] for name in wanted} == wanted
    assert measures["openShare"] == (drawn.count(".") + 5) / (18 * 9)


@given(st.integers(0, 10**6))
def test_loops_are_the_masses_of_wall_that_touch_no_border(seed):
    floor = dw.generate(seed, (50, 36))
    solid = terrain.WALL + terrain.LEDGE
    left = {at for at in Rect(0, 0, 50, 36).squares() if floor.glyph_at(at) in solid}
    masses = 0
    while left:
        masses += 1
        mass = [left.pop()]
        for square in mass:
            touching = left & set(Rect(*square, 1, 1).grown(1).squares())
            mass += touching
            left -= touching
    assert measure(floor)["loops"] == masses - 1
