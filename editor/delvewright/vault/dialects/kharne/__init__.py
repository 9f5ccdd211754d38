"""Kharne's vaults: plain grids, and its SQLite database."""
