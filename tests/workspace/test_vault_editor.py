from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from delvewright import InputError
from delvewright.core.shapes import Symmetry
from delvewright.vault import editing
from delvewright.vault.dialects.common import packs
from delvewright.vault.library import read_book
from delvewright.vault.turning import mirrored, turned
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.editors.clipboard import clip_from_text
from delvewright.workspace.editors.vault_editor import Tool, VaultEditor
from tests import samples


def editor_on(text):
    return VaultEditor(VaultDocument(read_book(text.encode())).refs[0])


def on(*rows):
    return editor_on(samples.crawl("", *rows))


def select(editor, start, end):
    editor.move_to(start)
    editor.move_to(end, selecting=True)


@pytest.mark.parametrize(
    ("tool", "rows"),
    [
        (Tool.LINE, "xx... ..x.. ...xx"),
        (Tool.RECTANGLE, "xxxxx x...x xxxxx"),
        (Tool.FILLED_RECTANGLE, "xxxxx xxxxx xxxxx"),
        (Tool.FILLED_ELLIPSE, ".xxx. xxxxx .xxx."),
    ],
)
def test_a_shape_is_begun_with_enter_and_ended_with_a_glyph(tool, rows):
    editor = on(*["....."] * 3)
    editor.tool = tool
    editor.press()
    editor.move_to((4, 2))
    editor.apply("x")
    assert " ".join(editor.vault.rows) == rows


@pytest.mark.parametrize("tool", Tool)
def test_a_typed_glyph_is_painted_whatever_the_tool(tool):
    editor = on("x.", "..")
    editor.tool = tool
    editor.apply("w")
    assert editor.vault.rows == ("w.", "..")


def test_fill_stops_at_a_diagonal_and_replace_does_not():
    editor = on("..x", ".x.", "x..")
    editor.tool = Tool.FILL
    editor.apply("w")
    editor.tool = Tool.REPLACE
    editor.move_to((2, 0))
    editor.apply("c")
    assert editor.vault.rows == ("wwc", "wc.", "c..")


def test_symmetry_paints_the_twins_in_one_step():
    editor = on(*["..."] * 3)
    editor.symmetry = Symmetry.BOTH
    editor.apply("x")
    assert editor.vault.rows == ("x.x", "...", "x.x")
    editor.ref.document.undo()
    assert not editor.ref.document.is_dirty


def test_a_moved_block_spares_what_it_passes_over_and_undoes_as_one():
    editor = on("abwwl", "xxxxx")
    select(editor, (0, 0), (1, 0))
    for _ in range(3):
        editor.move_selection(1, 0)
    assert editor.vault.rows[0] == "..wab"
    editor.ref.document.undo()
    assert not editor.ref.document.is_dirty


def test_a_paste_grows_the_map_and_can_still_be_moved():
    editor = on("ab", "cd")
    editor.move_to((1, 1))
    editor.paste(["xx"])
    assert editor.vault.rows == ("ab.", "cxx")
    editor.move_selection(-1, -1)
    assert editor.vault.rows == ("xx", "cd")


def copied(editor):
    editor.copy()
    return editor.clip


def test_a_clip_changes_dialect_by_meaning():
    clip = copied(editor_on(samples.KHARNE)).converted_for(on(".").vault)
    assert clip.rows[1] == "+.9%X"
    assert "converted from kharne" in clip.note


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("ab\r\rcd\r", ("ab", "cd")),
        ("name:x\nD: %&amp;\nD:%%\xa0\n", (" %&", "%% ")),
        ("NAME: a\r\nMAP\r\n x\r\nxx\r\nENDMAP\r\n", (" x", "xx")),
    ],
)
def test_a_paste_from_elsewhere_is_cleaned_and_that_is_said(text, rows):
    clip = clip_from_text(text)
    assert clip.rows == rows
    assert clip.note


@pytest.mark.parametrize(
    ("edit", "rows"),
    [
        (lambda editor: editor.transform(turned), "da eb fc"),
        (lambda editor: editor.transform(partial(mirrored, across=True)), "cba fed"),
        (lambda editor: editor.resize(2, 3), "ab de .."),
        (lambda editor: editor.repeat_lines(True, 2), "aabc ddef"),
        (lambda editor: editor.repeat_lines(False, 0), "def"),
        (lambda editor: (select(editor, (1, 0), (2, 1)), editor.crop()), "bc ef"),
        (lambda editor: (select(editor, (1, 0), (2, 1)), editor.transform(turned)), "aeb dfc"),
    ],
)
def test_transforms(edit, rows):
    edit(editor := on("abc", "def"))
    assert " ".join(editor.vault.rows) == rows


