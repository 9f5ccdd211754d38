"""Kharne's vaults: plain grids, and its SQLite database."""

from delvewright.vault.dialects.kharne import database, grid  # noqa: F401 (registers on import)
