"""Adds Crawl's Lua, levels and weights to a roll."""
