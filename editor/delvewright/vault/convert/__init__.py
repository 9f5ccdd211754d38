"""Converts vaults between dialects."""
