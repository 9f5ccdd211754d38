"""What the arrows and a click do on the floor. The plain mode only watches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from delvewright.core.geometry import Heading, Square
from delvewright.sim.state.creature import Creature
from delvewright.ui.map.marks import Marks
from delvewright.ui.widgets.captions import Pieces
from delvewright.ui.widgets.menus import Item

if TYPE_CHECKING:
    from delvewright.ui.panes.floor.pane import FloorPane


class Mode:
    name: ClassVar[str] = "watch"
    overlays: ClassVar[tuple[str, ...]] = ()
    """Those that it cannot do without."""

    def __init__(self, pane: FloorPane) -> None:
        self.pane = pane

    def enter(self) -> None:
        pass

    def items(self) -> Sequence[Item]:
        """Its own keys, which show under the map in place of the legend."""
        return ()

    def arrow(self, heading: Heading) -> None:
        self.pane.view.pan(8 * heading[0], 4 * heading[1])

    def click(self, square: Square, creature: Creature | None) -> None:
        self.pane.chosen = creature.id if creature else None

    def subject(self) -> Creature | None:
        """Whom to tell of when nobody is chosen."""
        return self.pane.director.subject(self.pane.timeline)

    def centre(self, subject: Creature | None) -> Square | None:
        """What the camera keeps in view."""
        return subject.square if subject else None

    def caption(self) -> Pieces | None:
        """In place of the inspector."""
        return None

    def mark(self, marks: Marks) -> None:
        pass
