"""The `N:`, `X:`, `D:` records of older Angband and its variants."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from delvewright.vault.convert.draft import Draft, Size
from delvewright.vault.dialects.angband import family
from delvewright.vault.dialects.angband.family import fields, first, flags, value, whole
from delvewright.vault.dialects.base import Lines, register_dialect
from delvewright.vault.records import Facts
from delvewright.vault.script import Script

_SERIAL = re.compile(r"^\s*\d+\s*:")
_SERIAL_IN_LINE = re.compile(r"(?<=N:)\s*\d{1,9}(?=\s*:)")
_SMALL = (33, 22)
_LARGE = (66, 44)


class Game(NamedTuple):
    version: str | None
    numbers: tuple[str, ...]
    """What the fields of `X:` are."""
    types: dict[int, Size | None]
    """The size limit of each vault type."""
    lesser: int
    greater: int


_SIZED = ("type", "rating", "rows", "columns")
_WITH_DEPTHS = (*_SIZED, "min", "max")
_SIL_TYPES = {6: _SMALL, 7: _SMALL, 8: _LARGE, 9: None, 10: None}
GAMES = {
    "angband-3.5.1": Game(None, _SIZED, {6: _SMALL, 7: _LARGE, 8: None}, 6, 8),
    "angband-3.0.6": Game("3.0.5", _SIZED, {7: _SMALL, 8: _LARGE}, 7, 8),
    "templates": Game(None, (*_SIZED, "doors", "tval"), {1: family.TEMPLATE_LIMIT}, 1, 1),
    "hengband": Game("2.8.1", _SIZED, dict.fromkeys((7, 8, 17)), 7, 8),
    "oangband": Game("1.1.0", _WITH_DEPTHS, dict.fromkeys((7, 8, 9)), 8, 9),
    "unangband": Game("0.7.0", _WITH_DEPTHS, dict.fromkeys((8, 9, 10)), 9, 10),
    "sil-q": Game("1.5.0", ("type", "min", "rarity"), _SIL_TYPES, 7, 8),
}
_OANGBAND_LETTER_LEVELS = {8: 3, 9: 6}
_SIL_SET_PIECES = (9, 10)


@register_dialect
class Nxd(family.AngbandDialect):
    name = "nxd"
    variants = tuple(GAMES)
    order = 50

    def __init__(self, variant: str | None = None) -> None:
        super().__init__(variant)
        self.game = GAMES[str(self.variant)]
        self.tab_stop = 4 if self.game.version is None else 8

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        found = list(fields(lines))
        if not any(key == "N" and _SERIAL.match(text) for key, text, _ in found):
            return False
        # Monsters and items have N: and D: too, where D: is prose.
        rows = [text for key, text, _ in found if key == "D"]
        prose = sum(bool(re.search(r"[a-z]{2} [a-z]{2,} [a-z]", text)) for text in rows)
        return 2 * prose < len(rows)

    @classmethod
    def guess_variant(cls, lines: Lines) -> str:
        found = list(fields(lines))
        keys = {field.key for field in found}
        headers = [text.strip().split(":") for key, text, _ in found if key == "X"]
        types = {whole(header[0]) for header in headers}
        versions = {game.version: name for name, game in GAMES.items()}
        by_version = versions.get(value(lines, "V"))
        if not headers:
            return "oangband" if "M" in keys else by_version or cls.variants[0]
        count = Counter(map(len, headers)).most_common(1)[0][0]
        if by_version and len(GAMES[by_version].numbers) == count:
            return by_version
        if count == 3:
            return "sil-q"
        if count >= 6 and types == {1}:
            return "templates"
        if count >= 6:
            return "unangband" if "L" in keys or 10 in types else "oangband"
        if 17 in types or value(lines, "N").partition(":")[0].strip() == "0":
            return "hengband"
        if 6 in types:
            return "angband-3.5.1"
        return "unangband" if types & {9, 10} else "angband-3.0.6"

    def name_of(self, lines: Lines) -> str:
        return _SERIAL.sub("", value(lines, "N")).strip()

    def numbers(self, lines: Lines) -> dict[str, int]:
        written = zip(self.game.numbers, map(whole, value(lines, "X").split(":")), strict=False)
        return {name: number for name, number in written if number is not None}

    def is_themed(self, lines: Lines) -> bool:
        return bool(first(lines, "M")) and not first(lines, "X")

    def declared(self, lines: Lines) -> family.Declared:
        if self.is_themed(lines):
            return family.THEMED_LEVEL
        numbers = self.numbers(lines)
        kind = numbers.get("type", 0)
        is_room = not (self.variant == "sil-q" and kind in _SIL_SET_PIECES)
        size = numbers.get("columns"), numbers.get("rows")
        return family.Declared(*size, self.game.types.get(kind), f"vault of type {kind}", is_room)

    def with_size(self, lines: Lines, width: int, height: int) -> Lines:
        sized = list(lines)
        if (field := first(lines, "X")) and "rows" in self.game.numbers:
            numbers = field.value.split(":")
            sized[field.line] = ":".join(["X", *numbers[:2], str(height), str(width), *numbers[4:]])
        return sized

    def serial(self, lines: Lines) -> int | None:
        return int(found[0]) if (found := _SERIAL_IN_LINE.search(lines[0])) else None

    def with_serial(self, lines: Lines, serial: int) -> Lines:
        return [_SERIAL_IN_LINE.sub(str(serial), lines[0], 1), *lines[1:]]

    def script(self, lines: Lines) -> Script:
        from delvewright.vault.dialects.angband import glyphs  # Slow to load.

        numbers = self.numbers(lines)
        if self.variant == "templates":
            item_class = f"tval {numbers['tval']}" if numbers.get("tval") else "any"
            return Script(glyphs.template(numbers.get("doors", 0), item_class, old=True))
        if self.variant == "oangband":
            levels = _OANGBAND_LETTER_LEVELS.get(numbers.get("type", 0), 0)
            return Script(glyphs.oangband(levels, self.is_themed(lines)))
        tables = {"hengband": glyphs.HENGBAND, "unangband": glyphs.UNANGBAND, "sil-q": glyphs.SIL}
        return Script(tables.get(str(self.variant), glyphs.CLASSIC))

    def facts(self, lines: Lines) -> Facts:
        numbers = self.numbers(lines)
        tags = flags(lines, "F") + flags(lines, "L")
        shallowest = numbers.get("min") or None
        deepest = numbers.get("max") or None
        weight = max(1, 10 // (numbers.get("rarity") or 1))
        turns = self.variant in ("hengband", "sil-q") and "NO_ROTATION" not in tags
        mirrors = self.variant in ("hengband", "unangband", "sil-q")
        return Facts(None, tags, shallowest, deepest, weight, turns, mirrors, mirrors)

    def file_head(self) -> str:
        return f"V:{self.game.version}\n\n" if self.game.version else ""

    def write_header(self, draft: Draft) -> Iterator[str]:
        game = self.game
        # A type with no limit gets the size that the game expects of it.
        usual = {game.lesser: _SMALL, game.greater: _LARGE}
        numbers = {
            "type": family.fitting_type(draft, {str(n): game.types[n] or usual[n] for n in usual}),
            "rating": 1 if self.variant == "templates" else 5,
            "rows": draft.size[1],
            "columns": draft.size[0],
            "doors": 1,
            "tval": 0,
            "min": draft.facts.shallowest or 0,
            "max": draft.facts.deepest or 0,
            "rarity": family.rarity_of(draft.facts) or 1,
        }
        yield f"N:1:{draft.name}"
        yield f"X:{':'.join(str(numbers[name]) for name in game.numbers)}"
        if self.variant == "sil-q" and not draft.facts.turns:
            yield "F:NO_ROTATION"
