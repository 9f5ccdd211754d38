"""Reading a sheet, and what its floors then hold."""

import pytest

from delvewright import InputError
from delvewright.analysis.recipe import load_recipe

DRAWN = """\
format = 1
[[floor]]
map = '''
###########
#...#.....#
#.<.:.....#
#...#.....#
#.#########
#.#
'''
[[floor.pack]]
members = ["Serpent"]
at = [7, 2]
"""


def world_of(write, text):
    return load_recipe(write("a.toml", text))[0].create_world()


def test_only_the_format_is_required(write):
    floor = world_of(write, "format = 1").dungeon.floors[0]
    assert (floor.width, floor.height) == (80, 50)
    assert len(floor.packs) == 6


def test_a_drawn_floor_finds_its_rooms(write):
    floor = world_of(write, DRAWN + '[[floor.room]]\nat = [5, 1]\nkind = "boss"').dungeon.floors[0]
    assert [(room.kinds, room.exits) for room in floor.rooms] == [
        (("drawn", "start"), 1),
        (("drawn", "boss"), 1),
    ]
    assert floor.packs[0].room == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format =\xa01", r"a\.toml:1:9: .*invisible character"),
        ("format = 1", "format = 2", r"a\.toml:1: format must be 1"),
        ("format = 1", "format = 1\nseed = ", r"a\.toml:2:8: not valid TOML"),
        ("format = 1", 'format = 1\nconstants = "gone"', r"a\.toml:2: constants names .*gone"),
        ('"Serpent"', '"Serpnt"', r"a\.toml:12: floor 1, pack 1: .*did you mean Serpent"),
        ("[7, 2]", "[4, 1]", r"a\.toml:13: .*4,1 is not open floor but hard wall"),
        ("[7, 2]", "[70, 1]", r"a\.toml:13: .*off the 11x6 map"),
        ("[7, 2]", '[7, 2]\nrole = "gaurd"', r"a\.toml:14: .*one of guard, patrol, lair"),
        ("#.<.:", "#.<&:", r"a\.toml:6: floor 1: '&' at square 3,2"),
    ],
)
def test_a_fault_is_named_with_its_place_and_cause(write, old, new, message):
    with pytest.raises(InputError, match=message):
        world_of(write, DRAWN.replace(old, new))


def test_an_unknown_key_warns(write):
    _, warnings = load_recipe(write("a.toml", DRAWN + 'facng = "west"'))
    [warning] = warnings
    assert warning.line == 14
    assert "did you mean facing" in warning.message


def test_files_are_found_beside_the_sheet_and_a_monster_replaces_its_namesake(write):
    write("sub/own.constants", "guardLeash = 3")
    write("sub/beasts.toml", '[[monster]]\nname = "Serpent"\nhealth = 5\n[[monster]]\nname = "Rat"')
    head = 'format = 1\nconstants = "own.constants"\nbestiary = "beasts.toml"\n'
    text = DRAWN.replace("format = 1\n", head + '[[monster]]\nname = "Serpent"\nhealth = 77\n')
    world = load_recipe(write("sub/a.toml", text))[0].create_world()
    assert world.constants.guardLeash == 3
    assert world.monsters[0].health == 77
    assert [species.name for species in world.dungeon.sheet.bestiary] == ["Serpent", "Rat"]


def test_a_pack_written_into_a_generated_wall_steps_out_with_a_warning(write):
    world = world_of(
        write, 'format = 1\n[[floor]]\n[[floor.pack]]\nmembers = ["Serpent"]\nat = [0, 0]'
    )
    assert world.levels[0].open.is_open(world.monsters[0].square)
    assert "0,0 is not open on this generated floor" in world.warnings[0]
    floor = world.dungeon.floors[0]
    assert [problem.line for problem in floor.problems] == [5]
    assert floor.warnings == (str(floor.problems[0]),)


def test_packs_are_numbered_through_all_floors(write):
    world = world_of(write, DRAWN + DRAWN.removeprefix("format = 1\n"))
    assert [(m.id, m.level.floor.number) for m in world.monsters] == [("1.1", 1), ("2.1", 2)]


def test_names_and_factions_are_read_as_people_type_them(write):
    monsters = [("Cave\xa0 Troll", "meat"), ("Imp", "Moss")]
    tables = "".join(f'[[monster]]\nname = "{a}"\nfaction = "{b}"\n' for a, b in monsters)
    recipe, warnings = load_recipe(write("a.toml", f"format = 1\n{tables}"))
    assert recipe.sheet.bestiary["cave troll"].faction == "Meat"
    assert recipe.sheet.stocked_factions == ("Meat", "Line", "Moss")
    assert not warnings


def test_a_slip_in_friends_warns(write):
    _, warnings = load_recipe(write("a.toml", 'format = 1\nfriends = [["meat", "Lin"]]'))
    [warning] = warnings
    assert "did you mean Line?" in warning.message
