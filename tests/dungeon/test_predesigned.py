"""A layout fills what a sheet's map leaves undrawn, and a floor can require vaults."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright.core import terrain
from delvewright.core.geometry import Rect
from tests.floors import any_constants, assert_all_can_be_reached

LAYOUTS = ("crawlers", "rooms", "caves")
HALL = ["#######", "#.....#", "#.<...+", "#.....#", "###:###"]
ARENA = ["#########", "#...o...#", "+....1.>#", "#...o...#", "#########"]
VAULTS = """format = 1
[[vault]]
name = "Gate"
depth = [9, 9]
map = '''
#####
#...+
#...#
#####
'''
[[vault]]
name = "Shrine"
map = '''
###+###
#.....#
#..~..#
#######
'''
[[vault]]
name = "Throne"
map = '''
#######
+.....#
#.....#
#######
'''
"""


def with_parts(parts, width=60, height=34):
    rows = [["?"] * width for _ in range(height)]
    for (left, top), part in parts.items():
        for row, text in enumerate(part, top):
            rows[row][left : left + len(text)] = text
    return ["".join(row) for row in rows]


DRAWN = with_parts({(0, 0): HALL, (48, 26): ARENA})


def sheet(rows, more=""):
    return "format = 1\n[[floor]]\nmap = '''\n{}\n'''\n{}".format("\n".join(rows), more)


def built(folder, text, seed=1, **constants):
    (folder / "v.vault.toml").write_text(VAULTS)
    (folder / "a.toml").write_text(text)
    return dw.open_dungeon(folder / "a.toml", seed, constants).floors[0]


@pytest.mark.parametrize("layout", LAYOUTS)
@given(data=st.data())
def test_the_drawn_part_stays_and_each_opening_is_joined(tmp_path_factory, layout, data):
    constants = data.draw(any_constants(layout))
    floor = built(
        tmp_path_factory.mktemp("a"), sheet(DRAWN), data.draw(st.integers(0, 999)), **constants
    )
    drawn = [at for at in Rect(0, 0, 60, 34).squares() if DRAWN[at[1]][at[0]] != "?"]
    assert all(floor.glyph_at((x, y)) == DRAWN[y][x].replace("1", ".") for x, y in drawn)
    assert "".join(floor.rows).count("<") == 1
    assert "".join(floor.rows).count(">") == 1
    assert_all_can_be_reached(floor)
    outside = set(floor.passable.closed(drawn).reachable_from((7, 2)))
    assert {(3, 5), (47, 28)} <= outside


@pytest.mark.parametrize("layout", LAYOUTS)
def test_drawn_rooms_keep_their_packs_and_the_rest_is_stocked(tmp_path, layout):
    more = """pack = [{ members = ["Butcher"], at = [50, 27], role = "guard" }]
room = [{ at = [50, 28], kind = "boss" }]"""
    floor = built(tmp_path, sheet(DRAWN, more), layout=layout, packsPerFloor=12)
    arena = floor.room_at((50, 28))
    assert arena.kinds == ("drawn", "goal", "boss")
    assert floor.room_at((2, 2)).kinds == ("drawn", "start")
    assert [pack.at for pack in floor.packs if pack.room == arena.id] == [(50, 27), (53, 28)]
    assert len(floor.packs) > 4


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_map_with_nothing_drawn_is_the_generated_floor(tmp_path, layout):
    floor = built(tmp_path, sheet(with_parts({})), layout=layout)
    assert floor.rows == dw.generate(1, (60, 34), {"layout": layout}).rows


@pytest.mark.parametrize("layout", LAYOUTS)
@given(rows=st.lists(st.text("???#.+~<", min_size=1, max_size=14), min_size=1, max_size=9))
def test_any_half_finished_drawing_is_built(tmp_path_factory, layout, rows):
    floor = built(tmp_path_factory.mktemp("a"), sheet(["?", *rows]), layout=layout)
    assert "?" not in "".join(floor.rows)


def test_a_drawn_room_with_no_way_in_is_warned_of(tmp_path):
    floor = built(tmp_path, sheet(with_parts({(20, 20): ["###", "#.#", "###"]})))
    assert floor.warnings == ("no way leads from the stairs to 1 open square, such as 21,21",)


REQUIRING = """format = 1
vaults = ["v.vault.toml"]
[[floor]]
size = [50, 30]
startVault = "gate"
goalVault = "Shrine"
bossVault = "Throne"
"""


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(4))
def test_required_vaults_are_the_start_the_goal_and_the_lair(tmp_path, layout, seed):
    floor = built(tmp_path, REQUIRING, seed, layout=layout, vaultsPerFloor=0)
    gate, shrine, throne = (vault.rect for vault in floor.vaults)
    assert gate.holds(floor.find(terrain.UP_STAIRS))
    assert shrine.holds(floor.find(terrain.DOWN_STAIRS))
    assert [throne.holds(pack.at) for pack in floor.packs if pack.role == "lair"] == [True]
    assert_all_can_be_reached(floor)


def test_a_required_vault_is_not_drawn_again_by_lot(tmp_path):
    text = REQUIRING.partition("startVault")[0] + 'requiredVaults = ["Shrine"]'
    names = [vault.name for vault in built(tmp_path, text, vaultsPerFloor=50).vaults]
    assert names.count("Shrine") == 1


def test_a_misspelt_required_vault_is_named_with_its_floor(tmp_path):
    with pytest.raises(dw.InputError, match=r"a.toml:3: floor 1: .*'Shrin'; did you mean Shrine"):
        built(tmp_path, REQUIRING.replace("Shrine", "Shrin"))
