"""Finds vaults by name."""

from collections.abc import Sequence
from pathlib import Path

from delvewright.core.errors import InputError, did_you_mean
from delvewright.vault.model import Vault


def vaults_called(name: str, vaults: Sequence[Vault], path: Path) -> list[Vault]:
    """Names repeat in most games. Letter case counts only if it tells vaults apart."""
    found = [vault for vault in vaults if vault.name == name.strip()]
    found = found or [vault for vault in vaults if _words(vault.name) == _words(name)]
    if not found:
        guess = did_you_mean(name, (vault.name for vault in vaults)) or "; list shows their names"
        raise InputError(f"holds no vault called {name!r}{guess}", path)
    return found


def _words(name: str) -> list[str]:
    return name.casefold().split()
