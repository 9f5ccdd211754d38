import pytest

from delvewright import InputError
from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.dungeon.members import format_members, parse_members
from delvewright.sim import records
from delvewright.workspace.editors.pack_editor import VaultPacks
from delvewright.workspace.events import PlayChanged
from delvewright.workspace.recovery import Autosave, recovery_files
from delvewright.workspace.workspace import Workspace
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


def comments(text):
    return [line.partition("# ")[2].strip() for line in text.split("\n") if "# " in line]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_change_touches_only_its_own_value(write, ending):
    before = b"\xef\xbb\xbf" + HEADED.replace("\n", ending).encode() + ending.encode()
    path = write("a.toml", before)
    workspace = Workspace([path])
    workspace.dungeon.pack_editor.move(0, (5, 0))
    workspace.files.sheet_document.save()
    assert path.read_bytes() == before.replace(b"[2, 0]", b"[5, 0]")


@pytest.mark.parametrize("text", [HEADED, INLINE])
def test_edits_need_not_wait_for_the_build_and_can_be_undone(write, text):
    workspace = Workspace([write("a.toml", text)])
    document = workspace.files.sheet_document
    editor = workspace.dungeon.pack_editor
    editor.place("Butcher", (6, 0))
    editor.set_role(2, "lair")
    editor.add_stop(1, (7, 0))
    editor.change(2, {"facing": None, "faction": "Meat"})
    assert comments(document.text) == comments(text)
    editor.remove(0)
    workspace.wait()
    packs = workspace.dungeon.level.floor.packs
    assert [(pack.members, pack.role, pack.faction, pack.route) for pack in packs] == [
        (("Cave Bat",), "patrol", "Line", ((7, 0),)),
        (("Butcher",), "lair", "Meat", ()),
    ]
    while document.undo():
        pass
    assert document.to_bytes() == text.encode()


@pytest.mark.parametrize("name", ["a.toml", "a.vault.toml"])
def test_the_same_edits_make_the_same_pack_in_a_sheet_and_in_a_vault(write, name):
    is_vault = name == "a.vault.toml"
    table = "[[vault]]\nname = 'a'" if is_vault else "[[floor]]"
    workspace = Workspace([write(name, f"format = 1\n{table}\nmap = '#.......#'\n")])
    editor = VaultPacks(workspace.editor) if is_vault else workspace.dungeon.pack_editor
    with pytest.raises(InputError, match="wall"):
        editor.place("Serpent", (0, 0))
    editor.place("Serpent", (1, 0))
    editor.add_member(0, "Cave Bat")
    editor.move(0, (2, 0))
    editor.change(0, {"facing": "west"})
    for stop in ((5, 0), (6, 0)):
        editor.add_stop(0, stop)
    editor.drop_stop(0)
    (pack,) = editor.packs
    assert pack.members == ("Serpent", "Cave Bat")
    assert pack.at == ((2, 0))
    assert pack.facing == 180
    assert pack.role == "patrol"
    assert pack.route == (((5, 0),))
    editor.set_role(0, "guard")
    assert editor.packs[0].route == ()


def test_orders_go_on_naming_the_same_monster(write):
    workspace = Workspace([write("a.toml", HEADED)])
    with pytest.raises(InputError, match=r"a\.toml:4: .*names 2\.1"):
        workspace.dungeon.pack_editor.remove(1)
    workspace.dungeon.pack_editor.remove(0)
    text = workspace.files.sheet_document.text
    assert 'hit = "1.1" }]  # Not hit = "2.1".' in text
    assert {"About the first.", "Inside it.", "About the second."} < set(comments(text))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"faction": "Moss"}, "not Meat, Line and Moss"),
        ({"role": "king"}, "role must be one of"),
        ({"members": ["Nobody"]}, "no monster is called"),
        ({"at": (0, 0)}, "0,0 is not open floor but hard wall"),
    ],
)
def test_an_edit_that_cannot_be_played_is_taken_back(write, values, message):
    workspace = Workspace([write("a.toml", HEADED)])
    document = workspace.files.sheet_document
    workspace.dungeon.pack_editor.place("Butcher", (6, 0))
    workspace.wait()
    before = document.text
    changes = []
    workspace.events.subscribe(PlayChanged, changes.append)
    workspace.dungeon.control_play(workspace.dungeon.pack_editor.change, 2, values)
    workspace.wait()
    assert changes[-1].error.startswith("a.toml:")
    assert "floor 1, pack 3: " in changes[-1].error
    assert message in changes[-1].error
    assert document.text == before
    assert not document.redo()


def test_a_frozen_floor_plays_the_same_and_a_copy_elsewhere_finds_its_files(tmp_path):
    workspace = Workspace([shipped.TOUR])
    document = workspace.files.sheet_document
    workspace.dungeon.pack_editor.freeze()
    document.save(tmp_path / "mine.toml")
    frozen, _ = load_recipe(tmp_path / "mine.toml")
    original, _ = load_recipe(shipped.TOUR)
    assert frozen.sheet.floors[0].rows
    assert frozen.constants == original.constants
    frames = [records.frame(run(recipe.create_world(), 20)) for recipe in (frozen, original)]
    assert frames[0] == frames[1]
    assert comments(document.text) == comments(shipped.TOUR.read_text())


@pytest.mark.parametrize("name", ["a.toml", "a.constants"])
def test_an_unsaved_sheet_is_recovered(write, name):
    path = write(name, "format = 1\n" if name == "a.toml" else "joinDist = 3\n")
    killed = Workspace([path])
    killed.dungeon.pack_editor.place("Butcher", killed.dungeon.level.floor.rooms[0].middle)
    autosave = Autosave()
    autosave.keep(killed.files.unsaved)
    autosave.close()
    workspace = Workspace([path])
    assert workspace.recover(*recovery_files()).text == killed.files.sheet_document.text
    workspace.wait()
    assert workspace.dungeon.level.floor.packs[0].members == ("Butcher",)
    assert len(workspace.files.unsaved) == 1


def test_members_are_typed_with_counts():
    members = parse_members("2 Serpent, 3x Cave Bat,, Butcher ")
    assert format_members(members) == "2 Serpent, 3 Cave Bat, Butcher"
