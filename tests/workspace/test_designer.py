import pytest

from delvewright import InputError
from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.dungeon.floor import Pack
from delvewright.sim import records
from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.editors.pack_editor import Designer, members_told, parse_members
from delvewright.workspace.recovery import Recovery, leftovers
from tests.scenes import run

HEADED = """\
format = 1  # One.
[party]
at = [1, 0]
orders = [{ t = 1, hit = "2.1" }]  # Not hit = "2.1".

[[floor]]
map = '''
#.......#
'''

# About the first.
[[floor.pack]]
members = ["Serpent"]
# Inside it.
at = [2, 0]  # Here.
faction = "Meat"

# About the second.
[[floor.pack]]
members = [
  "Cave Bat",  # Flies.
]
at = [3, 0]
faction = "Line"
# The end."""
INLINE = """\
format = 1
[[floor]]
map = "#.......#"
pack = [
  { members = ["Serpent"], at = [2, 0], faction = "Meat" },  # About the first.
  { members = ["Cave Bat"], at = [3, 0], faction = "Line" },
]
"""


def designing(path):
    desk = Desk([path])
    return Designer(desk, 1), desk.sheet_document


def comments(text):
    return [line.partition("# ")[2].strip() for line in text.split("\n") if "# " in line]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_change_touches_only_its_own_value(write, ending):
    before = b"\xef\xbb\xbf" + HEADED.replace("\n", ending).encode() + ending.encode()
    designer, document = designing(path := write("a.toml", before))
    designer.move(0, (5, 0))
    document.save()
    assert path.read_bytes() == before.replace(b"[2, 0]", b"[5, 0]")


@pytest.mark.parametrize("text", [HEADED, INLINE])
def test_every_edit_works_however_packs_are_written_and_can_be_undone(write, text):
    designer, document = designing(write("a.toml", text))
    designer.place(Pack(("Butcher",), (6, 0), 90, "lair"))
    designer.add_stop(1, (7, 0))
    designer.change(2, {"facing": None, "faction": "Meat"})
    assert comments(document.text) == comments(text)
    designer.remove(0)
    assert [(p.members, p.role, p.faction, p.route, p.facing) for p in designer.floor.packs] == [
        (("Cave Bat",), "patrol", "Line", ((7, 0),), 0),
        (("Butcher",), "lair", "Meat", (), 0),
    ]
    while document.undo():
        pass
    assert document.to_bytes() == text.encode()


def test_orders_go_on_naming_the_same_monster(write):
    designer, document = designing(write("a.toml", HEADED))
    with pytest.raises(InputError, match=r"a\.toml:4: .*names 2\.1"):
        designer.remove(1)
    designer.remove(0)
    assert 'hit = "1.1" }]  # Not hit = "2.1".' in document.text
    assert {"About the first.", "Inside it.", "About the second."} < set(comments(document.text))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"faction": "Moss"}, r"a\.toml:\d+: floor 1, pack 3: .*not Meat, Line and Moss"),
        ({"role": "king"}, r"a\.toml:\d+: floor 1, pack 3: role must be one of"),
        ({"members": ["Nobody"]}, r"a\.toml:\d+: floor 1, pack 3: no monster is called"),
        ({"at": (0, 0)}, "0,0 is not open floor but hard wall"),
    ],
)
def test_a_refused_edit_changes_nothing(write, values, message):
    designer, document = designing(write("a.toml", HEADED))
    designer.place(Pack(("Butcher",), (6, 0)))
    before = document.text
    with pytest.raises(InputError, match=message):
        designer.change(2, values)
    assert document.text == before


def test_a_frozen_floor_plays_the_same_and_a_copy_elsewhere_finds_its_files(tmp_path):
    designer, document = designing(shipped.TOUR)
    designer.freeze()
    document.save(tmp_path / "mine.toml")
    frozen, original = (load_recipe(path)[0] for path in (tmp_path / "mine.toml", shipped.TOUR))
    assert frozen.sheet.floors[0].rows and frozen.constants == original.constants
    assert records.frame(run(frozen.stage(), 20)) == records.frame(run(original.stage(), 20))
    assert comments(document.text) == comments(shipped.TOUR.read_text())


@pytest.mark.parametrize("name", ["a.toml", "a.constants"])
def test_an_unsaved_sheet_is_recovered(write, name):
    path = write(name, "format = 1\n" if name == "a.toml" else "joinDist = 3\n")
    designer, document = designing(path)
    designer.place(Pack(("Butcher",), designer.floor.rooms[0].middle))
    (recovery := Recovery()).keep([document])
    recovery.close()
    desk = Desk([path])
    assert desk.recover(*leftovers()).text == document.text
    assert (desk.sheet.floors[0].packs[0].pack.members, len(desk.unsaved)) == (("Butcher",), 1)


def test_members_are_typed_with_counts():
    members = parse_members("2 Serpent, 3x Cave Bat,, Butcher ")
    assert members_told(members) == "2 Serpent, 3 Cave Bat, Butcher"
