"""The games' own files."""

import json

import pytest

import delvewright as dw


def expected_files(corpus, game):
    listed = json.loads((corpus / "expected.json").read_text())["files"]
    files = [each for each in listed if each["path"].startswith(f"{game}/")]
    assert files
    return files


@pytest.mark.parametrize("game", ["crawl", "crawl-0.4.5", "angband", "faangband"])
def test_every_file_is_read_right_and_saved_unchanged(corpus, game, tmp_path):
    for expected in expected_files(corpus, game):
        book = dw.open_vaults(corpus / expected["path"])
        fields = ("name", "line", "width", "height")
        assert [[getattr(vault, field) for field in fields] for vault in book.vaults] == [
            [vault[field] for field in fields] for vault in expected["vaults"]
        ]
        assert book.problems == ()
        book.save(tmp_path / "copy")
        assert (tmp_path / "copy").read_bytes() == (corpus / expected["path"]).read_bytes()


@pytest.mark.parametrize("game", ["crawl", "angband"])
def test_painting_a_square_of_any_vault_changes_one_byte(corpus, game):
    for expected in expected_files(corpus, game):
        book = edited = dw.open_vaults(corpus / expected["path"])
        drawn = [vault for vault in book.vaults if vault.width]
        for vault in drawn:
            row = max(range(vault.height), key=lambda row: len(vault.rows[row].rstrip()))
            column = vault.width // 2
            glyph = "+" if vault.rows[row][column] == "." else "."
            edited = edited.replace(vault.with_glyph(column, row, glyph))
        pairs = zip(book.to_bytes(), edited.to_bytes(), strict=True)
        assert sum(a != b for a, b in pairs) == len(drawn)
