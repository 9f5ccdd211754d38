"""Reads what vaults may name from the `lib/gamedata` of the user's own Angband."""

import re
from collections.abc import Iterator
from pathlib import Path

from delvewright.core.files import stamp_of
from delvewright.core.text import bare_lines
from delvewright.vault.dialects.angband.family import Field, fields, whole
from delvewright.vault.games.game import Game, read_once, text_of
from delvewright.vault.records import Size

_FOLDERS = ("", "gamedata", "lib/gamedata")
_ROOM = re.compile(r'^ROOM\("([^"]+)",\s*(\d{1,9}),\s*(\d{1,9})', re.MULTILINE)


def game_at(folder: Path) -> "AngbandGame | None":
    for below in _FOLDERS:
        if stamp_of(folder / below / "dungeon_profile.txt"):
            return AngbandGame(folder / below)
    return None


class AngbandGame(Game):
    """Reads each file when it is first needed. A list is empty if the game's files lack it."""

    title = "this Angband"

    def _fields(self, name: str) -> Iterator[Field]:
        return fields(bare_lines(text_of(self.root / f"{name}.txt")))

    @read_once
    def rooms_in_use(self) -> set[tuple[str, int | None]]:
        """Return each type of room that some kind of level asks for, with the rating it asks."""
        rooms = (
            value.split(":") for key, value, _ in self._fields("dungeon_profile") if key == "room"
        )
        return {(name, whole(numbers[0]) if numbers else None) for name, *numbers in rooms}

    @read_once
    def room_sizes(self) -> dict[str, Size]:
        """Return the largest size of each type of vault. Only a checkout has that."""
        rooms = _ROOM.findall(text_of(self.root.parent.parent / "src" / "list-rooms.h"))
        return {name: (int(width), int(height)) for name, height, width in rooms if int(width)}

    @read_once
    def item_classes(self) -> set[str]:
        return {v.partition(":")[0] for key, v, _ in self._fields("object_base") if key == "name"}

    @read_once
    def monster_letters(self) -> set[str]:
        """Return the symbols that some monster has: its own, or else that of its base."""
        symbols: dict[str, str] = {}
        base = ""
        for key, value, _ in self._fields("monster_base"):
            if key == "name":
                base = value.strip()
            elif key == "glyph":
                symbols[base] = value[:1]
        monsters = list(self._fields("monster"))
        letters = {symbols.get(value.strip(), "") for key, value, _ in monsters if key == "base"}
        return letters | {value[:1] for key, value, _ in monsters if key == "glyph"}

    @read_once
    def deepest(self) -> int | None:
        values = (value for key, value, _ in self._fields("constants") if key == "world")
        depths = (
            each.removeprefix("max-depth:") for each in values if each.startswith("max-depth:")
        )
        levels = next(map(whole, depths), None)
        return levels and levels - 1
