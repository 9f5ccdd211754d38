"""Sheets: the TOML files that describe a dungeon."""
