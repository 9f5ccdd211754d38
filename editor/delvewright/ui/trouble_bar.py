"""The bar that says, for as long as it is so, that the screen is not what the files would give."""

import os

from delvewright.ui.theme.colours import TORCH
from delvewright.ui.widgets.labels import TextLabel, set_shown
from delvewright.workspace import events
from delvewright.workspace.workspace import Workspace


class TroubleBar(TextLabel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("trouble")
        self._workspace = workspace
        self._follow()

    def on_mount(self) -> None:
        for kind in (
            *(events.FilesOpened, events.DocumentsChanged),
            *(events.BuildStarted, events.BuildFinished, events.BuildFailed),
        ):
            self._workspace.events.subscribe(kind, lambda _: self._follow())

    async def on_click(self) -> None:
        if self._workspace.untrusted:
            await self.run_action("app.run_generator")

    def _follow(self) -> None:
        troubles = self._workspace.troubles
        is_opening = self._workspace.dungeon.build.is_stand_in
        if is_opening and not troubles:
            self.set_text(("Building a large dungeon. You can edit meanwhile.", TORCH), layout=True)
        if troubles:
            text = "\n".join(f"✗ {trouble}" for trouble in troubles)
            folder = self._workspace.files.sheet_document.path.parent
            if folder.name:  # It would crowd out the cause.
                text = text.replace(f"{folder}{os.sep}", "")
            self.set_text(text, layout=True)
        set_shown(self, is_opening or bool(troubles))
