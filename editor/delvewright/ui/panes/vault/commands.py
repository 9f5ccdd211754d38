"""The vault pane's four menus. Their letters work only inside them, so none steals a glyph."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from delvewright.core.shapes import Symmetry
from delvewright.ui.widgets.menus import Item
from delvewright.vault.turning import mirrored, turned
from delvewright.workspace.editors.vault_editor import Tool

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane

_TOOL_KEYS = dict(zip(Tool, "plrReEfgxksmw", strict=True))
_TOOL_LABELS = {
    Tool.REPLACE: "Replace one glyph by another",
    Tool.PICK: "Pick a glyph",
    Tool.PACK: "Place and edit packs",
    Tool.ROUTE: "Draw a pack's route",
}
TOOL_HINTS = {
    Tool.PENCIL: "Type a glyph, or pick one in the legend and drag. Shift with arrows selects.",
    Tool.FILL: "Type a glyph to flood this area with it, or click with a brush.",
    Tool.REPLACE: "Type a glyph to replace all like the one under the cursor, or click one.",
    Tool.ERASER: "Enter or drag makes floor. Type a space for outside.",
    Tool.PICK: "Enter or click takes that glyph as the brush.",
    Tool.SELECT: "Enter starts and ends a selection, or drag. Ctrl with arrows moves it.",
    Tool.PACK: "Enter or click places a pack, or edits the one that is there.",
    Tool.ROUTE: "Enter or click adds a stop to the chosen pack's route; backspace drops one.",
}
SHAPE_HINTS = (
    "Enter starts the shape at the cursor, or drag it.",
    "Move, then type a glyph or press enter.",
)


def menus(pane: VaultPane) -> dict[str, list[Item]]:
    return {"Draw": _draw(pane), "Edit": _edit(pane), "Vault": _vault(pane), "Look": _look(pane)}


def _draw(pane: VaultPane) -> list[Item]:
    easel = pane.easel
    tools = (
        Item(
            key,
            _TOOL_LABELS.get(tool, tool.capitalize()),
            partial(pane.take_tool, tool),
            "●" * (tool is easel.tool),
        )
        for tool, key in _TOOL_KEYS.items()
    )
    symmetries = (
        Item(
            key,
            f"Symmetry: {each}",
            partial(setattr, easel, "symmetry", each),
            "●" * (each is easel.symmetry),
        )
        for key, each in zip("0hvb4", Symmetry, strict=True)
    )
    return [*tools, *symmetries]


def _edit(pane: VaultPane) -> list[Item]:
    easel = pane.easel
    return [
        Item("u", "Undo", pane.action_undo, "ctrl+z"),
        Item("y", "Redo", pane.action_redo, "ctrl+y"),
        Item("a", "Select all", easel.select_all, "ctrl+a"),
        Item("x", "Cut", pane.clip_actions.cut, "ctrl+x"),
        Item("c", "Copy", pane.clip_actions.copy, "ctrl+c"),
        Item("v", "Paste", pane.clip_actions.paste, "ctrl+v"),
        Item("e", "Erase", easel.erase, "delete"),
        Item("t", "Rotate clockwise", partial(easel.transform, turned)),
        Item(
            "T", "Rotate anticlockwise", partial(easel.transform, partial(turned, clockwise=False))
        ),
        Item("f", "Flip left-right", partial(easel.transform, partial(mirrored, across=True))),
        Item("F", "Flip top-bottom", partial(easel.transform, partial(mirrored, across=False))),
        Item("s", "Resize", pane.file_actions.resize),
        Item("p", "Crop", easel.crop),
        Item("r", "Insert a row", partial(easel.repeat_lines, False, 2)),
        Item("R", "Delete the row", partial(easel.repeat_lines, False, 0)),
        Item("o", "Insert a column", partial(easel.repeat_lines, True, 2)),
        Item("O", "Delete the column", partial(easel.repeat_lines, True, 0)),
    ]


def _vault(pane: VaultPane) -> list[Item]:
    files = pane.file_actions

    def app(action: str) -> partial[bool]:
        return partial(pane.app.call_later, pane.app.run_action, action)

    return [
        Item("n", "New vault in this file", files.new_vault),
        Item("d", "Duplicate the vault", files.duplicate),
        Item("r", "Rename the vault", files.rename),
        Item("x", "Delete the vault", files.delete),
        Item("f", "New file", files.new_file),
        Item("o", "Open, or a recent file", app("open"), "ctrl+o"),
        Item("s", "Save", app("save"), "ctrl+s"),
        Item("a", "Save as", app("save_as")),
        Item("c", "Convert the vault", partial(files.convert, False)),
        Item("C", "Convert the whole file", partial(files.convert, True)),
    ]


def _look(pane: VaultPane) -> list[Item]:
    return [
        Item("l", "The list and the legend", partial(pane.show_panel, None), "ctrl+f"),
        Item("r", "A roll beside the map", partial(pane.action_panel, "roll"), "F6"),
        Item("h", "The header, as text", partial(pane.action_panel, "text"), "F7"),
        Item("n", "Next roll", partial(pane.action_reroll, 1)),
        Item("p", "Previous roll", partial(pane.action_reroll, -1)),
        Item("t", "Turn rolls as the game may", pane.action_turn_rolls, "●" * pane.roll.turning),
        Item("g", "A gallery of rolls", pane.roll.action_gallery),
        Item("b", "The branch and depth of rolls", pane.roll.action_choose_level),
        Item("f", "Go to the next finding", pane.action_next_finding, "F8"),
        Item("x", "Fix a mechanical finding", pane.action_fix, "F9"),
        Item("e", "What the entrances reach", pane.toggle_reach, "●" * pane.canvas.shows_reach),
        Item("w", "Squares two cells wide", pane.toggle_wide, "●" * (pane.canvas.cell_width > 1)),
        Item("o", "Try in a floor", pane.action_stamp, "ctrl+t"),
    ]
