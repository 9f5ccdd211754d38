"""Hands the commands to Typer. Each is the function that has the name of its module."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperCommand

from delvewright.core.text import printable

_MODULES = {"open": "open_app", "list": "list_vaults"}
"""Of the commands whose own names Python has taken."""


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if hasattr(error, "message"):  # A usage error quotes its argument, maybe a file's name.
                error.message = "\n".join(map(printable, error.message.split("\n")))
            raise


def create_parser(commands: Iterable[str]) -> Typer:
    """Import only these commands, so that none waits for what another needs, such as NumPy."""
    parser = Typer(
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        subcommand_metavar="[PATH]... | COMMAND [ARGS]...",
    )
    for command in commands:
        name = _MODULES.get(command, command)
        function = getattr(import_module(f"delvewright.cli.{name}"), name)
        parser.command(command, cls=_Command)(function)
    return parser


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"delvewright {version('delvewright')}")
        raise Exit


def _program(
    version: Annotated[
        bool, Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A terminal workbench for roguelike dungeons.

    With no command it opens the app on the vault files, folders, constants file or sheet that
    you name, and with no path either, on the tour.
    """
