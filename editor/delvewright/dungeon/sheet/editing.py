"""Changes to a sheet's text. Every comment stays, and so does every line that is not changed."""

import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.toml.reader import headers_of, outside_strings
from delvewright.core.toml.writer import item, table

_NAMED_MONSTER = re.compile(r"""(\b(?:hit|strike|raise)["']?\s*=\s*["'])(\d{1,9})(?=\.\d)""")
Values = Mapping[str, object]
"""None takes a key out."""


class _Block(NamedTuple):
    """A header and its keys. The comments below them are about what comes next."""

    name: str
    start: int
    end: int


class SheetText:
    def __init__(self, text: str) -> None:
        self.lines = text.rstrip("\n").split("\n")

    def __str__(self) -> str:
        return "\n".join(self.lines) + "\n"

    def _blocks(self) -> list[_Block]:
        starts = [("", 0), *((name, number - 1) for number, name in headers_of(self.lines))]
        idle = {n - 1 for n, line in outside_strings(self.lines) if line.strip()[:1] in ("", "#")}
        blocks = []
        for (name, start), (_, end) in zip(
            starts, [*starts[1:], ("", len(self.lines))], strict=True
        ):
            while end - 1 in idle and end > start:
                end -= 1
            blocks.append(_Block(name, start, end))
        return blocks

    def _floor(self, number: int) -> list[_Block]:
        """Its own block, and then those of its rooms and packs."""
        if not any(block.name == "floor" for block in self._blocks()):
            if "floor" in tomllib.loads(str(self)):
                raise InputError("its floors are written in braces: write them as [[floor]] tables")
            self.lines += ("", "[[floor]]")
        blocks = [block for block in self._blocks() if block.name.partition(".")[0] == "floor"]
        first = [place for place, block in enumerate(blocks) if block.name == "floor"][number - 1]
        return [blocks[first], *takewhile(lambda block: block.name != "floor", blocks[first + 1 :])]

    def _change(self, block: _Block, change: Callable[[Any], object]) -> None:
        import tomlkit  # Slow to load, and only an edit needs it.

        first = block.start + bool(block.name)
        try:
            keys = tomlkit.parse("".join(f"{line}\n" for line in self.lines[first : block.end]))
            change(keys)
        except tomlkit.exceptions.TOMLKitError as error:
            cause = (
                f"the table from line {block.start + 1} is written in a way that cannot be edited"
            )
            raise InputError(f"{cause}: {error}") from None
        self.lines[first : block.end] = (
            tomlkit.dumps(keys).removesuffix("\n").split("\n") if keys else []
        )

    def _packs(self, number: int) -> list[_Block]:
        return [block for block in self._floor(number) if block.name == "floor.pack"]

    def _has_inline(self, number: int, key: str) -> bool:
        floor = self._floor(number)[0]
        return key in tomllib.loads("\n".join(self.lines[floor.start + 1 : floor.end]) + "\n")

    def set_top(self, values: Values) -> None:
        self._change(self._blocks()[0], lambda keys: _set(keys, values))

    def set_floor(self, number: int, values: Values, written: Sequence[str] = ()) -> None:
        """`written` are assignments, already as text."""
        self._change(self._floor(number)[0], lambda keys: _set(keys, values))
        end = self._floor(number)[0].end
        self.lines[end:end] = [line for each in written for line in each.split("\n")]

    def set_party(self, values: Values) -> None:
        blocks = self._blocks()
        if party := next((block for block in blocks if block.name == "party"), None):
            self._change(party, lambda keys: _set(keys, values))
        elif "party" in tomllib.loads("\n".join(self.lines[: blocks[0].end])):
            self._change(blocks[0], lambda keys: _set(keys["party"], values))
        else:
            self.lines[blocks[0].end : blocks[0].end] = ["", *table("[party]", values).split("\n")]

    def add(self, number: int, key: str, values: Values) -> None:
        """A room or a pack."""
        blocks = self._floor(number)
        if self._has_inline(number, key):
            self._change(blocks[0], lambda keys: keys[key].append(item(values)))
        else:
            end = blocks[-1].end
            self.lines[end:end] = ["", *table(f"[[floor.{key}]]", values).split("\n")]

    def set_pack(self, number: int, index: int, values: Values) -> None:
        if self._has_inline(number, "pack"):
            self._change(self._floor(number)[0], lambda keys: _set(keys["pack"][index], values))
        else:
            self._change(self._packs(number)[index], lambda keys: _set(keys, values))

    def remove_pack(self, number: int, index: int) -> None:
        if self._has_inline(number, "pack"):
            self._change(self._floor(number)[0], lambda keys: keys["pack"].pop(index))
            return
        _, start, end = self._packs(number)[index]
        comments = [line for line in self.lines[start:end] if line.lstrip().startswith("#")]
        gap = not comments and not self.lines[start - 1].strip()
        self.lines[start - gap : end] = comments

    def renumber_packs(self, first: int, by: int) -> None:
        """The party's orders go on naming the same monsters."""

        def moved(found: re.Match[str]) -> str:
            return f"{found[1]}{int(found[2]) + by * (int(found[2]) >= first)}"

        for number, line in list(outside_strings(self.lines)):
            code, sign, comment = line.partition("#")
            self.lines[number - 1] = _NAMED_MONSTER.sub(moved, code) + sign + comment


def _set(keys: Any, values: Values) -> None:
    for key, value in values.items():
        if value is None:
            keys.pop(key, None)
        else:
            keys[key] = item(value)
