"""Reading, painting, converting and checking the games' own files."""

import json
from functools import cache

import pytest

import delvewright as dw
from delvewright.analysis.check import CheckOptions, check_files, list_files
from delvewright.vault.dialects.crawl.rolling.listing import CrawlListing
from delvewright.vault.dialects.crawl.rolling.roller import CrawlRoller
from delvewright.vault.lint.linter import check_book
from delvewright.vault.rolling.context import GameRoller, RollContext
from delvewright.vault.rolling.roll import Listing
from tests.conversions import assert_survives_common

GAMES = {
    "crawl": {"modern"},
    "crawl-0.4.5": {"0.4"},
    "angband": {"angband"},
    "faangband": {"faangband"},
    "angband-3.0.6": {"angband-3.0.6"},
    "angband-3.5.1": {"angband-3.5.1", "templates"},
    **{game: {game} for game in ("hengband", "oangband", "unangband", "sil-q")},
    "frogcomposband": {None},
    "kharne": {None},
}


@pytest.fixture(scope="module")
def opened(corpus):
    """Open each file once for all these tests. A book never changes."""
    return cache(lambda path: dw.open_vaults(corpus / path))


@pytest.fixture(scope="module")
def findings_of(opened):
    return cache(lambda path: check_book(opened(path)))


def expected_files(corpus, game):
    listed = json.loads((corpus / "expected.json").read_text())["files"]
    files = [file for file in listed if file["path"].startswith(f"{game}/")]
    assert files
    return files


@pytest.mark.parametrize("game", GAMES)
def test_every_file_is_read_right_and_saved_unchanged(corpus, opened, game, tmp_path):
    for expected in expected_files(corpus, game):
        book = opened(expected["path"])
        fields = ("name", "line", "width", "height")
        assert [[getattr(vault, field) for field in fields] for vault in book.vaults] == [
            [vault[field] for field in fields] for vault in expected["vaults"]
        ]
        assert book.problems == ()
        assert book.dialect == expected["dialect"]
        assert book.variant in GAMES[game] or not any(vault.width for vault in book.vaults)
        book.save(tmp_path / "copy")
        assert (tmp_path / "copy").read_bytes() == (corpus / expected["path"]).read_bytes()


@pytest.mark.parametrize("game", ["crawl", "angband"])
def test_painting_a_square_of_any_vault_changes_one_byte(corpus, opened, game):
    for expected in expected_files(corpus, game):
        book = edited = opened(expected["path"])
        drawn = [vault for vault in book.vaults if vault.width]
        for vault in drawn:
            row = max(range(vault.height), key=lambda row: len(vault.rows[row].rstrip()))
            column = vault.width // 2
            glyph = "+" if vault.rows[row][column] == "." else "."
            edited = edited.replace(vault.with_glyph(column, row, glyph))
        pairs = zip(book.to_bytes(), edited.to_bytes(), strict=True)
        assert sum(a != b for a, b in pairs) == len(drawn)


@pytest.mark.parametrize("game", sorted(GAMES.keys() - {"kharne"}))
def test_vaults_come_back_whole_from_the_common_format(corpus, opened, game, monkeypatch):
    monkeypatch.setenv("DELVEWRIGHT_NO_LUA", "1")  # The common format carries Lua, and runs none.
    monkeypatch.setattr(CrawlRoller, "place", GameRoller.place)  # Nor has it uniques or bands,
    for rule in ("claims", "belongs_on", "weight_on", "chance_on"):  # or these rules for subvaults.
        monkeypatch.setattr(CrawlListing, rule, getattr(Listing, rule))
    for expected in expected_files(corpus, game)[::9]:
        assert_survives_common(opened(expected["path"]))


def test_each_real_bug_is_reported_before_its_fix_and_not_after(corpus):
    folder = corpus.parent / "cases"
    cases = json.loads((folder / "cases.json").read_text())
    cases = cases["cases"] if isinstance(cases, dict) else cases

    def reported(case, when):
        return case["rule"] in {
            finding.rule for finding in check_book(dw.open_vaults(folder / case[when]))
        }

    assert cases
    assert [
        c["slug"] for c in cases if (reported(c, "before"), reported(c, "after")) != (True, False)
    ] == []


def test_few_shipped_crawl_vaults_get_a_finding(corpus, opened):
    """Check every tenth file. `./dev bench check` runs through them all."""
    files = list_files(corpus / "crawl")
    library = RollContext(tuple(opened(file.path.relative_to(corpus).as_posix()) for file in files))
    reports = check_files(files[::10], CheckOptions(rolls=50, context=library), 1, lambda _: None)
    flagged = {(finding.path, finding.vault) for report in reports for finding in report.findings}
    assert 0 < len(flagged) <= 0.1 * sum(report.vaults for report in reports)


@pytest.mark.parametrize(
    ("file", "rule", "vaults"),
    [
        ("angband/room_template.txt", "size-mismatch", 8),
        ("angband/room_template.txt", "leak", 4),
        ("angband/vault.txt", "leak", 8),
        ("angband/vault.txt", "hole", 1),
        ("angband/vault.txt", "closet", 0),
        ("unangband/vault.txt", "stray-character", 4),
        ("sil-q/vault.txt", "syntax", 1),
    ],
)
def test_the_known_defects_of_the_angband_family_are_found(findings_of, file, rule, vaults):
    assert len({finding.vault for finding in findings_of(file) if finding.rule == rule}) == vaults
