"""Defines what a batch's screen can ask the app to do, as it closes."""

from typing import NamedTuple

from delvewright.analysis.variations import Combination
from delvewright.core.geometry import Square


class OpenBatch(NamedTuple):
    """Go to another batch's screen. For Tune, these may fill in its form."""

    name: str
    wants: str = ""
    adjust: str = ""


class ShowFloor(NamedTuple):
    values: Combination
    seed: int


class WatchRun(NamedTuple):
    values: Combination
    dice_seed: int
    delves: bool = False
    skipped_seconds: float = 0


class VisitPlace(NamedTuple):
    floor: int
    square: Square


class EditConstant(NamedTuple):
    name: str


class ProposeValues(NamedTuple):
    values: Combination
    text: str
    floor: int | None = None
    """The floor whose figures they are for. None if they are for the dungeon in play."""
    is_accepted: bool = False
    delves: bool = False
    place: VisitPlace | None = None
    """Where the change can be seen, if it is in one place."""
    wants: str = ""
    """What they were found for, as far as one floor can be judged by it."""


Answer = OpenBatch | ShowFloor | WatchRun | VisitPlace | EditConstant | ProposeValues
