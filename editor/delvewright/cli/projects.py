"""The command `new`, which starts a project or a vault file."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

import delvewright as dw  # Its calls load only when they are used.
from delvewright.analysis.new_vault_file import create_vault_file, is_vault_file_name
from delvewright.analysis.projects import project_files
from delvewright.cli import options, output
from delvewright.cli.options import check_dialect, flag
from delvewright.cli.vaults import DIALECT_NAMES

_PATH = "The project's folder, or a vault file such as my_vault.des or my_vault.vault.toml."
_DIALECT = f"Start a vault file in this format: {DIALECT_NAMES}. Default: told from its suffix."


def new(
    path: Annotated[Path, Argument(metavar="PATH", help=_PATH)],
    dialect: Annotated[str | None, flag("NAME[:VARIANT]", _DIALECT, callback=check_dialect)] = None,
    as_json: options.AsJson = False,
) -> None:
    """Start a project, or a vault file.

    A project is a small dungeon with its own monsters, constants and vaults. A new vault file
    holds one empty room. Nothing is overwritten.
    """
    if dialect or is_vault_file_name(path):
        create_vault_file(path, dialect)
        sheet = None
        files = [path]
    else:
        sheet = str(dw.new_project(path))
        files = project_files(path)
    if as_json:
        output.print_json({"sheet": sheet, "files": list(map(str, files))})
        return
    for file in files:
        output.print_line(f"wrote {file}")
    # A bare name could be taken for a command.
    name = str(path) if len(path.parts) != 1 else f"./{path}"
    output.print_note(f"To open it: delvewright {shlex.quote(name)}")
