"""Cut, copy and paste, within the app and through the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.workspace.editors import clipboard

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane


class ClipActions:
    def __init__(self, pane: VaultPane) -> None:
        self._pane, self._easel = pane, pane.easel
        self._clip: clipboard.Clip | None = None

    def copy(self) -> None:
        self._clip = clip = self._easel.copy()
        self._pane.app.copy_to_clipboard(clip.text)
        self._pane.note = f"copied {max(map(len, clip.rows), default=0)}x{len(clip.rows)}"

    def cut(self) -> None:
        if not self._easel.selection:
            self._easel.select_all()
        self.copy()
        self._easel.erase()

    def paste(self) -> None:
        if self._clip is None:
            raise InputError(
                "nothing was copied here; for the terminal's clipboard, use its own paste key"
            )
        self._put(self._clip, "")

    def paste_text(self, text: str) -> None:
        """From the terminal. Our own copy coming back keeps its dialect."""
        if self._clip and self._clip.text.split() == text.split():
            self.paste()
        else:
            self._put(*clipboard.pasted(text))

    def _put(self, clip: clipboard.Clip, mended: str) -> None:
        rows, converted = clip.for_vault(self._easel.vault)
        self._easel.paste(rows)
        self._pane.note = f"pasted{converted}{mended}. Ctrl with arrows, or a drag, moves it."
