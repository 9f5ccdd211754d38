"""Playing the party. While play is paused, time passes only as it acts."""

from collections.abc import Sequence

from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Heading, Square, ahead
from delvewright.core.space import square_at
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.party import Party
from delvewright.ui.commands import COMMANDS
from delvewright.ui.map.marks import Marks
from delvewright.ui.panes.floor.modes import Mode
from delvewright.ui.theme import colours
from delvewright.ui.widgets.menu import MenuItem

_STAIRS = {terrain.UP_STAIRS: "up", terrain.DOWN_STAIRS: "down"}


class PartyMode(Mode):
    """Has a method for each command of the scope "party"."""

    name = "party"

    def enter(self) -> str | None:
        self.workspace.selected = None
        if self.workspace.files.sheet_document.sheet.party:
            return None
        floor = self.workspace.level.floor
        start = floor.find(terrain.UP_STAIRS) or floor.find(terrain.FLOOR) or (0, 0)
        self.workspace.sheet_packs.put_party(start)
        return "The sheet had no party, and now has one. ctrl+z takes it out."

    def _living_party(self) -> Party:
        party = self.workspace.world.party
        if party is None:
            raise InputError("There is no party.")
        if not party.alive:
            raise InputError("The party is dead: go back in time.")
        return party

    def items(self) -> Sequence[MenuItem]:
        party = self.workspace.world.party
        labels = {"toggle_fighting": "hold fire"} if party and party.fights else {}
        return [
            MenuItem(key, labels.get(method, label), getattr(self, method))
            for key, method, _, label, *_ in COMMANDS["party"]
            if method
        ]

    def _order(
        self, verb: str, square: Square | None = None, word: str = "", steps: int = 1
    ) -> None:
        self._living_party()
        self.workspace.selected = None
        self.workspace.playback.command(Order(0, verb, square, word), steps)

    def _nearest(self, alive: bool, error: str) -> Monster:
        """Return the selected monster or body, or else the nearest in sight."""
        party = self._living_party()
        world = self.workspace.world
        selected = world.creature(self.workspace.selected)
        found = [
            monster
            for monster in world.monsters
            if monster.alive is alive and monster.level is party.level
            if not (alive and monster.is_ally)
            if monster is selected or party.has_line_to(monster)
        ]
        if not found:
            raise InputError(error)
        return min(found, key=lambda monster: (monster is not selected, party.distance_to(monster)))

    def strike(self) -> None:
        self._order("strike", word=self._nearest(True, "No monster is in sight.").id)

    def raise_body(self) -> None:
        body = self._nearest(False, "No body is in sight.")
        self._order("raise", body.square, body.id)

    def heal(self) -> None:
        self._order("heal")

    def go_up(self) -> None:
        self._order("stairs", word="up")

    def go_down(self) -> None:
        self._order("stairs", word="down")

    def delve(self) -> None:
        self._order("delve")

    def toggle_fighting(self) -> None:
        self._order("fights", word="false" if self._living_party().fights else "true")

    def stand(self) -> None:
        self._order("go", self._living_party().square, steps=STEPS_PER_SECOND)

    def arrow(self, heading: Heading) -> None:
        """Walk a square. A held key keeps the party's goal one square further, and no more."""
        party = self._living_party()
        passable = party.level.floor.passable
        beside = ahead(party.square, heading)
        beyond = ahead(beside, heading)
        is_on_its_way = party.way and square_at(*party.way[-1]) in (beside, beyond)
        if passable.is_open(beside):
            self._order("go", beyond if is_on_its_way and passable.is_open(beyond) else beside)

    def click(self, square: Square, creature: Creature | None) -> None:
        floor = self._living_party().level.floor
        if floor.number != self.workspace.floor_number:
            raise InputError(f"The party is on floor {floor.number}.")
        if isinstance(creature, Monster) and not creature.alive:
            self._order("raise", creature.square, creature.id)
        elif isinstance(creature, Monster) and not creature.is_ally:
            self._order("strike", word=creature.id)
        elif way := _STAIRS.get(floor.glyph_at(square)):
            self._order("stairs", word=way)
        elif floor.passable.is_open(square):
            self._order("go", square)

    def mark(self, marks: Marks) -> None:
        party = self.workspace.world.party
        if party and party.way and party.level is self.workspace.level:
            goal = square_at(*party.way[-1])
            if all(creature.square != goal for creature in (party, *party.level.living)):
                marks.put(goal, "◎ ", colours.PARTY, bold=True)
