"""The manual's example of a dialect, installed as a plug-in."""

import json

import pytest

import delvewright as dw
from tests import samples

ROOMS = """\
Two rooms of ours.

== Cellar ==
|WWDWW
|W.m~W
|WWWWW

== Cell ==
|WDWWW
|W.W.W
|WWWWW
"""
OPEN = """
import delvewright as dw
from delvewright.vault import editing

book = dw.open_vaults("own.rooms")
"""


@pytest.fixture
def installed(plugin, write):
    write("own.rooms", ROOMS)
    return plugin("dialect")


def text_after(installed, edit):
    """Return the file's text after `edit`, an expression that gives a book."""
    return installed.python(f"{OPEN}\nprint(({edit}).to_bytes().decode(), end='')").stdout


def test_its_files_are_found_in_a_folder_and_listed(installed):
    listed = installed.command("list", ".").stdout.splitlines()
    assert [line.split()[:3] for line in listed] == [
        ["Cellar", "5x3", "rooms"],
        ["Cell", "5x3", "rooms"],
    ]


def test_painting_changes_one_character(installed):
    painted = text_after(installed, "book.replace(book.vaults[0].with_glyph(1, 1, '~'))")
    assert painted == ROOMS.replace("W.m~W", "W~m~W")


def test_renaming_changes_only_the_name(installed):
    renamed = text_after(installed, "book.replace(editing.renamed(book, book.vaults[1], 'Pit'))")
    assert renamed == ROOMS.replace("== Cell ==", "== Pit ==")


def test_a_rename_that_the_default_cannot_do_is_an_error(installed, write):
    write("own.rooms", ROOMS.replace("Cellar", "="))
    program = f"{OPEN}\ntry: editing.renamed(book, book.vaults[0], 'Pit')\n"
    program += "except dw.InputError as error: print(error)"
    assert installed.python(program).stdout.startswith("own.rooms:3: ")


def test_a_vault_is_added_and_resized(installed):
    added = text_after(installed, "editing.with_new_vault(book, 1, 'Hall')[0]")
    assert added.startswith(f"{ROOMS}\n== Hall ==\n|{'W' * 15}\n|W.")
    smaller = text_after(installed, "book.replace(editing.with_rows(book.vaults[1], ['D.']))")
    assert smaller.endswith("== Cell ==\n|D.\n")


def test_it_is_linted(installed):
    report = json.loads(installed.command("check", "own.rooms", "--json").stdout)
    found = [(finding["vault"], finding["rule"], finding["line"]) for finding in report["findings"]]
    assert found == [("Cell", "closet", 10)]


def test_it_converts_to_another_game(installed, tmp_path):
    installed.command("convert", "own.rooms", "out.des")
    assert dw.open_vaults(tmp_path / "out.des").vaults[0].rows == ("xx+xx", "x.0wx", "xxxxx")


def test_another_game_converts_to_it_and_the_losses_are_listed(installed, write, tmp_path):
    write("in.des", samples.crawl("", "x+x", "x$x", "xwx"))
    losses = installed.command("convert", "in.des", "out.rooms").stdout
    assert (tmp_path / "out.rooms").read_text() == "== test ==\n|WDW\n|W.W\n|W~W\n\n"
    assert losses == "test: 1 square of gold became floor (.)\n"


def test_it_comes_back_whole_from_the_common_format(installed, tmp_path):
    installed.command("convert", "own.rooms", "own.vault.toml")
    installed.command("convert", "own.vault.toml", "back.rooms")
    assert (tmp_path / "back.rooms").read_text() == ROOMS


def test_it_is_stamped_into_a_floor(installed):
    program = f"{OPEN}\nprint(*(v.name for v in dw.generate(vaults=book.vaults[:1]).vaults))"
    assert "Cellar" in installed.python(program).stdout


def test_an_incomplete_dialect_is_not_registered():
    class Half(dw.Dialect):
        name = "half"

    with pytest.raises(dw.InputError, match="Half must define read_record, recognises"):
        dw.register_dialect(Half)
