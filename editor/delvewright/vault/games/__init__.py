"""Finds the user's own copy of a game, and defines how its program is started."""
