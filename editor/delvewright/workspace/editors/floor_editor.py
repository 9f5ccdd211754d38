"""Edits which floors a dungeon has, and what each is made from. A refusal is an InputError."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from delvewright.core import limits, terrain
from delvewright.core.constants.table import Value
from delvewright.core.errors import InputError
from delvewright.core.toml.editor import Values
from delvewright.core.toml.writer import map_assignment
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.dungeon.sheet.model import FloorPlan, Sheet
from delvewright.dungeon.sheet.size_limits import check_size
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.vault import editing
from delvewright.vault.dialects.base import DIALECTS
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.editors.sheet_packs import Edit

_BLANK_WIDTH = 28
_BLANK_HALF_HEIGHT = 6


def _blank_map() -> list[str]:
    """Return an empty hall, with stairs at its two ends."""
    floor = terrain.FLOOR * _BLANK_WIDTH
    stairs = f".{terrain.UP_STAIRS}{floor[4:]}{terrain.DOWN_STAIRS}."
    half = [floor] * _BLANK_HALF_HEIGHT
    wall = terrain.WALL * _BLANK_WIDTH
    return [terrain.WALL + row + terrain.WALL for row in (wall, *half, stairs, *half, wall)]


class FloorEditor:
    """Counts floors from 1."""

    def __init__(self, files: OpenFiles, edit: Edit) -> None:
        self._files = files
        self._edit = edit

    @property
    def sheet(self) -> Sheet:
        return self._files.sheet_document.sheet

    def plan(self, number: int) -> FloorPlan:
        return self.sheet.floors[number - 1]

    @property
    def _numbers(self) -> list[int]:
        return list(range(1, len(self.sheet.floors) + 1))

    def _check_room_for_one_more(self) -> None:
        if len(self.sheet.floors) == MAX_LEVEL:
            raise InputError(f"a dungeon has at most {MAX_LEVEL} floors")

    def add(self, is_drawn: bool) -> None:
        """Add a floor at the bottom: an empty hall, or a generated one as large as the last."""
        self._check_room_for_one_more()
        number = len(self.sheet.floors) + 1
        sizes = [plan.size for plan in self.sheet.floors if not plan.rows]

        def add(text: SheetText) -> None:
            text.add_floor({"size": sizes[-1]} if sizes and not is_drawn else {})
            if is_drawn:
                text.set_floor(number, {}, [map_assignment(_blank_map())])

        self._edit(add)

    def copy(self, number: int) -> None:
        self._check_room_for_one_more()
        self._rearrange(sorted([*self._numbers, number]))

    def remove(self, number: int) -> None:
        if len(self.sheet.floors) == 1:
            raise InputError("a dungeon needs one floor at least")
        self._rearrange([other for other in self._numbers if other != number])

    def move(self, number: int, to: int) -> None:
        if to not in self._numbers:
            raise InputError(f"floor {number} is at the {'top' if to < 1 else 'bottom'} already")
        order = [other for other in self._numbers if other != number]
        order.insert(to - 1, number)
        self._rearrange(order)

    def _rearrange(self, order: Sequence[int]) -> None:
        """Put the floors in another order. A party with a place goes with its floor."""
        party = self.sheet.party
        if (
            party
            and party.orders != "delve"
            and any(order.word[:1].isdigit() for order in party.orders)
        ):
            cause = "the party's orders name monsters by their packs' numbers, which would change"
            raise InputError(cause)

        def rearrange(text: SheetText) -> None:
            text.rearrange_floors(order)
            if party and (party.at or party.floor > 1):
                if party.floor in order:
                    text.set_party({"floor": order.index(party.floor) + 1})
                else:
                    text.set_party({"floor": None, "at": None})

        self._edit(rearrange)

    def set_values(self, number: int, values: Values) -> None:
        self._edit(lambda text: text.set_floor(number, values))

    def resize(self, number: int, width: int, height: int) -> None:
        check_size(width, height)
        self.set_values(number, {"size": (width, height)})

    def set_generator(self, number: int, generator: str | None) -> None:
        """Name a floor's generator, and drop the constants that were for the one before."""
        plan = self.plan(number)
        kept = plan.built_in_settings(self._files.constants_document.constants)
        dropped = dict.fromkeys(name for name, _ in plan.settings if name not in kept)

        def change(text: SheetText) -> None:
            text.set_generator(number, generator)
            if dropped and not plan.constants:
                text.set_floor_constants(number, dropped)

        self._edit(change)

    def begin_map(self, number: int) -> None:
        """Give a generated floor a map that leaves every square to the layout, to be drawn on."""
        width, height = self.plan(number).size
        limits.VAULT_SIDE.check(max(width, height))
        inside = terrain.WALL + terrain.UNDRAWN * (width - 2) + terrain.WALL
        rows = [terrain.WALL * width, *[inside] * (height - 2), terrain.WALL * width]
        self._edit(lambda text: text.set_floor(number, {"size": None}, [map_assignment(rows)]))

    def require_vaults(self, number: int, kind: str, names: Sequence[str]) -> None:
        """Name the vault that is a floor's room of that kind, or with none, others it must have."""
        if kind:
            self.set_values(number, {f"{kind}Vault": names[0] if names else None})
        else:
            self.set_values(number, {"requiredVaults": names or None})

    def set_constant(self, number: int, name: str, value: Value | None) -> None:
        self.set_constants(number, {name: value})

    def set_constants(self, number: int, values: Mapping[str, Value | None]) -> None:
        """Lay constants over the sheet's on one floor, or with None take them off again."""
        path = self.plan(number).constants
        document = self._files.document_at(path) if path else None
        if not path:
            self._edit(lambda text: text.set_floor_constants(number, values))
        elif isinstance(document, ConstantsDocument):
            document.set_values({name: new for name, new in values.items() if new is not None})
            for name in (name for name, new in values.items() if new is None):
                document.remove_value(name)
        else:
            raise InputError("cannot be read, so its constants cannot be changed", path)

    def set_vaults(self, number: int | None, names: Sequence[str] | None) -> None:
        """Name the vault files of a floor, or with no number of the sheet. A new name is begun."""
        folder = self._files.sheet_document.path.parent
        written = names and [self._existing_or_begun(folder, name) for name in names]
        if number:
            self.set_values(number, {"vaults": written})
        else:
            self._edit(lambda text: text.set_top({"vaults": written}))

    def _existing_or_begun(self, folder: Path, name: str) -> str:
        dialect = DIALECTS["common"]()
        if not os.path.lexists(folder / name) and not Path(name).suffix:
            name += dialect.suffixes[0]
        path = folder / name
        if not os.path.lexists(path) and not self._files.document_at(path):
            if not name.endswith(dialect.suffixes):
                raise InputError(
                    f"does not exist, and a new file's name ends in {dialect.suffixes[0]}", path
                )
            data = editing.new_file(dialect, path.name.partition(".")[0])
            self._files.add_new_file(path, data, dialect.name)
        return name
