"""Describes, as plain data, what a role shows on the map. A colour is "#rrggbb"."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from delvewright.core.geometry import Rect
from delvewright.core.space import Point
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.level import Level, PackRoute
from delvewright.sim.state.role import WorldView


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

    world: WorldView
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
