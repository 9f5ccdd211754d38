"""What the arrows and a click do on the floor: watch, play the party, or design the packs."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Heading, Square, ahead
from delvewright.core.space import square_at
from delvewright.dungeon.members import format_members
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.state.creature import Creature, Monster, Party, pack_of
from delvewright.ui.commands import COMMANDS
from delvewright.ui.map.marks import Marks
from delvewright.ui.prompts.packs import compass_point, pack_menu, place_pack
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import MenuItem, Prompter, Question
from delvewright.ui.widgets.labels import StyledText
from delvewright.workspace.live_dungeon import LiveDungeon

_STAIRS = {terrain.UP_STAIRS: "up", terrain.DOWN_STAIRS: "down"}


class Mode:
    """Only watches."""

    name: str = "watch"
    overlays: tuple[str, ...] = ()
    """The overlays that it cannot do without."""
    cursor: Square | None = None
    """The square that the camera keeps in view, in place of a creature."""

    def __init__(self, dungeon: LiveDungeon) -> None:
        self.dungeon = dungeon

    def enter(self) -> str | None:
        """Begin the mode. This and the other actions may return a note for the user."""
        return None

    def items(self) -> Sequence[MenuItem]:
        """Return its own keys, which show under the map in place of the legend."""
        return ()

    def arrow(self, heading: Heading) -> None:
        """Obey an arrow key. While watching, the pane pans the map instead."""

    def click(self, square: Square, creature: Creature | None) -> None:
        self.dungeon.selected = creature.id if creature else None

    def caption(self) -> StyledText | None:
        """Return a text to show in place of the inspector."""
        return None

    def mark(self, marks: Marks) -> None:
        """Draw its own signs over the map."""


class PartyMode(Mode):
    """Has a method for each command of its scope. While paused, time passes only as it acts."""

    name = "party"

    def enter(self) -> str | None:
        self.dungeon.selected = None
        if self.dungeon.files.sheet_document.sheet.party:
            return None
        floor = self.dungeon.level.floor
        start = floor.find(terrain.UP_STAIRS) or floor.find(terrain.FLOOR) or (0, 0)
        self.dungeon.pack_editor.put_party(start)
        return "The sheet had no party, and now has one. ctrl+z takes it out."

    def _living_party(self) -> Party:
        party = self.dungeon.world.party
        if party is None:
            raise InputError("There is no party.")
        if not party.alive:
            raise InputError("The party is dead: go back in time.")
        return party

    def items(self) -> Sequence[MenuItem]:
        party = self.dungeon.world.party
        labels = {"toggle_fighting": "hold fire"} if party and party.fights else {}
        return [
            MenuItem(key, labels.get(method, label), getattr(self, method))
            for key, method, _, label, *_ in COMMANDS["party"]
            if method
        ]

    def _order(self, verb: str, at: Square | None = None, word: str = "", steps: int = 1) -> None:
        self._living_party()
        self.dungeon.selected = None
        self.dungeon.playback.command(Order(0, verb, at, word), steps)

    def _nearest(self, alive: bool, error: str) -> Monster:
        """Return the selected monster or body, or else the nearest in sight."""
        party = self._living_party()
        world = self.dungeon.world
        selected = world.creature(self.dungeon.selected)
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
        if floor.number != self.dungeon.floor_number:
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
        party = self.dungeon.world.party
        if party and party.way and party.level is self.dungeon.level:
            goal = square_at(*party.way[-1])
            if all(creature.square != goal for creature in (party, *party.level.living)):
                marks.put(goal, "◎ ", colours.PARTY, bold=True)


class PackMode(Mode):
    """Has a cursor on the floor as it starts, and a menu for the square under it."""

    name = "packs"
    overlays = ("routes",)
    cursor: Square = (0, 0)

    def __init__(self, dungeon: LiveDungeon, prompter: Prompter) -> None:
        super().__init__(dungeon)
        self._prompter = prompter
        self._task: Literal["move", "route"] | None = None
        self._held = 0
        """What the cursor is doing, and to which pack."""

    def enter(self) -> None:
        dungeon = self.dungeon
        dungeon.playback.go_to(0)
        floor = dungeon.level.floor
        selected = dungeon.world.creature(dungeon.selected)
        self.cursor = floor.packs[0].at if floor.packs else (floor.width // 2, floor.height // 2)
        if selected and selected.level is dungeon.level:
            self.cursor = selected.square
        dungeon.selected = None
        self._task = None

    def _index(self) -> int | None:
        """Return the index of the pack in hand, or else of the one under the cursor."""
        packs = self.dungeon.pack_editor.packs
        if self._task and self._held < len(packs):
            return self._held
        living = self.dungeon.level.living
        ids_here = [pack_of(each.id) for each in living if each.square == self.cursor]
        for index, pack in enumerate(packs):
            is_standing_here = str(pack.id) in ids_here and not self.dungeon.is_building
            if pack.at == self.cursor or is_standing_here:
                return index
        return None

    def items(self) -> Sequence[MenuItem]:
        if self._task == "route":
            return (
                MenuItem("enter", "add this stop", self._press),
                MenuItem("backspace", "drop the last", self._drop_stop),
                MenuItem("escape", "done", self._let_go),
            )
        if self._task == "move":
            put = MenuItem("enter", "put it here", self._press)
            return put, MenuItem("escape", "leave it", self._let_go)
        verb = "place a pack, and more" if self._index() is None else "edit this pack"
        return [
            MenuItem("enter", verb, self._press),
            MenuItem("n", "next pack", partial(self._visit, 1)),
            MenuItem("p", "", partial(self._visit, -1)),
            MenuItem("ctrl+z", "undo", self.dungeon.undo_sheet),
            *(item._replace(label="") for item in self._menu()),
        ]

    def _menu(self) -> list[MenuItem]:
        editor = self.dungeon.pack_editor
        index = self._index()
        if index is None:
            place = partial(place_pack, editor, self._prompter, self.cursor)
            start = partial(editor.put_party, self.cursor)
            items = [MenuItem("a", "Place a pack here", place)]
            items.append(MenuItem("@", "Start the party here", start))
        else:
            move = partial(self._hold, "move", index)
            draw_route = partial(self._hold, "route", index)
            items = pack_menu(editor, index, self._prompter, move, draw_route)
            if not editor.is_written(index):
                items = [item._replace(run=partial(self._freeze_for, item.run)) for item in items]
        if not editor.plan.is_drawn:
            items.append(MenuItem("Z", "Freeze into a drawn floor", self._freeze))
        return items

    def _freeze(self) -> str:
        self.dungeon.pack_editor.freeze()
        return "The floor is drawn now, and no constant moves its walls."

    def _freeze_for(self, edit: Callable[[], object]) -> None:
        def freeze_and_edit(_: str) -> str:
            note = self._freeze()
            edit()
            return note

        question = "This pack was rolled. To edit it, freeze the floor into a drawn one."
        self._prompter.ask(Question(question, "Freeze"), freeze_and_edit)

    def _hold(self, task: Literal["move", "route"], index: int) -> None:
        self._task = task
        self._held = index

    def _let_go(self) -> None:
        if (index := self._index()) is not None:
            self.cursor = self.dungeon.pack_editor.packs[index].at
        self._task = None

    def _drop_stop(self) -> None:
        if (index := self._index()) is not None:
            self.dungeon.pack_editor.drop_stop(index)

    def _press(self) -> None:
        index = self._index()
        if index is None:
            self._task = None
            self._prompter.choose("{},{}".format(*self.cursor), self._menu())
        elif self._task == "route":
            self.dungeon.pack_editor.add_stop(index, self.cursor)
        elif self._task == "move":
            self.dungeon.pack_editor.move(index, self.cursor)
            self._task = None
        else:
            pack = self.dungeon.pack_editor.packs[index]
            self._prompter.choose(f"Pack {pack.id}", self._menu())

    def _visit(self, by: int) -> None:
        if packs := self.dungeon.pack_editor.packs:
            index = self._index()
            self.cursor = packs[(min(by, 0) if index is None else index + by) % len(packs)].at

    def arrow(self, heading: Heading) -> None:
        floor = self.dungeon.level.floor
        column, row = ahead(self.cursor, heading)
        self.cursor = max(0, min(floor.width - 1, column)), max(0, min(floor.height - 1, row))

    def click(self, square: Square, creature: Creature | None) -> None:
        self.cursor = square
        if isinstance(creature, Monster) and not self._task:
            self.cursor = creature.square
        self._press()

    def caption(self) -> StyledText:
        level = self.dungeon.level
        ground = "{},{} {}".format(*self.cursor, terrain.NAMES[level.floor.glyph_at(self.cursor)])
        if (index := self._index()) is None:
            hint = "\nArrows move the cursor; enter or a click opens its menu."
            return [(ground, "bold"), (hint, colours.MUTED)]
        pack = self.dungeon.pack_editor.packs[index]
        colour = level.floor.colour_of(pack.faction)
        side = " ".join(filter(None, (pack.faction, pack.role))) or "no role"
        pieces: StyledText = [
            (f"Pack {pack.id}: {format_members(pack.members)}", f"bold {colour}"),
            (f"  {side}, facing {compass_point(pack)}", colours.MUTED),
        ]
        for warning in level.pack_warnings:
            if warning.pack is pack:
                pieces.append((f"\n! It {warning.cause}", colours.DANGER))
        for walker, route in level.routes:
            if walker is pack:
                stops = " ".join("{},{}".format(*stop) for stop in pack.route) or "the nearest room"
                pieces.append(f"\nIt walks {route.length:.0f} m, by {stops}.")
        return [*pieces, (f"\n{ground}", colours.MUTED)]

    def mark(self, marks: Marks) -> None:
        if (index := self._index()) is not None:
            for number, stop in enumerate(self.dungeon.pack_editor.packs[index].route, 1):
                marks.put(stop, f"{number:<2}", colours.NIGHT, colours.GOOD, bold=True)
        marks.outline(self.cursor)
