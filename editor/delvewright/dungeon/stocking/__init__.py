"""Fills a floor with packs, treasure and traps."""
