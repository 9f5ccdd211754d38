"""Equal vaults roll alike, and an edited book behaves as its bytes do."""

import random
from contextlib import suppress

import pytest

import delvewright as dw
from delvewright.vault import editing
from delvewright.vault.editing import with_new_vault
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from tests import samples

HELPED = """\
{{
function fill(e) e.subst("a = x") end
}}
default-depth: D:3

NAME: first
TAGS: inner
MAP
...
ENDMAP

NAME: second
: fill(_G)
MAP
.......
.aaaaa.
.......
ENDMAP

default-depth: Lair:2
{{
function flood(e) e.subst("a = w") end
}}

NAME: third
: flood(_G)
MAP
.a@
ENDMAP
"""
FROG = "L:c:TREE\n" + samples.FROG.replace("a.b", "acb")
FILES = {
    "crawl": (HELPED, ["default-depth: Orc", "{{ function fill() end }}", "SUBVAULT: a : inner"]),
    "frog": (FROG, ["L:c:RUBBLE", "W:9:*:1"]),
    "nxd": (samples.NXD, ["X:8:5:1:1", "# note"]),
    "angband4": (samples.ANGBAND, ["min-depth:4", "doors:2"]),
    "common": (samples.COMMON, ["weight = 3", "author = '''", "# note"]),
}
"""A text in each dialect, with lines to type into it."""


def random_edit(book, lines_to_type, dice):
    index = dice.randrange(len(book.vaults))
    vault = book.vaults[index]
    name = dice.choice(["first", "second", "other", "more"])
    cut = dice.choice([1, len(vault.lines), dice.randint(1, len(vault.lines))])
    typed = [*vault.lines[:cut], dice.choice(lines_to_type), *vault.lines[cut:]]
    edits = [
        lambda: book.replace(vault.with_glyph(1, 0, dice.choice(".#a"))),
        lambda: book.replace(editing.with_rows(vault, [*vault.rows, "..."])),
        lambda: book.replace(editing.with_lines(vault, typed)),
        lambda: book.replace(editing.with_lines(vault, typed)),
        lambda: book.replace(editing.with_lines(vault, vault.lines[:cut] + vault.lines[cut + 1 :])),
        lambda: book.replace(editing.renamed(book, vault, name)),
        lambda: editing.without(book, index),
        lambda: editing.duplicated(book, index, name)[0],
        lambda: with_new_vault(book, index, name)[0],
    ]
    return dice.choice(edits)()


def rolls_of(book):
    return [vault.roll(3, book) for vault in book.vaults]


@pytest.mark.parametrize("seed", [0, 1, 5])
@pytest.mark.parametrize("dialect", FILES)
def test_an_edited_book_behaves_as_its_bytes_do_and_equal_vaults_roll_alike(dialect, seed):
    text, lines_to_type = FILES[dialect]
    dice = random.Random(seed)
    book = read_book(text.encode())
    first_rolls = {}
    for _ in range(15):
        with suppress(dw.InputError):
            book = random_edit(book, lines_to_type, dice)
        fresh = read_book(book.to_bytes(), None, book.source.dialect.full_name)
        assert book == fresh
        assert rolls_of(book) == rolls_of(fresh)
        assert check_book(book, 4) == check_book(fresh, 4)
        for vault in book.vaults:
            roll = vault.roll(3)
            assert first_rolls.setdefault(vault, roll) == roll
    assert book.to_bytes() != text.encode()


@pytest.mark.parametrize(
    ("text", "old", "new", "index"),
    [
        (HELPED, "a = x", "a = l", 1),
        (HELPED, "a = w", "a = l", 2),
        (HELPED, "D:3", "D:9", 1),
        (HELPED, "Lair:2", "Lair:4", 2),
        (FROG, "TREE", "RUBBLE", 0),
    ],
)
def test_a_vault_changes_with_what_its_file_shares(text, old, new, index):
    before = read_book(text.encode()).vaults[index]
    after = read_book(text.replace(old, new).encode()).vaults[index]
    assert before.lines == after.lines
    assert before.roll() != after.roll()
    assert before != after


def test_a_vault_read_as_another_variant_is_another_vault():
    data = samples.NXD.encode()
    assert read_book(data).vaults[0] != read_book(data, None, "nxd:sil-q").vaults[0]


def test_painting_keeps_the_neighbours_themselves():
    book = read_book(HELPED.encode())
    painted = book.replace(book.vaults[1].with_glyph(0, 0, "x"))
    assert painted.vaults[0] is book.vaults[0]
    assert painted.vaults[2] is book.vaults[2]
    assert read_book(painted.to_bytes()).vaults[::2] == book.vaults[::2]


def test_widening_a_map_leaves_the_neighbours_equal():
    book = read_book(HELPED.encode())
    wider = editing.with_rows(book.vaults[1], [f"{row}." for row in book.vaults[1].rows])
    assert book.replace(wider).vaults[::2] == book.vaults[::2]


def test_a_book_takes_a_vault_from_another_state_of_its_file(write):
    old = dw.open_vaults(write("a.des", HELPED))
    new = dw.open_vaults(write("a.des", HELPED.replace("a = x", "a = l")))
    mixed = new.replace(old.vaults[1].with_glyph(1, 1, "."))
    assert mixed.vaults[1].roll().rows[1] == "..llll."
    with pytest.raises(dw.InputError, match="not from this book"):
        new.replace(dw.open_vaults(write("b.des", HELPED)).vaults[0])


def test_a_floor_follows_a_changed_helper(write):
    def floor_with(glyph):
        book = dw.open_vaults(write("a.des", HELPED.replace("a = x", f"a = {glyph}")))
        return "".join(dw.generate(seed=1, vaults=[book.vaults[1]]).rows)

    assert floor_with("w").count("~") > floor_with("x").count("~")


def test_text_that_would_swallow_the_next_vault_is_rejected():
    book, _ = editing.duplicated(read_book(samples.COMMON.encode()), 0, "twin")
    unclosed = ["[[vault]]\n", "map = '''\n"]
    with pytest.raises(dw.InputError, match="swallow the next vault"):
        editing.with_lines(book.vaults[0], unclosed)
    assert editing.with_lines(book.vaults[1], unclosed).lines == tuple(unclosed)


def test_a_line_that_holds_two_is_split_as_its_bytes_are():
    book = read_book(HELPED.encode())
    last = book.vaults[-1]
    edited = book.replace(editing.with_lines(last, [*last.lines, "# one\n# two\n"]))
    assert edited == read_book(edited.to_bytes())
