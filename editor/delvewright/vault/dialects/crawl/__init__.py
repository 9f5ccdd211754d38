"""Dungeon Crawl Stone Soup's `.des` files."""

from delvewright.vault.dialects.crawl import dialect  # noqa: F401 (registers on import)
