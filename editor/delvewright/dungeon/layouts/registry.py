"""The layouts that a floor may use, and the constants that they all share."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from delvewright.core.arguments import argument_error
from delvewright.core.constants.generator import GENERATOR
from delvewright.core.constants.table import (
    CONSTANT_TABLE,
    SHARED_TOPICS,
    Constant,
    Constants,
    Stage,
    register_constants,
)
from delvewright.core.registry import Registry
from delvewright.dungeon.layouts.site import RoomPlan, Site
from delvewright.dungeon.measures import STATS, Stat

LayOut = Callable[[Site], Iterable[RoomPlan] | None]
_NOT_FOR_GENERATORS = ("layout", "minCorrWidth", "lockProb", "gates", "vaultsPerFloor")
STARTS = ("northwest", "northeast", "southwest", "southeast", "middle", "edge", "anywhere")


class Layout(NamedTuple):
    name: str
    lay_out: LayOut
    marker_key: str
    topics: tuple[str, ...] = ()
    stairs_up: str = "edge"
    has_wide_halls: bool = False


LAYOUTS: Registry[Layout] = Registry(
    "layout", "delvewright.dungeon.layouts", sort_key=lambda layout: layout.name
)


def register_layout(
    name: str,
    lay_out: LayOut,
    statistics: Mapping[str, tuple[str, str]] | None = None,
    marker_key: str = "",
    *,
    topics: Iterable[str] = (),
    stairs_up: str = "edge",
    has_wide_halls: bool = False,
) -> None:
    """Add a layout, which the constant `layout` can then choose.

    `lay_out` lays walls on a `Site`, and returns its rooms, or None to have them found.
    `statistics` gives a label and a meaning for each name that it counts in `Site.counts`.
    `marker_key` explains its markers in the build view, after their number.
    Its own constants are those whose topic is its name, or is one of `topics`.
    `stairs_up` is where its floors start while the constant `stairsUp` is `usual`.
    With `has_wide_halls` a narrow passage is rare, and so the packs near one guard it.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise argument_error("a layout's name", "one word in small letters", name)
    if stairs_up not in STARTS:
        raise argument_error("stairs_up", f"one of {', '.join(STARTS)}", stairs_up)
    LAYOUTS.add(name, Layout(name, lay_out, marker_key, (name, *topics), stairs_up, has_wide_halls))
    for statistic, (label, meaning) in (statistics or {}).items():
        STATS.add(statistic, Stat(label, meaning, layout=name))


def constants_for(constants: Constants) -> list[Constant]:
    """Return those that have an effect with the layout or the generator in use, its own first."""
    unused = {topic for layout in LAYOUTS.values() for topic in layout.topics}
    if not constants.generator:
        unused = unused - set(LAYOUTS[constants.layout].topics) | {GENERATOR}

    def is_used(constant: Constant) -> bool:
        if constants.generator and constant.stage is Stage.WALLS:
            is_hidden = constants.find(constant.name) is not constant
            if is_hidden or constant.name in _NOT_FOR_GENERATORS:
                return False
        return constant.stage is not Stage.WALLS or constant.topic not in unused

    return [*constants.parameters, *filter(is_used, CONSTANT_TABLE.values())]


def own_constants_of(constants: Constants) -> list[Constant]:
    """Return those that only the layout or the generator in use has, if they have defaults."""
    walls = (each for each in constants_for(constants) if each.stage is Stage.WALLS)
    return [each for each in walls if each.topic not in SHARED_TOPICS and each.has_default]


# fmt: off
register_constants(Stage.WALLS, "floor",
    Constant("minCorrWidth", 2, 1, 6, "squares",
        "No hall of the crawlers is narrower. Also the gap between columns, and round vaults."),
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
    Constant.choice("stairsUp", "usual", lambda: ("usual", *STARTS),
        "Where the start room lies. Usual is northwest for crawlers, and an edge for the others."),
    Constant("stairsDownDepth", 100, 0, 100, "%",
        "How far the goal room is from the start, as a share of the walk to the farthest room."),
    Constant("gates", True, 0, 1, "",
        "Whether a chamber with one narrow mouth and no door can be locked, with a gate."),
    order=20,
)
register_constants(Stage.WALLS, GENERATOR,
    Constant("generatorLegend", "", 0, 0, "",
        "What the glyphs of your own generator mean, such as X:wall D:door space:floor."),
    Constant("generatorTimeout", 10.0, 0.1, 600, "s",
        "How long your own generator may take over one map."),
    Constant("generatorStaysAlive", False, 0, 1, "",
        "Whether your own program answers many requests, and ends each map with an empty line."),
    order=70,
)
# fmt: on
