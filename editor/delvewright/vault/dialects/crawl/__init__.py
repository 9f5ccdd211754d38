"""Dungeon Crawl Stone Soup's `.des` files."""
