from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from delvewright.cli.lua_options import BranchName, Depth, NoLua, check_branch, level_chosen
from delvewright.cli.options import DialectName
from delvewright.cli.starting import start_app

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp


def open_app(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH")] = None,
    branch: BranchName = None,
    depth: Depth = None,
    no_lua: NoLua = False,
    dialect: DialectName = None,
    light: Annotated[bool, Option("--light", help="A light theme.")] = False,
) -> None:
    """Open the app. The word "open" may be left out."""
    branch, depth = level_chosen(branch, depth)

    def choose_level(app: "WorkbenchApp") -> None:
        check_branch(branch, (document.book for document in app.desk.shelved))
        app.vault_pane.branch, app.vault_pane.depth = branch, depth

    start_app(paths or [], dialect, light, choose_level)
