"""Every command, for Typer."""

from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from delvewright.cli.balance import balance
from delvewright.cli.check import check
from delvewright.cli.convert import convert
from delvewright.cli.generate import generate
from delvewright.cli.list_vaults import list_vaults
from delvewright.cli.open_app import open_app
from delvewright.cli.show import show
from delvewright.cli.simulate import simulate
from delvewright.cli.sweep import sweep
from delvewright.core.text import printable

COMMANDS = {
    "open": open_app,
    "list": list_vaults,
    "show": show,
    "check": check,
    "convert": convert,
    "generate": generate,
    "sweep": sweep,
    "simulate": simulate,
    "balance": balance,
}


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if hasattr(error, "message"):  # A usage error quotes its argument, maybe a file's name.
                error.message = "\n".join(map(printable, error.message.split("\n")))
            raise


app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[PATH]... | COMMAND [ARGS]...",
)
for _name, _command in COMMANDS.items():
    app.command(_name, cls=_Command)(_command)  # type: ignore[type-var]


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"delvewright {version('delvewright')}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A terminal workbench for roguelike dungeons.

    With no command it opens the app on the vault files, folders, constants file or sheet that
    you name, and with no path either, on the tour.
    """
