"""A command that is typed by mistake loses nothing, and gets a helpful answer."""

import pytest

from delvewright.core import shipped

FEUD = shipped.DUNGEONS / "feud.toml"
LUA = shipped.VAULTS / "crawl_lua_sample.des"
FORDS = ("show", LUA, "delvewright_three_fords")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (("convert", shipped.VAULTS / "angband_sample.txt"), "mine.des"),
        (("generate", "-o"), "mine.toml"),
        (("simulate", FEUD, "--seconds", 1, "--save"), "mine.toml"),
    ],
)
def test_a_file_that_a_command_replaces_is_kept(cli, tmp_path, command, name):
    out = tmp_path / name
    for number, text in enumerate(("first", "second"), 1):
        out.write_text(text)
        status, _, err = cli(*command, out)
        assert status == 0
        assert f"{name}.~{number}~" in err
    assert "kept" not in cli(*command, out)[2]
    assert [backup.read_text() for backup in sorted(tmp_path.glob("*~"))] == ["first", "second"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("generate", shipped.DEFAULT_CONSTANTS), "name it with --constants"),
        (("generate", "--constants", FEUD), "is a sheet, where a constants file is needed"),
        ((*FORDS, "--branch", "Lair:3", "--depth", 2), "disagree"),
    ],
)
def test_a_mix_up_gets_one_line(cli, arguments, message):
    status, _, err = cli(*arguments)
    assert status == 2
    assert message in err
    assert len(err.splitlines()) == 1


def test_a_level_is_taken_as_it_is_printed(as_json, cli):
    assert as_json(*FORDS, "--branch", "Lair:3")["place"] == "Lair:3"
    assert "has 5 levels" in cli(*FORDS, "--branch", "lair", "--depth", 99)[2]


def test_help_is_a_word_too(cli):
    assert cli("help", "sweep")[:2] == cli("sweep", "--help")[:2]
    assert cli("help")[:2] == cli("--help")[:2]
