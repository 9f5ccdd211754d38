"""A project's monsters, factions and floors are edited, undone and saved with no screen."""

import shutil

import pytest

import delvewright as dw
from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.dungeon.bestiary import Species
from delvewright.sim.clock import steps
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.workspace import Workspace


@pytest.fixture
def folder(tmp_path):
    return dw.new_project(tmp_path / "barrow").parent


@pytest.fixture
def workspace(folder):
    return Workspace([folder])


def sheet_of(workspace):
    workspace.wait()
    assert workspace.troubles == []
    return workspace.dungeon.build.recipe.sheet


def save(workspace):
    for document in workspace.files.unsaved:
        workspace.save(document, document.path)


def texts(workspace):
    return {each.name: each.to_bytes() for each in workspace.files.documents if each.is_on_disk}


def comments(folder):
    lines = (line for file in sorted(folder.iterdir()) for line in file.read_text().splitlines())
    return sorted(line.partition("# ")[2] for line in lines if "# " in line)


EDITS = {
    "a stat": lambda w: w.dungeon.set_values({"ghoul.health": (30, 40), "party.heals": 1}),
    "a new monster": lambda w: w.dungeon.monster_editor.add("Wight 'the' \"Old\"", Species("")),
    "a monster's name": lambda w: w.dungeon.monster_editor.rename("Goblin", "Kobold"),
    "a faction's name": lambda w: w.dungeon.monster_editor.rename_faction("Undead", "The Dead"),
    "a new faction": lambda w: w.dungeon.monster_editor.add_faction("Rats"),
    "a colour": lambda w: w.dungeon.monster_editor.set_colour("Undead", "red"),
    "a new floor": lambda w: w.dungeon.floor_editor.add(is_drawn=False),
    "a floor to draw": lambda w: w.dungeon.floor_editor.add(is_drawn=True),
    "a floor's place": lambda w: w.dungeon.floor_editor.move(3, 1),
    "a floor's size": lambda w: w.dungeon.floor_editor.resize(1, 40, 30),
    "a floor's constant": lambda w: w.dungeon.floor_editor.set_constant(1, "feudSight", 3.0),
    "a floor's vaults": lambda w: w.dungeon.floor_editor.set_vaults(2, ["crypts"]),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_saved_with_the_comments_and_opens_as_it_was_shown(workspace, folder, edit):
    before = comments(folder), workspace.dungeon.recipe
    edit(workspace)
    assert sheet_of(workspace) != before[1].sheet
    save(workspace)
    assert comments(folder) == before[0]
    moved = shutil.move(folder, folder.with_name("sent"))
    recipe, warnings = load_recipe(moved)
    assert warnings == []
    assert recipe.sheet.bestiary == workspace.dungeon.recipe.sheet.bestiary
    assert recipe.build().floors == workspace.dungeon.world.dungeon.floors


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_undone_and_redone_in_every_file(workspace, edit):
    before = texts(workspace), workspace.dungeon.recipe
    edit(workspace)
    after = texts(workspace)
    undos = 0
    while texts(workspace) != before[0]:
        workspace.dungeon.undo_sheet()
        undos += 1
    assert sheet_of(workspace) == before[1].sheet
    for _ in range(undos):
        workspace.dungeon.redo_sheet()
    assert texts(workspace) == after


def test_a_new_name_reaches_the_vaults_packs(workspace, folder):
    workspace.dungeon.monster_editor.rename("Slinger", "Pelter")
    workspace.dungeon.monster_editor.rename_faction("Goblins", "Imps")
    save(workspace)
    assert '["Goblin", "Pelter"]' in (folder / "rooms.vault.toml").read_text()
    assert dw.check(folder) == []
    assert dw.open_dungeon(folder).floors[0].colours["Imps"] == "#8fd14f"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda e: e.remove("Slinger"), "in a pack of the vault Goblin larder"),
        (lambda e: e.rename("Ghoul", "goblin"), "there is a monster called Goblin"),
        (lambda e: e.set_values("Ghoul", {"health": 0}), "health must be"),
        (lambda e: e.rename_faction("Undead", "goblins"), "there is a faction called"),
        (lambda e: e.set_colour("Undead", "mauve"), "colour must be"),
    ],
)
def test_a_refused_edit_changes_nothing(workspace, edit, cause):
    with pytest.raises(dw.InputError, match=cause):
        edit(workspace.dungeon.monster_editor)
    assert workspace.files.unsaved == []


