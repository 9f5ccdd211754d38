"""The command `new`, which starts a project."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

import delvewright as dw  # Its calls load only when they are used.
from delvewright.analysis.projects import project_files
from delvewright.cli import options, output


def new(folder: Annotated[Path, Argument(metavar="DIR")], as_json: options.AsJson = False) -> None:
    """Start a project: a small dungeon with its own monsters, constants and vaults."""
    sheet = dw.new_project(folder)
    files = project_files(folder)
    if as_json:
        output.print_json({"sheet": str(sheet), "files": list(map(str, files))})
        return
    for file in files:
        output.print_line(f"wrote {file}")
    # A bare name could be taken for a command.
    name = str(folder) if len(folder.parts) != 1 else f"./{folder}"
    output.print_note(f"To open it: delvewright {shlex.quote(name)}")
