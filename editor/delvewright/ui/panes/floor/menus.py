"""The items of the floor pane's menus."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from delvewright.core.constants.table import format_value
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.world import World
from delvewright.ui.map.overlays import LABELS
from delvewright.ui.panes.floor.inspector import CreatureReport
from delvewright.ui.panes.floor.logs import KINDS, Filter, Log
from delvewright.ui.panes.floor.painter import Painter
from delvewright.ui.widgets.menus import Item


def constants(report: CreatureReport, world: World, go_to: Callable[[str], object]) -> list[Item]:
    return [
        Item(str(key), name, partial(go_to, name), format_value(getattr(world.constants, name)))
        for key, name in enumerate(report.constants[:9], 1)
    ]


def overlays(painter: Painter) -> list[Item]:
    return [
        Item(str(key), label, partial(painter.toggle, name), "●" * (name in painter.overlays))
        for key, (name, label) in enumerate(LABELS.items(), 1)
    ]


def log_filters(log: Log, watched: Creature | None) -> list[Item]:
    def item(key: str, label: str, wanted: Filter) -> Item:
        return Item(key, label, partial(setattr, log, "filter", wanted), "●" * (wanted == now))

    now = log.filter
    items = [
        item(str(key), kind.capitalize(), replace(now, kind=kind))
        for key, kind in enumerate(KINDS, 1)
    ]
    if watched:
        items.append(item("c", f"Only {watched.label}", replace(now, creature=watched.id)))
    return [*items, item("a", "Of anyone", replace(now, creature=None))]
