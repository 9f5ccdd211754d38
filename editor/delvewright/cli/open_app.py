import gc
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.cli.lua_options import BranchName, Depth, NoLua, check_branch
from delvewright.cli.options import DialectName
from delvewright.cli.output import complain
from delvewright.core.problems import refusal
from delvewright.sim.timeline import Timeline
from delvewright.workspace.desk import Desk


def open_app(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH")] = None,
    branch: BranchName = None,
    depth: Depth = None,
    no_lua: NoLua = False,
    dialect: DialectName = None,
    light: Annotated[
        bool, Option("--light", envvar="DELVEWRIGHT_LIGHT", help="A light theme.")
    ] = False,
) -> None:
    """Open the app. The word "open" may be left out."""
    desk = Desk(paths or [], dialect)
    check_branch(branch, (document.book for document in desk.shelved))
    timeline = Timeline(desk.recipe.stage())
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise refusal("the app needs a terminal; the other commands work without one")
    gc.disable()  # Nearly all that starting makes is kept. The app turns this on again.
    from delvewright.ui.app import Workbench  # The other commands start faster without Textual.

    app = Workbench(desk, timeline, light)
    app.vault_pane.branch, app.vault_pane.depth = branch, depth
    app.run()
    if not app.quit_by_user:
        for line in app.keeper.last_words():
            complain(line)
    if app.fault:
        raise app.fault
