"""The `N:`, `X:`, `D:` records of older Angband and its variants."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delvewright.core.text import pluralise
from delvewright.vault.bare_rows import is_prose
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.angband import family
from delvewright.vault.dialects.angband.family import fields, first, flags, value, whole
from delvewright.vault.dialects.base import Lines, register_dialect
from delvewright.vault.records import Facts, Size
from delvewright.vault.script import Script

_SERIAL = re.compile(r"^\s*\d+\s*:")
_SERIAL_IN_LINE = re.compile(r"(?<=N:)\s*\d{1,9}(?=\s*:)")
_NUMBERS = re.compile(r"\d+(:\d+)+")
_ROWS_SAMPLED = 100
_SMALL = (33, 22)
_LARGE = (66, 44)


class Format(NamedTuple):
    """Says how one variant writes its headers."""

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
    "angband-3.5.1": Format(None, _SIZED, {6: _SMALL, 7: _LARGE, 8: None}, 6, 8),
    "angband-3.0.6": Format("3.0.5", _SIZED, {7: _SMALL, 8: _LARGE}, 7, 8),
    "templates": Format(None, (*_SIZED, "doors", "tval"), {1: family.TEMPLATE_LIMIT}, 1, 1),
    "hengband": Format("2.8.1", _SIZED, dict.fromkeys((7, 8, 17)), 7, 8),
    "oangband": Format("1.1.0", _WITH_DEPTHS, dict.fromkeys((7, 8, 9)), 8, 9),
    "unangband": Format("0.7.0", _WITH_DEPTHS, dict.fromkeys((8, 9, 10)), 9, 10),
    "sil-q": Format("1.5.0", ("type", "min", "rarity"), _SIL_TYPES, 7, 8),
}
_OANGBAND_LETTER_LEVELS = {8: 3, 9: 6}
_SIL_SET_PIECES = (9, 10)
_EXTRA_KEYS = {"sil-q": "F", "unangband": "L", "oangband": "M"}
_CLASSIC_GLYPHS = set(" .#%X+^*&@89,")
_UNUSED_GLYPHS = {"unangband": "/"}
"""The game's own vaults draw these, though they mean nothing."""
_VERSIONS = {
    "angband-3.0.6": r"3\.0\.\d+",
    "angband-3.5.1": r"3\.\d\.\d+",
    "hengband": r"2\.8\.1",
    "oangband": r"1\.1\.0",
    "unangband": r"0\.(6\.[2-9]|7\.0)",
    "sil-q": r"1\.(4\.\d|5\.[01])",
}
"""What `V:` says in the releases that are read alike."""


def _variants_stamped(version: str) -> list[str]:
    return [name for name, pattern in _VERSIONS.items() if re.fullmatch(pattern, version)]


def _variant_by_headers(lines: Lines) -> str:
    found = list(fields(lines))
    keys = {field.key for field in found}
    headers = [text.strip().split(":") for key, text, _ in found if key == "X"]
    if not headers:
        return "oangband" if "M" in keys else "angband-3.5.1"
    types = Counter(whole(header[0]) for header in headers)
    count = Counter(map(len, headers)).most_common(1)[0][0]
    if count == 3:
        return "sil-q"
    if count >= 6 and 2 * types[1] >= len(headers):
        return "templates"
    if count >= 6:
        return "unangband" if "L" in keys or 10 in types else "oangband"
    if 17 in types or value(lines, "N").partition(":")[0].strip() == "0":
        return "hengband"
    if 6 in types:
        return "angband-3.5.1"
    return "unangband" if types[9] + types[10] > types[7] else "angband-3.0.6"


@register_dialect
class Nxd(family.AngbandDialect):
    name = "nxd"
    variants = tuple(GAMES)
    order = 50

    def __init__(self, variant: str | None = None) -> None:
        super().__init__(variant)
        self.game = GAMES[self.variants[0] if self.is_unknown else str(self.variant)]
        self.tab_stop = 4 if self.game.version is None else 8

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        found = list(fields(lines))
        has_serial = any(key == "N" and _SERIAL.match(text) for key, text, _ in found)
        has_headers = has_serial or {"N", "X"} <= {field.key for field in found}
        # Monsters and items have N: and D: too, where D: is prose or numbers.
        rows = [text for key, text, _ in found if key == "D"][:_ROWS_SAMPLED]
        others = sum(is_prose(text) or bool(_NUMBERS.fullmatch(text)) for text in rows)
        return has_headers and 2 * others < len(rows)

    @classmethod
    def nearest_variant(cls, lines: Lines) -> str:
        by_headers = _variant_by_headers(lines)
        by_version = _variants_stamped(value(lines, "V"))
        return by_version[0] if by_version and by_headers not in by_version else by_headers

    def field_keys(self, lines: Lines) -> Sequence[str]:
        return [*"NXDV", *_EXTRA_KEYS.get(str(self.variant), "")]

    def takes_numbers(self, count: int) -> bool:
        """Return whether `X:` may have that many. Older Unangband has no depths."""
        return count == len(self.game.numbers) or (self.variant, count) == ("unangband", 4)

    def oddities(self, lines: Lines) -> Iterator[str]:
        yield from super().oddities(lines)
        if not (field := first(lines, "X")):
            return
        numbers = field.value.split(":")
        kind = whole(numbers[0])
        if not self.takes_numbers(len(numbers)):
            yield f"{pluralise(len(numbers), 'value')} in X:"
        elif kind is not None and kind not in self.game.types:
            yield f"the type {kind}"

    def sign_of_another_game(self, lines: Lines) -> str | None:
        version = value(lines, "V")
        if version and not _variants_stamped(version):
            return f"it has V:{version[:20]}"
        sign = super().sign_of_another_game(lines) or self._paired_digits(lines)
        return sign if sign or version == self.game.version else self._foreign_glyph(lines)

    def _paired_digits(self, lines: Lines) -> str | None:
        """Return the sign of ToME's gates, in a variant whose glyphs have no such digits."""
        if self.game.numbers != _SIZED:
            return None
        drawings = ("".join(self.written_rows(record)) for record in self.records(lines))
        pairs = (digit for drawn in drawings for digit in "01234567" if drawn.count(digit) == 2)
        return next((f"it draws {digit} in pairs" for digit in pairs), None)

    def _foreign_glyph(self, lines: Lines) -> str | None:
        """Return the sign of a glyph that this variant lacks, if it is drawn on purpose."""
        if set("".join(self.written_rows(lines))) <= _CLASSIC_GLYPHS:
            return None  # This saves loading the tables.
        unused = set(_UNUSED_GLYPHS.get(str(self.variant), ""))
        records_with: Counter[str] = Counter()
        for record in self.records(lines):
            drawn = "".join(self.written_rows(record))
            lacking = set(drawn) - self.known_script(record).glyphs.keys() - unused
            # NPPAngband's headers are those of an old Unangband, so there less will do.
            is_doubtful = self.variant == "unangband" and "min" not in self.numbers(record)
            for glyph in sorted(filter(str.isprintable, lacking)):
                records_with[glyph] += 1
                if records_with[glyph] >= family.HABIT or (is_doubtful and drawn.count(glyph) > 1):
                    return f"it draws {glyph!r}"
        return None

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

    def known_script(self, lines: Lines) -> Script:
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

    def known_facts(self, lines: Lines) -> Facts:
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
