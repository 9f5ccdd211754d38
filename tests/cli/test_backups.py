"""Whatever a command replaces is kept, unless it is an export that nobody has touched."""

import os
import stat

import pytest

import delvewright as dw
from delvewright.core import shipped
from delvewright.dungeon.exports import FORMATS
from tests import samples

FEUD = shipped.DUNGEONS / "feud.toml"
SAMPLE = shipped.VAULTS / "angband_sample.txt"
GENERATE = ("generate", "--size", "30x20", "-o")
USERS_FILES = [
    samples.ANGBAND.encode(),
    FEUD.read_bytes(),
    shipped.BESTIARY.read_bytes(),
    b"joinDist = 3\n",
    b"####\n#..#\n####\n",
    b"<<<<<<< HEAD\n\x00\xff",
]


def copies_in(folder):
    return [path.read_bytes() for path in sorted(folder.glob("*~"))]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_keeps_any_file_of_the_users(cli, write, tmp_path, suffix):
    for number, content in enumerate(USERS_FILES, 1):
        out = write(f"mine{suffix}", content)
        status, _, err = cli(*GENERATE, out)
        assert status == 0
        assert f"kept as {out}.~{number}~" in err
    assert copies_in(tmp_path) == USERS_FILES


@pytest.mark.parametrize("suffix", [suffix for suffix in FORMATS if suffix != ".toml"])
def test_an_earlier_export_is_kept_only_once_it_has_been_edited(cli, tmp_path, suffix):
    out = tmp_path / f"floor{suffix}"
    for seed in (1, 2, 3):
        cli(*GENERATE, out, "--seed", seed)
    assert copies_in(tmp_path) == []
    out.write_bytes(edited := out.read_bytes() + b" ")
    cli(*GENERATE, out)
    assert copies_in(tmp_path) == [edited]


def test_an_export_that_was_copied_elsewhere_is_the_users(cli, write, tmp_path):
    cli(*GENERATE, tmp_path / "floor.txt")
    prefab = write("prefab.txt", content := (tmp_path / "floor.txt").read_bytes())
    cli(*GENERATE, prefab, "--seed", 2)
    assert copies_in(tmp_path) == [content]


def test_each_version_of_a_sheet_is_kept_once(cli, tmp_path):
    for seed in (1, 2, 1, 2, 1):
        cli(*GENERATE, tmp_path / "floor.toml", "--seed", seed)
    assert len(set(copies_in(tmp_path))) == len(copies_in(tmp_path)) == 2


@pytest.mark.skipif(os.name != "posix", reason="Windows has its state folder elsewhere")
def test_exports_work_with_no_state_folder(cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(write("not a folder", "")))
    assert [cli(*GENERATE, tmp_path / "a.txt", "--seed", seed)[0] for seed in (1, 2)] == [0, 0]
    assert len(copies_in(tmp_path)) == 1


def test_the_picture_beside_a_tiled_map_is_kept_too(write, tmp_path):
    picture = write("delvewright-tiles.png", b"my own tiles")
    _, side = dw.export(dw.open_dungeon(size=(30, 20)), tmp_path / "a.tmj")
    assert side.path == picture
    assert side.backup.read_bytes() == b"my own tiles"


def test_a_copy_is_named_even_if_a_later_file_fails(cli, write, tmp_path):
    (tmp_path / "delvewright-tiles.png").mkdir()
    status, _, err = cli(*GENERATE, write("a.tmj", "mine"))
    assert status == 2
    assert "a.tmj.~1~" in err


@pytest.mark.skipif(os.name != "posix", reason="Windows has other permissions")
def test_a_copy_is_as_private_as_its_original(cli, write, tmp_path):
    out = write("mine.txt", "mine")
    out.chmod(0o600)
    cli(*GENERATE, out)
    assert stat.S_IMODE((tmp_path / "mine.txt.~1~").stat().st_mode) == 0o600


def test_a_file_that_cannot_be_replaced_gets_no_copy(cli, write, tmp_path):
    out = write("mine.txt", "mine")
    out.chmod(0o444)
    assert cli(*GENERATE, out)[0] == 2
    assert list(tmp_path.iterdir()) == [out]


def test_a_file_that_cannot_be_copied_is_not_replaced(cli, write):
    out = write("a" * 250 + ".txt", "mine")  # No room is left in the name.
    status, _, err = cli(*GENERATE, out)
    assert status == 2
    assert "no copy of it could be kept" in err
    assert out.read_text() == "mine"


def test_an_input_is_not_replaced_through_a_hard_link(cli, write, tmp_path):
    (tmp_path / "link.txt").hardlink_to(vaults := write("vaults.txt", samples.ANGBAND))
    assert cli(*GENERATE, tmp_path / "link.txt", "--vault", vaults)[0] == 2
    assert vaults.read_text() == samples.ANGBAND


MENDABLE = "NAME: a\nMAP\nxxx\nx&nbsp;@\nxxx\nENDMAP\n"


def test_a_repair_keeps_the_file_as_it_was(cli, write, tmp_path):
    path = write("a.des", MENDABLE)
    assert f"kept as {path}.~1~" in cli("check", path, "--fix")[2]
    assert path.read_text() != MENDABLE
    cli("check", tmp_path, "--fix")
    assert copies_in(tmp_path) == [MENDABLE.encode()]


def test_a_repair_from_python_says_where_the_copy_is(write):
    [mended] = dw.check(write("a.des", MENDABLE), fix=True).files
    assert mended.backup.read_text() == MENDABLE


def test_a_book_that_is_saved_over_another_file_keeps_it(write, tmp_path):
    book = dw.open_vaults(write("own.txt", samples.ANGBAND))
    edited = book.replace(book.vaults[0].with_glyph(1, 1, "*"))
    assert edited.save(book.path) is None
    assert edited.save(write("other.txt", "mine")).read_text() == "mine"
    assert copies_in(tmp_path) == [b"mine"]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((("simulate", FEUD, "--save"), name) for name in ("clip.gif", "log.json", "a.txt")),
        *((("convert", SAMPLE, "--to", "crawl"), n) for n in ("a.gif", "a.json", "a.toml", "a.gz")),
        (("convert", SAMPLE, "--to", "common"), "a.des"),
        (("convert", SAMPLE, "--to", "kharne"), "a.db3"),
        (GENERATE, "a.gif"),
    ],
)
def test_a_suffix_that_promises_another_format_is_refused(cli, tmp_path, command, name):
    status, out, err = cli(*command, tmp_path / name)
    assert status == 2
    assert out == ""
    assert f"{name}: " in err
    assert "end" in err.partition(name)[2]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["a.des", "a.DES", "a.txt", "a.vault", "a.new", "a"])
def test_a_suffix_that_promises_nothing_else_is_taken(cli, tmp_path, name):
    assert cli("convert", SAMPLE, "--to", "crawl", tmp_path / name)[0] == 0
    assert dw.open_vaults(tmp_path / name).dialect == "crawl"


def test_python_refuses_to_save_a_scene_as_a_picture(tmp_path):
    with pytest.raises(dw.InputError, match=r"must end in \.toml"):
        dw.Simulation(dw.open_dungeon(FEUD)).save(tmp_path / "clip.gif")
