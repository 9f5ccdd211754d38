"""Reads, writes and edits TOML."""
