"""Starts the user's real Crawl, to ask it about maps or to play in one.

The game always gets a home folder of its own and copies of the files, so it touches neither the
user's saves nor their game.
"""
