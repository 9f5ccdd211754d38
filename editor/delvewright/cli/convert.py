import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.analysis.recipe import open_vault_path
from delvewright.cli.choosing import vaults_called
from delvewright.cli.lua_options import NoLua
from delvewright.cli.options import AsJson, DialectName, known_dialect
from delvewright.cli.output import complain, say, say_json, warn, write_source
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder
from delvewright.core.text import pluralise

_DIALECT_OF_SUFFIX = {".des": "crawl", ".toml": "common", ".kharne": "kharne", ".grid": "kharne"}


def convert(
    source: Annotated[Path, Argument(metavar="IN")],
    out: Annotated[Path, Argument(metavar="OUT")],
    to: Annotated[
        str | None,
        Option(
            metavar="DIALECT[:VARIANT]",
            callback=known_dialect,
            help="crawl, angband4, nxd, frog, kharne or common. Told from OUT's suffix otherwise.",
        ),
    ] = None,
    name: Annotated[
        list[str] | None, Option("--name", metavar="NAME", help="Only this vault. Repeatable.")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The roll to freeze, where one must be.")] = 1,
    no_lua: NoLua = False,
    dialect: DialectName = None,
    as_json: AsJson = False,
) -> None:
    """Convert vaults by their meaning, and say what was lost.

    A Kharne file holds one vault, so for several, OUT must be a folder.
    """
    from delvewright.vault.convert.converter import convert_book, target_for  # It loads NumPy.

    library = open_vault_path(source, dialect)
    if is_folder(source):
        raise InputError("is a folder: convert one file at a time", source)
    if os.path.exists(out) and os.path.samefile(source, out):  # noqa: PTH110, PTH121
        raise InputError("is the file being converted: name another, so that nothing is lost", out)
    book = library.books[0]
    warn(book.problems)
    wanted = {
        vault.index for each in name or () for vault in vaults_called(each, book.vaults, source)
    }
    vaults = [vault for vault in book.vaults if not name or vault.index in wanted]
    try:
        target = target_for(book, to or _DIALECT_OF_SUFFIX.get(out.suffix.lower()))
    except InputError as error:
        raise InputError(str(error), out) from None
    result = convert_book(book, vaults, target, seed)
    if not result.converted:
        why = "".join(f"; {loss.vault}: {loss.message}" for loss in result.losses[:1])
        raise InputError(f"holds no vault to convert{why}", source)
    if is_folder(out) and target.name == "kharne":
        for stem, data in result.files:
            write_source(out / f"{stem}.txt", data)
    elif len(result.files) > 1:
        advice = "pick one with --name, or make OUT a folder"
        raise InputError(f"a Kharne file holds one vault, not {result.converted}: {advice}", out)
    else:
        write_source(out, result.files[0][1])
    if as_json:
        say_json(
            {"converted": result.converted, "losses": [loss._asdict() for loss in result.losses]}
        )
        return
    for loss in result.losses:
        say(f"{loss.vault}: {loss.message}")
    lost = f"{len(result.losses):,} loss{'' if len(result.losses) == 1 else 'es'}"
    complain(f"{out}: {pluralise(result.converted, 'vault')} as {target.full_name}, with {lost}")
