"""`new` starts a vault file in any format that can be written."""

import pytest

import delvewright as dw
from delvewright.vault.dialects.base import writable_dialects


@pytest.mark.parametrize(
    ("file", "dialect", "name"),
    [("old mill.des", "crawl", "old_mill"), ("mill.vault.toml", "common", "mill")],
)
def test_the_suffix_tells_the_format_and_the_file_names_the_vault(
    as_json, tmp_path, file, dialect, name
):
    path = tmp_path / file
    assert as_json("new", path) == {"sheet": None, "files": [str(path)]}
    [vault] = dw.open_vaults(path).vaults
    assert (vault.dialect, vault.name) == (dialect, name)


def test_a_new_file_of_any_dialect_has_no_finding(as_json, tmp_path):
    for number, dialect in enumerate(writable_dialects()):
        path = tmp_path / f"mill{number}{dialect.suffixes[0]}"
        as_json("new", path, "--dialect", dialect.full_name)
        assert dw.open_vaults(path).dialect == dialect.name
        assert dw.check(path) == []


@pytest.mark.parametrize(
    ("file", "flags", "cause"),
    [
        ("mine.des", (), "exists already"),
        ("a.txt", (), "name one with --dialect"),
        ("a.des", ("--dialect", "nxd"), "end it in .txt"),
        ("a.db3", ("--dialect", "kharne-db"), "no new file can be written"),
        ("absent/a.des", (), "cannot be saved"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(cli, write, tmp_path, file, flags, cause):
    mine = write("mine.des", "my work")
    status, _, err = cli("new", tmp_path / file, *flags)
    assert status == 2
    assert cause in err
    assert list(tmp_path.iterdir()) == [mine]
    assert mine.read_text() == "my work"


def test_a_folder_that_is_named_like_a_vault_file_gets_a_project(as_json, tmp_path):
    folder = tmp_path / "mill.des"
    folder.mkdir()
    assert as_json("new", folder)["sheet"] == str(folder / "dungeon.toml")
