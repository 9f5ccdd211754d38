"""Angband 4.2 and FAangband: vaults, room templates and themed levels."""

from collections.abc import Sequence

from delvewright.vault.dialects.angband import glyphs
from delvewright.vault.dialects.angband.fields import (
    AngbandDialect,
    Declared,
    Size,
    fields,
    first,
    flags,
    value,
    whole,
)
from delvewright.vault.dialects.base import Facts
from delvewright.vault.script import Script

TEMPLATE_LIMIT, LEVEL_SIZE = (33, 11), (198, 66)
VAULT_TYPES: dict[str, Size] = {
    "Lesser vault": (22, 22),
    "Medium vault": (33, 22),
    "Greater vault": (66, 44),
    "Interesting room": (50, 40),
    "Lesser vault (new)": (22, 22),
    "Medium vault (new)": (33, 22),
    "Greater vault (new)": (66, 44),
}
WILDERNESS_TYPES: dict[str, Size] = {
    f"{terrain} {rank}": size
    for terrain, sizes in {
        "Plains": ((16, 12), (21, 21)),
        "Mountains": ((23, 11), (22, 22)),
        "Forest": ((24, 12), (25, 13)),
        "Swamp": ((16, 10), (20, 20)),
        "Desert": ((15, 11), (37, 19)),
        "River": ((23, 12), (30, 22)),
        "Wilderness": ((20, 12), (33, 22)),
    }.items()
    for rank, size in zip(("lesser", "greater"), sizes, strict=True)
} | {"Small web": (16, 14), "Medium web": (16, 16), "Large web": (31, 15)}
_LETTER_LEVELS = {"Lesser": 2, "Medium": 4, "Greater": 6}


def is_template(lines: Sequence[str]) -> bool:
    return any(field.key in ("doors", "tval") for field in fields(lines))


class Angband4(AngbandDialect):
    name = "angband4"
    variants = ("angband", "faangband")
    name_key = "name"

    @classmethod
    def recognises(cls, lines: Sequence[str]) -> bool:
        keys = {field.key for field in fields(lines)}
        # The game's other data files have name: too, and a few have D: for something else.
        return "name" in keys and ("D" in keys or {"rows", "columns"} <= keys)

    @classmethod
    def guess_variant(cls, lines: Sequence[str]) -> str:
        signs = (
            key == "message" or text.strip() in WILDERNESS_TYPES
            for key, text, _ in fields(lines)
            if key in ("message", "type")
        )
        return "faangband" if any(signs) else "angband"

    def declared(self, lines: Sequence[str]) -> Declared:
        size, kind = (
            (whole(value(lines, "columns")), whole(value(lines, "rows"))),
            value(lines, "type"),
        )
        if is_template(lines):
            return Declared(*size, TEMPLATE_LIMIT, "room template")
        if first(lines, "message"):
            return Declared(*LEVEL_SIZE, None, "themed level", is_room=False)
        limit = (VAULT_TYPES | WILDERNESS_TYPES).get(kind)
        return Declared(*size, limit, kind, is_room=kind not in WILDERNESS_TYPES)

    def resized(self, header: Sequence[str], width: int, height: int) -> list[str]:
        lines = list(header)
        for key, number in (("rows", height), ("columns", width)):
            if field := first(header, key):
                lines[field.line] = f"{key}:{number}"
        return lines

    def script(self, lines: Sequence[str]) -> Script:
        if is_template(lines):
            item_class = "any" if value(lines, "tval") in ("", "0") else value(lines, "tval")
            return Script(glyphs.template(whole(value(lines, "doors")) or 0, item_class, old=False))
        levels = _LETTER_LEVELS.get(value(lines, "type").partition(" ")[0], 0)
        return Script(glyphs.modern(levels, wilderness=self.variant == "faangband"))

    def facts(self, lines: Sequence[str]) -> Facts:
        return Facts(
            tags=flags(lines, "flags"),
            shallowest=whole(value(lines, "min-depth")) or None,
            deepest=whole(value(lines, "max-depth")) or None,
        )
