"""Shows an edit that a search has proposed, until the user accepts it or undoes it."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Horizontal

from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.workspace import events

if TYPE_CHECKING:
    from delvewright.workspace.live_dungeon import LiveDungeon


class ProposalBar(Horizontal):
    def __init__(self, dungeon: "LiveDungeon") -> None:
        super().__init__(id="proposal")
        self._dungeon = dungeon
        self._text = TextLabel("proposal-text")
        self.display = False

    def compose(self) -> ComposeResult:
        yield self._text
        yield Chip("^a Accept", "accept", "Keep this edit", "accept")
        yield Chip("^z Undo", "undo", "Take this edit back", "reject")

    def on_mount(self) -> None:
        for kind in (
            *(events.ProposalAccepted, events.FilesOpened),
            *(events.DocumentsChanged, events.BuildStarted),
        ):
            self._dungeon.events.subscribe(kind, lambda _: self._follow())

    def _follow(self) -> None:
        if proposal := self._dungeon.proposal:
            self._text.set_text(("Proposed: ", f"bold {colours.TORCH}"), proposal.text, layout=True)
        if self.display != bool(proposal):  # Setting it has the screen laid out again.
            self.display = bool(proposal)
            self.screen.refresh_bindings()

    def action_accept(self) -> None:
        self._dungeon.accept_proposal()

    def action_undo(self) -> None:
        self._dungeon.control_play(self._dungeon.undo_proposal)
