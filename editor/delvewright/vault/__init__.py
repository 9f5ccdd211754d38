"""Reads the vault files of other games, edits them, and writes them back without loss."""
