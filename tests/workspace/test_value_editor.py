"""Values from a batch go into the files as one edit, which gives the dungeon that was measured."""

import pytest

from delvewright.analysis.projects import create_project
from delvewright.core.errors import InputError
from delvewright.workspace.workspace import Workspace

MIXED = {"feudSight": 3, "lockProb": 0, "Ghoul.health": 50, "party.heals": 9, "pack7.count": 1}


@pytest.fixture
def workspace(tmp_path):
    create_project(tmp_path / "barrow")
    return Workspace([tmp_path / "barrow"])


def texts(workspace):
    files = workspace.files
    return [each.text for each in (files.constants_document, *files.dungeon_documents)]


def stock(dungeon):
    return [(floor.rows, [pack.members for pack in floor.packs]) for floor in dungeon.floors]


def test_a_proposal_gives_the_dungeon_that_was_measured(workspace):
    measured = workspace.dungeon.recipe.with_values(MIXED)
    workspace.dungeon.propose(MIXED, None, "softer")
    workspace.wait()
    assert stock(workspace.dungeon.world.dungeon) == stock(measured.build())
    assert workspace.dungeon.world.levels[2].constants.feudSight == 3
    assert (
        workspace.dungeon.world.party.species.health == measured.create_world().party.species.health
    )
    assert "is frozen" in workspace.dungeon.proposal.text


def test_one_undo_takes_a_proposal_out_of_every_file(workspace):
    before = texts(workspace)
    workspace.dungeon.propose(MIXED, None, "softer")
    assert all(map(str.__ne__, before, texts(workspace)))
    workspace.dungeon.undo_proposal()
    assert texts(workspace) == before
    assert workspace.dungeon.proposal is None
    assert workspace.files.unsaved == []


def test_a_constant_that_a_floor_sets_for_itself_is_changed_there(workspace):
    workspace.dungeon.set_values({"lockProb": 40}, floor=3)
    assert workspace.dungeon.recipe.constants_on(3).lockProb == 40
    assert workspace.files.unsaved == [workspace.files.sheet_document]


def test_a_later_edit_accepts_a_proposal(workspace):
    workspace.dungeon.propose({"feudSight": 3}, None, "shorter sight")
    workspace.dungeon.set_values({"feudSight": 4})
    assert workspace.dungeon.proposal is None


def test_values_that_fail_half_way_change_nothing(workspace):
    before = texts(workspace)
    with pytest.raises(InputError):
        workspace.dungeon.set_values({"feudSight": 3, "Ghoul.health": 0})
    assert texts(workspace) == before


def test_wants_come_back_with_their_files(workspace):
    workspace.dungeon.wants.set_text("rooms = 3..9, dead ends=..2")
    assert Workspace(workspace.files.paths).dungeon.wants.text == "rooms=3..9 deadEnds=..2"
    assert Workspace([]).dungeon.wants.text == ""


def test_saving_the_sheet_saves_the_constants_that_it_names(workspace):
    workspace.dungeon.set_values({"feudSight": 3, "party.heals": 9})
    files = workspace.files
    assert set(files.to_save_with(files.sheet_document)) == set(files.unsaved)
