from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright import api
from delvewright.analysis.convert import open_one_book
from delvewright.cli import options, output
from delvewright.core.text import pluralise

_TO = "crawl, angband4, nxd, frog, kharne or common. Told from OUT's suffix otherwise."


def convert(
    source: Annotated[Path, Argument(metavar="IN")],
    out: Annotated[Path, Argument(metavar="OUT")],
    to: Annotated[
        str | None, Option(metavar="DIALECT[:VARIANT]", callback=options.check_dialect, help=_TO)
    ] = None,
    names: Annotated[
        list[str] | None, Option("--name", metavar="NAME", help="Only this vault. Repeatable.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The roll to freeze, where one must be.")] = 1,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    as_json: options.AsJson = False,
) -> None:
    """Convert vaults by their meaning, and say what was lost.

    A Kharne file holds one vault, so for several, OUT must be a folder.
    """
    book = open_one_book(source, dialect)
    output.warn(book.problems)
    result = api.convert(book, out, to, names=names or (), seed=seed, run_lua=not no_lua)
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
