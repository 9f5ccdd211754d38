"""TEMPORARY: open_app.py still imports these. Use cli.options."""

from typing import Annotated

from typer import Context, Option

from delvewright.cli.options import BranchName, Depth, read_level
from delvewright.vault.dialects.crawl import lua
from delvewright.vault.rolling.context import check_branch

__all__ = ["BranchName", "Depth", "NoLua", "check_branch", "level_chosen"]
level_chosen = read_level


def _turn_lua_off(context: Context, wanted: bool) -> bool:
    if wanted:
        context.with_resource(lua.turned_off())
    return wanted


NoLua = Annotated[bool, Option("--no-lua", callback=_turn_lua_off, help="Run none of Crawl's Lua.")]
