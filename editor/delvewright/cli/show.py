from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.analysis.input_files import open_books, open_vault_path, vaults_called
from delvewright.cli import options, output
from delvewright.core.errors import InputError, only_errors
from delvewright.core.text import pluralise
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext, check_branch, lua_enabled
from delvewright.vault.rolling.roll import Roll
from delvewright.vault.rolling.roller import roll_vault
from delvewright.vault.tiles import Terrain, describe, tile_table

_FEATURES = (Terrain.FEATURE, Terrain.PORTAL)


def show(
    file: Annotated[Path, Argument(metavar="FILE")],
    name: Annotated[str | None, Argument(metavar="NAME")] = None,
    seed: Annotated[int, Option(metavar="N", help="Which roll.")] = 1,
    line: Annotated[
        int | None, Option(metavar="N", help="Of vaults that share a name, the one on this line.")
    ] = None,
    branch: options.BranchName = None,
    depth: options.Depth = None,
    library: options.LibraryPaths = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    as_json: options.AsJson = False,
) -> None:
    """Print one roll of a vault. FILE may be a folder, and supplies subvaults and Lua helpers."""
    branch, depth = options.read_level(branch, depth)
    opened = open_vault_path(file, dialect)
    vault = _choose_vault(opened.vaults, name, line, file)
    if not vault.width and (errors := only_errors(vault.problems)):
        raise InputError(*errors)
    output.warn(vault.problems)
    books = open_books(library or (), dialect, opened.books).books
    check_branch(branch, books)
    roll = roll_vault(vault, seed, RollContext(books, branch, depth, lua_enabled() and not no_lua))
    if as_json:
        contents = [
            {"at": at, **tile_table(tile)}
            for at, tile in roll.squares()
            if tile.monster or tile.items or tile.trap or tile.terrain in _FEATURES
        ]
        fields = output.pick(roll, "name", "seed", "exact", "skipped", "rows", "place")
        output.print_json({**fields, "contents": contents})
        return
    for row in roll.rows:
        output.print_line(row.rstrip())
    for note in (*_key_lines(roll), *(f"skipped: {text}" for text in roll.skipped)):
        output.print_note(note)
    level = f", on {roll.place}" if roll.place and (vault.has_lua or branch or depth) else ""
    verdict = "exact" if roll.exact else "not exact"
    no_map = "" if roll.rows else "; it draws no map"
    output.print_note(f"{vault.name}, seed {seed}{level}: {verdict}{no_map}")


def _choose_vault(vaults: Sequence[Vault], name: str | None, line: int | None, file: Path) -> Vault:
    if name is not None:
        vaults = vaults_called(name, vaults, file)
    if line is not None:
        vaults = [vault for vault in vaults if vault.line == line]
        if not vaults:
            raise InputError(f"no such vault begins on line {line}; list shows their lines", file)
    if name is None and len(vaults) != 1:
        raise InputError(f"holds {pluralise(len(vaults), 'vault')}: name one", file)
    if len(vaults) > 1:
        lines = ", ".join(str(vault.line) for vault in vaults)
        warning = f"{len(vaults)} vaults have that name, on lines {lines}: --line picks another"
        output.warn([warning])
    return vaults[0]


def _key_lines(roll: Roll) -> Iterator[str]:
    """Say what each glyph came out as, since the rows alone do not show a monster's roll."""
    outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (column, row), tile in roll.squares():
        outcomes[roll.rows[row][column]][describe(tile)] += 1
    for glyph, counts in sorted(outcomes.items()):
        if glyph not in " .":
            meanings = (f"{text} ({count})" for text, count in counts.most_common())
            yield f"{glyph}  {', '.join(meanings)}"
