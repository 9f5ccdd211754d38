"""Angband and its variants: a header of fields, then a line for each row."""
