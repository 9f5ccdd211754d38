"""Runs a generator that the user has written, and reads the map that it makes."""
