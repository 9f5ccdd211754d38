import json

from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.recovery import Autosave, recovery_files
from delvewright.workspace.user_state import recent_files, remember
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
    document = OpenFiles([path]).recover(*recovery_files())
    assert document.to_bytes()[:2] == b"%#"
    assert document.is_dirty
    assert not document.changed_on_disk()
    autosave.keep([])
    assert list(recovery_files()) == []


def test_work_on_a_file_that_has_changed_since_is_not_saved_over_it_unasked(write):
    left_unsaved(path := write("nook.txt", samples.KHARNE)).close()
    path.write_text("+.+\n")
    assert OpenFiles([path]).recover(*recovery_files()).changed_on_disk()


def test_work_on_a_file_that_is_gone_comes_back_as_a_new_file(write):
    left_unsaved(path := write("nook.txt", samples.KHARNE)).close()
    path.unlink()
    OpenFiles().recover(*recovery_files()).save()
    assert path.read_text() == "%" + samples.KHARNE[1:]


def test_a_recovery_file_of_format_1_opens_and_a_damaged_one_is_left(write, state_folder):
    run = state_folder / "delvewright/recovery/old"
    run.mkdir(parents=True)
    saved = {"format": 1, "path": "a.txt", "dialect": "kharne", "beganFrom": "", "example": False}
    (run / "a.json").write_text(json.dumps(saved | {"data": "IyMK"}))
    (run / "b.json").write_text("{")
    assert [each.data for each in recovery_files()] == [b"##\n"]
    assert (run / "b.json").exists()


def test_recent_files_come_newest_first_and_only_while_they_exist(write):
    first, second, gone = (write(name, "") for name in "abc")
    for path in (first, gone, second, first):
        remember([path])
    gone.unlink()
    assert recent_files() == [first, second]
