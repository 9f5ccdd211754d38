"""The two lines under the map."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from delvewright.ui.panes.vault.commands import SHAPE_HINTS, TOOL_HINTS
from delvewright.ui.theme import colours
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.vault.legend import Meaning
from delvewright.vault.rolling.odds import odds_at
from delvewright.workspace.editors.vault_editor import VaultEditor

if TYPE_CHECKING:
    from delvewright.workspace.vault_analysis import VaultAnalysis

Pieces = list[str | tuple[str, str]]


def about_square(easel: VaultEditor, insight: VaultAnalysis | None) -> Pieces:
    vault, (column, row) = easel.vault, easel.cursor
    if not vault.width:
        return []
    # With Lua, the odds are those of the way that it took in the present roll.
    is_current = insight and vault.has_lua and insight.vault.lines == vault.lines
    script = insight.rolled.outcome.variant.script if insight and is_current else vault.script
    odds = odds_at(vault, easel.cursor, script)
    chances = ", ".join(
        f"{text} {chance:.0%}" if chance >= 0.01 else f"{text} <1%" for text, chance in odds
    )
    told = odds[0][0] if len(odds) == 1 else chances
    if easel.glyph not in script.glyphs and len(odds) == 1 and told == "floor":
        told = vault.legend[easel.glyph].text
    for pack in packs_of(vault):
        if pack.at == easel.cursor:
            kind = f"{pack.faction or ''} {pack.role or 'pack'}".strip()
            told = f"{kind}: {', '.join(pack.members)}; {told}"
    return [(f"{column},{row}  ", colours.MUTED), (f"{easel.glyph} ", "bold"), told]


def about_tool(easel: VaultEditor, legend: Mapping[str, Meaning]) -> Pieces:
    if box := easel.selection:
        hint = "selected: type to fill, ctrl+arrows or drag to move, ctrl+e for more."
        return [(f"{box.width}x{box.height} {hint}", colours.MUTED)]
    if easel.tool == "pencil" and easel.brush and easel.brush in legend:
        meaning = legend[easel.brush].text
        return [(f"Click paints, esc puts the brush down: {easel.brush} {meaning}", colours.MUTED)]
    return [(TOOL_HINTS.get(easel.tool) or SHAPE_HINTS[easel.anchor is not None], colours.MUTED)]


def in_hand(easel: VaultEditor) -> Pieces:
    brush = {None: "", " ": " space"}.get(easel.brush, f" {easel.brush}")
    symmetry = "" if easel.symmetry == "none" else f" · {easel.symmetry}"
    return [easel.tool, (brush, f"bold {colours.TORCH}"), symmetry]
