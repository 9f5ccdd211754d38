"""The packs of a common vault, as an editor reads and changes them. Comments are kept."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.text import line_ending, split_lines
from delvewright.core.toml import writer as toml_text
from delvewright.vault.dialects.common.dialect import Common, vault_table
from delvewright.vault.editing import body_length, with_lines
from delvewright.vault.model import Vault


class DrawnPack(NamedTuple):
    members: tuple[str, ...]
    at: Square
    role: str | None
    faction: str | None
    route: tuple[Square, ...]


@lru_cache(maxsize=8)
def packs_of(vault: Vault) -> tuple[DrawnPack, ...]:
    """None at all while any cannot be read: the linter says why."""
    if vault.dialect == Common.name:
        with suppress(InputError, KeyError):
            return tuple(
                DrawnPack(
                    table.texts("members"),
                    table.pair("at"),
                    table.text("role", None),
                    table.text("faction", None),
                    table.squares("route"),
                )
                for table in vault_table(vault.text).tables("pack")
            )
    return ()


def _edited(vault: Vault, change: Callable[[Any], object], addition: str = "") -> Vault:
    import tomlkit  # Slow to load, and only an edit needs it.

    if vault.dialect != Common.name:
        raise InputError("only the common format has packs: convert this vault to it")
    end = body_length(vault)
    try:
        document: Any = tomlkit.parse("".join(f"{line}\n" for line in vault.text[:end]))
        change((table := document["vault"][0]).get("pack"))
        if table.get("pack") == []:
            del table["pack"]
        text = tomlkit.dumps(document).rstrip("\n") + "\n" + addition
        tomlkit.parse(text)
    except (tomlkit.exceptions.TOMLKitError, ValueError):
        raise InputError(
            "its text cannot take that: write its packs as [[vault.pack]] tables"
        ) from None
    body = split_lines(text.replace("\n", line_ending(vault.lines)))
    return with_lines(vault, [*body, *vault.lines[end:]])


def with_pack(vault: Vault, values: Mapping[str, object]) -> Vault:
    return _edited(vault, bool, f"\n{toml_text.table('[[vault.pack]]', values)}\n")


def without_pack(vault: Vault, index: int) -> Vault:
    return _edited(vault, lambda packs: packs.pop(index))


def with_pack_fields(vault: Vault, changes: Mapping[int, Mapping[str, object]]) -> Vault:
    """By pack. A value of None takes the field out."""

    def change(packs: Any) -> None:
        for index, fields in changes.items():
            for key, value in fields.items():
                if value is None:
                    packs[index].pop(key, None)
                else:
                    packs[index][key] = toml_text.item(value)

    return _edited(vault, change) if changes else vault


def with_packs_moved(vault: Vault, moved: Mapping[Square, Square]) -> Vault:
    """One whose square is gone stays on the map, where it can still be reached and moved."""

    def place_of(square: Square) -> Square:
        column, row = moved.get(square, square)
        return min(column, vault.width - 1), min(row, vault.height - 1)

    changes: dict[int, dict[str, object]] = {}
    for index, pack in enumerate(packs_of(vault)):
        if (at := place_of(pack.at)) != pack.at:
            changes.setdefault(index, {})["at"] = at
        if (route := tuple(map(place_of, pack.route))) != pack.route:
            changes.setdefault(index, {})["route"] = route
    return with_pack_fields(vault, changes)
