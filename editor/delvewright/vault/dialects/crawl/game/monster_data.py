"""Reads the monsters of a checkout: from `dat/mons` since 0.32, and from `mon-data.h` before."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from delvewright.vault.dialects.crawl.game.catalogue import (
    LAND,
    LAVA,
    SHALLOWS,
    WALL,
    WATER,
    Monster,
)
from delvewright.vault.games.game import files_in, text_of

_HABITATS = {
    "land": (LAND, SHALLOWS),
    "amphibious": (LAND, SHALLOWS, WATER),
    "eldritch_tentacle": (LAND, SHALLOWS, WATER),
    "amphibious_lava": (LAND, SHALLOWS, LAVA),
    "water": (SHALLOWS, WATER),
    "deep_water": (WATER,),
    "lava": (LAVA,),
    "wall": (LAND, SHALLOWS, WALL),
    "walls_only": (WALL,),
}
_EQUIPPED = ("starting_equipment", "weapons_armour")
_FIELD = re.compile(r"^(\w+):(.*)", re.MULTILINE)
_ENTRY = re.compile(r"^ +MONS_(\w+), *'(\\?.)', *(\w+),\s*\"(.+?)\",((?s:.*?))(?:^ ?\}|\Z)", re.M)
_DUMMY = re.compile(r"^DUMMY\(MONS_\w+, *'.', *\w+, *\"(.+?)\"", re.MULTILINE)


def monster_files(root: Path) -> list[Path]:
    return files_in(root / "dat" / "mons", ".yaml")


def read_monster_data(root: Path) -> dict[str, Monster]:
    files = monster_files(root)
    monsters = map(_from_yaml, files) if files else _from_header(text_of(root / "mon-data.h"))
    by_name: dict[str, Monster] = {}
    for monster in monsters:
        by_name.setdefault(monster.name.lower(), monster)
    return by_name


def _habitat(name: str, size: str, flags: Collection[str]) -> tuple[str, ...] | None:
    if "flies" in flags:
        return (LAND, SHALLOWS, WATER, LAVA, *_HABITATS.get(name, ()))
    return _HABITATS.get("amphibious" if (name, size) == ("land", "giant") else name)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _from_yaml(path: Path) -> Monster:
    """Read the few fields that are needed, which the game keeps on one line each."""
    written = _FIELD.findall(text_of(path))
    fields = {key: value.partition(" #")[0].strip(" ") for key, value in written}
    flags = re.findall(r"\w+", fields.get("flags", ""))
    glyph = re.search(r"""char: *["']?\\?(.)""", fields.get("glyph", ""))
    colour = re.search(r"colour: *(\w+)", fields.get("glyph", ""))
    name = fields.get("name", path.stem).strip('"')
    return Monster(
        name,
        "unique" in flags,
        _habitat(fields.get("habitat", "land"), fields.get("size", ""), flags),
        fields.get("uses") in _EQUIPPED,
        "cant_spawn" not in flags,
        glyph[1] if glyph else None,
        colour[1] if colour else None,
        _number(fields.get("hd", "")),
        _number(fields.get("exp", "")),
        fields.get("enum", name).upper().replace(" ", "_"),
    )


def _from_header(code: str) -> Iterator[Monster]:
    for constant, glyph, colour, name, body in _ENTRY.findall(code):
        flags = _constants(body, "M")
        habitat, size, uses = ("".join(_constants(body, p)[:1]) for p in ("HT", "SIZE", "MONUSE"))
        hit_dice = re.search(r"\},?[^\S\n]*\n\s*(\d+), *\d+,", body)
        yield Monster(
            name,
            "unique" in flags,
            _habitat(habitat, size, flags),
            uses in _EQUIPPED,
            "cant_spawn" not in flags,
            glyph[-1],
            colour.lower(),
            _number(hit_dice[1]) if hit_dice else None,
            constant=constant,
        )
    for name in _DUMMY.findall(code):
        yield Monster(name, can_be_placed=False)


def _constants(code: str, prefix: str) -> list[str]:
    return [name.lower() for name in re.findall(rf"\b{prefix}_(\w+)", code)]
