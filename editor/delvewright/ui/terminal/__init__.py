"""Reads the terminal and gives it back, where Textual's own drivers fall short."""
