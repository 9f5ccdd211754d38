"""A block of squares on its way from one map to another, or from a web page."""

import re
from dataclasses import dataclass

from delvewright.core.text import without_entities
from delvewright.vault.model import Vault
from delvewright.vault.tiles import UNDEFINED

_ROW_PREFIX = re.compile(r"\s*[DM]:")


@dataclass(frozen=True)
class Clip:
    rows: tuple[str, ...]
    origin: Vault | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    def for_vault(self, vault: Vault) -> tuple[list[str], str]:
        """Its rows in that vault's glyphs, and a word on what was done."""
        if not self.origin or self.origin.source.reader.full_name == vault.source.reader.full_name:
            return list(self.rows), ""
        from delvewright.vault.convert.matching import Palette

        palette, glyphs = Palette(vault.script.glyphs), self.origin.script.glyphs
        names = {g: palette.nearest(glyphs.get(g, UNDEFINED))[0] for g in set("".join(self.rows))}
        rows = ["".join(names[glyph] for glyph in row) for row in self.rows]
        return rows, f", converted from {self.origin.dialect} by meaning"


def pasted(text: str) -> tuple[Clip, str]:
    """With a word on what was mended."""
    mended = []
    lines = re.split(r"\r\n|\r|\n", text.strip("\r\n"))
    bare = [line.strip() for line in lines]
    if "MAP" in bare and "ENDMAP" in bare:
        lines = lines[bare.index("MAP") + 1 : bare.index("ENDMAP")]
        mended.append("took its MAP")
    elif len(prefixed := list(filter(_ROW_PREFIX.match, lines))) > 1:
        lines = [line.partition(":")[2] for line in prefixed]
        mended.append("took its rows")
    rows = [line for line in lines if line.strip()] or lines[:1]
    if len(rows) < len(lines):
        mended.append("dropped blank lines")
    plain = [without_entities(row).replace("\xa0", " ") for row in rows]
    if plain != rows:
        mended.append("decoded a web page's characters")
    plain = [row.expandtabs(8) for row in plain]
    if len(set(map(len, plain))) > 1:
        mended.append("left rows ragged")
    return Clip(tuple(plain)), "".join(f"; {each}" for each in mended)
