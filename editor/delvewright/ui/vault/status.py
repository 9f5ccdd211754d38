"""The two lines under the map."""

from delvewright.ui import colours
from delvewright.ui.vault.commands import SHAPE_HINTS, TOOL_HINTS
from delvewright.vault.odds import odds_at
from delvewright.vault.packs import packs_of
from delvewright.workspace.easel import Easel

Pieces = list[str | tuple[str, str]]


def about_square(easel: Easel) -> Pieces:
    vault, (column, row) = easel.vault, easel.cursor
    if not vault.width:
        return []
    odds = odds_at(vault, easel.cursor)
    chances = ", ".join(
        f"{text} {chance:.0%}" if chance >= 0.01 else f"{text} <1%" for text, chance in odds
    )
    told = odds[0][0] if len(odds) == 1 else chances
    if easel.glyph not in vault.script.glyphs and len(odds) == 1 and told == "floor":
        told = vault.legend[easel.glyph].text
    for pack in packs_of(vault):
        if pack.at == easel.cursor:
            kind = f"{pack.faction or ''} {pack.role or 'pack'}".strip()
            told = f"{kind}: {', '.join(pack.members)}; {told}"
    return [(f"{column},{row}  ", colours.MUTED), (f"{easel.glyph} ", "bold"), told]


def about_tool(easel: Easel) -> Pieces:
    if box := easel.selection:
        hint = "selected: type to fill, ctrl+arrows or drag to move, ctrl+e for more."
        return [(f"{box.width}x{box.height} {hint}", colours.MUTED)]
    if easel.tool == "pencil" and easel.brush and easel.brush in easel.vault.legend:
        meaning = easel.vault.legend[easel.brush].text
        return [(f"Click paints, esc puts the brush down: {easel.brush} {meaning}", colours.MUTED)]
    return [(TOOL_HINTS.get(easel.tool) or SHAPE_HINTS[easel.anchor is not None], colours.MUTED)]


def in_hand(easel: Easel) -> Pieces:
    brush = {None: "", " ": " space"}.get(easel.brush, f" {easel.brush}")
    symmetry = "" if easel.symmetry == "none" else f" · {easel.symmetry}"
    return [easel.tool, (brush, f"bold {colours.TORCH}"), symmetry]
