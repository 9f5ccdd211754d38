"""What the commands say of unknown variants, plain grids and other games' files."""

import os
import sys

import pytest

from tests.vault.test_other_games import FOREIGN, UNKNOWN


@pytest.mark.parametrize("command", [["check"], ["list"], ["show", "--line", "1"]])
def test_an_unknown_variant_is_named_once(cli, write, command):
    status, out, err = cli(*command, write("vault.txt", UNKNOWN["a glyph by habit"]))
    assert status == 0
    assert (out + err).count("unknown variant") == 1
    assert "--dialect nxd:" in out + err


@pytest.mark.parametrize("command", ["check", "list", "show"])
@pytest.mark.parametrize("name", FOREIGN)
def test_another_games_file_gets_one_refusal(cli, write, command, name):
    data, game = FOREIGN[name]
    status, out, err = cli(command, write(name, data))
    assert (status, out) == (2, "")
    assert [game in line for line in err.splitlines()] == [True]


def test_show_says_that_a_plain_grids_meanings_are_assumed(cli, write):
    _, out, err = cli("show", write("den.txt", "#####\n#.g.#\n~~~~~\n"))
    assert out == "#####\n#.g.#\n~~~~~\n"
    assert "g  unknown; floor assumed (1)" in err
    assert "not exact" in err


def test_a_name_keeps_its_letters_or_the_loss_is_listed(cli, write, tmp_path):
    path = write("a.vault.toml", "format = 1\n[[vault]]\nname = 'Wächter'\nmap = '#+#'\n")
    assert "renamed W_chter" in cli("convert", path, tmp_path / "a.des")[1]
    cli("convert", path, tmp_path, "--to", "kharne")
    assert (tmp_path / "Wächter.txt").read_text() == "#+#\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only there may a file's name be any bytes")
def test_a_question_mark_is_never_written_without_a_word(cli, write, tmp_path):
    path = write(os.fsdecode(b"caf\xe9.txt"), "#+#\n#.#\n###\n")
    assert "became ?" in cli("convert", path, tmp_path / "out.txt", "--to", "frog")[1]


def test_check_does_not_call_a_plain_grid_fine(cli, write):
    status, out, err = cli("check", write("den.txt", "#####\n#.g.#\n#####\n"))
    assert (status, out) == (0, "")
    assert "not checked" in err.splitlines()[-1]
