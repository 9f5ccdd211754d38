"""Playing the party. While play is paused, time passes only as it acts."""

from collections.abc import Sequence
from functools import partial

from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Heading, Square, ahead
from delvewright.core.space import square_at
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.party.party import Party
from delvewright.sim.state.creature import Creature, Monster
from delvewright.ui.map.marks import Marks
from delvewright.ui.panes.floor.modes import Mode
from delvewright.ui.theme import colours
from delvewright.ui.widgets.menus import Item

PARTY_KEYS = (
    ("arrows, click", "Walk, opening doors. A click also strikes, raises a body or takes stairs"),
    ("s", "Strike the nearest monster in sight, or the one watched"),
    ("h", "Heal"),
    ("a", "Raise the nearest body as an ally"),
    ("u", "Take the stairs up"),
    ("d", "Take the stairs down"),
    ("v", "Delve by itself"),
    ("x", "Hold fire, or fight whatever comes in reach"),
    ("enter", "Stand for a second"),
)
_STAIRS = {terrain.UP_STAIRS: "up", terrain.DOWN_STAIRS: "down"}


class PartyMode(Mode):
    name = "party"

    def enter(self) -> None:
        pane = self.pane
        pane.chosen, pane.view.follows = None, True
        if pane.desk().sheet.party is None:
            floor = pane.level.floor
            start = floor.find(terrain.UP_STAIRS) or floor.find(terrain.FLOOR) or (0, 0)
            pane.designer.put_party(start)
            pane.edited("The sheet had no party, and now has one. ctrl+z takes it out.")

    @property
    def _party(self) -> Party:
        party = self.pane.world.party
        if party is None or not party.alive:
            raise InputError(
                "The party is dead: go back in time." if party else "There is no party."
            )
        return party

    def items(self) -> Sequence[Item]:
        fights = bool(self.pane.world.party and self.pane.world.party.fights)
        return (
            Item("s", "strike", self._strike),
            Item("h", "heal", partial(self._order, "heal")),
            Item("a", "raise", self._raise),
            Item("u", "up", partial(self._order, "stairs", word="up")),
            Item("d", "down", partial(self._order, "stairs", word="down")),
            Item("v", "delve", partial(self._order, "delve")),
            Item(
                "x",
                "hold fire" if fights else "fight",
                partial(self._order, "fights", word=str(not fights).lower()),
            ),
            Item("enter", "stand", self._stand),
        )

    def _order(
        self, verb: str, square: Square | None = None, word: str = "", lasts: int = 1
    ) -> None:
        _ = self._party
        self.pane.view.follows, self.pane.chosen = True, None
        self.pane.playback.command(Order(0, verb, square, word), lasts)

    def _stand(self) -> None:
        self._order("go", self._party.square, lasts=STEPS_PER_SECOND)

    def _nearest(self, alive: bool, none: str) -> Monster:
        party, chosen = self._party, self.pane.world.creature(self.pane.chosen)
        found = [
            each
            for each in self.pane.world.monsters
            if each.alive is alive and each.level is party.level and not (alive and each.is_ally)
            if each is chosen or party.has_line_to(each)
        ]
        if not found:
            raise InputError(none)
        return min(found, key=lambda each: (each is not chosen, party.distance_to(each)))

    def _strike(self) -> None:
        self._order("strike", word=self._nearest(True, "No monster is in sight.").id)

    def _raise(self) -> None:
        body = self._nearest(False, "No body is in sight.")
        self._order("raise", body.square, body.id)

    def arrow(self, heading: Heading) -> None:
        """A held key keeps it a square ahead, and no more."""
        party = self._party
        passable, beside = party.level.floor.passable, ahead(party.square, heading)
        is_bound_there = party.way and square_at(*party.way[-1]) in (beside, ahead(beside, heading))
        goals = (ahead(beside, heading), beside) if is_bound_there else (beside,)
        if passable.is_open(beside):
            self._order("go", next(filter(passable.is_open, goals)))

    def click(self, square: Square, creature: Creature | None) -> None:
        party = self._party
        if self.pane.level is not party.level:
            raise InputError(f"The party is on floor {party.level.floor.number}.")
        is_on_it = creature and (
            self.pane.view.zoom.rows != 1 or self.pane.is_drawn_at(creature, square)
        )
        if isinstance(creature, Monster) and is_on_it and not creature.alive:
            self._order("raise", creature.square, creature.id)
        elif isinstance(creature, Monster) and is_on_it and not creature.is_ally:
            self._order("strike", word=creature.id)
        elif way := _STAIRS.get(party.level.floor.glyph_at(square)):
            self._order("stairs", word=way)
        elif party.level.floor.passable.is_open(square):
            self._order("go", square)

    def subject(self) -> Creature | None:
        return self.pane.world.party

    def mark(self, marks: Marks) -> None:
        party = self.pane.world.party
        goal = square_at(*party.way[-1]) if party and party.way else None
        is_here = party is not None and party.level is self.pane.level
        drawn = self.pane.painter.tokens.cell_of
        if is_here and goal and not any(each.alive and each.square == goal for each in drawn):
            marks.put(goal, "◎ ", colours.PARTY, bold=True)
