"""Reads the user's own Crawl: its names, its branches, its Lua libraries and its other maps.

None of that ships with this project, and reading never starts the game.
"""
