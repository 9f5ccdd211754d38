import pytest

import delvewright as dw
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.vault import VaultDocument
from tests import samples


def paint(document, index, squares, glyph, stroke=None):
    vault = document.book.vaults[index]
    document.replace(vault.with_glyphs(dict.fromkeys(squares, glyph)), group=stroke)


@pytest.fixture
def document(write):
    return VaultDocument(dw.open_vaults(write("a.des", samples.CRAWL)))


def test_a_stroke_undoes_as_one_and_undoing_all_is_clean(document):
    stroke = object()
    paint(document, 0, [(0, 0)], ".", stroke)
    paint(document, 0, [(1, 0), (4, 2)], ".", stroke)
    paint(document, 2, [(0, 0)], "w")
    painted = document.to_bytes()
    assert [document.undo() for _ in range(3)] == [True, True, False]
    assert not document.is_dirty
    assert document.to_bytes() == samples.CRAWL.encode()
    assert [document.redo() for _ in range(3)] == [True, True, False]
    assert document.to_bytes() == painted


def test_a_new_edit_ends_redo_and_undo_reaches_past_a_save(document):
    paint(document, 0, [(0, 0)], ".")
    document.undo()
    paint(document, 0, [(1, 0)], ".")
    document.save()
    assert not document.redo()
    assert not document.is_dirty
    document.undo()
    assert document.is_dirty


def test_it_knows_when_another_program_wrote_the_file(document):
    assert not document.changed_on_disk()
    document.path.write_text("theirs")
    assert document.changed_on_disk()


@pytest.mark.parametrize(
    "data",
    [
        b"joinDist = 13\n",
        b"\xef\xbb\xbf# a\r\njoinDist = 13\n\r\nroomProb = 5",
        b"# caf\xe9 \x81\rjoinDist = 13\r",
        "joinDist = 13 # page\fbreak \u2028 \x1b[31m \ue000\n".encode(),
        "joinDist = 13\r\n".encode("utf-16"),
    ],
)
def test_an_edit_of_the_constants_changes_only_what_was_typed(write, data):
    document = ConstantsDocument(write("a.constants", data))
    assert len(document.text.splitlines()) <= document.text.count("\n") + 1
    assert "\x1b" not in document.text
    document.edit(document.text.replace("13", "14"))
    document.save()
    assert sum(a != b for a, b in zip(data, document.path.read_bytes(), strict=True)) == 1
    assert document.constants.joinDist == 14


def test_a_new_line_takes_the_files_own_ending(write):
    document = ConstantsDocument(write("a.constants", "joinDist = 1\r\nroomProb = 2"))
    document.edit(document.text + "\nmaxAge = 3\n")
    assert document.to_bytes() == b"joinDist = 1\r\nroomProb = 2\r\nmaxAge = 3\r\n"


def test_a_bad_line_keeps_its_last_good_value_and_a_deleted_one_its_default(write):
    document = ConstantsDocument(write("a.constants", "joinDist = 4\nroomProb = 1"))
    seen = []
    for text in ("joinDist = \nroomProb = 2", "joinDis = 5\nroomProb = 2", "roomProb = 2"):
        document.edit(text)
        seen.append((document.constants.joinDist, document.constants.roomProb))
    assert seen == [(4, 2), (4, 2), (13, 2)]


def test_typing_on_one_row_of_the_constants_undoes_as_one(write):
    document = ConstantsDocument(write("a.constants", "joinDist = \n"))
    document.edit("joinDist = 4\n", group=0)
    document.edit("joinDist = 40\n", group=0)
    document.edit("joinDist = 40\n#", group=1)
    document.undo()
    assert document.constants.joinDist == 40
    document.undo()
    assert not document.is_dirty


def vaults_text(*vaults):
    return "".join(f"NAME: {name}\nMAP\n{row}\nENDMAP\n\n" for name, row in vaults)


@pytest.mark.parametrize(
    ("outside", "found"),
    [
        ([("new", "w"), ("a", "x"), ("b", ".")], ("b", ".")),
        ([("b", "."), ("a", "x")], ("b", ".")),
        ([("new", "w"), ("b", "l"), ("a", "x")], ("b", "l")),
        ([("renamed", "."), ("a", "x")], ("renamed", ".")),
        ([("b", "w"), ("b", ".")], ("b", ".")),
        ([("a", "x"), ("other", "w")], None),
    ],
)
def test_a_vault_keeps_its_identity_through_another_programs_change(write, outside, found):
    path = write("a.des", vaults_text(("a", "x"), ("b", ".")))
    document = VaultDocument(dw.open_vaults(path))
    ref = document.refs[1]
    path.write_text(vaults_text(*outside))
    document.reload()
    assert ((ref.vault.name, *ref.vault.rows) if ref.exists else None) == found
    document.undo()
    assert ref.vault.name == "b"
