"""The two logs under the map: what happened, and what was decided."""

from collections.abc import Callable, Sequence

from delvewright.sim import clock
from delvewright.sim.creature import State
from delvewright.sim.events import Event, EventKind
from delvewright.sim.world import World
from delvewright.ui import colours
from delvewright.ui.colours import ink
from delvewright.ui.floor.tokens import colour_of
from delvewright.ui.rows import Piece, Rows

_MOST_LINES = 2000


def is_combat(event: Event) -> bool:
    return event.kind is not EventKind.STATE


def is_decision(event: Event) -> bool:
    return event.kind is EventKind.STATE and event.details["state"] is not State.DEAD


class Log(Rows[Event], can_focus=False):
    def __init__(self, title: str, wanted: Callable[[Event], bool], empty: str, id: str) -> None:
        super().__init__(self._draw_event, empty, id)
        self.border_title = title
        self._wanted = wanted
        self._world: World | None = None
        self._read = 0

    def catch_up(self, world: World) -> None:
        """Stays at the newest line, unless the user has scrolled back."""
        anew = world is not self._world
        fresh = list(filter(self._wanted, world.events[0 if anew else self._read :]))
        self._world, self._read = world, len(world.events)
        if anew or fresh:
            at_end = anew or self.scroll_y >= self.max_scroll_y
            self.show([*(() if anew else self.items), *fresh][-_MOST_LINES:])
            if at_end:
                self._to_end()

    def on_resize(self) -> None:
        self._to_end()

    def _to_end(self) -> None:
        self.scroll_to(y=len(self.items), animate=False, immediate=True, force=True)

    def _draw_event(self, event: Event, width: int) -> Sequence[Piece]:
        actor = self._world.by_id.get(event.actor) if self._world else None
        colour = colour_of(actor) if actor else colours.PARTY
        if event.kind is EventKind.EVADE:
            colour = colours.MUTED
        elif event.kind is EventKind.BLOCKED:
            colour = colours.DANGER
        damage = f" ({event.details['damage']})" if event.kind is EventKind.HIT else ""
        return (
            (f"{clock.stamp(event.step)} ", ink(colours.MUTED)),
            (event.text, ink(colour, bold=event.kind is EventKind.DEATH)),
            (damage, ink(colours.DANGER)),
        )
