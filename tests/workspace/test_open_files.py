import pytest

from delvewright import InputError
from delvewright.analysis.input_files import FileKind, kind_of
from delvewright.core import shipped
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.workspace import Workspace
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
    files = OpenFiles([write("a.des", samples.CRAWL)])
    assert files.sheet_document.path == shipped.TOUR
    assert files.constants_document.needs_new_path
    assert [ref.document.needs_new_path for ref in files.refs] == [False] * 3


def test_a_kharne_grid_goes_into_the_floor_with_its_unsaved_edits(write):
    workspace = Workspace([write("nook.txt", samples.KHARNE)])
    files = workspace.files
    files.refs[0].document.replace(files.refs[0].vault.with_glyph(1, 1, "^"))
    assert [vault.rows[1] for vault in workspace.dungeon.recipe.pool.vaults] == ["+^3,#"]


def test_a_file_named_twice_is_opened_once(write, tmp_path):
    assert len(OpenFiles([write("a.des", samples.CRAWL), tmp_path]).refs) == 3


def test_two_sheets_are_refused(write):
    with pytest.raises(InputError, match=r"b\.toml: is a second sheet"):
        OpenFiles([write("a.toml", "format = 1"), write("b.toml", "format = 1")])
