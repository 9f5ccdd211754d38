"""The command line: each command parses, calls and prints."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from delvewright.cli.balance import balance
from delvewright.cli.check import check
from delvewright.cli.convert import convert
from delvewright.cli.generate import generate
from delvewright.cli.list_vaults import list_vaults
from delvewright.cli.open_app import open_app
from delvewright.cli.output import complain, prepare_streams, silence_streams
from delvewright.cli.show import show
from delvewright.cli.simulate import simulate
from delvewright.cli.sweep import sweep
from delvewright.core.problems import InputError, did_you_mean
from delvewright.core.text import printable

_BAD_INPUT, _OWN_FAULT, _BROKEN_PIPE = 2, 70, 141
_COMMANDS = {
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
for _name, _command in _COMMANDS.items():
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


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    implied = not words or words[0] not in (*_COMMANDS, "-h", "--help", "--version")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy then loads in half the time.
    prepare_streams()
    try:
        _run(words, implied)
    except BrokenPipeError:
        silence_streams()
        sys.exit(_BROKEN_PIPE)


def _run(words: list[str], implied: bool) -> None:
    try:
        try:
            app(["open", *words] if implied else words, prog_name="delvewright")
        except SystemExit as leaving:
            if isinstance(leaving.__context__, BrokenPipeError):  # Typer would make it status 1.
                raise leaving.__context__ from None
            raise
        finally:
            sys.stdout.flush()
    except InputError as error:
        for problem in error.problems:
            slip = implied and words and str(problem) == f"{words[0]}: no such file"
            complain(f"{problem}{did_you_mean(words[0], _COMMANDS) if slip else ''}")
        sys.exit(_BAD_INPUT)
    except BrokenPipeError:
        raise
    except MemoryError:
        complain("delvewright ran out of memory")
        sys.exit(_OWN_FAULT)
    except Exception as error:
        if os.environ.get("DELVEWRIGHT_DEBUG"):
            raise
        complain(f"delvewright failed: {type(error).__name__}: {error}")
        complain("Set DELVEWRIGHT_DEBUG=1 and run it again to see where.")
        sys.exit(_OWN_FAULT)
