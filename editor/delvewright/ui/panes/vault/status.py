"""Words the vault pane's status: the square under the cursor, the tool, and what to do next."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from delvewright.core.shapes import Symmetry
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.vault.guide import guide_for
from delvewright.vault.rolling.odds import odds_at
from delvewright.vault.tiles import UNDEFINED, Meaning
from delvewright.workspace.editors.vault_editor import Tool, VaultEditor

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import VaultAnalysis

_TOOL_HINTS = {
    Tool.PENCIL: "Type a glyph, or pick one in the legend and drag. Shift with arrows selects.",
    Tool.TYPING: "Each glyph moves the cursor on. Enter begins the next row; backspace goes back.",
    Tool.FILL: "Type a glyph to flood this area with it, or click with a brush.",
    Tool.REPLACE: "Type a glyph to replace all like the one under the cursor, or click one.",
    Tool.ERASER: "Enter or drag makes floor. Type a space for outside.",
    Tool.PICK: "Enter or click takes that glyph as the brush.",
    Tool.SELECT: "Enter starts and ends a selection, or drag. Ctrl with arrows moves it.",
    Tool.PACK: "Enter or click places a pack, or edits the one that is there.",
    Tool.ROUTE: "Enter or click adds a stop to the chosen pack's route; backspace drops one.",
    Tool.MOVE_PACK: "Enter or click puts the chosen pack there.",
}


def describe_square(editor: VaultEditor, analysis: "VaultAnalysis | None") -> StyledText:
    """Say what the square can become. With Lua, the odds assume the branches of the shown roll."""
    vault = editor.vault
    if not vault.width:
        return []
    script = vault.script
    if analysis and vault.has_lua and analysis.vault.lines == vault.lines:
        script = analysis.rolled.outcome.variant.script
    odds = odds_at(vault, editor.cursor, script)
    if len(odds) > 1:
        shares = [(name, f"{chance:.0%}" if chance >= 0.01 else "<1%") for name, chance in odds]
        text = ", ".join(f"{name} {share}" for name, share in shares)
    elif odds[0][0] == "floor" and editor.glyph not in script.glyphs:
        text = vault.legend[editor.glyph].text
    else:
        text = odds[0][0]
    monsters = {tile.monster for tile in script.glyphs.get(editor.glyph, UNDEFINED).tiles}
    if analysis and len(odds) == 1 and len(monsters) == 1 and (name := monsters.pop()):
        facts = guide_for(vault, analysis.context).monster(vault, name)
        text += f" ({str(facts).partition(': ')[2]})" if facts and any(facts[1:]) else ""
    for pack in packs_of(vault):
        if pack.at == editor.cursor:
            kind = f"{pack.faction or ''} {pack.role or 'pack'}".strip()
            text = f"{kind}: {', '.join(pack.members)}; {text}"
    return [("{},{}  ".format(*editor.cursor), colours.MUTED), (f"{editor.glyph} ", "bold"), text]


def tool_hint(editor: VaultEditor, legend: Mapping[str, Meaning]) -> str:
    """Say what can be done next with the tool or the selection."""
    if box := editor.selection:
        advice = "type to fill, ctrl+arrows or drag to move, ctrl+e for more"
        return f"{box.width}x{box.height} selected: {advice}."
    if editor.tool is Tool.PENCIL and editor.brush and editor.brush in legend:
        return f"Click paints, esc puts the brush down: {editor.brush} {legend[editor.brush].text}"
    if editor.tool in _TOOL_HINTS:
        return _TOOL_HINTS[editor.tool]
    if editor.anchor:
        return "Move, then type a glyph or press enter."
    return "Enter starts the shape at the cursor, or drag it."


def describe_tool(editor: VaultEditor) -> StyledText:
    brush = {None: "", " ": " space"}.get(editor.brush, f" {editor.brush}")
    symmetry = "" if editor.symmetry is Symmetry.NONE else f" · {editor.symmetry}"
    return [editor.tool, (brush, f"bold {colours.TORCH}"), symmetry]
