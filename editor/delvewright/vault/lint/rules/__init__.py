"""Holds the general lint rules, which apply unless a dialect has its own of the same name."""
