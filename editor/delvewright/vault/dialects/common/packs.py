"""Reads and edits the packs of a common vault, and keeps its comments."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.text import split_lines
from delvewright.core.toml.editor import TomlEditor, Values
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.vault.dialects.base import NO_PACKS
from delvewright.vault.editing import with_lines
from delvewright.vault.model import Vault

_PACKS = ("vault", 0, "pack")


class DrawnPack(NamedTuple):
    members: tuple[str, ...]
    at: Square
    role: str | None
    faction: str | None
    route: tuple[Square, ...]
    facing: float


@lru_cache(maxsize=8)
def packs_of(vault: Vault) -> tuple[DrawnPack, ...]:
    """Return the vault's packs, or none at all while any cannot be read. The linter says why."""
    with suppress(InputError, KeyError):
        return tuple(map(_drawn_pack, vault.source.dialect.pack_table(vault.text).tables("pack")))
    return ()


def _drawn_pack(table: Table) -> DrawnPack:
    facing = 0.0
    with suppress(InputError):  # The pack can be shown and moved without it.
        facing = table.facing()
    role = table.text("role", None)
    faction = table.text("faction", None)
    route = table.squares("route")
    return DrawnPack(table.texts("members"), table.pair("at"), role, faction, route, facing)


def _edited(vault: Vault, change: Callable[[TomlEditor], object]) -> Vault:
    if not vault.source.dialect.has_packs:
        raise InputError(NO_PACKS)
    editor = TomlEditor("".join(vault.lines))
    try:
        parse_toml(str(editor), None)
        change(editor)
        parse_toml(str(editor), None)
    except InputError:
        cause = "its text cannot take that: write its packs as [[vault.pack]] tables"
        raise InputError(cause) from None
    return with_lines(vault, split_lines(str(editor)))


def with_pack(vault: Vault, values: Values) -> Vault:
    return _edited(vault, lambda editor: editor.append(_PACKS, values))


def without_pack(vault: Vault, index: int) -> Vault:
    def remove(editor: TomlEditor) -> None:
        editor.remove(_PACKS, index)
        if len(packs_of(vault)) == 1:  # In braces, it would leave `pack = []` behind.
            editor.update(("vault", 0), {"pack": None})

    return _edited(vault, remove)


def with_pack_fields(vault: Vault, changes: Mapping[int, Values]) -> Vault:
    """Return the vault with new values for the packs at these indices."""

    def update(editor: TomlEditor) -> None:
        for index, values in changes.items():
            editor.update((*_PACKS, index), values)

    return _edited(vault, update) if changes else vault


def with_packs_moved(vault: Vault, moved: Mapping[Square, Square]) -> Vault:
    """Return the vault with its packs and their routes following the squares that moved.

    A pack whose square is gone stays on the map, where it can still be reached and moved.
    """

    def new_square(square: Square) -> Square:
        column, row = moved.get(square, square)
        return min(column, vault.width - 1), min(row, vault.height - 1)

    changes: dict[int, dict[str, object]] = {}
    for index, pack in enumerate(packs_of(vault)):
        if (at := new_square(pack.at)) != pack.at:
            changes.setdefault(index, {})["at"] = at
        if (route := tuple(map(new_square, pack.route))) != pack.route:
            changes.setdefault(index, {})["route"] = route
    return with_pack_fields(vault, changes)
