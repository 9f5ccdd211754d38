import json
import os
import shutil
import sys

import pytest

from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.recovery import Autosave, recovery_files
from delvewright.workspace.restoring import restore
from delvewright.workspace.user_state import recent_files, remember
from delvewright.workspace.workspace import Workspace
from tests import samples


def left_unsaved(path):
    files = OpenFiles([path])
    autosave = Autosave()
    ref = files.refs[0]
    ref.document.replace(ref.vault.with_glyph(0, 0, "%"))
    autosave.keep(files.unsaved)
    return autosave


def test_work_is_offered_only_once_its_run_has_ended_and_until_it_is_saved(write):
    autosave = left_unsaved(path := write("nook.txt", samples.KHARNE))
    assert list(recovery_files()) == []
    autosave.close()
    document = restore(OpenFiles([path]), *recovery_files())
    assert document.to_bytes()[:2] == b"%#"
    assert document.is_dirty
    assert not document.changed_on_disk()
    autosave.keep([])
    assert list(recovery_files()) == []


def test_work_that_undid_a_reload_is_not_saved_over_the_other_programs_unasked(write):
    files = OpenFiles([path := write("nook.txt", samples.KHARNE)])
    document = files.refs[0].document
    path.write_text("+.+\n")
    document.reload()
    document.undo()
    autosave = Autosave()
    autosave.keep(files.unsaved)
    autosave.close()
    assert restore(OpenFiles([path]), *recovery_files()).changed_on_disk()


def test_work_on_a_file_that_has_changed_since_is_not_saved_over_it_unasked(write):
    left_unsaved(path := write("nook.txt", samples.KHARNE)).close()
    path.write_text("+.+\n")
    assert restore(OpenFiles([path]), *recovery_files()).changed_on_disk()


def test_work_on_a_file_that_is_gone_comes_back_as_a_new_file(write):
    left_unsaved(path := write("nook.txt", samples.KHARNE)).close()
    path.unlink()
    restore(OpenFiles(), *recovery_files()).save()
    assert path.read_text() == "%" + samples.KHARNE[1:]


def test_a_recovery_file_of_format_1_opens_and_a_damaged_one_is_left(write, state_folder):
    run = state_folder / "delvewright/recovery/old"
    run.mkdir(parents=True)
    saved = {"format": 1, "path": "a.txt", "dialect": "kharne", "beganFrom": "", "example": False}
    (run / "a.json").write_text(json.dumps(saved | {"data": "IyMK"}))
    (run / "b.json").write_text("{")
    assert [each.data for each in recovery_files()] == [b"##\n"]
    assert (run / "b.json").exists()


def kill(workspace):
    workspace.autosave()
    workspace.close(keeps_work=True)


def test_a_document_that_its_file_cannot_hold_is_copied_and_so_are_the_others(write):
    constants = write("a.constants", b"# caf\xe9\njoinDist = 3\n")
    workspace = Workspace([write("nook.txt", samples.KHARNE), constants])
    workspace.dungeon.edit_constants("# caf\xe9 \u2603\njoinDist = 4\n")
    workspace.editor.apply("%")
    kill(workspace)
    recovered = {copy.path.name: restore(OpenFiles(), copy) for copy in recovery_files()}
    assert recovered["a.constants"].text == "# caf\xe9 \u2603\njoinDist = 4\n"
    assert recovered["nook.txt"].to_bytes()[:1] == b"%"


def test_one_copy_that_fails_does_not_stop_the_others(write, monkeypatch):
    workspace = Workspace([write("nook.txt", samples.KHARNE), write("a.constants", "")])
    workspace.editor.apply("%")
    workspace.dungeon.edit_constants("joinDist = 4\n")
    monkeypatch.setattr(workspace.editor.ref.document, "encode", lambda _: 1 / 0)
    kill(workspace)
    assert "nook.txt" in str(workspace.autosave_error)
    assert [copy.data for copy in recovery_files()] == [b"joinDist = 4\n"]


def test_work_comes_back_in_the_encoding_that_was_named_for_it(write):
    workspace = Workspace([write("a.constants", "# \u0416\n".encode("cp1251"))], encoding="cp1251")
    workspace.dungeon.edit_constants("# \u0416\u0416\n")
    kill(workspace)
    assert Workspace().recover(*recovery_files()).text == "# \u0416\u0416\n"


@pytest.mark.parametrize("top", ["", "constants = 'own.constants'"])
@pytest.mark.parametrize("damage", ["none", "deleted constants", "merge markers"])
def test_tuning_comes_back_with_its_sheet_if_that_can_be_read(write, top, damage):
    constants = write("own.constants", "")
    workspace = Workspace([sheet := write("a.toml", f"format = 1\n{top}\n")])
    workspace.files.constants_document.set_values({"joinDist": 4})
    kill(workspace)
    if damage == "deleted constants":
        constants.unlink()
    elif damage == "merge markers":
        sheet.write_text("<<<<<<< HEAD\n")
    workspace = Workspace()
    assert workspace.recover(*recovery_files()).is_dirty
    assert workspace.dungeon.recipe.constants.joinDist == 4
    assert (workspace.dungeon.recipe.sheet.path == sheet) == (damage != "merge markers")
    assert workspace.troubles == []


def test_recovering_newer_work_over_older_leaves_the_older_to_be_recovered(write):
    path = write("a.constants", "")
    for number in (1, 2):
        workspace = Workspace([path])
        workspace.dungeon.edit_constants(f"joinDist = {number}")
        kill(workspace)
        os.utime(recovery_files()[0].file, (number, number))
    newer, older = recovery_files()
    workspace = Workspace([path])
    workspace.recover(older)
    assert not workspace.has_newer_work(newer)
    workspace.recover(newer)
    kill(workspace)
    left = [(copy.time, copy.data) for copy in recovery_files()]
    assert left == [(2, b"joinDist = 2"), (1, b"joinDist = 1")]


@pytest.mark.skipif(os.name != "posix", reason="Windows deletes no open file")
def test_copies_are_written_again_if_the_state_folder_is_cleared(write, state_folder):
    workspace = Workspace([write("a.constants", "")])
    workspace.dungeon.edit_constants("joinDist = 4")
    workspace.autosave()
    shutil.rmtree(state_folder / "delvewright")
    kill(workspace)
    assert [copy.data for copy in recovery_files()] == [b"joinDist = 4"]


@pytest.mark.skipif(sys.platform != "linux", reason="it lists the open files in /proc")
def test_no_empty_folder_stays_where_an_open_file_cannot_be_deleted(
    write, state_folder, monkeypatch
):
    def unlink_as_windows_does(path, unlink=os.unlink):
        with os.scandir("/proc/self/fd") as descriptors:
            if any(os.path.realpath(each) == os.path.realpath(path) for each in descriptors):
                raise PermissionError(13, "it is being used")
        unlink(path)

    monkeypatch.setattr(os, "unlink", unlink_as_windows_does)
    workspace = Workspace([write("a.constants", "")])
    workspace.dungeon.edit_constants("joinDist = 4")
    workspace.autosave()
    workspace.close()
    assert list(state_folder.glob("*/recovery")) == []
    (killed := state_folder / "delvewright/recovery/killed").mkdir(parents=True)
    (killed / "lock").touch()
    assert recovery_files() == []
    assert not killed.exists()


def test_recent_files_come_newest_first_and_only_while_they_exist(write):
    first, second, gone = (write(name, "") for name in "abc")
    for path in (first, gone, second, first):
        remember([path])
    gone.unlink()
    assert recent_files() == [first, second]
