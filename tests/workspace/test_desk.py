import threading
from queue import Queue

import pytest

from delvewright import InputError
from delvewright.analysis.file_kinds import FileKind, kind_of
from delvewright.core import shipped
from delvewright.workspace.background import LatestOnlyWorker
from delvewright.workspace.documents.open_files import Desk
from tests import samples


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *((text, FileKind.VAULTS) for text in samples.ALL.values()),
        ("NAME: a\n{{\nformat = 1\n}}\n", FileKind.VAULTS),
        ("########\njoinDist = 3\n########\n", FileKind.CONSTANTS),
        ("joinDst = 3\n", FileKind.CONSTANTS),
        ("# ours\nformat = 1\n", FileKind.SHEET),
    ],
)
def test_files_are_told_apart_by_content(write, text, kind):
    assert kind_of(write("file.txt", text)) is kind


def test_the_tour_fills_in_what_is_not_named_and_is_never_saved_over(write):
    desk = Desk([write("a.des", samples.CRAWL)])
    assert (desk.sheet.path, desk.constants.needs_new_path) == (shipped.TOUR, True)
    assert [entry.document.needs_new_path for entry in desk.entries] == [False] * 3


def test_a_kharne_grid_goes_into_the_floor_with_its_unsaved_edits(write):
    desk = Desk([write("nook.txt", samples.KHARNE)])
    desk.entries[0].document.change(desk.entries[0].vault.with_glyph(1, 1, "^"))
    assert [vault.rows[1] for vault in desk.recipe.pool.vaults] == ["+^3,#"]


def test_a_file_named_twice_is_opened_once(write, tmp_path):
    assert len(Desk([write("a.des", samples.CRAWL), tmp_path]).entries) == 3


def test_two_sheets_are_refused(write):
    with pytest.raises(InputError, match=r"b\.toml: is a second sheet"):
        Desk([write("a.toml", "format = 1"), write("b.toml", "format = 1")])


def test_only_the_newest_request_is_built_and_delivered():
    started, release, built, outcomes = threading.Event(), threading.Event(), [], Queue()

    class Slow(str):
        def stage(self):
            started.set()
            release.wait(10)
            built.append(self)
            raise ValueError(self)

    regenerator = LatestOnlyWorker(lambda *made: outcomes.put(made))
    regenerator.request(Slow("first").stage)
    started.wait(10)
    regenerator.request(Slow("second").stage)
    regenerator.request(Slow("third").stage)
    release.set()
    revision, result = outcomes.get(timeout=10)
    assert (revision, str(result), built) == (3, "third", ["first", "third"])
