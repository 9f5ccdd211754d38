"""Plain grids open whole with their author's own glyphs, and Kharne's stay Kharne's."""

import ast
import random

import pytest

import delvewright as dw
from delvewright.vault import editing
from delvewright.vault.library import caveats_of, read_book

WHOLE = {
    "few of Kharne's glyphs": ["#########", "~  g    ~", "o   O   o", "~~~~o~~~~"],
    "one glyph of its own": ["#####", "#.g.#", "#####"],
    "an odd first row": ["~~~~~", "#####", "#...#", "#####"],
    "an odd last row": ["#####", "#...#", "#####", "g g g"],
    "ragged": ["#.....#", "#..#", "###", "#"],
    "indented": ["  ###", " ##.##", "##...##", " ##.##", "  ###"],
    "rows of spaces": ["     ", " ^^^ ", " ^!^ ", "     "],
    "words in the rows": ["#######", "# orc #", "#goblin#", "#######"],
    "letters": ["abcd", "efgh", "ijkl"],
    "digits": ["1111", "1001", "1111"],
    "grass": ['"""""', '".g."', '"""""'],
    "box drawing": ["┌───┐", "│ ☺ │", "└─ ─┘"],
    "emoji": ["🌲🌲🌲", "🌲🐺🌲", "🌲🌲🌲"],
}
ROOM = ("#####", "#.g.#", "##+##")
IN_CODE = {
    "python": 'room = [\n    "#####",\n    "#.g.#",  # lair\n    "##+##"\n]\n',
    "tight": "room = ['#####',\n        '#.g.#',\n        '##+##']\n",
    "c": 'char *room[] = {\n"#####\\n"\n"#.g.#\\n"\n"##+##\\n"\n};\n',
    "rust": 'const room: &str = "\n#####\n#.g.#\n##+##\n";\n',
    "one string": 'room = """#####\n#.g.#\n##+##"""\n',
}
SEVERAL = """\
Goblin camp
#####
#.g.#
#####

; 2

#######
#  Z  #
#######
Z = zombie

####
#ab#
####
# The end
###
#c#
###
"""


def opened(text):
    return read_book(text.encode())


@pytest.mark.parametrize("rows", WHOLE.values(), ids=WHOLE)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_grid_opens_whole_and_no_glyph_is_a_fault(write, rows, ending):
    data = ending.join([*rows, ""]).encode()
    book = dw.open_vaults(path := write("prefab.txt", data))
    assert book.dialect == "plain"
    assert [list(vault.drawn) for vault in book.vaults] == [rows]
    assert book.to_bytes() == data
    assert list(dw.check(path)) == []


def test_a_row_is_never_set_aside_without_a_word():
    dice = random.Random(5)
    for _ in range(300):
        glyphs = dice.sample("#.+ ~gaoeT\"'-=/*;:1%,", dice.randint(2, 8))
        inside = ("".join(dice.choices(glyphs, k=7)) for _ in range(dice.randint(1, 5)))
        lines = ["#######", "#.....#", "#######", *inside]
        book = opened("\n".join(lines))
        rows = sum(vault.height for vault in book.vaults)
        assert rows == len(lines) or caveats_of(book), lines


def test_several_grids_are_named_by_their_titles_and_the_other_lines_are_mentioned():
    book = opened(SEVERAL)
    assert [(v.width, v.height) for v in book.vaults] == [(5, 3), (7, 3), (4, 3), (3, 3)]
    assert [book.vaults[n].name for n in (0, 1, 3)] == ["Goblin camp", "2", "The end"]
    assert [caveat.message[:25] for caveat in caveats_of(book)] == ["lines 1, 6, 11, 16 are ke"]


def test_two_grids_of_kharnes_glyphs_are_not_run_together():
    book = opened("#####\n#...#\n#####\n\n#####\n#.,.#\n#####\n")
    assert [vault.height for vault in book.vaults] == [3, 3]


@pytest.mark.parametrize(
    "text",
    [
        "#####\n+.3,#\n#...#\n#####\n",
        "#####\n\n+.3,#\n\n#...#\n\n#####\n",
        "#####\n+.3,#\n\n#...#\n#####\n",
        "My vault\n========\n\n#####\n+.3,#\n#...#\n#####\nThanks for reading!\n",
        "#####\n+x3,#\n#...#\n#####\n",
    ],
)
def test_a_kharne_grid_stays_kharnes(text):
    book = opened(text)
    assert book.dialect == "kharne"
    assert book.vaults[0].height == 4


def test_the_prose_round_a_kharne_grid_is_mentioned(write):
    (warning,) = dw.open_library(write("a.txt", "My vault\n#####\n+.3,#\n#####\n")).problems
    assert "line 1 is kept as text" in warning.message


@pytest.mark.parametrize("text", IN_CODE.values(), ids=IN_CODE)
def test_rows_in_source_code_are_painted_in_place(text):
    book = opened(text)
    (vault,) = book.vaults
    assert (vault.name, vault.rows) == ("room", ROOM)
    painted = book.replace(vault.with_glyph(2, 1, "Ω"))
    assert painted.to_bytes().decode() == text.replace(".g.", ".Ω.")


