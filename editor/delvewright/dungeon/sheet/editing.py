"""Edits a sheet's text, and keeps its comments and every line that is not changed."""

import re
from collections.abc import Sequence

from delvewright.core.errors import InputError
from delvewright.core.toml.editor import TomlEditor, Values
from delvewright.core.toml.reader import parse_toml
from delvewright.core.toml.sections import Keys, find_sections, outside_strings

_NAMED_MONSTER = re.compile(r"""(\b(?:hit|strike|raise)["']?\s*=\s*["'])(\d{1,9})(?=\.\d)""")


class SheetText(TomlEditor):
    """Edits the tables of a sheet. Floors count from 1, and the packs of a floor from 0."""

    def __init__(self, text: str) -> None:
        super().__init__(text.rstrip("\n") + "\n")

    def _floor(self, number: int) -> Keys:
        """Return a floor's keys. A sheet that has only its implied floor gets a header for it."""
        if not any(section.keys == ("floor", 0) for section in find_sections(self.lines)):
            if "floor" in parse_toml(str(self), None):
                raise InputError("its floors are written in braces: write them as [[floor]] tables")
            self.lines += ("\n", "[[floor]]\n")
        return "floor", number - 1

    def set_top(self, values: Values) -> None:
        self.update((), values)

    def set_floor(self, number: int, values: Values, written: Sequence[str] = ()) -> None:
        """Set a floor's values, and then add the assignments that are already `written`."""
        floor = self._floor(number)
        self.update(floor, values)
        for text in written:
            self.put_assignment(floor, text)

    def set_party(self, values: Values) -> None:
        self.update(("party",), values)

    def add(self, number: int, key: str, values: Values) -> None:
        """Add a room or a pack to a floor."""
        self.append((*self._floor(number), key), values)

    def set_pack(self, number: int, index: int, values: Values) -> None:
        self.update((*self._floor(number), "pack", index), values)

    def remove_pack(self, number: int, index: int) -> None:
        self.remove((*self._floor(number), "pack"), index)

    def renumber_packs(self, first: int, by: int) -> None:
        """Shift the orders' pack numbers, from `first` up, so that they name the same monsters."""

        def shifted(found: re.Match[str]) -> str:
            pack = int(found[2])
            return f"{found[1]}{pack + by if pack >= first else pack}"

        for number, line in list(outside_strings(self.lines)):
            code, sign, comment = line.partition("#")
            self.lines[number - 1] = _NAMED_MONSTER.sub(shifted, code) + sign + comment
