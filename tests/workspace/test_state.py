import json

import pytest

from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.recovery import Recovery, leftovers, recent_files, remember
from delvewright.workspace.search import flag_files, search
from tests import samples


def left_unsaved(path):
    desk, recovery = Desk([path]), Recovery()
    entry = desk.entries[0]
    entry.document.change(entry.vault.with_glyph(0, 0, "%"))
    recovery.keep(desk.unsaved)
    return recovery


def test_work_is_offered_only_once_its_run_has_ended_and_until_it_is_saved(write):
    recovery = left_unsaved(path := write("nook.txt", samples.KHARNE))
    assert list(leftovers()) == []
    recovery.close()
    document = Desk([path]).recover(*leftovers())
    assert (document.to_bytes()[:2], document.is_dirty, document.changed_on_disk()) == (
        b"%#",
        True,
        False,
    )
    recovery.keep([])
    assert list(leftovers()) == []


def test_work_on_a_file_that_has_changed_since_is_not_saved_over_it_unasked(write):
    left_unsaved(path := write("nook.txt", samples.KHARNE)).close()
    path.write_text("+.+\n")
    assert Desk([path]).recover(*leftovers()).changed_on_disk()


def test_work_on_a_file_that_is_gone_comes_back_as_a_new_file(write):
    left_unsaved(path := write("nook.txt", samples.KHARNE)).close()
    path.unlink()
    Desk().recover(*leftovers()).save()
    assert path.read_text() == "%" + samples.KHARNE[1:]


def test_a_recovery_file_of_format_1_opens_and_a_damaged_one_is_left(write, state_folder):
    run = state_folder / "delvewright/recovery/old"
    run.mkdir(parents=True)
    saved = {"format": 1, "path": "a.txt", "dialect": "kharne", "beganFrom": "", "example": False}
    (run / "a.json").write_text(json.dumps(saved | {"data": "IyMK"}))
    (run / "b.json").write_text("{")
    assert ([each.data for each in leftovers()], (run / "b.json").exists()) == ([b"##\n"], True)


def test_recent_files_come_newest_first_and_only_while_they_exist(write):
    first, second, gone = (write(name, "") for name in "abc")
    for path in (first, gone, second, first):
        remember([path])
    gone.unlink()
    assert recent_files() == [first, second]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("BAT", ["plain_cell"]),
        ("mons:serp", ["Well"]),
        ("mons:orc", ["Pond"]),
        ("tag:wet", ["Well"]),
        ("tag:well", []),
        (">7x5", ["Round hoard"]),
        ("<5x3 hoard", ["Small hoard"]),
        ("size:7x1", ["[bold]brackets[/]"]),
    ],
)
def test_search(write, query, names):
    desk = Desk([write(name, text) for name, text in samples.ALL.items()])
    assert [entry.vault.name for entry in search(desk.entries, query, ())] == names


def test_files_are_flagged_in_another_process(write):
    paths = [write("a.des", samples.crawl("", "._")), write("b.txt", samples.ANGBAND)]
    assert list(flag_files(paths, None)) == [(1, {(paths[0], "test")})]
