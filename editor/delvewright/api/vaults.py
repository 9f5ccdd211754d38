"""The calls that check, count, compare and convert vaults."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.analysis.convert import ConversionResult, convert_to_path
from delvewright.analysis.input_files import open_books, open_one_book
from delvewright.analysis.runners.processes import MOST_JOBS, Progress
from delvewright.api.arguments import (
    AnyPath,
    as_encoding,
    as_path,
    as_progress,
    as_text,
    each_of,
    optional,
)
from delvewright.core import limits
from delvewright.core.arguments import argument_error, integer, whole
from delvewright.core.backups import backup_notes
from delvewright.core.errors import InputError, Problem
from delvewright.vault.dialects.base import find_dialect
from delvewright.vault.games.finding import check_game
from delvewright.vault.model import Book, Library, Vault
from delvewright.vault.rolling.context import MAX_DEPTH, RollContext, lua_enabled, parse_level

if TYPE_CHECKING:  # The linter loads NumPy, so `check` imports it when it is called.
    from delvewright.analysis.check import FindingList
    from delvewright.analysis.review import Review
    from delvewright.analysis.vault_stats import VaultStats


def check(
    paths: AnyPath | Iterable[AnyPath],
    *,
    rolls: int | None = None,
    disable: str | Iterable[str] = (),
    fix: bool = False,
    dialect: str | None = None,
    encoding: str | None = None,
    library: AnyPath | Iterable[AnyPath] = (),
    branch: str | None = None,
    depth: int | None = None,
    run_lua: bool = True,
    game: AnyPath | None = None,
    in_game: bool | AnyPath = False,
    since: str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> "FindingList":
    """Lint vault files, constants files, sheets, bestiaries and folders of them.

    With `in_game`, the real Crawl is asked too: the game's own, or the program that is given.
    With `since`, a git revision, only the findings that are new since then are returned.
    """
    from delvewright.analysis import check as checking
    from delvewright.analysis.check_since import check_since
    from delvewright.analysis.in_game import ask_the_game

    usual = checking.CheckOptions.rolls
    rolls = usual if rolls is None else whole("rolls", rolls, 1, limits.ROLLS.most)
    disabled = checking.known_rules(each_of(as_text, "disable", disable), "disable")
    _check_dialect(dialect)
    branch, depth = _level(branch, depth)
    encoding = as_encoding(encoding)
    books = open_books(each_of(as_path, "library", library), dialect, encoding).books
    context = RollContext(books, branch, depth, run_lua and lua_enabled(), _game(game))
    options = checking.CheckOptions(rolls, disabled, dialect, fix, context, encoding)
    named = _paths(paths)
    files = checking.list_files(*named)
    jobs = whole("jobs", jobs, 1, MOST_JOBS)
    if since is None:
        reports = checking.check_files(files, options, jobs, as_progress(progress))
    elif in_game:
        raise InputError("the game is asked about whole files: leave out in_game", "since")
    else:
        reports = check_since(as_text("since", since), files, options, as_progress(progress))
    if in_game:
        program = None if in_game is True else as_path("in_game", in_game)
        reports = ask_the_game(files, reports, options, program, as_progress(progress))
    findings = checking.FindingList(files, reports)
    if errors := checking.failures(named, reports):
        raise InputError(*errors, *map(Problem, backup_notes(findings.files)))
    return findings


def stats(
    vault: Vault,
    *,
    rolls: int = 200,
    library: Library | Book | None = None,
    branch: str | None = None,
    depth: int | None = None,
    game: AnyPath | None = None,
    run_lua: bool = True,
) -> "VaultStats":
    """Count a vault's monsters, items and features over many rolls, on each level that it allows.

    Subvaults and Lua helpers come from `library`, and from the game.
    """
    from delvewright.analysis.vault_stats import vault_stats

    if not isinstance(vault, Vault):
        raise argument_error("vault", "a vault, such as book.vaults[0]", vault)
    if not isinstance(library, Library | Book | None):
        raise argument_error("library", "what open_library or open_vaults returns", library)
    books = library.books if isinstance(library, Library) else (library,) if library else ()
    branch, depth = _level(branch, depth)
    context = RollContext(books, branch, depth, run_lua and lua_enabled(), _game(game))
    context.roller_for(vault).check_level(branch, depth, [vault.source.text])
    return vault_stats(vault, context, whole("rolls", rolls, 1, limits.ROLLS.most))


def diff(
    revision: str,
    paths: AnyPath | Iterable[AnyPath] = ".",
    *,
    rolls: int = 200,
    game: AnyPath | None = None,
    run_lua: bool = True,
    dialect: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> "Review":
    """List the vaults that changed since a git revision, with what each change did.

    `revision` may also be a range, `OLD..NEW`, or one commit, `REV^!`.
    """
    from delvewright.analysis.changes import compare_files
    from delvewright.analysis.review import review

    rolls = whole("rolls", rolls, 1, limits.ROLLS.most)
    _check_dialect(dialect)
    named = _paths(paths)
    context = RollContext(run_lua=run_lua and lua_enabled(), game=_game(game))
    revision = as_text("revision", revision)
    comparison = compare_files(revision, named, context, dialect, as_encoding(encoding))
    return review(comparison, rolls, as_progress(progress))


def convert(
    source: Book | AnyPath,
    out: AnyPath,
    to: str | None = None,
    *,
    names: str | Iterable[str] = (),
    seed: int = 1,
    run_lua: bool = True,
    encoding: str | None = None,
) -> ConversionResult:
    """Write a book's vaults in another dialect, and say what was lost."""
    if not isinstance(source, Book):
        source = open_one_book(as_path("source", source), encoding=as_encoding(encoding))
    to = optional(as_text, "to", to)
    chosen = each_of(as_text, "names", names)
    seed = integer("seed", seed)
    return convert_to_path(source, as_path("out", out), to, chosen, seed, run_lua)


def _paths(paths: object) -> list[Path]:
    if named := each_of(as_path, "paths", paths):
        return named
    raise argument_error("paths", "one path or more", paths)


def _check_dialect(dialect: object) -> None:
    if dialect is not None:
        find_dialect(as_text("dialect", dialect))


def _level(branch: object, depth: object) -> tuple[str | None, int | None]:
    number = None if depth is None else whole("depth", depth, 1, MAX_DEPTH)
    name, number, _ = parse_level(optional(as_text, "branch", branch), number)
    return name, number


def _game(game: object) -> Path | None:
    return check_game(optional(as_path, "game", game), "game")
