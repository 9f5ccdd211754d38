"""Finds the values that give a designer the figures that they want."""
