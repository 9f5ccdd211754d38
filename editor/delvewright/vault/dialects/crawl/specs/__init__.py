"""Reads the values of directives as the game's loader does.

Reading needs no game. It yields the flaws that every release refuses, and the names that the
value uses, which only the user's own game can judge.
"""
