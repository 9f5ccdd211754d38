"""Hands the commands to Typer, and holds `open`, which is the one that needs no name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer
from typer.core import TyperArgument, TyperCommand

from delvewright.cli import options
from delvewright.cli.starting import start_app
from delvewright.core.text import printable

_PATHS = "Vault files, folders, a constants file or a sheet. FILE:LINE opens a vault file there."


class _Command(TyperCommand):
    """Words its help for a reader, where Typer would show Python's types and ranges."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [re.sub("[{}]", "", piece) for piece in super().collect_usage_pieces(ctx)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        arguments = []
        flags = []
        parameters: list[Any] = self.get_params(ctx)
        for each in parameters:
            if isinstance(each, TyperArgument):
                arguments.append((each.metavar, each.help or ""))
            else:
                default = f" Default: {each.default}." if each.default and not each.is_flag else ""
                flags.append((each.get_help_record(ctx)[0], each.help + default))
        for title, rows in (("Arguments", arguments), ("Options", flags)):
            with formatter.section(title):
                formatter.write_dl(rows)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except Exception as error:
            if hasattr(error, "message"):  # A usage error quotes its argument, maybe a file's name.
                error.message = "\n".join(map(printable, error.message.split("\n")))
            raise


def create_parser(commands: Mapping[str, str]) -> Typer:
    """Import only these commands, so that none waits for what another needs, such as NumPy."""
    parser = Typer(
        callback=_program,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
        subcommand_metavar="[PATH]... | COMMAND [ARGS]...",
    )
    for command, function in commands.items():
        found = resolve_name(f"delvewright.cli.{function}")
        parser.command(command, cls=_Command)(_with_groups_spread(found))
    return parser


def _with_groups_spread(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each parameter that is a dataclass, as flags of the command."""
    groups: dict[str, Any] = {}
    flags: list[Parameter] = []
    for name, parameter in signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            flags += signature(groups[name]).parameters.values()
        else:
            flags.append(parameter)

    @wraps(command)
    def run(**values: object) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    by_keyword = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in flags]
    run.__signature__ = Signature(by_keyword)  # type: ignore[attr-defined]
    return run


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

    With no command, it opens the app on the files that you name, or on a tour if you name none.
    Each command has its own --help.

    A vault is a drawn piece of a dungeon. A sheet is the TOML file that describes a whole dungeon.
    A constant is a named setting, such as roomCount. A figure is a measure, such as deadEnds.
    """


def open_app(
    paths: Annotated[list[Path] | None, Argument(metavar="PATH", help=_PATHS)] = None,
    branch: options.BranchName = None,
    depth: options.Depth = None,
    game: options.GamePath = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    generator: options.GeneratorText = None,
    trust: options.Trust = False,
    light: Annotated[bool, Option("--light", help="Use a light theme.")] = False,
) -> None:
    """Open the app.

    With no PATH, it opens the tour. The word "open" may be left out.
    """
    start_app(
        paths or [],
        dialect,
        light,
        not no_lua,
        options.read_level(branch, depth),
        encoding,
        generator,
        trust,
        game,
    )
