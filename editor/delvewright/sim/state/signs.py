"""What a role draws on the map, as plain data, since the simulation has no screen."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core.geometry import Rect
from delvewright.core.space import Point
from delvewright.sim.state.creature import Creature

if TYPE_CHECKING:
    from delvewright.sim.state.world import Level, PackRoute, World


class Sign(NamedTuple):
    """A glyph on a square, or a ring of that glyph, or with no glyph a tinted circle."""

    at: Point
    glyph: str = ""
    radius: float | None = None
    colour: str = "#ffffff"


class RoomTint(NamedTuple):
    room: int | None
    colour: str


class LegendEntry(NamedTuple):
    """An entry in the key under the map. With no glyph it is a swatch of the role's faction."""

    meaning: str
    glyph: str = ""
    colour: str | None = None
    help: str = ""  # A longer meaning, for the help screen.


class OverlayView(NamedTuple):
    """The moment that an overlay is drawn for."""

    world: World
    level: Level
    window: Rect  # The squares in view.
    is_on: bool
    watched: Creature | None


class Overlay(NamedTuple):
    """A layer of the map that the user can switch on, and that a sheet's `show` can name."""

    name: str
    label: str
    legend: tuple[LegendEntry, ...] = ()
    signs: Callable[[OverlayView], Iterable[Sign]] = lambda view: ()
    """It is called for each frame, even while the overlay is off."""
    fixed_signs: Callable[[Level], Iterable[RoomTint | PackRoute]] = lambda level: ()
    needs_role: bool = True  # Whether its legend is left out on a floor without the role.
    order: int = 100
