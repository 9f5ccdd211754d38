"""A workbench for roguelike dungeons. What `__all__` names is the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from delvewright.core.errors import InputError
    from delvewright.dungeon.build import generate
    from delvewright.dungeon.floor import Floor
    from delvewright.vault.library import Library, open_library, open_vaults
    from delvewright.vault.model import Book, Vault
    from delvewright.vault.rolling.roll import Roll

__all__ = [
    "Book",
    "Floor",
    "InputError",
    "Library",
    "Roll",
    "Vault",
    "generate",
    "open_library",
    "open_vaults",
]

_HOMES = {
    "Book": "vault.model",
    "Floor": "dungeon.floor",
    "InputError": "core.errors",
    "Library": "vault.library",
    "Roll": "vault.rolling.roll",
    "Vault": "vault.model",
    "generate": "dungeon.build",
    "open_library": "vault.library",
    "open_vaults": "vault.library",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
