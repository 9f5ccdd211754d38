"""Defines the constants that a designer tunes, and reads and edits the file that holds them."""
