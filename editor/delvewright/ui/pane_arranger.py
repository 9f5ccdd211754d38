"""Hides and resizes the panes, as the job and the user ask."""

from collections.abc import Callable
from functools import partial

from delvewright.ui.widgets.dialogs import MenuItem, Prompter
from delvewright.workspace.pane_layout import (
    PANES,
    USUAL_LAYOUTS,
    PaneLayout,
    remember_layout,
    remembered_layout,
)
from delvewright.workspace.workspace import Workspace

_NOTCH = 5  # Percent.


class PaneArranger:
    def __init__(
        self, workspace: Workspace, prompter: Prompter, on_change: Callable[[], object]
    ) -> None:
        self._workspace = workspace
        self._prompter = prompter
        self._on_change = on_change
        self.follow_job()

    def follow_job(self) -> None:
        self.job = self._workspace.files.job
        self.layout = remembered_layout(self.job)

    def hidden(self, active: str) -> set[str]:
        """Return the panes to leave out. A floor that shows the user's own work is not one."""
        needed = {active}
        if active == "constants" or (
            self._workspace.files.tried and self.layout.hidden == USUAL_LAYOUTS[self.job].hidden
        ):
            needed.add("floor")
        return set(self.layout.hidden - needed)

    def use(self, layout: PaneLayout) -> None:
        if layout != self.layout:
            self.layout = layout
            remember_layout(self.job, layout)
            self._on_change()

    def offer_menu(self) -> None:
        def use(layout: PaneLayout) -> None:
            self.use(layout)
            self.offer_menu()  # So that a key can be pressed again and again.

        def resized(key: str, label: str, across: int, down: int) -> MenuItem:
            layout = now.resized(now.width + across * _NOTCH, now.height + down * _NOTCH)
            return MenuItem(key, label, partial(use, layout))

        now = self.layout
        items = [
            MenuItem(
                pane[0],
                f"Show the {pane} pane",
                partial(use, now.toggled(pane)),
                "" if pane in now.hidden else "●",
            )
            for pane in PANES
        ]
        items += (
            resized(">", "Wider editors", 1, 0),
            resized("<", "Narrower editors", -1, 0),
            resized("+", "A taller vault pane", 0, 1),
            resized("-", "A taller constants pane", 0, -1),
            MenuItem("r", "As they were at first", partial(use, USUAL_LAYOUTS[self.job])),
        )
        self._prompter.choose("Panes (or drag a border)", items)
