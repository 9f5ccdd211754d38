"""What a newcomer types by mistake."""

import pytest

from delvewright.core import shipped

FEUD, LUA = shipped.DUNGEONS / "feud.toml", shipped.VAULTS / "crawl_lua_sample.des"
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
        assert (status, f"{name}.~{number}~" in err) == (0, True)
    assert "kept" not in cli(*command, out)[2]
    assert [each.read_text() for each in sorted(tmp_path.glob("*~"))] == ["first", "second"]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("generate", shipped.DEFAULT_CONSTANTS), "name it with --constants"),
        (("generate", "--constants", FEUD), "is a sheet, where a constants file is needed"),
        ((*FORDS, "--branch", "Lair:3", "--depth", 2), "disagree"),
    ],
)
def test_a_mix_up_gets_one_line(cli, arguments, told):
    status, _, err = cli(*arguments)
    assert (status, told in err, len(err.splitlines())) == (2, True, 1)


def test_a_level_is_taken_as_it_is_printed(as_json, cli):
    assert as_json(*FORDS, "--branch", "Lair:3")["place"] == "Lair:3"
    assert "has 5 levels" in cli(*FORDS, "--branch", "lair", "--depth", 99)[2]


def test_help_is_a_word_too(cli):
    assert cli("help", "sweep")[:2] == cli("sweep", "--help")[:2]
    assert cli("help")[:2] == cli("--help")[:2]
