"""The page that edits the party and the bestiary."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from delvewright.analysis.settings import PARTY
from delvewright.analysis.variations import format_varied
from delvewright.core.toml.editor import Values
from delvewright.core.toml.writer import format_toml
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.colours import NO_FACTION, colour_code
from delvewright.dungeon.keys import MONSTER_KEYS, PARTY_KEYS, Key, Kind
from delvewright.dungeon.sheet.model import PartyPlan
from delvewright.ui.panes.constants.form import Button, Field, Form, Group, Row
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import numbered
from delvewright.workspace.live_dungeon import LiveDungeon

_NONE = "none"
_PLAIN = Species("")


def _text_of(key: Key, value: Any) -> str:
    """Return an attribute's value as it would be typed."""
    if value in (None, ()):
        return _NONE
    if key.kind is Kind.RANGE:
        return "..".join(map(str, dict.fromkeys(value)))
    if key.kind is Kind.TEXTS:
        return ", ".join(value)
    return format_toml(dict(value)) if key.kind is Kind.SHARES else format_varied(value)


def _key_field(
    owner: str, key: Key, value: Any, default: Any, put: Callable[[Values], object]
) -> Field:
    def set_text(text: str) -> None:
        put({key.name: None if text == _NONE else key.parsed(text)})

    def nudge(notches: int) -> None:
        if (moved := key.nudged(value, notches)) != value:
            put({key.name: key.written(moved)})

    range_text = key.range_text.replace("[least, most]", "least..most")
    reset = None if value == default else partial(put, {key.name: None})
    text = _text_of(key, value)
    field = Field(
        f"{owner}.{key.name}", key.name, text, key.meaning, range_text, set_text, nudge, reset
    )
    if key.kind is Kind.FLAG:
        return field._replace(press=partial(put, {key.name: not value}))
    return field._replace(colour=colour_code(value)) if key.kind is Kind.COLOUR and value else field


class MonstersPage(Form):
    def __init__(self, dungeon: LiveDungeon) -> None:
        super().__init__(dungeon, "monsters")

    def go_to_stat(self, name: str) -> None:
        self.go_to(name.rpartition(".")[0], name)

    def suggest_variation(self) -> str:
        """Suggest what to balance: the number under the cursor, with half and double of it."""
        row = self.row
        ends = row.text.split("..") if isinstance(row, Field) else []
        if not (row and ends and all(map(str.isdecimal, ends))):
            return ""
        scaled = (
            "..".join(str(max(1, round(int(end) * by))) for end in ends) for by in (1, 0.5, 2)
        )
        return f"{row.id}={','.join(dict.fromkeys(scaled))}"

    def entries(self) -> Iterator[Row]:
        sheet = self.dungeon.files.sheet_document.sheet
        if party := sheet.party:
            summary = f"health {_text_of(PARTY_KEYS['health'], party.species.health)}"
            meaning = "The adventurers, who move as one."
            rows = partial(self._party_rows, party)
            yield Group(PARTY, "@ Party", summary, meaning, rows, colours.PARTY)
        else:
            add = partial(self._set_party, {"orders": "delve"})
            yield Button("add party", "Add a party", "It finds its own way down.", add)
        yield Button("add", "Add a monster", "It starts with plain numbers.", self._ask_new)
        faction_colours = sheet.colours(*sheet.bestiary.factions)
        for kind in sheet.bestiary:
            summary = f"{kind.faction or 'any faction'}, level {kind.level}"
            meaning = "Enter opens its numbers. Left and right nudge one, and play follows."
            colour = faction_colours.get(kind.faction or "", NO_FACTION)
            rows = partial(self._monster_rows, kind)
            yield Group(kind.name, f"{kind.letter} {kind.name}", summary, meaning, rows, colour)

    def _set_party(self, values: Values) -> None:
        self.dungeon.monster_editor.set_party(values)

    def _party_rows(self, party: PartyPlan) -> Iterator[Field | Button]:
        for key in PARTY_KEYS.values():
            value, default = (plan.value_of(key) for plan in (party, PartyPlan()))
            yield _key_field(PARTY, key, value, default, self._set_party)
        if party.orders in ("delve", ()):
            delves = party.orders == "delve"
            toggle = partial(self._set_party, {"orders": None if delves else "delve"})
            meaning = "Whether it finds its own way down, or stands until you move it."
            yield Field("party.delves", "delves", format_varied(delves), meaning, press=toggle)
        remove = self.dungeon.monster_editor.remove_party
        yield Button("remove party", "Remove the party", "The monsters are left alone.", remove)

    def _monster_rows(self, kind: Species) -> Iterator[Field | Button]:
        editor = self.dungeon.monster_editor
        name = kind.name
        put = partial(editor.set_values, name)

        def rename(new: str) -> None:
            new = editor.rename(name, new)
            self.go_to(new, f"{new}.name")

        yield Field(f"{name}.name", "name", name, "It changes in every pack too.", set_text=rename)
        for key in MONSTER_KEYS.values():
            value, default = (getattr(each, key.field) for each in (kind, _PLAIN))
            field = _key_field(name, key, value, default, put)
            if key.name == "glyph":
                field = field._replace(text=kind.letter)
            yield self._with_faction_choices(field, put) if key.name == "faction" else field
        copy = partial(self._ask_new, kind)
        yield Button("copy", "Copy it", "Adds a monster with these numbers.", copy)
        yield Button("remove", "Remove it", "ctrl+z brings it back.", partial(editor.remove, name))

    def _with_faction_choices(self, field: Field, put: Callable[[Values], object]) -> Field:
        names = list(dict.fromkeys((*self.dungeon.monster_editor.factions, field.text, _NONE)))

        def choose(name: str) -> None:
            put({"faction": None if name == _NONE else name})

        def nudge(notches: int) -> None:
            choose(names[(names.index(field.text) + notches) % len(names)])

        items = numbered((name, partial(choose, name)) for name in names)
        return field._replace(nudge=nudge, press=partial(self.prompter.choose, "Faction", items))

    def _ask_new(self, like: Species = _PLAIN) -> None:
        def add(typed: str) -> None:
            name = self.dungeon.monster_editor.add(typed, like)
            self.go_to(name, f"{name}.glyph")

        self.ask("The new monster's name:", "Add", "", add)
