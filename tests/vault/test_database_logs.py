"""A Kharne database is read as SQLite would read it, with its write-ahead log or hot journal."""

import shutil
import sqlite3
from contextlib import closing

import pytest

import delvewright as dw

ROOM = "XXX\nX.+\nXXX"
LONG_NAME = "long" * 200


def add(database, *names):
    database.executemany("INSERT INTO VAULT VALUES (?, ?)", [(name, ROOM) for name in names])


@pytest.fixture
def game(tmp_path):
    """The game's open connection to a database whose main file holds the vault `old`."""
    (tmp_path / "live").mkdir()
    with closing(sqlite3.connect(tmp_path / "live/k.db3", isolation_level=None)) as database:
        database.execute("CREATE TABLE VAULT (VAULTNAME, VAULTMAP)")
        add(database, "old")
        yield database


def crashed(tmp_path):
    return shutil.copytree(tmp_path / "live", tmp_path / "left") / "k.db3"


@pytest.fixture
def with_log(game, tmp_path):
    game.execute("PRAGMA journal_mode = WAL")
    add(game, "new")
    game.execute("BEGIN")
    add(game, "uncommitted")
    return crashed(tmp_path)


@pytest.fixture
def with_journal(game, tmp_path):
    add(game, *[LONG_NAME] * 99)
    game.execute("PRAGMA cache_size = 1")  # So that the change spills into the main file.
    game.execute("BEGIN")
    game.execute("UPDATE VAULT SET VAULTNAME = upper(VAULTNAME)")
    return crashed(tmp_path)


def names_in(path):
    return [vault.name for vault in dw.open_vaults(path).vaults]


def files_beside(path):
    return {file.name: file.read_bytes() for file in path.parent.iterdir()}


def test_what_the_log_has_committed_is_read_and_no_file_changes(with_log):
    before = files_beside(with_log)
    assert names_in(with_log) == ["old", "new"]
    assert files_beside(with_log) == before


def test_a_change_that_was_cut_short_is_undone_and_no_file_changes(with_journal):
    before = files_beside(with_journal)
    assert names_in(with_journal) == ["old", *[LONG_NAME] * 99]
    assert files_beside(with_journal) == before


def test_a_database_is_read_through_a_link_while_the_game_has_it_open(with_log, tmp_path):
    (tmp_path / "link.db3").symlink_to(tmp_path / "live/k.db3")
    assert names_in(tmp_path / "link.db3") == ["old", "new"]


def test_a_log_that_is_cut_short_gives_what_sqlite_gives(with_log):
    log = with_log.with_name("k.db3-wal")
    log.write_bytes(log.read_bytes()[:100])
    assert names_in(with_log) == ["old"]


def test_a_saved_copy_holds_what_the_log_held(with_log, tmp_path):
    dw.open_vaults(with_log).save(tmp_path / "copy.db3")
    with closing(sqlite3.connect(tmp_path / "copy.db3")) as copy:
        assert copy.execute("SELECT VAULTNAME FROM VAULT").fetchall() == [("old",), ("new",)]


@pytest.mark.parametrize("state", ["with_log", "with_journal"])
@pytest.mark.parametrize("main_file_is_gone", [False, True])
def test_nothing_is_saved_under_a_log(request, state, main_file_is_gone):
    path = request.getfixturevalue(state)
    book = dw.open_vaults(path)
    if main_file_is_gone:
        path.unlink()
    before = files_beside(path)
    with pytest.raises(dw.InputError, match="beside it would override"):
        book.save(path)
    assert files_beside(path) == before


def test_a_journal_of_several_databases_is_refused(with_journal):
    journal = with_journal.with_name("k.db3-journal")
    journal.write_bytes(journal.read_bytes() + journal.read_bytes()[:8])
    with pytest.raises(dw.InputError, match="several databases"):
        dw.open_vaults(with_journal)
