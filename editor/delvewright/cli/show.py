import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.analysis.lua_coverage import with_library
from delvewright.analysis.recipe import open_vault_path
from delvewright.cli.choosing import vaults_called
from delvewright.cli.lua_options import (
    BranchName,
    Depth,
    LibraryPaths,
    NoLua,
    check_branch,
    level_chosen,
)
from delvewright.cli.options import AsJson, DialectName
from delvewright.cli.output import complain, say, say_json, warn
from delvewright.core.errors import InputError, only_errors
from delvewright.core.text import pluralise
from delvewright.vault.dialects.common.reader import describe
from delvewright.vault.dialects.common.writer import tile_table
from delvewright.vault.rolling.roll import Roll
from delvewright.vault.tiles import T


def show(
    file: Annotated[Path, Argument(metavar="FILE")],
    name: Annotated[str | None, Argument(metavar="NAME")] = None,
    seed: Annotated[int, Option(metavar="N", help="Which roll.")] = 1,
    line: Annotated[
        int | None, Option(metavar="N", help="Of vaults that share a name, the one on this line.")
    ] = None,
    branch: BranchName = None,
    depth: Depth = None,
    more: LibraryPaths = None,
    no_lua: NoLua = False,
    dialect: DialectName = None,
    as_json: AsJson = False,
) -> None:
    """Print one roll of a vault. FILE may be a folder, and supplies subvaults and Lua helpers."""
    branch, depth = level_chosen(branch, depth)
    library = open_vault_path(file, dialect)
    found = list(library.vaults) if name is None else vaults_called(name, library.vaults, file)
    if line is not None and not (found := [vault for vault in found if vault.line == line]):
        raise InputError(f"no such vault begins on line {line}; list shows their lines", file)
    if not found or (name is None and len(found) > 1):
        raise InputError(f"holds {pluralise(len(found), 'vault')}: name one", file)
    vault = found[0]
    if len(found) > 1:
        lines = ", ".join(str(each.line) for each in found)
        warn([f"{len(found)} vaults have that name, on lines {lines}: --line picks another"])
    if not vault.width and (errors := only_errors(vault.problems)):
        raise InputError(*errors)
    warn(vault.problems)
    library = with_library(library.books, more or (), dialect)
    check_branch(branch, library.books)
    roll = vault.roll(seed, library, branch, depth)
    if as_json:
        contents = [
            {"at": at, **tile_table(tile)}
            for at, tile in roll.squares()
            if tile.monster or tile.items or tile.trap or tile.terrain in (T.FEATURE, T.PORTAL)
        ]
        fields = ("name", "seed", "exact", "skipped", "rows", "place")
        say_json({field: getattr(roll, field) for field in fields} | {"contents": contents})
        return
    for row in roll.rows:
        say(row.rstrip())
    sys.stdout.flush()
    for line_of_key in _key(roll):
        complain(line_of_key)
    for text in roll.skipped:
        complain(f"skipped: {text}")
    verdict = "exact" if roll.exact else "not exact"
    level = f", on {roll.place}" if vault.has_lua or branch or depth else ""
    nothing = "" if roll.rows else "; it draws no map"
    complain(f"{vault.name}, seed {seed}{level if roll.place else ''}: {verdict}{nothing}")


def _key(roll: Roll) -> Iterator[str]:
    """What each glyph came out as, since the rows alone do not show a monster's roll."""
    outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (column, row), tile in roll.squares():
        outcomes[roll.rows[row][column]][describe(tile)] += 1
    for glyph, counts in sorted(outcomes.items()):
        if glyph not in " .":
            told = (f"{text} ({count})" for text, count in counts.most_common())
            yield f"{glyph}  {', '.join(told)}"
