"""Designing the packs: a cursor on the floor as it starts, and a menu for the square under it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from delvewright.core import terrain
from delvewright.core.geometry import Heading, Square, ahead
from delvewright.sim.state.creature import Creature, Monster
from delvewright.ui.map.marks import Marks
from delvewright.ui.panes.floor.modes import Mode
from delvewright.ui.prompts.packs import PackMenu, compass_point, place_pack
from delvewright.ui.prompts.prompter import Prompter
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import Question
from delvewright.ui.widgets.labels import StyledText
from delvewright.ui.widgets.menu import MenuItem
from delvewright.workspace.editors.pack_editor import format_members
from delvewright.workspace.workspace import Workspace

Task = Literal["move", "route"]


class PackMode(Mode):
    name = "packs"
    overlays = ("routes",)
    cursor: Square = (0, 0)

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        super().__init__(workspace)
        self._prompter = prompter
        self._task: Task | None = None
        self._held = 0
        """What the cursor is doing, and to which pack."""

    def enter(self) -> None:
        workspace = self.workspace
        workspace.playback.go_to(0)
        floor = workspace.level.floor
        selected = workspace.world.creature(workspace.selected)
        self.cursor = floor.packs[0].at if floor.packs else (floor.width // 2, floor.height // 2)
        if selected and selected.level is workspace.level:
            self.cursor = selected.square
        workspace.selected = None
        self._task = None

    def _index(self) -> int | None:
        """Return the index of the pack in hand, or else of the one under the cursor."""
        packs = self.workspace.sheet_packs.packs
        if self._task and self._held < len(packs):
            return self._held
        living = self.workspace.level.living
        ids_here = [each.id.partition(".")[0] for each in living if each.square == self.cursor]
        for index, pack in enumerate(packs):
            is_standing_here = str(pack.id) in ids_here and not self.workspace.is_building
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
            return MenuItem("enter", "put it here", self._press), MenuItem(
                "escape", "leave it", self._let_go
            )
        verb = "place a pack, and more" if self._index() is None else "edit this pack"
        return [
            MenuItem("enter", verb, self._press),
            MenuItem("n", "next pack", partial(self._visit, 1)),
            MenuItem("p", "", partial(self._visit, -1)),
            MenuItem("ctrl+z", "undo", self.workspace.undo_sheet),
            *(item._replace(label="") for item in self._menu()),
        ]

    def _menu(self) -> list[MenuItem]:
        store = self.workspace.sheet_packs
        editor = self.workspace.pack_editor
        index = self._index()
        if index is None:
            place = partial(place_pack, editor, self._prompter, self.cursor)
            items = [
                MenuItem("a", "Place a pack here", place),
                MenuItem("@", "Start the party here", partial(store.put_party, self.cursor)),
            ]
        else:
            move = partial(self._hold, "move", index)
            draw_route = partial(self._hold, "route", index)
            items = PackMenu(editor, index, self._prompter, move, draw_route).items()
            if not store.is_written(index):
                items = [item._replace(run=partial(self._freeze_for, item.run)) for item in items]
        if not store.plan.rows:
            items.append(MenuItem("Z", "Freeze into a drawn floor", self._freeze))
        return items

    def _freeze(self) -> str:
        self.workspace.sheet_packs.freeze()
        return "The floor is drawn now, and no constant moves its walls."

    def _freeze_for(self, edit: Callable[[], object]) -> None:
        def freeze_and_edit(_: str) -> str:
            note = self._freeze()
            edit()
            return note

        question = "This pack was rolled. To edit it, freeze the floor into a drawn one."
        self._prompter.ask(Question(question, "Freeze"), freeze_and_edit)

    def _hold(self, task: Task, index: int) -> None:
        self._task = task
        self._held = index

    def _let_go(self) -> None:
        if (index := self._index()) is not None:
            self.cursor = self.workspace.sheet_packs.packs[index].at
        self._task = None

    def _drop_stop(self) -> None:
        if (index := self._index()) is not None:
            self.workspace.pack_editor.drop_stop(index)

    def _press(self) -> None:
        index = self._index()
        if index is None:
            self._task = None
            self._prompter.choose("{},{}".format(*self.cursor), self._menu())
        elif self._task == "route":
            self.workspace.pack_editor.add_stop(index, self.cursor)
        elif self._task == "move":
            self.workspace.pack_editor.move(index, self.cursor)
            self._task = None
        else:
            self._prompter.choose(
                f"Pack {self.workspace.sheet_packs.packs[index].id}", self._menu()
            )

    def _visit(self, by: int) -> None:
        if packs := self.workspace.sheet_packs.packs:
            index = self._index()
            self.cursor = packs[(min(by, 0) if index is None else index + by) % len(packs)].at

    def arrow(self, heading: Heading) -> None:
        floor = self.workspace.level.floor
        column, row = ahead(self.cursor, heading)
        self.cursor = max(0, min(floor.width - 1, column)), max(0, min(floor.height - 1, row))

    def click(self, square: Square, creature: Creature | None) -> None:
        self.cursor = (
            creature.square if isinstance(creature, Monster) and not self._task else square
        )
        self._press()

    def caption(self) -> StyledText:
        level = self.workspace.level
        ground = "{},{} {}".format(*self.cursor, terrain.NAMES[level.floor.glyph_at(self.cursor)])
        if (index := self._index()) is None:
            hint = "\nArrows move the cursor; enter or a click opens its menu."
            return [(ground, "bold"), (hint, colours.MUTED)]
        pack = self.workspace.sheet_packs.packs[index]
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
            for number, stop in enumerate(self.workspace.sheet_packs.packs[index].route, 1):
                marks.put(stop, f"{number:<2}", colours.NIGHT, colours.GOOD, bold=True)
        marks.outline(self.cursor)