@pytest.mark.parametrize("name", ["python", "tight", "one string"])
@pytest.mark.parametrize("rows", [["###", "#g#"], ["######", "#.g..#", "#....#", "######"]])
def test_resized_source_code_still_spells_the_rows(name, rows):
    book = opened(IN_CODE[name])
    resized = book.replace(editing.with_rows(book.vaults[0], rows)).to_bytes().decode()
    value = ast.literal_eval(resized.removeprefix("room = "))
    assert (value.split("\n") if isinstance(value, str) else value) == rows


@pytest.mark.parametrize("glyph", '"\\')
def test_a_glyph_that_would_break_a_string_is_refused(glyph):
    with pytest.raises(dw.InputError):
        opened(IN_CODE["python"]).vaults[0].with_glyph(1, 1, glyph)


@pytest.mark.parametrize("index", range(4))
def test_resizing_one_grid_leaves_the_others(index):
    book = opened(SEVERAL)
    wanted = [vault.rows for vault in book.vaults]
    wanted[index] = tuple(f"{row}#" for row in (*wanted[index], wanted[index][-1]))
    resized = book.replace(editing.with_rows(book.vaults[index], wanted[index]))
    assert [vault.rows for vault in read_book(resized.to_bytes()).vaults] == wanted


def test_a_grid_can_be_named_copied_and_joined_by_a_new_one():
    book = opened("\n".join(ROOM))
    book = book.replace(editing.renamed(book, book.vaults[0], "Den"))
    book, index = editing.duplicated(book, 0, "Second den")
    book, _ = editing.with_new_vault(book, index, "Hall")
    again = read_book(book.to_bytes())
    assert [(v.name, v.height) for v in again.vaults] == [
        ("Den", 3),
        ("Second den", 3),
        ("Hall", 9),
    ]


@pytest.mark.parametrize("text", [SEVERAL, *IN_CODE.values()])
def test_it_comes_back_from_the_common_format_as_it_was(write, tmp_path, text):
    there = dw.convert(write("a.txt", text), tmp_path / "a.vault.toml")
    assert all("assumed" in loss.message for loss in there.losses)
    assert len(there.losses) == there.converted
    dw.convert(tmp_path / "a.vault.toml", tmp_path / "b.txt")
    assert (tmp_path / "b.txt").read_text() == text


def test_conversion_says_what_it_assumed_and_what_it_lost(write, tmp_path):
    result = dw.convert(write("a.txt", "WWWWW\nW.g.W\nWW+WW\n"), tmp_path / "a.des")
    assert "'W' for hard wall" in result.losses[0].message
    crawl = write("b.des", "NAME: a\nMAP\nxxxx\nxT.+\nxxxx\nENDMAP\n")
    result = dw.convert(crawl, tmp_path / "b.txt", "plain")
    assert any("fountain became floor" in loss.message for loss in result.losses)
    (vault,) = dw.open_vaults(tmp_path / "b.txt").vaults
    assert (vault.dialect, vault.name, vault.rows) == ("plain", "a", ("####", "#..+", "####"))


def test_it_can_be_stamped_into_a_floor():
    book = opened("Den\n┌───┐\n│ ☺ │\n└─ ─┘\n")
    floor = dw.generate(vaults=book.vaults)
    assert [vault.name for vault in floor.vaults] == ["Den"]


def test_a_folders_texts_and_data_files_are_no_vaults(write, tmp_path):
    prose = "This is how to build the game.\n" * 8
    write("README.txt", f"Building\n========\n\n{prose}\n+---+\n| @ |\n+---+\n")
    write("items.txt", "N:1:Torch\nG:~:u\nW:1:0:30:2\n\nN:2:Lamp\nG:~:U\nW:3:0:50:9\n")
    write("flavor.txt", "N:1:45\nG:=:v\nD:Amethyst\n\nN:2:45\nG:=:g\nD:Beryl\n")
    write("rooms.txt", SEVERAL)
    library = dw.open_library(tmp_path)
    assert [book.path.name for book in library.books] == ["rooms.txt"]
    assert "README.txt: is mostly text" in str(library.problems[-1])
    assert dw.open_vaults(tmp_path / "README.txt").vaults[0].height == 3


@pytest.mark.parametrize("name", ["Goblin", "Big dog", "Crypt 2"])
def test_a_hash_comment_as_wide_as_its_grid_is_its_title(name):
    rows = ("#" * (len(name) + 2), f"#{'g':.^{len(name)}}#", "#" * (len(name) + 2))
    (vault,) = opened("\n".join([f"# {name}", *rows, ""])).vaults
    assert (vault.name, vault.rows) == (name, rows)


def test_a_title_behind_two_slashes_needs_no_warning(write):
    assert not dw.open_library(write("a.txt", "// Crypt\n#####\n#.z.#\n##+##\n")).problems
