import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import delvewright as dw
from delvewright.vault.dialect import Kind
from delvewright.vault.reading import read_book
from tests import samples

AS_SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: f"{text}\n# caf\xe9 au lait\n".encode("latin-1"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize("name", samples.ALL)
@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_alike_and_loses_nothing(write, name, saved):
    data, clean = saved(samples.ALL[name]), read_book(samples.ALL[name].encode())
    book = dw.open_vaults(write(name, data))
    assert [vault.rows for vault in book.vaults] == [vault.rows for vault in clean.vaults]
    assert (book.to_bytes(), book.problems) == (data, ())
    edited = book.replace(book.vaults[0].with_glyph(1, 1, "#")).to_bytes()
    assert sum(a != b for a, b in zip(data, edited, strict=True)) == 1


def test_the_dialect_is_told_from_the_content(write):
    dialects = [dw.open_vaults(write("any.txt", text)).dialect for text in samples.ALL.values()]
    assert dialects == ["crawl", "angband4", "kharne"]


def test_crawl_names_lines_and_sizes():
    vaults = read_book(samples.CRAWL.encode()).vaults
    assert [(v.name, v.line, v.width, v.height) for v in vaults] == [
        ("plain_cell", 2, 5, 3),
        ("lua_only", 12, 0, 0),
        ("[bold]brackets[/]", 19, 7, 1),
    ]


def test_the_legend_follows_the_vaults_own_directives():
    legend = read_book(samples.CRAWL.encode()).vaults[0].legend
    assert [legend[glyph] for glyph in "2A?"] == [
        (Kind.MONSTER, "bat"),
        (Kind.FEATURE, "altar_zin"),
        (Kind.RANDOM, "SUBST .x"),
    ]


def test_painting_past_a_short_row_pads_only_that_row():
    book = read_book(samples.CRAWL.encode())
    edited = book.replace(book.vaults[0].with_glyph(4, 2, "x"))
    assert edited.to_bytes().decode() == samples.CRAWL.replace("xx@\n", "xx@ x\n")


@pytest.mark.parametrize(
    ("text", "square", "glyph", "cause"),
    [
        (samples.CRAWL, (9, 0), "x", "off the 5x3 map"),
        (samples.CRAWL, (0, 0), "\n", "one printable character"),
        (samples.CRAWL, (0, 0), "é", "ASCII"),
        (samples.KHARNE, (0, 0), "x", "no glyph 'x'"),
        ("NAME: a\nMAP\nxx\nENDMAx\nENDMAP\n", (5, 1), "P", "no longer read"),
    ],
)
def test_a_glyph_that_would_damage_the_file_is_refused(text, square, glyph, cause):
    with pytest.raises(dw.InputError, match=cause):
        read_book(text.encode()).vaults[0].with_glyph(*square, glyph)


def test_one_broken_vault_hides_no_other():
    book = read_book(b"NAME: a\nMAP\nxx\nNAME: b\nMAP\nx\nENDMAP\n")
    assert [vault.name for vault in book.vaults] == ["a", "b"]
    assert ["ENDMAP" in problem.message for problem in book.problems] == [True]


def test_a_folder_yields_its_vault_files_and_warns_of_the_unreadable(write, tmp_path):
    for name, text in samples.ALL.items():
        write(f"sub/{name}", text)
    write("notes.txt", "Nothing here.")
    write("broken.des", bytes(200))
    library = dw.open_library(tmp_path)
    assert (len(library.books), len(library.vaults)) == (3, 5)
    assert [problem.path.name for problem in library.problems] == ["broken.des"]


LINES = st.sampled_from([line for text in samples.ALL.values() for line in text.splitlines(True)])


@settings(max_examples=300)
@given(st.lists(LINES | st.text(max_size=4), max_size=14), st.sampled_from(" #x.:\\{"))
def test_any_jumble_is_refused_or_kept_whole(lines, glyph):
    data = "".join(lines).encode()
    try:
        book = read_book(data)
    except dw.InputError:
        return
    assert book.to_bytes() == data
    assert all(problem.line for problem in book.problems)
    for vault in book.vaults:
        assert set("".join(vault.rows)) <= vault.legend.keys()
        try:
            edited = book.replace(vault.with_glyph(0, 0, glyph))
        except dw.InputError:
            continue
        assert [v.rows for v in read_book(edited.to_bytes()).vaults] == [
            v.rows for v in edited.vaults
        ]


def test_angband_spaces_count_only_up_to_the_declared_width():
    data = samples.ANGBAND.replace("%.$&%", "%.$& ").replace("\n", "  \n").encode()
    book = read_book(data)
    assert (book.vaults[0].rows, book.to_bytes()) == (("%%%%%", "%.$& ", "%%%%%"), data)


@pytest.mark.parametrize(
    ("directives", "meaning"),
    [
        ("SUBST: B : +.", (Kind.RANDOM, "SUBST +.")),
        ("SUBST: B = c:20 v", (Kind.HARD_WALL, "SUBST c:20 v")),
        ("SUBST: B = B.", (Kind.FEATURE, "temple altar; SUBST B.")),
        ("SHUFFLE: AB\nSUBVAULT: B : cell", (Kind.RANDOM, "SUBVAULT cell; SHUFFLE AB")),
        ("KFEAT: B = x", (Kind.WALL, "rock wall")),
        ("KITEM: B = %\nKMONS: B = rat", (Kind.MONSTER, "rat; KITEM %")),
    ],
)
def test_the_legend_drops_a_default_that_the_vault_overrides(directives, meaning):
    book = read_book(f"NAME: a\n{directives}\nMAP\nB\nENDMAP\n".encode())
    assert book.vaults[0].legend["B"] == meaning
