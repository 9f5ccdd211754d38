"""Bytes become text in a fixed order, or in the encoding that the user names, and go back whole."""

import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright import cli
from delvewright.core.errors import InputError
from delvewright.core.text import decode
from delvewright.workspace.workspace import Workspace

VAULT = "format = 1\n# {}\n[[vault]]\nname = \"{}\"\nmap = '''\n#####\n#...#\n##+##\n'''\n"
GERMAN = VAULT.format("Der Raum ist „groß“", "Wächter")
RUSSIAN = VAULT.format("Склеп", "Страж")


def test_windows_1252_is_not_taken_for_utf_8_because_two_of_its_bytes_could_be(write):
    path = write("german.vault.toml", GERMAN.encode("cp1252"))
    book = dw.open_vaults(path)
    assert book.vaults[0].name == "Wächter"
    assert book.to_bytes() == path.read_bytes()


@given(
    st.sampled_from([b"", codecs.BOM_UTF8]),
    st.lists(st.sampled_from(["é".encode(), b"a", b"\xe4", b"\x81", b"\xdf\x93", b"\r", b"\n"])),
)
def test_any_mix_of_bytes_goes_back_as_it_came(mark, pieces):
    data = mark + b"".join(pieces)
    text, encoding = decode(data)
    assert encoding.encode(text) == data
    assert "\ufffd" not in text


def test_an_empty_file_is_read_without_a_word(caplog):
    assert decode(b"")[0] == ""
    assert caplog.records == []


@pytest.mark.parametrize("name", ["cp1251", "KOI8-R", "Shift-JIS", "utf-16-le"])
def test_a_named_encoding_is_read_and_saved(write, name):
    path = write("crypt.vault.toml", RUSSIAN.encode(name))
    book = dw.open_vaults(path, encoding=name)
    assert book.vaults[0].name == "Страж"
    assert book.to_bytes() == path.read_bytes()
    assert dw.check(path, encoding=name) == dw.check(write("crypt.vault.toml", RUSSIAN.encode()))


def test_a_byte_order_mark_wins_over_the_named_encoding():
    assert decode(RUSSIAN.encode("utf-8-sig"), None, "cp1251")[0] == RUSSIAN


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (RUSSIAN.encode("cp1251"), "utf-8", r"crypt.vault.toml:2: .*is not utf-8 text: byte 0xd1"),
        (b"# \x87\x90\n", "cp932", "would not be saved byte for byte as cp932"),
        (b"", "klingon", "'klingon' is not the name of an encoding"),
        (b"", "base64", "'base64' is not the name of an encoding"),
    ],
)
def test_a_wrong_encoding_is_refused(write, data, name, message):
    with pytest.raises(InputError, match=message):
        dw.open_vaults(write("crypt.vault.toml", data), encoding=name)


@pytest.fixture
def russian_sheet(write):
    write("crypt.vault.toml", RUSSIAN.encode("cp1251"))
    write("crypt.constants", "# Склеп\njoinDist = 5\n".encode("cp1251"))
    write("beasts.toml", '[[monster]]\nname = "Упырь"\nhealth = 9\n'.encode("cp1251"))
    files = 'vaults = ["crypt.vault.toml"]\nconstants = "crypt.constants"\nbestiary = "beasts.toml"'
    return write("crypt.toml", f'format = 1\nname = "Склеп"\n{files}\n'.encode("cp1251"))


def test_the_files_that_a_sheet_names_are_read_in_its_encoding(russian_sheet):
    dungeon = dw.open_dungeon(russian_sheet, encoding="cp1251")
    assert dungeon.sheet.name == "Склеп"
    assert dungeon.pool.vaults[0].name == "Страж"
    assert "Упырь" in [species.name for species in dungeon.sheet.bestiary]


def test_the_app_edits_and_reloads_in_the_named_encoding(russian_sheet):
    workspace = Workspace([russian_sheet], encoding="cp1251")
    constants = workspace.files.constants_document
    workspace.dungeon.edit_constants(constants.text + "# Ход\n")
    workspace.save(constants, constants.path)
    assert constants.path.read_text("cp1251") == "# Склеп\njoinDist = 5\n# Ход\n"
    vaults = workspace.editor.ref.document
    vaults.path.write_text(RUSSIAN.replace("Страж", "Дверь"), "cp1251")
    vaults.reload()
    assert workspace.editor.vault.name == "Дверь"
    workspace.close()


def test_the_commands_take_an_encoding(russian_sheet, capsys):
    def run(*words):
        with pytest.raises(SystemExit) as leaving:
            cli.main([*map(str, words), "--encoding", "cp1251", "--json"])
        assert not leaving.value.code
        return json.loads(capsys.readouterr().out)

    vaults = russian_sheet.with_name("crypt.vault.toml")
    assert run("list", vaults)["vaults"][0]["name"] == "Страж"
    assert run("show", vaults)["name"] == "Страж"
    crawl = vaults.with_name("crypt.toml.des")
    assert run("convert", vaults, crawl)["converted"] == 1
    assert run("simulate", russian_sheet, "--seconds", "0")["steps"] == 0
