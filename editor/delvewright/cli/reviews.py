"""The commands `stats` and `diff`, which say what vaults hold and what a change did to them."""

import math
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

from typer import Argument

import delvewright as dw
from delvewright.analysis import input_files
from delvewright.analysis.review import VaultReview
from delvewright.analysis.vault_stats import DEFAULT_ROLLS, content_rows, level_rows, vault_stats
from delvewright.cli import options, output
from delvewright.cli.options import flag
from delvewright.cli.vaults import choose_vault, describe_exactness
from delvewright.core import limits
from delvewright.core.text import pluralise
from delvewright.vault.rolling.context import RollContext, check_branch, lua_enabled

_ROLLS = "How many times to roll each vault."
_PATHS = "Files, or folders of them. Default: the current folder."
Rolls = Annotated[int, flag("N", _ROLLS, min=1, max=limits.ROLLS.most)]
_REVISION = "A git revision to compare the files with; or OLD..NEW; or one commit, as REV^!"
_MOST_LEVEL_ROWS = 16
_MOST_SKIPPED = 5


def stats(
    file: options.VaultFile,
    name: options.VaultName = None,
    rolls: Rolls = DEFAULT_ROLLS,
    line: options.VaultLine = None,
    branch: options.BranchName = None,
    depth: options.Depth = None,
    library: options.LibraryPaths = None,
    game: options.GamePath = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    as_json: options.AsJson = False,
) -> None:
    """Count a vault's monsters, items and features.

    The vault is rolled many times, on each level where it may appear.
    """
    branch, depth = options.read_level(branch, depth)
    opened = input_files.open_vault_path(file, dialect, encoding)
    vault = choose_vault(opened.vaults, name, line, file)
    output.warn(vault.problems)
    books = input_files.open_books(library or (), dialect, encoding, opened.books).books
    check_branch(branch, books)
    context = RollContext(books, branch, depth, lua_enabled() and not no_lua, game)
    with output.progress_bar(f"rolling {vault.name}") as bar:
        result = vault_stats(vault, context, rolls, bar)
    if as_json:
        output.print_json(output.to_plain(result))
        return
    heading, *rows = level_rows(result)
    step = math.ceil(len(rows) / _MOST_LEVEL_ROWS)
    output.print_table([heading, *rows[::step]])
    if contents := content_rows(result):
        output.print_line("")
        output.print_line(f"On {result.title}:")
        output.print_table(contents)
    for text in result.skipped[:_MOST_SKIPPED]:
        output.print_note(f"skipped: {text}")
    verdict = describe_exactness(result.exact, result.assumptions)
    verdict += "; --json has the levels that are left out" if step > 1 else ""
    output.print_note(f"{result.name}, {pluralise(rolls, 'roll')}: {verdict}")


def diff(
    revision: Annotated[str, Argument(metavar="REV", help=_REVISION)],
    paths: Annotated[list[Path] | None, Argument(metavar="PATH", help=_PATHS)] = None,
    rolls: Rolls = DEFAULT_ROLLS,
    game: options.GamePath = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    as_json: options.AsJson = False,
) -> None:
    """Show how vaults have changed since a git revision."""
    with output.progress_bar("comparing") as bar:
        result = dw.diff(
            revision,
            paths or ".",
            rolls=rolls,
            game=game,
            run_lua=not no_lua,
            dialect=dialect,
            encoding=encoding,
            progress=bar,
        )
    output.warn(result.warnings)
    if as_json:
        output.print_json(output.to_plain(result))
        return
    for review in result.vaults:
        for text in _describe(review):
            output.print_line(text)
    output.print_note(f"{revision}: {pluralise(len(result.vaults), 'vault')} changed")


def _describe(review: VaultReview) -> Iterator[str]:
    yield f"{review.path}:{review.line}: {review.change} {review.name}"
    if review.helpers:
        yield f"  through {', '.join(review.helpers)}"
    if review.change == "changed":
        yield from (f"  {line}" for line in review.header)
    if review.squares:
        yield from _side_by_side(review)
    yield from (f"  {line}" for line in review.summary)
    yield ""


def _side_by_side(review: VaultReview) -> Iterator[str]:
    """Draw the old map, the new one, and a third with only the squares that differ."""
    width = max(map(len, (*review.oldRows, *review.newRows, "changed")))
    changed = set(review.squares)
    yield f"  {'old':{width}}   {'new':{width}}   changed"
    for row, (old, new) in enumerate(zip_longest(review.oldRows, review.newRows, fillvalue="")):
        marks = "".join("*" if (column, row) in changed else " " for column in range(width))
        yield f"  {old:{width}}   {new:{width}}   {marks}".rstrip()
