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
from delvewright.workspace.documents.vault import Entry, Moment, VaultDocument
from delvewright.workspace.editors.clipboard import pasted
from delvewright.workspace.editors.vault_editor import Tool, VaultEditor
from tests import samples


def easel_on(text):
    return VaultEditor(Entry(VaultDocument(read_book(text.encode())), 0))


def on(*rows):
    return easel_on(samples.crawl("", *rows))


def select(easel, start, end):
    easel.move_to(start)
    easel.move_to(end, selecting=True)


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
    easel = on(*["....."] * 3)
    easel.tool = tool
    easel.press()
    easel.move_to((4, 2))
    easel.apply("x")
    assert " ".join(easel.vault.rows) == rows


@pytest.mark.parametrize("tool", Tool)
def test_a_typed_glyph_is_painted_whatever_the_tool(tool):
    easel = on("x.", "..")
    easel.tool = tool
    easel.apply("w")
    assert easel.vault.rows == ("w.", "..")


def test_fill_stops_at_a_diagonal_and_replace_does_not():
    easel = on("..x", ".x.", "x..")
    easel.tool = Tool.FILL
    easel.apply("w")
    easel.tool = Tool.REPLACE
    easel.move_to((2, 0))
    easel.apply("c")
    assert easel.vault.rows == ("wwc", "wc.", "c..")


def test_symmetry_paints_the_twins_in_one_step():
    easel = on(*["..."] * 3)
    easel.symmetry = Symmetry.BOTH
    easel.apply("x")
    assert easel.vault.rows == ("x.x", "...", "x.x")
    easel.entry.document.undo()
    assert not easel.entry.document.is_dirty


def test_a_moved_block_spares_what_it_passes_over_and_undoes_as_one():
    easel = on("abwwl", "xxxxx")
    select(easel, (0, 0), (1, 0))
    for _ in range(3):
        easel.move_selection(1, 0)
    assert easel.vault.rows[0] == "..wab"
    easel.entry.document.undo()
    assert not easel.entry.document.is_dirty


def test_a_paste_grows_the_map_and_can_still_be_moved():
    easel = on("ab", "cd")
    easel.move_to((1, 1))
    easel.paste(["xx"])
    assert easel.vault.rows == ("ab.", "cxx")
    easel.move_selection(-1, -1)
    assert easel.vault.rows == ("xx", "cd")


def test_a_clip_changes_dialect_by_meaning():
    rows, told = easel_on(samples.KHARNE).copy().for_vault(on(".").vault)
    assert (rows[1], "converted from kharne" in told) == ("+.9%X", True)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("ab\r\rcd\r", ("ab", "cd")),
        ("name:x\nD: %&amp;\nD:%%\xa0\n", (" %&", "%% ")),
        ("NAME: a\r\nMAP\r\n x\r\nxx\r\nENDMAP\r\n", (" x", "xx")),
    ],
)
def test_a_paste_from_elsewhere_is_cleaned_and_that_is_said(text, rows):
    clip, told = pasted(text)
    assert (clip.rows, bool(told)) == (rows, True)


@pytest.mark.parametrize(
    ("edit", "rows"),
    [
        (lambda easel: easel.transform(turned), "da eb fc"),
        (lambda easel: easel.transform(partial(mirrored, across=True)), "cba fed"),
        (lambda easel: easel.resize(2, 3), "ab de .."),
        (lambda easel: easel.repeat_lines(True, 2), "aabc ddef"),
        (lambda easel: easel.repeat_lines(False, 0), "def"),
        (lambda easel: (select(easel, (1, 0), (2, 1)), easel.crop()), "bc ef"),
        (lambda easel: (select(easel, (1, 0), (2, 1)), easel.transform(turned)), "aeb dfc"),
    ],
)
def test_transforms(edit, rows):
    edit(easel := on("abc", "def"))
    assert " ".join(easel.vault.rows) == rows


def test_packs_move_with_the_map():
    easel = easel_on(samples.COMMON)
    easel.commit(
        packs.with_pack(easel.vault, {"members": ["Serpent"], "at": (1, 1), "route": [(2, 2)]})
    )
    easel.repeat_lines(False, 2)
    easel.transform(partial(mirrored, across=True))
    assert [(pack.at, pack.route) for pack in packs.packs_of(easel.vault)] == [((3, 2), ((2, 3),))]


def restructure(easel, book, place=0):
    easel.entry.document.commit(Moment(book, place), 0)
    easel.open(Entry(easel.entry.document, min(place, len(book.vaults) - 1)))


EDITS = [
    lambda easel, at, glyph: easel.move_to(at),
    lambda easel, at, glyph: easel.move_to(at, selecting=True),
    lambda easel, at, glyph: easel.apply(glyph),
    lambda easel, at, glyph: easel.press(),
    lambda easel, at, glyph: easel.erase(),
    lambda easel, at, glyph: setattr(easel, "tool", list(Tool)[sum(at) % len(Tool)]),
    lambda easel, at, glyph: setattr(easel, "symmetry", list(Symmetry)[at[0] % 5]),
    lambda easel, at, glyph: easel.move_selection(at[0] - 3, at[1] - 3),
    lambda easel, at, glyph: easel.paste(easel.copy().rows),
    lambda easel, at, glyph: easel.paste([glyph * at[0], "."]),
    lambda easel, at, glyph: easel.transform(turned),
    lambda easel, at, glyph: easel.resize(*at),
    lambda easel, at, glyph: easel.crop(),
    lambda easel, at, glyph: easel.repeat_lines(at[0] % 2, at[1] % 2 * 2),
    lambda easel, at, glyph: easel.commit(
        editing.renamed(easel.entry.document.book, easel.vault, f"n{glyph}")
    ),
    lambda easel, at, glyph: easel.commit(
        packs.with_pack(easel.vault, {"members": ["a"], "at": at})
    ),
    lambda easel, at, glyph: restructure(
        easel, *editing.duplicated(easel.entry.document.book, 0, f"c{at[0]}")
    ),
    lambda easel, at, glyph: restructure(easel, editing.without(easel.entry.document.book, 0)),
    lambda easel, at, glyph: (
        easel.entry.document.undo(),
        easel.open(Entry(easel.entry.document, 0)),
    ),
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
    easel = easel_on(text)
    document = easel.entry.document
    for edit, at, glyph in steps:
        with suppress(InputError):
            edit(easel, at, glyph)
        assert easel.bounds.holds(easel.cursor) or not easel.vault.width
    edited = document.to_bytes()
    again = read_book(edited, None, document.book.source.reader.full_name)
    assert [(v.name, v.line, v.rows) for v in again.vaults] == [
        (v.name, v.line, v.rows) for v in document.book.vaults
    ]
    undone = 0
    while document.undo():
        undone += 1
    assert (document.to_bytes(), document.is_dirty) == (text.encode(), False)
    for _ in range(undone):
        document.redo()
    assert document.to_bytes() == edited


def test_a_crop_leaves_no_pack_off_the_map():
    easel = easel_on(samples.COMMON)
    easel.commit(packs.with_pack(easel.vault, {"members": ["Serpent"], "at": (3, 2)}))
    easel.resize(2, 2)
    assert packs.packs_of(easel.vault)[0].at == (1, 1)


def test_a_copy_marks_only_itself_as_changed():
    easel = easel_on(samples.NXD)
    restructure(easel, *editing.duplicated(easel.entry.document.book, 0, "twin"))
    assert [easel.entry.document.has_changed(place) for place in (0, 1)] == [False, True]
