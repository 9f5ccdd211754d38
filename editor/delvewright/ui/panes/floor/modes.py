"""What the arrows and a click do on the floor. The plain mode only watches."""

from collections.abc import Sequence
from typing import ClassVar

from delvewright.core.geometry import Heading, Square
from delvewright.sim.state.creature import Creature
from delvewright.ui.map.marks import Marks
from delvewright.ui.widgets.labels import StyledText
from delvewright.ui.widgets.menu import MenuItem
from delvewright.workspace.workspace import Workspace


class Mode:
    name: ClassVar[str] = "watch"
    overlays: ClassVar[tuple[str, ...]] = ()
    """The overlays that it cannot do without."""
    cursor: Square | None = None
    """The square that the camera keeps in view, in place of a creature."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    def enter(self) -> str | None:
        """Begin the mode. This and the other actions may return a note for the user."""
        return None

    def items(self) -> Sequence[MenuItem]:
        """Return its own keys, which show under the map in place of the legend."""
        return ()

    def arrow(self, heading: Heading) -> None:
        """Obey an arrow key. While watching, the pane pans the map instead."""

    def click(self, square: Square, creature: Creature | None) -> None:
        self.workspace.selected = creature.id if creature else None

    def caption(self) -> StyledText | None:
        """Return a text to show in place of the inspector."""
        return None

    def mark(self, marks: Marks) -> None:
        """Draw its own signs over the map."""
