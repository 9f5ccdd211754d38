"""A block of squares on its way from one map to another, or from a web page."""

from collections.abc import Sequence
from typing import NamedTuple

from delvewright.core.text import bare_lines, without_entities
from delvewright.vault.dialects.base import rows_of_record
from delvewright.vault.model import Vault
from delvewright.vault.tiles import UNDEFINED


class Clip(NamedTuple):
    rows: tuple[str, ...]
    origin: Vault | None = None
    """The vault that they were copied from, unless they came through the terminal."""
    note: str = ""
    """What was done to the rows on their way, as the tail of a sentence."""

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    def converted_for(self, vault: Vault) -> "Clip":
        """Return the clip in that vault's glyphs, if it comes from another dialect."""
        target = vault.source.dialect
        if not self.origin or self.origin.source.dialect.full_name == target.full_name:
            return self
        if target.unchecked_reason or self.origin.source.dialect.unchecked_reason:
            return self  # The meanings of its glyphs are only assumed.
        from delvewright.vault.convert.draft import Palette  # The app starts sooner without it.

        palette = Palette(vault.script.glyphs)
        meanings = self.origin.script.glyphs
        glyphs = set("".join(self.rows))
        nearest = {g: palette.nearest(meanings.get(g, UNDEFINED))[0] for g in glyphs}
        rows = tuple(row.translate(str.maketrans(nearest)) for row in self.rows)
        return Clip(rows, vault, f", converted from {self.origin.dialect} by meaning")


def clip_from_text(text: str) -> Clip:
    """Make rows of pasted text, which may be a whole record or may come from a web page."""
    changes = []
    lines: Sequence[str] = bare_lines(text.strip("\r\n")) or [""]
    if record := rows_of_record(lines):
        lines, change = record
        changes.append(change)
    rows = [line for line in lines if line.strip()] or lines[:1]
    if len(rows) < len(lines):
        changes.append("dropped blank lines")
    plain = [without_entities(row).replace("\xa0", " ") for row in rows]
    if plain != rows:
        changes.append("decoded a web page's characters")
    plain = [row.expandtabs(8) for row in plain]
    if len(set(map(len, plain))) > 1:
        changes.append("left rows ragged")
    return Clip(tuple(plain), note="".join(f"; {change}" for change in changes))
