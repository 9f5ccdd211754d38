"""What the floor cache keeps, and what makes it build again."""

import pickle
from dataclasses import replace

import pytest

from delvewright.core.constants.table import CONSTANT_TABLE, DEFAULTS, Stage
from delvewright.dungeon.build import NO_VAULTS, build_floor
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.vault.library import read_book

LUA_VAULT = """\
{{
function fill(e) e.subst("A = %s") end
}}
NAME: a
: fill(_G)
MAP
xxxxx
@.A.x
xxxxx
ENDMAP
"""


@pytest.fixture
def cache():
    return FloorCache()


def built(cache, sheet=None, pool=NO_VAULTS, **values):
    return build_floor(sheet or Sheet(), 1, DEFAULTS.with_values(values), pool, cache=cache)


def test_a_behaviour_constant_builds_nothing(cache):
    usual = built(cache)
    for name, constant in CONSTANT_TABLE.items():
        if constant.stage is Stage.BEHAVIOUR:
            assert built(cache, **{name: constant.high}) is usual


def test_a_stocking_constant_lays_no_walls(cache):
    assert built(cache, packsPerFloor=1).key_of_door is built(cache).key_of_door


def test_caches_share_nothing_and_a_pickled_one_starts_empty(cache):
    floor = built(cache)
    assert built(FloorCache()) is not floor
    assert built(pickle.loads(pickle.dumps(cache))) is not floor


def test_a_sheet_is_known_by_its_content(cache):
    def floor(health):
        return built(
            cache, parse_sheet(f'format = 1\n[[monster]]\nname = "Rat"\nhealth = {health}')
        )

    assert floor(5) is floor(5)
    assert floor(5) is not floor(6)


def test_lua_elsewhere_in_a_vaults_file_and_its_switch_are_part_of_the_key(cache):
    wet, dry = (VaultPool(read_book((LUA_VAULT % glyph).encode()).vaults, True) for glyph in "w.")
    assert "~" in "".join(built(cache, pool=wet).rows)
    assert "~" not in "".join(built(cache, pool=dry).rows)
    assert "~" not in "".join(built(cache, pool=replace(wet, run_lua=False)).rows)


def test_kept_floors_are_bounded_by_their_area(cache):
    seeds_built = []

    def ask_for(seed, side):
        def build():
            seeds_built.append(seed)
            return Floor(seed, 1, ("." * side,) * side, ())

        cache.get(seed, build)

    for seed in (1, 2, 3, 4, 1, 5, 1, 2):
        ask_for(seed, 1000)
    for seed in (6, 7, 8, 6):
        ask_for(seed, 20)
    assert seeds_built == [1, 2, 3, 4, 5, 2, 6, 7, 8]
