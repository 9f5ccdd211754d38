"""Angband 4.2 and FAangband: vaults, room templates and themed levels."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from delvewright.core.errors import nearest_word
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.angband import family
from delvewright.vault.dialects.angband.family import fields, first, flags, value, whole
from delvewright.vault.dialects.base import Lines, register_dialect
from delvewright.vault.games.game import Game
from delvewright.vault.records import Facts, Size
from delvewright.vault.script import Script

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
ITEM_CLASSES = (
    *("none", "chest", "shot", "arrow", "bolt", "bow", "digger", "hafted", "polearm", "sword"),
    *("boots", "gloves", "helm", "crown", "shield", "cloak", "soft armor", "hard armor"),
    *("dragon armor", "light", "amulet", "ring", "staff", "wand", "rod", "scroll", "potion"),
    *("flask", "food", "mushroom", "magic book", "prayer book", "nature book", "shadow book"),
    *("other book", "gold"),
)
_NEARBY = "the game scatters the monsters and items of 8 and 9 round their squares"
_LETTER_LEVELS = {"Lesser": 2, "Medium": 4, "Greater": 6}


def is_template(lines: Lines) -> bool:
    return any(field.key in ("doors", "tval") for field in fields(lines))


def _is_unlike(word: str, known: Collection[str]) -> bool:
    """Return whether a field's value is a word, and is none of those known, even misspelt."""
    is_other_word = bool(word) and word not in known and whole(word) is None
    return is_other_word and not nearest_word(word, known, family.NEAR_MISS)


@register_dialect
class Angband4(family.AngbandDialect):
    name = "angband4"
    variants = ("angband", "faangband")
    order = 30
    kinds = ("room templates",)
    name_key = "name"
    game_sign = "Angband's lib/gamedata"
    guide_class = f"{__package__}.guide:Angband4Guide"

    @classmethod
    def game_at(cls, folder: Path) -> Game | None:
        from delvewright.vault.dialects.angband.game import game_at  # Only a check needs it.

        return game_at(folder)

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        keys = {field.key for field in fields(lines)}
        # The game's other data files have name: too, and a few have D: for something else.
        return "name" in keys and ("D" in keys or {"rows", "columns"} <= keys)

    @classmethod
    def nearest_variant(cls, lines: Lines) -> str:
        for key, text, _ in fields(lines):
            if key == "message" or (key == "type" and text.strip() in WILDERNESS_TYPES):
                return "faangband"
        return "angband"

    def field_keys(self, lines: Lines) -> Sequence[str]:
        own = ("doors", "tval") if is_template(lines) else ("min-depth", "max-depth", "message")
        return ("name", "type", "rating", "rows", "columns", "flags", "D", *own)

    def oddities(self, lines: Lines) -> Iterator[str]:
        yield from super().oddities(lines)
        if _is_unlike(value(lines, "type"), VAULT_TYPES | WILDERNESS_TYPES):
            yield f"the type {value(lines, 'type')!r}"
        if _is_unlike(value(lines, "tval"), ITEM_CLASSES):
            yield "item classes of its own"

    def declared(self, lines: Lines) -> family.Declared:
        size = whole(value(lines, "columns")), whole(value(lines, "rows"))
        kind = value(lines, "type")
        if is_template(lines):
            return family.Declared(*size, family.TEMPLATE_LIMIT, "room template")
        if first(lines, "message"):
            return family.THEMED_LEVEL
        limit = (VAULT_TYPES | WILDERNESS_TYPES).get(kind)
        return family.Declared(*size, limit, kind, is_room=kind not in WILDERNESS_TYPES)

    def kind_of(self, lines: Lines) -> str | None:
        return self.kinds[0] if is_template(lines) else None

    def with_size(self, lines: Lines, width: int, height: int) -> Lines:
        sized = list(lines)
        for key, number in (("rows", height), ("columns", width)):
            if field := first(lines, key):
                sized[field.line] = f"{key}:{number}"
        return sized

    def known_script(self, lines: Lines) -> Script:
        from delvewright.vault.dialects.angband import glyphs  # Slow to load.

        if is_template(lines):
            item_class = "any" if value(lines, "tval") in ("", "0") else value(lines, "tval")
            table = glyphs.template(whole(value(lines, "doors")) or 0, item_class, old=False)
            drawn = "".join(field.value for field in fields(lines) if field.key == "D")
            return Script(table, skipped=(_NEARBY,) if {"8", "9"} & set(drawn) else ())
        levels = _LETTER_LEVELS.get(value(lines, "type").partition(" ")[0], 0)
        return Script(glyphs.modern(levels, wilderness=self.variant == "faangband"))

    def known_facts(self, lines: Lines) -> Facts:
        shallowest = whole(value(lines, "min-depth")) or None
        deepest = whole(value(lines, "max-depth")) or None
        return Facts(tags=flags(lines, "flags"), shallowest=shallowest, deepest=deepest)

    def write_header(self, draft: Draft) -> Iterator[str]:
        facts = draft.facts
        size = f"rows:{draft.size[1]}", f"columns:{draft.size[0]}"
        yield f"name:{draft.name}"
        if draft.kind:
            yield from ("type:1", "rating:1", *size, "doors:1", "tval:0")
            return
        yield from (f"type:{family.fitting_type(draft, VAULT_TYPES)}", "rating:5", *size)
        yield from (f"min-depth:{facts.shallowest or 0}", f"max-depth:{facts.deepest or 0}")
        if "FEW_ENTRANCES" in facts.tags:
            yield "flags:FEW_ENTRANCES"
