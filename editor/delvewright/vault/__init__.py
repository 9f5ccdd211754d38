"""Vault files of other games: read, edited and written back without loss."""
