"""The flags of the commands that run Crawl's Lua."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from delvewright.core.problems import InputError, refusal
from delvewright.vault import lua
from delvewright.vault.dialects.crawl.places import DEEPEST, check_choice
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


def check_branch(branch: str | None, books: Iterable[Book]) -> None:
    try:
        check_choice(branch, None, (book.source.text for book in books))
    except InputError as error:
        raise refusal(str(error), "--branch") from None
