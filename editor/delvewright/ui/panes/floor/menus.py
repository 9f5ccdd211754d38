"""Lists the items of the floor pane's menus."""

from collections.abc import Callable
from functools import partial

from delvewright.sim.state.creature import Creature
from delvewright.ui.map.overlays import overlay_labels
from delvewright.ui.panes.floor.event_log import KINDS, EventLog, LogFilter
from delvewright.ui.panes.floor.painter import Painter
from delvewright.ui.prompts.dungeon import ask_seed
from delvewright.ui.widgets.dialogs import MenuItem, Prompter, numbered
from delvewright.workspace.live_dungeon import LiveDungeon
from delvewright.workspace.playback import SPEEDS, Playback

_WIDEST_HINT = 28


def dot_if(is_on: bool) -> str:
    return "●" if is_on else ""


def speeds(playback: Playback) -> list[MenuItem]:
    def row(speed: float) -> tuple[str, Callable[[], None], str]:
        use = partial(setattr, playback, "speed", speed)
        return f"{speed:g} times real time", use, dot_if(speed == playback.speed)

    return numbered(map(row, SPEEDS))


def floors(dungeon: LiveDungeon) -> list[MenuItem]:
    return numbered(
        (
            f"Floor {floor.number}",
            partial(dungeon.show_floor, floor.number),
            ", ".join(floor.factions)[:_WIDEST_HINT],
        )
        for floor in dungeon.world.dungeon.floors
    )


def seeds(
    dungeon: LiveDungeon, prompter: Prompter, next_feud: Callable[[], object]
) -> list[MenuItem]:
    return [
        MenuItem("]", "Next seed", partial(dungeon.set_seed, dungeon.seed + 1)),
        MenuItem("[", "Previous seed", partial(dungeon.set_seed, dungeon.seed - 1)),
        MenuItem("f", "Next seed with a feud", next_feud),
        MenuItem("t", "Type a seed", partial(ask_seed, dungeon, prompter)),
    ]


def overlays(painter: Painter) -> list[MenuItem]:
    items = numbered(
        (label, partial(painter.toggle, name), dot_if(name in painter.overlays))
        for name, label in overlay_labels().items()
    )
    return [*items, MenuItem("g", "Role letters", painter.toggle_letters, dot_if(painter.by_role))]


def log_filters(log: EventLog, inspected: Creature | None, has_floors: bool) -> list[MenuItem]:
    now = log.filter

    def item(key: str, label: str, wanted: LogFilter) -> MenuItem:
        return MenuItem(key, label, partial(log.use_filter, wanted), dot_if(wanted == now))

    kinds = enumerate(KINDS, 1)
    items = [item(str(key), kind.capitalize(), now._replace(kind=kind)) for key, kind in kinds]
    if inspected:
        items.append(item("c", f"Only {inspected.label}", now._replace(creature=inspected.id)))
    items.append(item("a", "Of anyone", now._replace(creature=None)))
    if has_floors:
        toggle = partial(log.use_filter, now._replace(has_all_floors=not now.has_all_floors))
        items.append(MenuItem("f", "Of every floor", toggle, dot_if(now.has_all_floors)))
    return items
