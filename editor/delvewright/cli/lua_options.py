"""The flags of the commands that run Crawl's Lua."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from delvewright.cli.output import warn
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.vault.dialects.crawl import lua
from delvewright.vault.dialects.crawl.places import DEEPEST, branch_called, check_choice
from delvewright.vault.model import Book


def _turn_lua_off(context: Context, wanted: bool) -> bool:
    if wanted:
        context.with_resource(lua.turned_off())
    return wanted


NoLua = Annotated[
    bool,
    Option("--no-lua", callback=_turn_lua_off, help="Run none of Crawl's Lua."),
]
"""A command only has to take it: it holds until the command ends."""
BranchName = Annotated[
    str | None,
    Option(
        "--branch", metavar="NAME", help="Roll Crawl's maps in this branch. Their own otherwise."
    ),
]
Depth = Annotated[
    int | None,
    Option(
        "--depth",
        metavar="N",
        min=1,
        max=DEEPEST,
        help="Roll on this level of the branch. A map's own otherwise.",
    ),
]
LibraryPaths = Annotated[
    list[Path] | None,
    Option(
        "--library",
        metavar="PATH",
        help="A file or folder that also supplies Lua helpers and subvaults. Repeatable.",
    ),
]


def level_chosen(branch: str | None, depth: int | None) -> tuple[str | None, int | None]:
    """The branch may carry the depth, as the game writes it: `Lair:3`."""
    if found := re.fullmatch(r"(\w+):(\d{1,3})", branch or ""):
        if depth not in (None, int(found[2])):
            raise InputError(f"{branch} and --depth {depth} disagree", "--branch")
        branch, depth = found[1], int(found[2])
        check_choice(None, depth)
    if branch and depth and depth > (levels := branch_called(branch).depth or depth):
        warn(
            [f"{branch} has {pluralise(levels, 'level')} in recent releases, and no level {depth}"]
        )
    return branch, depth


def check_branch(branch: str | None, books: Iterable[Book]) -> None:
    try:
        check_choice(branch, None, (book.source.text for book in books))
    except InputError as error:
        raise InputError(str(error), "--branch") from None
