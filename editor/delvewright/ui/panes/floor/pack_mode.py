"""Designing the packs: a cursor on the floor as it starts, and a menu for the square under it."""

from collections.abc import Callable, Sequence
from functools import partial

from delvewright.core import terrain
from delvewright.core.geometry import COMPASS, Heading, Square, ahead
from delvewright.dungeon.floor import GUARD, PATROL, ROLES, Pack
from delvewright.sim.state.creature import Creature, Monster
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import faction_colour
from delvewright.ui.panes.floor.modes import Mode
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Pieces
from delvewright.ui.widgets.dialogs import Prompt, Question
from delvewright.ui.widgets.menus import Item, Menu, Picker
from delvewright.workspace.editors.pack_editor import members_told, parse_members

_MOVING, _ROUTING = "move", "route"


class PackMode(Mode):
    name = "packs"
    overlays = ("routes",)
    cursor: Square = (0, 0)
    _held: tuple[str, int] | None = None
    """What is being done, and to which pack."""

    def enter(self) -> None:
        pane, self._held = self.pane, None
        pane.playback.go_to(0)
        floor, chosen = pane.level.floor, pane.world.creature(pane.chosen)
        first = floor.packs[0].at if floor.packs else (floor.width // 2, floor.height // 2)
        self.cursor = chosen.square if chosen and chosen.level is pane.level else first
        pane.chosen, pane.view.follows = None, True

    def _index(self) -> int | None:
        """Of the pack in hand, or else of the one under the cursor."""
        level = self.pane.level
        if self._held and self._held[1] < len(level.floor.packs):
            return self._held[1]
        here = [each.id.partition(".")[0] for each in level.living if each.square == self.cursor]
        packs = enumerate(level.floor.packs)
        return next(
            (n for n, pack in packs if pack.at == self.cursor or str(pack.id) in here), None
        )

    def items(self) -> Sequence[Item]:
        if self._held and self._held[0] == _ROUTING:
            return (
                Item("enter", "add this stop", self._choose),
                Item("backspace", "drop the last", self._drop_stop),
                Item("escape", "done", self._let_go),
            )
        if self._held:
            return Item("enter", "put it here", self._choose), Item(
                "escape", "leave it", self._let_go
            )
        undo = Item("ctrl+z", "undo", partial(self.pane.action_undo, True))
        walk = (
            Item("n", "next pack", partial(self._visit, 1)),
            Item("p", "", partial(self._visit, -1)),
        )
        menu = [item._replace(label="") for item in self._menu()]
        verb = "place a pack, and more" if self._index() is None else "edit this pack"
        return Item("enter", verb, self._choose), *walk, undo, *menu

    def _menu(self) -> list[Item]:
        index, designer = self._index(), self.pane.designer
        freezing = (
            [] if designer.is_drawn else [Item("Z", "Freeze into a drawn floor", self._freeze)]
        )
        if index is None:
            party = Item(
                "@", "Start the party here", partial(self._do, designer.put_party, self.cursor)
            )
            return [Item("a", "Place a pack here", self._place), party, *freezing]
        pack = self.pane.level.floor.packs[index]
        facing = COMPASS[round(pack.facing / 45) % 8]
        edits: list[tuple[str, str, Callable[[int, Pack], object], str]] = [
            ("m", "Move", lambda index, _: self._hold(_MOVING, index), ""),
            ("a", "Add a member", self._add_member, ""),
            ("s", "Set the members", self._set_members, str(len(pack.members))),
            ("f", "Facing", partial(self._pick, "facing", COMPASS), facing),
            ("o", "Role", partial(self._pick, "role", (*ROLES, "none")), pack.role or "none"),
            ("c", "Faction", self._set_faction, (pack.faction or "none")[:20]),
            ("w", "Draw its route", lambda index, _: self._hold(_ROUTING, index), ""),
            ("x", "Remove", lambda index, _: self._do(designer.remove, index), ""),
        ]
        items = [
            Item(key, label, partial(self._if_written, index, edit), hint)
            for key, label, edit, hint in edits
        ]
        return [*items, *freezing]

    def _do(self, edit: Callable[..., object], *arguments: object) -> None:
        edit(*arguments)
        self.pane.edited()

    def _if_written(self, index: int, edit: Callable[[int, Pack], object]) -> None:
        def go_on(_: str = "") -> None:
            if index >= designer.written:
                self._freeze()
            edit(index, designer.floor.packs[index])

        designer = self.pane.designer
        if index < designer.written:
            go_on()
        else:
            question = "This pack was rolled. To edit it, freeze the floor into a drawn one."
            self.pane.ask(Question(question, "Freeze"), go_on)

    def _freeze(self) -> None:
        self.pane.designer.freeze()
        self.pane.edited("The floor is drawn now, and no constant moves its walls.")

    def _ask_monster(self, then: Callable[[str], object]) -> None:
        bestiary = sorted(self.pane.desk().sheet.bestiary, key=lambda each: each.level)
        names = {
            f"{each.name:20} level {each.level:<3} {each.faction or ''}": each.name
            for each in bestiary
        }
        self.pane.ask(Picker("Which monster?", list(names)), lambda label: then(names[label]))

    def _place(self) -> None:
        def place(name: str) -> None:
            known, own = designer.floor.factions, self.pane.desk().sheet.bestiary[name].faction
            faction = own if own in known or len(known) < 2 else None
            self._do(designer.place, Pack((name,), at, role=GUARD, faction=faction))

        at, designer = self.cursor, self.pane.designer
        designer.check_open(at, "the square")
        self._ask_monster(place)

    def _change(self, index: int, **values: object) -> None:
        self._do(self.pane.designer.change, index, values)

    def _add_member(self, index: int, pack: Pack) -> None:
        self._ask_monster(lambda name: self._change(index, members=(*pack.members, name)))

    def _set_members(self, index: int, pack: Pack) -> None:
        prompt = Prompt(
            "Its members, such as: 2 Serpent, Line Archer", "Set", members_told(pack.members)
        )
        self.pane.ask(prompt, lambda text: self._change(index, members=parse_members(text)))

    def _pick(self, key: str, choices: Sequence[str], index: int, pack: Pack) -> None:
        def chosen(choice: str) -> None:
            idle_route = {"route": None} if key == "role" and choice != PATROL else {}
            self._change(index, **{key: None if choice == "none" else choice}, **idle_route)

        items = [
            Item(str(n), choice, partial(chosen, choice)) for n, choice in enumerate(choices, 1)
        ]
        self.pane.ask(Menu(key.title(), items), lambda item: item.run())

    def _set_faction(self, index: int, pack: Pack) -> None:
        def chosen(name: str) -> None:
            self._change(index, faction=None if name.lower() == "none" else name)

        def other() -> None:
            self.pane.ask(Prompt("The faction's name:", "Set"), chosen)

        names = dict.fromkeys((*self.pane.level.floor.factions, "Meat", "Line", "none"))
        items = [Item(str(n), name, partial(chosen, name)) for n, name in enumerate(names, 1)]
        self.pane.ask(
            Menu("Faction", [*items, Item("a", "Another", other)]), lambda item: item.run()
        )

    def _hold(self, doing: str, index: int) -> None:
        self._held = doing, index

    def _let_go(self) -> None:
        if (index := self._index()) is not None:
            self.cursor = self.pane.designer.floor.packs[index].at
        self._held = None

    def _drop_stop(self) -> None:
        self._do(self.pane.designer.drop_stop, self._index())

    def _choose(self) -> None:
        index, designer = self._index(), self.pane.designer
        if self._held is None or index is None:
            self._held = None
            title = (
                "{},{}".format(*self.cursor)
                if index is None
                else f"Pack {designer.floor.packs[index].id}"
            )
            self.pane.ask(Menu(title, self._menu()), lambda item: item.run())
        elif self._held[0] == _ROUTING:
            self._do(designer.add_stop, index, self.cursor)
        else:
            self._do(designer.move, index, self.cursor)
            self._held = None

    def _visit(self, by: int) -> None:
        if packs := self.pane.level.floor.packs:
            index = self._index()
            self.cursor = packs[(min(by, 0) if index is None else index + by) % len(packs)].at
            self.pane.view.follows = True

    def arrow(self, heading: Heading) -> None:
        floor, (column, row) = self.pane.level.floor, ahead(self.cursor, heading)
        self.cursor = max(0, min(floor.width - 1, column)), max(0, min(floor.height - 1, row))
        self.pane.view.follows = True

    def click(self, square: Square, creature: Creature | None) -> None:
        is_on_it = creature and (
            self.pane.view.zoom.rows != 1 or self.pane.is_drawn_at(creature, square)
        )
        on_pack = isinstance(creature, Monster) and is_on_it and not self._held
        self.cursor = creature.square if creature and on_pack else square
        self.pane.view.follows = False
        self._choose()

    def subject(self) -> Creature | None:
        return None

    def centre(self, subject: Creature | None) -> Square:
        return self.cursor

    def caption(self) -> Pieces:
        level, index = self.pane.level, self._index()
        place = "{},{} {}".format(*self.cursor, terrain.NAMES[level.floor.glyph_at(self.cursor)])
        if index is None:
            return [
                (place, "bold"),
                ("\nArrows move the cursor; enter or a click opens its menu.", colours.MUTED),
            ]
        pack = level.floor.packs[index]
        side = " ".join(filter(None, (pack.faction, pack.role))) or "no role"
        told: Pieces = [
            (
                f"Pack {pack.id}: {members_told(pack.members)}",
                f"bold {faction_colour(level.floor, pack.faction)}",
            ),
            (f"  {side}, facing {COMPASS[round(pack.facing / 45) % 8]}", colours.MUTED),
        ]
        for warning in (text for text, about in level.pack_of_warning.items() if about is pack):
            told.append((f"\n! It {warning.partition(') ')[2]}", colours.DANGER))
        for march in (each for each in level.marches if each.pack == pack.id):
            stops = " ".join("{},{}".format(*stop) for stop in pack.route) or "the nearest room"
            told.append(f"\nIt walks {march.route.length:.0f} m, by {stops}.")
        return [*told, (f"\n{place}", colours.MUTED)]

    def mark(self, marks: Marks) -> None:
        floor, index = self.pane.level.floor, self._index()
        for number, stop in enumerate(() if index is None else floor.packs[index].route, 1):
            marks.put(stop, f"{number:<2}", colours.NIGHT, colours.GOOD, bold=True)
        marks.outline(self.cursor)