def test_a_stat_plays_the_same_moment_again(workspace):
    workspace.dungeon.playback.timeline.seek(steps(25))
    workspace.dungeon.set_values({"Ghoul.health": 500})
    workspace.wait()
    assert workspace.dungeon.world.clock == steps(25)
    assert {
        each.full_health for each in workspace.dungeon.world.monsters if each.name == "Ghoul"
    } == {500}


def test_a_built_in_monster_is_tuned_in_the_sheet_and_cannot_be_removed(write):
    workspace = Workspace([write("a.toml", (shipped.DUNGEONS / "feud.toml").read_text())])
    names = [kind.name for kind in workspace.dungeon.recipe.sheet.bestiary]
    workspace.dungeon.set_values({"Meat Beast.strength": 9})
    assert [kind.name for kind in sheet_of(workspace).bestiary] == names
    assert sheet_of(workspace).bestiary["Meat Beast"].verbs[0] == "mauls"
    with pytest.raises(dw.InputError, match="is built in"):
        workspace.dungeon.monster_editor.remove("Meat Beast")


def test_a_project_lists_only_its_own_vaults_and_knows_their_monsters(workspace):
    assert [ref.vault.name for ref in workspace.files.refs] == [
        "Flooded shrine",
        "Goblin larder",
        "Crypt",
        "Tomb",
    ]
    workspace.edit_vault(workspace.editor.open, workspace.files.refs[2])
    workspace.wait()
    assert workspace.analyser.result.findings == []
    assert "Ghoul" in workspace.vault_packs.bestiary


def test_a_frozen_floor_is_painted_into_the_sheet(workspace):
    workspace.dungeon.pack_editor.freeze()
    workspace.paint_floor(1)
    workspace.editor.stroke = object()
    for column in (0, 1):
        workspace.editor.paint([(column, 0)], "%")
    assert sheet_of(workspace).floors[0].rows[0].startswith("%%#")
    workspace.editor.undo()
    assert workspace.editor.vault.rows[0].startswith("###")
    workspace.editor.undo()
    assert workspace.editor.vault.name == "Flooded shrine"
    assert workspace.files.unsaved == []


def test_packs_follow_a_painted_floor_and_a_wall_on_one_is_taken_back(workspace):
    workspace.dungeon.pack_editor.freeze()
    workspace.paint_floor(1)
    column, row = sheet_of(workspace).floors[0].packs[0].pack.at
    workspace.editor.repeat_lines(columns=True, times=2)
    assert sheet_of(workspace).floors[0].packs[0].pack.at == (column + 1, row)
    workspace.editor.paint([(column + 1, row)], "#")
    assert sheet_of(workspace).floors[0].rows[row][column + 1] == "."
    assert workspace.editor.vault.rows[row][column + 1] == "."


def test_a_floors_constants_file_is_edited_and_watched(write):
    own = write("own.constants", "# Mine\nfeudSight = 3\n")
    workspace = Workspace([write("a.toml", 'format = 1\n[[floor]]\nconstants = "own.constants"\n')])
    own.write_text("# Mine\nfeudSight = 40\n")
    workspace.check_files()
    assert sheet_of(workspace).floors[0].settings == (("feudSight", 40),)
    workspace.dungeon.floor_editor.set_constant(1, "feudSight", 5)
    workspace.wait()
    assert workspace.dungeon.level.constants.feudSight == 5
    save(workspace)
    assert own.read_text() == "# Mine\nfeudSight = 5\n"


def test_unsaved_monsters_are_recovered(workspace, folder):
    workspace.dungeon.set_values({"Ghoul.health": 77})
    workspace.autosave()
    workspace.close(keeps_work=True)
    later = Workspace([folder])
    later.recover(*recovery_files())
    assert sheet_of(later).bestiary["Ghoul"].health == (77, 77)
