"""Shows an edit that a search has proposed, until the user accepts it or undoes it."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.workspace import events
from delvewright.workspace.workspace import Workspace


class ProposalBar(Horizontal):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(id="proposal")
        self._workspace = workspace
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
            self._workspace.events.subscribe(kind, lambda _: self._follow())

    def _follow(self) -> None:
        if proposal := self._workspace.proposal:
            self._text.set_text(("Proposed: ", f"bold {colours.TORCH}"), proposal.text, layout=True)
        if self.display != bool(proposal):  # Setting it has the screen laid out again.
            self.display = bool(proposal)
            self.screen.refresh_bindings()

    def action_accept(self) -> None:
        self._workspace.accept_proposal()

    def action_undo(self) -> None:
        self._workspace.control_play(self._workspace.undo_proposal)
