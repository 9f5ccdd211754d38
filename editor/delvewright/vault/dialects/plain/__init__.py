"""Plain grids: any maps of text, drawn with their author's own glyphs."""

from delvewright.vault.dialects.plain import dialect  # noqa: F401 (registers on import)
