"""Floors: generated or drawn, stocked with packs, and described by sheets."""
