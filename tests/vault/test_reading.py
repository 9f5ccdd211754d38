"""Reading vault files as people save them, and painting them without loss."""

import codecs

import pytest

import delvewright as dw
from delvewright.vault.library import read_book
from delvewright.vault.tiles import Kind
from tests import samples

AS_SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: f"{text}\n# caf\xe9 au lait\n".encode("latin-1"),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}


@pytest.mark.parametrize("name", samples.ALL)
@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_people_save_it_reads_alike_and_loses_nothing(write, name, saved):
    data = saved(samples.ALL[name])
    clean = read_book(samples.ALL[name].encode())
    book = dw.open_vaults(write(name, data))
    assert [vault.rows for vault in book.vaults] == [vault.rows for vault in clean.vaults]
    assert book.to_bytes() == data
    assert book.problems == ()
    edited = book.replace(book.vaults[0].with_glyph(1, 1, "^")).to_bytes()
    assert sum(a != b for a, b in zip(data, edited, strict=True)) == 1


def test_the_dialect_is_detected_from_the_content(write):
    dialects = [dw.open_vaults(write("any.txt", text)).dialect for text in samples.ALL.values()]
    assert dialects == ["crawl", "angband4", "kharne", "angband4", "nxd", "frog", "common"]


def test_a_crawl_map_has_its_name_line_and_size():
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
    assert len(library.books) == 7
    assert len(library.vaults) == 9
    assert [problem.path.name for problem in library.problems] == ["broken.des"]


def test_angband_spaces_count_only_up_to_the_declared_width():
    data = samples.ANGBAND.replace("%.$&%", "%.$& ").replace("\n", "  \n").encode()
    book = read_book(data)
    assert book.vaults[0].rows == ("%%%%%", "%.$& ", "%%%%%")
    assert book.to_bytes() == data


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


@pytest.mark.parametrize("name", samples.ALL)
def test_a_blank_line_between_rows_is_read_past(name):
    spaced = read_book(samples.ALL[name].replace("\n", "\n\n").encode())
    clean = read_book(samples.ALL[name].encode())
    assert [vault.rows for vault in spaced.vaults] == [vault.rows for vault in clean.vaults]


@pytest.mark.parametrize("name", samples.ALL)
def test_a_line_of_prose_above_is_read_past(name):
    text = samples.ALL[name]
    prefaced = read_book(f"Here is my new vault.\n{text}".encode())
    clean = read_book(text.encode())
    assert [vault.rows for vault in prefaced.vaults] == [vault.rows for vault in clean.vaults]


def test_a_tab_is_expanded_as_the_game_does_and_kept_until_its_row_is_painted():
    data = samples.angband("  %%%", "%%%.%").replace("D:  ", "D:\t").encode()
    book = read_book(data)
    assert book.vaults[0].rows[0] == "  %%%"
    assert book.to_bytes() == data
    assert b"D:  %#%" in book.replace(book.vaults[0].with_glyph(3, 0, "#")).to_bytes()


@pytest.mark.parametrize(
    ("header", "variant"),
    [
        ("N:1:a\nX:7:5:1:3", "angband-3.0.6"),
        ("N:1:a\nX:6:5:1:3", "angband-3.5.1"),
        ("N:0:a\nX:7:5:1:3", "hengband"),
        ("V:2.8.1\nN:4:a\nX:7:5:1:3", "hengband"),
        ("N:1:a\nX:9:5:1:3", "unangband"),
        ("N:1:a\nX:10:5:1:3:0:9", "unangband"),
        ("N:1:a\nX:8:5:1:3:0:9", "oangband"),
        ("N:1:a\nM:A theme", "oangband"),
        ("N:1:a\nX:1:1:1:3:2:0", "templates"),
        ("N:1:a\nX:6:1:1", "sil-q"),
    ],
)
def test_the_variant_is_detected_from_the_header(header, variant):
    assert read_book(f"{header}\nD:%.%\n".encode()).variant == variant


def test_an_override_changes_what_the_glyphs_mean():
    meanings = [
        read_book(samples.NXD.encode(), None, name).vaults[0].legend["%"].text
        for name in ("nxd", "nxd:sil-q")
    ]
    assert meanings == ["outer wall: corridors may pierce it", "quartz"]
    with pytest.raises(dw.InputError, match="its variants are"):
        read_book(b"", None, "nxd:moria")


@pytest.mark.parametrize("name", sorted(samples.ALL.keys() - {"nook.txt"}))
def test_an_unknown_field_is_kept_and_is_not_fatal(name):
    lines = samples.ALL[name].splitlines(True)
    clean = read_book(samples.ALL[name].encode())
    lines.insert(clean.vaults[0].line, "mood = 3\n" if name.endswith("toml") else "MOOD:3\n")
    data = "".join(lines).encode()
    book = read_book(data)
    assert book.vaults[0].rows == clean.vaults[0].rows
    assert book.to_bytes() == data


def test_a_list_of_monsters_is_no_vault_file():
    with pytest.raises(dw.InputError, match="holds no vault"):
        read_book(b"N:1:Mouse\nG:r:w\nD:It is small and it has a tail.\n")


def test_kharnes_database_is_read_and_never_changed():
    data = samples.database(("Cell", 3, 2, ["X+X", "X&X"]))
    book = read_book(data)
    assert [(v.name, v.line, v.rows) for v in book.vaults] == [("Cell", 7, ("X+X", "X&X"))]
    assert book.dialect == "kharne-db"
    assert book.to_bytes() == data
    with pytest.raises(dw.InputError, match="read only"):
        book.vaults[0].with_glyph(0, 0, ".")
    with pytest.raises(dw.InputError, match="damaged"):
        read_book(data[:200])


@pytest.mark.parametrize(
    "written", ["['#+#', '#.#']", '[\n  "#+#", # it\'s a door\n  "#.#",\n]', '"""#+#\n#.#"""']
)
def test_a_common_map_can_be_painted_however_it_is_quoted(written):
    text = f"format = 1\n[[vault]]\nname = 'a'\nmap = {written}\n"
    book = read_book(text.encode())
    assert book.replace(book.vaults[0].with_glyph(1, 1, ",")).to_bytes().decode() == text.replace(
        "#.#", "#,#"
    )


def test_a_broken_common_vault_is_placed_and_hides_no_other():
    text = (
        samples.COMMON
        + "[[vault]]\nname = 'b'\nmap = '#'\nweight = 'x'\n[[vault]]\nname = 'c'\nmap = \n"
    )
    book = read_book(text.encode())
    assert [(vault.name, vault.width) for vault in book.vaults] == [("Well", 5), ("b", 1), ("c", 0)]
    assert [problem.line for problem in book.problems] == [22, 25]