def test_packs_move_with_the_map():
    editor = editor_on(samples.COMMON)
    editor.commit(
        packs.with_pack(editor.vault, {"members": ["Serpent"], "at": (1, 1), "route": [(2, 2)]})
    )
    editor.repeat_lines(False, 2)
    editor.transform(partial(mirrored, across=True))
    assert [(pack.at, pack.route) for pack in packs.packs_of(editor.vault)] == [((3, 2), ((2, 3),))]


def duplicate(editor, name):
    document = editor.ref.document
    editor.open(document.insert(*editing.duplicated(document.book, 0, name), editor.ref))


def delete_first(editor):
    editor.ref.document.delete(editor.ref.document.refs[0])
    editor.follow_document()


EDITS = [
    lambda editor, at, glyph: editor.move_to(at),
    lambda editor, at, glyph: editor.move_to(at, selecting=True),
    lambda editor, at, glyph: editor.apply(glyph),
    lambda editor, at, glyph: editor.press(),
    lambda editor, at, glyph: editor.erase(),
    lambda editor, at, glyph: setattr(editor, "tool", list(Tool)[sum(at) % len(Tool)]),
    lambda editor, at, glyph: setattr(editor, "symmetry", list(Symmetry)[at[0] % 5]),
    lambda editor, at, glyph: editor.move_selection(at[0] - 3, at[1] - 3),
    lambda editor, at, glyph: editor.paste(copied(editor).rows),
    lambda editor, at, glyph: editor.paste([glyph * at[0], "."]),
    lambda editor, at, glyph: editor.transform(turned),
    lambda editor, at, glyph: editor.resize(*at),
    lambda editor, at, glyph: editor.crop(),
    lambda editor, at, glyph: editor.repeat_lines(at[0] % 2, at[1] % 2 * 2),
    lambda editor, at, glyph: editor.commit(
        editing.renamed(editor.ref.document.book, editor.vault, f"n{glyph}")
    ),
    lambda editor, at, glyph: editor.commit(
        packs.with_pack(editor.vault, {"members": ["a"], "at": at})
    ),
    lambda editor, at, glyph: duplicate(editor, f"c{at[0]}"),
    lambda editor, at, glyph: delete_first(editor),
    lambda editor, at, glyph: editor.undo(),
]
STEPS = st.tuples(
    st.sampled_from(EDITS), st.tuples(*[st.integers(0, 7)] * 2), st.sampled_from("#.+ x'\"\\é")
)


@pytest.mark.parametrize("name", samples.ALL)
@settings(max_examples=70)
@given(
    steps=st.lists(STEPS, max_size=14), ending=st.sampled_from(["\n", "\r\n"]), cut=st.booleans()
)
def test_any_run_of_edits_undone_restores_the_bytes(name, steps, ending, cut):
    text = (samples.ALL[name].rstrip("\n") if cut else samples.ALL[name]).replace("\n", ending)
    editor = editor_on(text)
    document = editor.ref.document
    for edit, at, glyph in steps:
        with suppress(InputError):
            edit(editor, at, glyph)
        assert editor.bounds.holds(editor.cursor) or not editor.vault.width
    edited = document.to_bytes()
    again = read_book(edited, None, document.format_name)
    assert [(v.name, v.line, v.rows) for v in again.vaults] == [
        (v.name, v.line, v.rows) for v in document.book.vaults
    ]
    undone = 0
    while document.undo():
        undone += 1
    assert document.to_bytes() == text.encode()
    assert not document.is_dirty
    for _ in range(undone):
        document.redo()
    assert document.to_bytes() == edited


def test_a_crop_leaves_no_pack_off_the_map():
    editor = editor_on(samples.COMMON)
    editor.commit(packs.with_pack(editor.vault, {"members": ["Serpent"], "at": (3, 2)}))
    editor.resize(2, 2)
    assert packs.packs_of(editor.vault)[0].at == (1, 1)


def test_a_copy_marks_only_itself_as_changed():
    editor = editor_on(samples.NXD)
    duplicate(editor, "twin")
    assert [ref.is_dirty for ref in editor.ref.document.refs] == [False, True]


def test_a_paste_that_is_refused_selects_nothing_beyond_the_map():
    editor = editor_on(samples.KHARNE)
    with pytest.raises(InputError):
        editor.paste(["?" * 20])
    assert editor.selection is None
