"""The page that edits a dungeon's name, floors and factions."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from textual.message import Message

from delvewright.core.constants.file import nudged, parse_setting
from delvewright.core.constants.table import Constant, Constants, Value, format_value
from delvewright.core.errors import InputError
from delvewright.core.files import path_from
from delvewright.core.text import pluralise
from delvewright.dungeon.floor import MAX_LEVEL, MAX_SIZE, MIN_SIZE
from delvewright.dungeon.keys import MONSTER_KEYS, Key, Kind
from delvewright.dungeon.layouts.registry import constants_for, own_constants_of
from delvewright.dungeon.sheet.model import VAULT_PARTS, FloorPlan
from delvewright.ui.panes.constants.form import Button, Field, Form, Group, Row
from delvewright.ui.widgets.dialogs import Picker
from delvewright.workspace.workspace import Workspace

_NONE = "none"
_MOST_NAMES = 12
_SIDES = (
    Key("width", "", Kind.WHOLE, "From west to east.", MIN_SIZE[0], MAX_SIZE[0], "squares", 2),
    Key("height", "", Kind.WHOLE, "From north to south.", MIN_SIZE[1], MAX_SIZE[1], "squares", 2),
)
_DEPTH = Key(
    "depth", "", Kind.WHOLE, "How tough its monsters are: its number, unless set.", 1, MAX_LEVEL
)
_VAULTS_HELP = "Files beside the sheet, with commas, or none. A new name begins a new file."


class DungeonPage(Form):
    class PaintingAsked(Message):
        """Says that a floor is now open in the vault editor."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dungeon, "dungeon")
        self._workspace = workspace

    def go_to_constant(self, number: int, name: str) -> None:
        self.go_to(f"floor {number}", name)

    def entries(self) -> Iterator[Row]:
        sheet = self.dungeon.files.sheet_document.sheet
        yield self._text_field("name", sheet.name, "What the dungeon is called.")
        yield self._text_field("about", sheet.about, "A sentence, shown above the floor.")
        yield self._vaults_field(
            None, sheet.vaults, "What generated floors draw their vaults from."
        )
        for number, plan in enumerate(sheet.floors, 1):
            meaning = "Enter opens its size, its own constants and its vaults."
            rows = partial(self._floor_rows, number, plan)
            show = partial(self.dungeon.show_floor, number)
            yield Group(
                f"floor {number}", f"Floor {number}", _summary(plan), meaning, rows, on_open=show
            )
        yield Button(
            "add floor",
            "Add a floor",
            "A generated one, at the bottom.",
            partial(self._add_floor, False),
        )
        yield Button(
            "add drawn",
            "Add a floor to draw",
            "An empty hall, at the bottom.",
            partial(self._add_floor, True),
        )
        editor = self.dungeon.monster_editor
        for name, colour in sheet.colours(*editor.factions).items():
            count = pluralise(sum(kind.faction == name for kind in sheet.bestiary), "monster")
            meaning = "A faction. Two share a floor, and fight when they meet."
            rows = partial(self._faction_rows, name, colour)
            yield Group(f"faction {name}", name, f"a faction of {count}", meaning, rows, colour)
        yield Button(
            "add faction",
            "Add a faction",
            "Then give it monsters, on their page.",
            self._ask_faction,
        )

    def _text_field(self, key: str, text: str, meaning: str) -> Field:
        def put(value: str) -> None:
            self.dungeon.files.sheet_document.edit(lambda sheet: sheet.set_top({key: value}))

        return Field(key, key, text, meaning, set_text=put)

    def _vaults_field(
        self, number: int | None, paths: Sequence[Path] | None, meaning: str
    ) -> Field:
        put = partial(self.dungeon.floor_editor.set_vaults, number)
        folder = self.dungeon.files.sheet_document.path.parent

        def set_text(text: str) -> None:
            put([] if text == _NONE else [name.strip() for name in text.split(",") if name.strip()])

        text = ", ".join(path_from(folder, path) for path in paths or ()) or _NONE
        field = Field(
            f"vaults {number}", "vaults", text, f"{meaning} {_VAULTS_HELP}", set_text=set_text
        )
        if paths is None:
            return field._replace(text="the dungeon's")
        return field._replace(reset=partial(put, None)) if number else field

    # Floors

    def _add_floor(self, is_drawn: bool) -> None:
        editor = self.dungeon.floor_editor
        editor.add(is_drawn)
        self._open_floor(len(editor.sheet.floors))

    def _open_floor(self, number: int, row: str = "") -> None:
        self.go_to(f"floor {number}", row or f"floor {number}")
        self.dungeon.show_floor(number)

    def _floor_rows(self, number: int, plan: FloorPlan) -> Iterator[Field | Button]:
        editor = self.dungeon.floor_editor

        def set_side(axis: int, length: int) -> None:
            size = list(plan.size)
            size[axis] = length
            editor.resize(number, *size)

        def set_depth(depth: int | None) -> None:
            editor.set_values(number, {"depth": depth})

        def move(by: int, row: str) -> None:
            editor.move(number, number + by)
            self._open_floor(number + by, row)

        def remove() -> None:
            editor.remove(number)
            self.go_to("", f"floor {max(1, number - 1)}")

        if plan.rows:
            meaning = "With the vault editor's tools, which also resize it."
            yield Button("paint", "Paint it", meaning, partial(self._paint, number))
        else:
            for axis, key in enumerate(_SIDES):
                yield _number_field(key, plan.size[axis], partial(set_side, axis))
        depth = _number_field(_DEPTH, plan.depth or number, set_depth)
        yield depth._replace(reset=partial(set_depth, None) if plan.depth else None)
        if not plan.is_drawn:
            yield self._vaults_field(number, plan.vaults, "Its own, in place of the dungeon's.")
            yield from self._required_fields(number, plan)
        settings = dict(plan.settings)
        if not plan.is_drawn:
            yield self._generator_field(number, plan)
            if not (known := self._known(number)).generator:
                layout = self._constant_field(
                    number, "layout", settings.get("layout", known.layout)
                )
                yield layout if settings.pop("layout", None) else layout._replace(reset=None)
        for name, value in settings.items():
            yield self._constant_field(number, name, value)
        meaning = "It holds on this floor only."
        yield Button("constant", "Give it a constant", meaning, partial(self._ask_constant, number))
        if not plan.rows:
            meaning = "Paint the fixed parts. The layout fills every square that stays ?."
            yield Button("design", "Draw parts of it", meaning, partial(self._design, number))
        if not plan.is_drawn:
            meaning = "Keeps its walls and packs as they are, so that you can paint it."
            yield Button("freeze", "Freeze it", meaning, partial(self._freeze, number))
        yield Button(
            "up", "Move it up", "It changes places with the one above.", partial(move, -1, "up")
        )
        yield Button(
            "down",
            "Move it down",
            "It changes places with the one below.",
            partial(move, 1, "down"),
        )
        yield Button("copy", "Copy it", "The copy goes below it.", partial(editor.copy, number))
        yield Button("remove", "Remove it", "ctrl+z brings it back.", remove)

    def _generator_field(self, number: int, plan: FloorPlan) -> Field:
        put = partial(self._workspace.name_generator, number)
        generator = self._known(number).generator
        meaning = "Your own code that makes its map: FILE.py:FUNCTION, or a command."
        return Field(
            "generator",
            "generator",
            str(generator or _NONE),
            meaning,
            set_text=lambda text: put(None if text == _NONE else text),
            reset=partial(put, None) if plan.generator else None,
        )

    def _required_fields(self, number: int, plan: FloorPlan) -> Iterator[Field]:
        def put(kind: str, text: str) -> None:
            names = [] if text == _NONE else [text]
            if not kind:
                names = [name.strip() for each in names for name in each.split(",")]
            self.dungeon.floor_editor.require_vaults(number, kind, list(filter(None, names)))

        at_hand = [vault.name for vault in self.dungeon.recipe.pool.for_floor(plan).vaults]
        for kind in (*VAULT_PARTS, ""):
            names = ", ".join(each.name for each in plan.required if each.kind == kind)
            meaning = "The names of more vaults that this floor always has, with commas."
            if kind:
                meaning = f"The vault that is always this floor's {kind} room."
            meaning += f" There are: {', '.join(at_hand[:_MOST_NAMES]) or _NONE}."
            label = f"{kind}Vault" if kind else "requiredVaults"
            field = Field(label, label, names or _NONE, meaning, set_text=partial(put, kind))
            yield field._replace(reset=partial(put, kind, _NONE)) if names else field

    def _known(self, number: int) -> Constants:
        files = self.dungeon.files
        plan = files.sheet_document.sheet.floors[number - 1]
        return plan.with_own_generator(files.constants_document.constants)

    def _constant_field(self, number: int, name: str, value: Value) -> Field:
        known = self._known(number)
        constant = known.find(name) or Constant(name, "", 0, 0, "", "It means nothing now.")
        put = partial(self.dungeon.floor_editor.set_constant, number, name)
        text = format_value(value)
        return Field(
            name,
            name,
            text,
            f"{constant.meaning} Reset leaves it to the dungeon.",
            constant.range_text,
            lambda typed: put(parse_setting(f"{name} = {typed}", known)[1]),
            lambda notches: put(
                parse_setting(nudged(f"{name} = {text}", notches, known=known), known)[1]
            ),
            partial(put, None),
        )

    def _ask_constant(self, number: int) -> None:
        editor = self.dungeon.floor_editor
        in_force = editor.plan(number).constants_over(self._known(number))
        offered = constants_for(in_force)
        own = own_constants_of(in_force)
        constants = (
            {f"All {len(own)} of {in_force.generator or in_force.layout}": own} if own else {}
        )
        constants |= {f"{each.name}  {each.meaning}": [each] for each in offered}

        def add(label: str) -> None:
            chosen = constants[label]
            editor.set_constants(number, {each.name: in_force.value_of(each) for each in chosen})
            self.go_to_constant(number, chosen[0].name)

        self.prompter.ask(
            Picker(f"A constant of floor {number} alone:", list(constants), "Add"), add
        )

    def _freeze(self, number: int) -> None:
        if self.dungeon.is_building:
            raise InputError("the last edit is still being built")
        self.dungeon.show_floor(number)
        self.dungeon.pack_editor.freeze()
        self.go_to(f"floor {number}", "paint")

    def _design(self, number: int) -> None:
        self.dungeon.floor_editor.begin_map(number)
        self.go_to(f"floor {number}", "paint")
        self._paint(number)

    def _paint(self, number: int) -> None:
        self._workspace.paint_floor(number)
        self.post_message(self.PaintingAsked())

    # Factions

    def _ask_faction(self) -> None:
        def add(name: str) -> None:
            self.dungeon.monster_editor.add_faction(name)
            self.go_to(f"faction {name}", f"faction {name}")

        self.ask("The new faction's name:", "Add", "", add)

    def _faction_rows(self, name: str, code: str) -> Iterator[Field | Button]:
        editor = self.dungeon.monster_editor
        key = MONSTER_KEYS["colour"]
        written = dict(editor.sheet.faction_colours).get(name)
        put = partial(editor.set_colour, name)

        def rename(new: str) -> None:
            editor.rename_faction(name, new)
            self.go_to(f"faction {new}", "faction name")

        meaning = "The faction's name. Renaming it updates its monsters and packs."
        yield Field("faction name", "name", name, meaning, set_text=rename)
        yield Field(
            "colour",
            "colour",
            written or code,
            "What its monsters are drawn in.",
            key.range_text,
            put,
            lambda notches: put(key.nudged(written, notches)),
            partial(put, None) if written else None,
            code,
        )
        remove = partial(editor.remove_faction, name)
        yield Button("remove", "Remove it", "It is stocked no more. Its monsters stay.", remove)


def _summary(plan: FloorPlan) -> str:
    if plan.rows and plan.is_drawn:
        return f"{len(plan.rows[0])}x{len(plan.rows)}, drawn"
    own = [f"{name} {format_value(value)}" for name, value in plan.settings]
    if plan.constants:
        own = [plan.constants.stem]
    if plan.generator:
        own = [str(plan.generator)]
    if plan.rows:
        own.insert(0, "partly drawn")
    return ", ".join(["{}x{}".format(*plan.size), *own])


def _number_field(key: Key, value: int, put: Callable[[int], object]) -> Field:
    return Field(
        key.name,
        key.name,
        str(value),
        key.meaning,
        key.range_text,
        lambda text: put(key.checked(key.parsed(text))),
        lambda notches: put(key.nudged(value, notches)),
    )
