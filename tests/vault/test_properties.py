"""Any bytes give a book or a clear error, and all that is done with a book then works."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import delvewright as dw
from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.dialects.base import DIALECTS
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from tests import samples

RICH_CRAWL = samples.crawl(
    "TAGS: a\nNSUBST: a = 1:x / *=.b\nSHUFFLE: ab/cd\nCLEAR: c\nKITEM: d = a, b / c\nWEIGHT: 3\n"
    'DEPTH: D:2-\nSUBVAULT: b : a\nKMASK: a = opaque\nMARKER: a = lua:transp_loc("t")',
    "abcd",
    "{aa@",
)
SEEDS = {
    **{name: text.encode() for name, text in samples.ALL.items()},
    "rich.des": RICH_CRAWL.encode(),
    "kharne.db3": samples.database(("Cell", 3, 2, ["X+X", "X&X"])),
}
SLIPS = st.sampled_from([*b"\n\r\t \0:=/,'\"\\#[]{}*-09%.x\xff"]).map(lambda byte: bytes([byte]))
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 6), SLIPS | st.binary(max_size=3)), max_size=5
)


def exercise(data, dialect=None, target="common"):
    try:
        book = read_book(data, None, dialect)
    except dw.InputError as error:
        assert str(error)
        return
    assert book.to_bytes() == data
    for finding in check_book(book, 9):
        assert finding.line
        assert finding.column
        assert finding.message
    for vault in book.vaults:
        assert set("".join(vault.rows)) <= vault.legend.keys()
        assert vault.roll(2, book).walkable.shape == (vault.height, vault.width)
        try:
            edited = book.replace(vault.with_glyph(0, 0, "."))
        except dw.InputError:
            continue
        again = read_book(edited.to_bytes(), None, book.source.dialect.full_name)
        assert [v.rows for v in again.vaults] == [v.rows for v in edited.vaults]
    dialect = target_for(book, target)
    result = convert_book(book, book.vaults, dialect)
    books = (read_book(data, None, dialect.full_name) for _, data in result.files)
    assert sum(len(written.vaults) for written in books) == result.converted


@pytest.mark.parametrize("name", SEEDS)
@settings(max_examples=120)
@given(edits=EDITS, target=st.sampled_from(["common", "crawl", "angband4", "nxd", "frog"]))
def test_a_damaged_file_works_or_gives_an_error(name, edits, target):
    data = SEEDS[name]
    for where, cut, new in edits:
        at = int(where * len(data))
        data = data[:at] + new + data[at + cut :]
    exercise(data, target=target)


LINES = st.sampled_from([line for text in samples.ALL.values() for line in text.splitlines(True)])


@settings(max_examples=200)
@given(st.lists(LINES | st.text(max_size=4), max_size=14), st.sampled_from([None, *DIALECTS]))
def test_a_jumble_of_dialects_works_or_gives_an_error(lines, dialect):
    exercise("".join(lines).encode(), dialect)


@given(st.binary(max_size=200), st.sampled_from([None, *DIALECTS]))
def test_any_bytes_work_or_give_an_error(data, dialect):
    exercise(data, dialect)
