"""Holds what every other layer stands on: grids, terrain, constants, dice, problems and files."""
