"""The commands `list`, `show`, `play` and `convert`, which read vault files."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument

import delvewright as dw  # Its calls load only when they are used.
from delvewright.analysis import input_files
from delvewright.analysis.file_search import search_files
from delvewright.analysis.vault_query import Match
from delvewright.cli import options, output
from delvewright.cli.options import check_dialect, flag
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.core.text import pluralise
from delvewright.vault.games.programs import program_for
from delvewright.vault.library import caveats_of
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext, check_branch, lua_enabled
from delvewright.vault.rolling.roll import Roll
from delvewright.vault.tiles import Terrain, describe, tile_table

_FIELDS = ("name", "dialect", "variant", "line", "width", "height")
_FEATURES = (Terrain.FEATURE, Terrain.PORTAL)
DIALECT_NAMES = "crawl, angband4, nxd, frog, kharne, plain or common"
_FIND = 'List only the vaults that match, such as: depth:Lair:3 mons:"cane toad" item:curing'
_PROGRAM = "The program to start. Default: the game's own, or the one on the PATH."
_NAME = "Convert only this vault. Repeatable."
_FROZEN_SEED = "The roll to write where the new format cannot express a random choice."
_TO = f"The format to write: {DIALECT_NAMES}. Default: told from OUT's suffix."
_OUT = "The file to write. A Kharne file holds one vault, so for several, name a folder."


def list_vaults(
    paths: options.Paths,
    find: Annotated[str | None, flag("QUERY", _FIND)] = None,
    game: options.GamePath = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    as_json: options.AsJson = False,
) -> None:
    """List the vaults in files and folders."""
    books: list[Book] = []
    errors: list[Problem] = []
    for path in paths:
        try:
            library = input_files.open_vault_path(path, dialect, encoding)
        except InputError as error:
            errors += error.problems
            continue
        books += library.books
        output.warn(dict.fromkeys(input_files.problems_of(library)))
        if not library.vaults:
            output.warn([Problem("holds no vault", path)])
    if errors:
        raise InputError(*errors)
    found: Sequence[tuple[Vault, Match | None]] = [(v, None) for book in books for v in book.vaults]
    if find is not None:
        context = RollContext(tuple(books), run_lua=lua_enabled() and not no_lua, game=game)
        with output.progress_bar("searching") as bar:
            found = search_files(find, context, dialect, encoding, bar)
    if as_json:
        output.print_json({"vaults": [_listed(*pair) for pair in found]})
        return
    widest = min(40, max((len(vault.name) for vault, _ in found), default=0))
    for vault, match in found:
        size = f"{vault.width}x{vault.height}" if vault.height else "no map"
        location = f"{vault.source.path}:{vault.line}"
        line = f"{vault.name:{widest}}  {size:>7}  {vault.dialect:8}  {location}  {match or ''}"
        output.print_line(line.rstrip())
    if find is not None:
        output.print_note(f"{pluralise(len(found), 'vault')} found")


def _listed(vault: Vault, match: Match | None) -> dict[str, object]:
    fields = {"path": str(vault.source.path), **output.pick(vault, *_FIELDS)}
    if match is not None:
        fields["why"] = match.reasons
    return fields | match.frequency._asdict() if match and match.frequency else fields


def show(
    file: options.VaultFile,
    name: options.VaultName = None,
    seed: Annotated[int, flag("N", "The seed that decides the roll.")] = 1,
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
    """Print one roll of a vault.

    A roll is the vault with all its random choices made. Subvaults and Lua helpers come from FILE,
    from --library and from the game.
    """
    from delvewright.vault.rolling.roller import roll_vault  # `list` does without NumPy.

    branch, depth = options.read_level(branch, depth)
    opened = input_files.open_vault_path(file, dialect, encoding)
    vault = choose_vault(opened.vaults, name, line, file)
    if not vault.width and (errors := only_errors(vault.problems)):
        raise InputError(*errors)
    own = [problem for problem in opened.problems if problem.path == vault.source.path]
    output.warn([*own, *vault.problems])
    books = input_files.open_books(library or (), dialect, encoding, opened.books).books
    check_branch(branch, books)
    context = RollContext(books, branch, depth, lua_enabled() and not no_lua, game)
    roll = roll_vault(vault, seed, context)
    if as_json:
        contents = [
            {"at": at, **tile_table(tile)}
            for at, tile in roll.squares()
            if tile.monster or tile.items or tile.trap or tile.terrain in _FEATURES
        ]
        fields = output.pick(
            roll, "name", "seed", "exact", "skipped", "assumptions", "rows", "place"
        )
        output.print_json({**fields, "contents": contents})
        return
    for row in roll.rows:
        output.print_line(row.rstrip())
    for note in (*_key_lines(vault, roll), *(f"skipped: {text}" for text in roll.skipped)):
        output.print_note(note)
    level = f", on {roll.place}" if roll.place and (vault.has_lua or branch or depth) else ""
    verdict = describe_exactness(roll.exact, roll.assumptions)
    no_map = "" if roll.rows else "; it draws no map"
    output.print_note(f"{vault.name}, seed {seed}{level}: {verdict}{no_map}")


def play(
    file: options.VaultFile,
    name: options.VaultName = None,
    line: options.VaultLine = None,
    branch: options.BranchName = None,
    depth: options.Depth = None,
    game: options.GamePath = None,
    program: Annotated[Path | None, flag("BINARY", _PROGRAM)] = None,
    encoding: options.EncodingName = None,
) -> None:
    """Walk into a vault in the real Crawl.

    The game starts with you at the vault's way in. It touches none of your saves.
    """
    branch, depth = options.read_level(branch, depth)
    opened = input_files.open_vault_path(file, None, encoding)
    vault = choose_vault(opened.vaults, name, line, file)
    book = next(book for book in opened.books if book.source is vault.source)
    check_branch(branch, opened.books)
    context = RollContext(opened.books, branch, depth, game=game)
    real_game = program_for(vault.source, context, program)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("play needs a terminal; check --in-game asks the game without one")
    output.print_note(f"starting {real_game.path}")
    with real_game.visit(book, vault) as lend_terminal:
        lend_terminal()


def choose_vault(vaults: Sequence[Vault], name: str | None, line: int | None, file: Path) -> Vault:
    if name is not None:
        vaults = input_files.vaults_called(name, vaults, file)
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


def describe_exactness(is_exact: bool, assumptions: Sequence[str]) -> str:
    verdict = "exact" if is_exact else "not exact"
    return f"{verdict}, assuming: {'; '.join(assumptions)}" if assumptions else verdict


def _key_lines(vault: Vault, roll: Roll) -> Iterator[str]:
    """Say what each glyph came out as, since the rows alone do not show a monster's roll."""
    is_assumed = bool(vault.source.dialect.unchecked_reason)
    outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (column, row), tile in roll.squares():
        glyph = roll.rows[row][column]
        outcomes[glyph][vault.legend[glyph].text if is_assumed else describe(tile)] += 1
    for glyph, counts in sorted(outcomes.items()):
        if glyph not in " .":
            meanings = (f"{text} ({count})" for text, count in counts.most_common())
            yield f"{glyph}  {', '.join(meanings)}"


def convert(
    source: Annotated[Path, Argument(metavar="IN", help="The vault file to convert.")],
    out: Annotated[Path, Argument(metavar="OUT", help=_OUT)],
    to: Annotated[str | None, flag("DIALECT[:VARIANT]", _TO, callback=check_dialect)] = None,
    names: Annotated[list[str] | None, flag("NAME", _NAME, "--name")] = None,
    seed: Annotated[int, flag("N", _FROZEN_SEED)] = 1,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    as_json: options.AsJson = False,
) -> None:
    """Convert vaults to another format, and say what was lost."""
    book = input_files.open_one_book(source, dialect, encoding)
    output.warn(dict.fromkeys([*caveats_of(book), *book.problems]))
    result = dw.convert(book, out, to, names=names or (), seed=seed, run_lua=not no_lua)
    for file in result.files:
        output.note_backup(*file)
    if as_json:
        output.print_json(output.to_plain(result))
        return
    for loss in result.losses:
        output.print_line(f"{loss.vault}: {loss.message}")
    lost = "1 loss" if len(result.losses) == 1 else f"{len(result.losses):,} losses"
    vaults = pluralise(result.converted, "vault")
    output.print_note(f"{out}: {vaults} as {result.dialect}, with {lost}")
