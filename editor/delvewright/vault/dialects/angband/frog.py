"""Frogcomposband: `N:`, `T:`, `W:`, `L:` and `M:` lines."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import Self

from delvewright.core.pickling import SafeToPickle
from delvewright.vault import tiles
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.angband import family
from delvewright.vault.dialects.angband.family import fields, value, whole
from delvewright.vault.dialects.base import Lines, register_dialect
from delvewright.vault.records import Facts
from delvewright.vault.script import Script, Shuffle
from delvewright.vault.tiles import Definition, Glyphs, T, define

PART = re.compile(r"\s*+([A-Z_0-9]++)\s*+(?:\((.*)\))?\s*")
_BETWEEN_PARTS = re.compile(r":(?![^(]*\))")
_SCRAMBLE = re.compile(r"\s*SCRAMBLE\((.*)\)\s*")
_TWO_NUMBERS = re.compile(r"\d+:\d+")
_TERRAIN_OF_NAME = (
    ("GLASS_FLOOR|ICE_FLOOR|SNOW_FLOOR|DIRT|GRASS", T.FLOOR),
    ("PERMANENT_GLASS.*", T.HARD_GLASS),
    ("PERMANENT.*|MOUNTAIN.*|GLACIER_STEEP", T.HARD_WALL),
    ("GLASS_WALL", T.GLASS),
    ("GRANITE.*|GLACIER", T.WALL),
    (".*(MAGMA|QUARTZ).*", T.VEIN),
    ("RUBBLE", T.RUBBLE),
    (".*TREE", T.TREE),
    ("SECRET.*DOOR", T.SECRET_DOOR),
    ("(LOCKED|JAMMED).*DOOR.*", T.LOCKED_DOOR),
    ("CLOSED.*", T.DOOR),
    ("DEEP_WATER", T.DEEP_WATER),
    ("SHALLOW_WATER", T.SHALLOW_WATER),
    (".*LAVA", T.LAVA),
    ("DARK_PIT", T.CHASM),
    ("UP_STAIR", T.STAIRS_UP),
    ("DOWN_STAIR", T.STAIRS_DOWN),
    ("ENTRANCE", T.PORTAL),
)
_EXTRA_GLYPHS = (
    *("/:CLOSED_DOOR", "=:DEEP_WATER", "~:SHALLOW_WATER", "w:DEEP_LAVA", "::TREE", ";:RUBBLE"),
    *("_:DARK_PIT", "<:UP_STAIR", ">:DOWN_STAIR", "[:OBJ(*)", "0:MON(*)"),
)
"""The `L:` lines that give a converted vault what the game has no glyph for."""


def parts_of(definition: str) -> list[str]:
    return [part for part in _BETWEEN_PARTS.split(definition) if part.strip()]


def _meaning(name: str, arguments: str) -> tiles.Part | None:
    which = arguments.partition(",")[0].strip()
    levels = int(found[1]) if (found := re.search(r"DEPTH\+(\d{1,3})", arguments)) else 0
    chance = re.search(r"(\d{1,3})%" if name != "TRAP" else r",\s*(\d{1,3})", arguments)
    which = tiles.ANY if which in ("", "*") else which
    things = {
        "MON": tiles.monster(levels, which),
        "OBJ": tiles.item(levels, which),
        "ART": tiles.item(0, "artifact"),
        "TRAP": tiles.TRAP,
    }
    if name in things:
        return tiles.odds((things[name], min(100, int(chance[1])))) if chance else things[name]
    if name in ("EGO", "FLOOR"):
        return None
    matches = (terrain for names, terrain in _TERRAIN_OF_NAME if re.fullmatch(names, name))
    return tiles.Tile(next(matches, T.FEATURE), name.lower().replace("_", " "))


def _definitions(lines: Lines) -> Iterator[tuple[str, Definition]]:
    for key, text, _ in fields(lines):
        if key == "L" and text[1:2] == ":":
            parts = filter(None, map(PART.fullmatch, parts_of(text[2:])))
            meanings = (_meaning(part[1], part[2] or "") for part in parts)
            yield text[0], define(text[2:].strip(), *filter(None, meanings))


def type_of(lines: Lines) -> tuple[str, str, tuple[str, ...]]:
    kind, subtype, flags = (*value(lines, "T").split(":", 2), "", "")[:3]
    return kind.strip(), subtype.strip(), tuple(flags.replace("|", " ").split())


@register_dialect
class Frog(family.AngbandDialect, SafeToPickle):
    name = "frog"
    order = 40
    row_key = "M"
    row_prefix = "M:"
    defines_glyphs_with = "an L: line"
    tab_stop = 8
    preamble: Lines = ()

    @cached_property
    def shared(self) -> Glyphs:
        from delvewright.vault.dialects.angband import glyphs  # Slow to load.

        return glyphs.FROG | dict(_definitions(self.preamble))

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        keys = {field.key for field in fields(lines)}
        # Other data files have these keys too, with numbers for a type.
        has_type = any(key == "T" and text.strip()[:1].isalpha() for key, text, _ in fields(lines))
        return has_type and {"N", "M"} <= keys and not {"D", "X"} & keys

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> Self:
        dialect = super().for_file(lines, variant)
        dialect.preamble = list(takewhile(lambda line: not line.lstrip().startswith("N:"), lines))
        return dialect

    def field_keys(self, lines: Lines) -> Sequence[str]:
        return "NTWLM!%?"

    def oddities(self, lines: Lines) -> Iterator[str]:
        yield from super().oddities(lines)
        if any(line.startswith("% ") for line in lines):
            yield "comments that begin with %"

    def sign_of_another_game(self, lines: Lines) -> str | None:
        depths = [text.strip() for key, text, _ in fields(lines) if key == "W"]
        if 2 * sum(map(bool, map(_TWO_NUMBERS.fullmatch, depths))) > len(depths):
            return "its W: has two numbers"
        return super().sign_of_another_game(lines)

    def declared(self, lines: Lines) -> family.Declared:
        return family.Declared(is_room=type_of(lines)[0] not in ("WILD", "AMBUSH"))

    def known_script(self, lines: Lines) -> Script:
        kind, _, flags = type_of(lines)
        table = dict(self.shared)
        own = dict(_definitions(lines))
        if kind == "AMBUSH":
            table["@"] = define("the player's start")
        elif kind == "WILD":
            table["+"] = define("locked door", T.LOCKED_DOOR)
        if "FORMATION" in flags:
            member = own.get("0", define("", tiles.monster()))
            table |= dict.fromkeys("0123456789", member._replace(text="one of the formation"))
        scrambles = (_SCRAMBLE.fullmatch(text) for key, text, _ in fields(lines) if key == "!")
        named = (re.findall(r"(\S)\s*(?:,|$)", found[1]) for found in scrambles if found)
        return Script(table | own, tuple(Shuffle(tuple(glyphs)) for glyphs in named if glyphs))

    def known_facts(self, lines: Lines) -> Facts:
        shallowest, deepest, rarity = map(whole, (*value(lines, "W").split(":"), "", "")[:3])
        flags = type_of(lines)[2]
        turns = "NO_ROTATE" not in flags
        weight = 0 if rarity == 0 else max(1, 10 // (rarity or 1))
        return Facts(None, flags, shallowest or None, deepest, weight, turns, turns, turns)

    def palette(self) -> Glyphs:
        palette = dict(self.shared)
        for glyph, extra in _definitions([f"L:{line}" for line in _EXTRA_GLYPHS]):
            # With no name, it can stand for any game's terrain of that sort.
            palette[glyph] = define(extra.text, *(t._replace(feature=None) for t in extra.tiles))
        return palette

    def write_header(self, draft: Draft) -> Iterator[str]:
        facts = draft.facts
        yield f"N:{draft.name}"
        rank = "LESSER" if draft.fits((33, 22)) else "GREATER"
        yield f"T:VAULT:{rank}{'' if facts.turns else ':NO_ROTATE'}"
        yield f"W:{facts.shallowest or 0}:{facts.deepest or '*'}:{family.rarity_of(facts)}"
        used = "".join(draft.text_rows)
        yield from (f"L:{line}" for line in _EXTRA_GLYPHS if line[0] in used)
