import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from delvewright.cli.options import DialectName
from delvewright.cli.output import complain
from delvewright.core.problems import refusal
from delvewright.sim.timeline import Timeline
from delvewright.workspace.desk import Desk


def open_app(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH")] = None,
    dialect: DialectName = None,
) -> None:
    """Open the app. The word "open" may be left out."""
    desk = Desk(paths or [], dialect)
    timeline = Timeline(desk.recipe.stage())
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise refusal("the app needs a terminal; the other commands work without one")
    from delvewright.ui.app import Workbench  # The other commands start faster without Textual.

    app = Workbench(desk, timeline)
    app.run()
    if not app.quit_by_user:
        for line in app.keeper.last_words():
            complain(line)
    if app.fault:
        raise app.fault
