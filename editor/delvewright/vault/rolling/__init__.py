"""Applies a vault's randomness, as its game does."""
