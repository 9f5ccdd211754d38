"""The command `open`, which starts the app."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.cli.options import BranchName, Depth, DialectName, NoLua, read_level
from delvewright.cli.starting import start_app


def open_app(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH")] = None,
    branch: BranchName = None,
    depth: Depth = None,
    no_lua: NoLua = False,
    dialect: DialectName = None,
    light: Annotated[bool, Option("--light", help="A light theme.")] = False,
) -> None:
    """Open the app. The word "open" may be left out."""
    start_app(paths or [], dialect, light, not no_lua, read_level(branch, depth))
