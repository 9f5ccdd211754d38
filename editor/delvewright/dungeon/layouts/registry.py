"""The layouts that a floor may use, and the constants that they all share."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from delvewright.core.arguments import argument_error
from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.core.registry import Registry
from delvewright.dungeon.layouts.site import RoomPlan, Site
from delvewright.dungeon.measures import STATS, Stat

LayOut = Callable[[Site], Iterable[RoomPlan] | None]


class Layout(NamedTuple):
    name: str
    lay_out: LayOut
    marker_key: str


LAYOUTS: Registry[Layout] = Registry(
    "layout", "delvewright.dungeon.layouts", sort_key=lambda layout: layout.name
)


def register_layout(
    name: str,
    lay_out: LayOut,
    statistics: Mapping[str, tuple[str, str]] | None = None,
    marker_key: str = "",
) -> None:
    """Add a layout, which the constant `layout` can then choose.

    `lay_out` lays walls on a `Site`, and returns its rooms, or None to have them found.
    `statistics` gives a label and a meaning for each name that it counts in `Site.counts`.
    `marker_key` explains its markers in the build view, after their number.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise argument_error("a layout's name", "one word in small letters", name)
    LAYOUTS.add(name, Layout(name, lay_out, marker_key))
    for statistic, (label, meaning) in (statistics or {}).items():
        STATS.add(statistic, Stat(label, meaning, layout=name))


# fmt: off
register_constants(Stage.WALLS, "floor",
    Constant("minCorrWidth", 2, 1, 6, "squares",
        "No hall is narrower. Also the gap between columns."),
    order=11,  # Files have always listed it second, among the crawlers' constants.
)
register_constants(Stage.WALLS, "floor",
    Constant("bossProb", 60, 0, 100, "%",
        "The chance that a large, deep room is the boss's."),
    Constant("lockProb", 40, 0, 100, "%",
        "The chance that a room with only doors is locked. Such a goal room always is."),
    Constant("vaultsPerFloor", 3, 0, 50, "vaults",
        "Drawn from the sheet's vaults, if it has any, for each 80x50. None is drawn twice."),
    Constant.choice("layout", "crawlers", LAYOUTS.keys,
        "The method that lays the walls."),
    order=20,
)
# fmt: on
