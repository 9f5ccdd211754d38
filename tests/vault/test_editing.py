"""Edits of whole records and books, and new vaults."""

import pytest
from pytest import approx

import delvewright as dw
from delvewright.vault import editing
from delvewright.vault.dialects.base import rows_of_record, writable_dialects
from delvewright.vault.dialects.common import packs
from delvewright.vault.editing import new_file, new_file_choices, new_record, with_new_vault
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.rolling.odds import odds_at
from tests import samples
from tests.samples import crawl

NAMED_SAMPLES = sorted(samples.ALL.keys() - {"nook.txt"})


def book_of(name, ending="\n"):
    return read_book(samples.ALL[name].replace("\n", ending).encode())


@pytest.mark.parametrize("name", samples.ALL)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_new_size_reads_back_with_its_size_fields_right(name, ending):
    book = book_of(name, ending)
    rows = [f".{row}." for row in (book.vaults[0].rows[0], *book.vaults[0].rows)]
    edited = book.replace(editing.with_rows(book.vaults[0], rows))
    data = edited.to_bytes()
    again = read_book(data)
    assert list(again.vaults[0].rows) == rows
    assert [vault.line for vault in again.vaults] == [vault.line for vault in edited.vaults]
    assert not [
        finding for finding in check_book(again, 1) if finding.rule in ("size-mismatch", "syntax")
    ]
    assert data.count(b"\n") == data.count(ending.encode())


def test_a_new_row_leaves_the_others_bytes_and_the_comments_between():
    text = samples.ANGBAND.replace("D:%.$&%\n", "# gold\nD:%.$&%\r\n")
    book = read_book(text.encode())
    taller = editing.with_rows(book.vaults[0], [*book.vaults[0].rows, "#####"])
    assert (
        book.replace(taller).to_bytes().decode() == text.replace("rows:3", "rows:4") + "D:#####\n"
    )


def test_a_map_with_no_rows_can_be_given_some():
    assert editing.with_rows(book_of("cells.des").vaults[1], ["..", ".x"]).rows == ("..", ".x")


@pytest.mark.parametrize("name", NAMED_SAMPLES)
def test_a_copy_can_be_renamed_and_deleting_it_restores_the_file(name):
    book = book_of(name)
    copied, index = editing.duplicated(book, 0, "twin")
    assert copied.vaults[index].name == "twin"
    assert copied.vaults[index].rows == book.vaults[0].rows
    renamed = editing.renamed(copied, copied.vaults[index], "other")
    assert copied.replace(renamed).vaults[index].name == "other"
    assert editing.without(copied, index).to_bytes().strip() == book.to_bytes().strip()


def test_a_copy_gets_the_next_serial_and_leaves_a_default_depth_alone():
    assert editing.duplicated(book_of("old.txt"), 0, "b")[0].vaults[1].text[0] == "N:2:b"
    second = crawl("", "x").replace("test", "b")
    book = read_book(f"{crawl('', '.')}\n# Lair\ndefault-depth: Lair\n{second}".encode())
    assert editing.without(book, 0).to_bytes().startswith(b"# Lair\ndefault-depth: Lair\nNAME: b")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda book: editing.renamed(book, book.vaults[0], "two words"), "one word"),
        (lambda book: editing.duplicated(book, 0, "lua_only"), "already"),
        (lambda book: editing.with_rows(book.vaults[0], ["x", " ", "x"]), "blank"),
        (lambda book: editing.with_lines(book.vaults[0], ["MAP\n"]), "begins no vault"),
        (
            lambda book: editing.with_lines(book.vaults[0], ["NAME: a\n", "NAME: b\n"]),
            "second vault",
        ),
    ],
)
def test_what_would_damage_the_file_is_refused(edit, cause):
    with pytest.raises(dw.InputError, match=cause):
        edit(book_of("cells.des"))


def test_a_character_that_the_encoding_lacks_is_refused():
    book = read_book(f"# caf\xe9\n{samples.ANGBAND}".encode("cp1252"))
    for edit in (
        lambda: book.vaults[0].with_glyph(0, 0, "龍"),
        lambda: editing.renamed(book, book.vaults[0], "龍"),
    ):
        with pytest.raises(dw.InputError, match="cp1252, cannot hold"):
            edit()


@pytest.mark.parametrize("dialect", writable_dialects(), ids=lambda dialect: dialect.full_name)
def test_every_dialects_template_is_clean(dialect):
    book = read_book(new_file(dialect, "fresh"), None, dialect.full_name)
    if not dialect.holds_one_vault:
        book, _ = editing.with_record(book, 0, new_record(dialect, "second"))
    assert {(vault.width, vault.height) for vault in book.vaults} == {(15, 9)}
    assert check_book(book) == []


def test_packs_are_added_changed_and_removed_with_the_comments_kept():
    vault = read_book((samples.COMMON + "\n# About the next.\n").encode()).vaults[0]
    placed = packs.with_pack(vault, {"members": ["Serpent"], "at": (2, 1)})
    routed = packs.with_pack_fields(placed, {0: {"route": [(2, 2)], "role": "patrol"}})
    assert [pack[:5] for pack in packs.packs_of(routed)] == [
        (("Serpent",), (2, 1), "patrol", None, ((2, 2),))
    ]
    assert routed.text[-1] == "# About the next."
    assert packs.without_pack(routed, 0).lines == vault.lines


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("SUBST: a = x:30 .", "a", {"rock wall": 0.75, "floor": 0.25}),
        ("NSUBST: a = 1:+ / *:x", "aaaa", {"rock wall": 0.75, "closed door": 0.25}),
        ("SHUFFLE: ab/wl\nSUBST: a = .", "a", {"floor": 0.5, "deep water": 0.5}),
        ("MONS: rat / w:30 nothing", "1", {"floor": 0.75, "rat": 0.25}),
    ],
)
def test_a_squares_odds_follow_the_steps(header, row, expected):
    assert dict(odds_at(read_book(crawl(header, row).encode()).vaults[0], (0, 0))) == approx(
        expected
    )


def test_a_deleted_vault_takes_its_own_comment_and_no_other():
    first = crawl("", ".")
    second = crawl("", "x").replace("test", "b")
    book = read_book(f"# The file.\n{first}\n# About b.\n{second}".encode())
    assert editing.without(book, 1).to_bytes().decode() == f"# The file.\n{first}\n"
    assert editing.without(book, 0).to_bytes().decode() == f"# The file.\n\n# About b.\n{second}"


def test_a_new_vault_beside_a_room_template_is_a_room_template():
    dialect, kind = new_file_choices()["angband4 room templates"]
    book, index = with_new_vault(read_book(new_file(dialect, "first", kind)), 0, "second")
    assert book.vaults[index].text[:2] == ("name:second", "type:1")
    assert check_book(book) == []


def test_a_name_that_would_not_read_back_is_refused():
    book = read_book(b"N:1:a\nD:.\nN:b\nD:.\n")
    with pytest.raises(dw.InputError, match="would not read '2:c' as its name"):
        editing.renamed(book, book.vaults[1], "2:c")


@pytest.mark.parametrize("name", ["vault.txt", "frog.txt", "cells.des"])
def test_a_pasted_record_gives_its_rows(name):
    rows, _ = rows_of_record(samples.ALL[name].splitlines())
    assert tuple(rows) == book_of(name).vaults[0].drawn
