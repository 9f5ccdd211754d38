"""Reads the catalogue of a checkout, from the tables in its source files."""

import re
from collections.abc import Iterator
from pathlib import Path

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.vault.dialects.crawl.game import descriptions
from delvewright.vault.dialects.crawl.game.bands import read_bands
from delvewright.vault.dialects.crawl.game.catalogue import STRICT_ABOUT_ITEMS, Catalogue
from delvewright.vault.dialects.crawl.game.descriptions import described, lowered
from delvewright.vault.dialects.crawl.game.monster_data import monster_files, read_monster_data
from delvewright.vault.dialects.crawl.places import Branch
from delvewright.vault.dialects.crawl.specs.reading import Kind
from delvewright.vault.games.game import text_of

_FILES = (
    *("mapdef.cc", "fprop.cc", "colour.cc", "shopping.cc", "describe.cc", "mon-ench.cc"),
    *("item-prop.cc", "item-name.cc", "invent.cc", "artefact.cc", "spl-util.cc", "dungeon.cc"),
    *("feature-data.h", "branch-data.h", "spl-data.h", "art-data.txt", "defines.h", "monster.h"),
    *("mon-util.h", "mapdef.h", "mon-place.cc"),
)
_PATTERNS = ("l-*.cc", "rltiles/dc-*.txt")
_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*)"')
# What is never closed runs to the end of the file. Or each opening would search all the rest.
_COMMENT = re.compile(r'/\*(?s:.*?)(?:\*/|\Z)|//.*|("(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)\')')
_FOR_LATER_SAVES = re.compile(
    r"^#if TAG_MAJOR_VERSION > 34$.*?(?:^#(?:endif|else)|\Z)", re.M | re.S
)
_ARTEFACT = re.compile(r"^NAME: *(.*\S)", re.MULTILINE)
_BRANCH = re.compile(
    r"\{ *BRANCH_(\w+), *(?:BRANCH_)?(\w+),"
    r" *(-?\d{1,9}), *(-?\d{1,9}), *(\d{1,9}), *(-?\d{1,9}),"
    r'[^"]{0,2000}"([^"]+)",\s*"([^"]+)",\s*"([^"]+)"'
)
_LUA_TABLE = re.compile(r"luaL_[Rr]eg (\w+?)_(?:\w+_)?[cd]?lib\[\] *=(.*?)(?:\};|\Z)", re.DOTALL)
_LUA_TABLES_CALLED = {"item": "items", "mon": "monster"}
_EGO_TABLES = {"weapon": "weapon_brands", "armour": "armour_egos", "missile": "missile_brands"}
_ITEM_PREFIXES = {"WPN": "weapon", "ARM": "armour", "MI": "missile"}
_BAND_CODE = ("bands_by_leader =", "band_membership =", r"band_type _choose_band\(")
_TILE_SHEETS = {
    Kind.TERRAIN_TILE: ("floor", "wall", "feat"),
    Kind.ITEM_TILE: ("main",),
    Kind.MONSTER_TILE: ("player",),
}


def is_checkout(root: Path) -> bool:
    return (root / "mapdef.cc").is_file()


def source_files(root: Path) -> list[Path]:
    """List every file that the catalogue is read from."""
    found = [file for pattern in _PATTERNS for file in sorted(root.glob(pattern))]
    named = [root / name for name in (*_FILES, "mon-data.h", "util/levcomp.lpp")]
    return [*named, *found, *monster_files(root), *descriptions.description_files(root)]


def read_catalogue(root: Path) -> Catalogue:
    code = {name: _code_of(root / name) for name in _FILES}
    loader = code["mapdef.cc"]
    egos = {kind: _strings_of(loader, rf"{table}\[\]") for kind, table in _EGO_TABLES.items()}
    gear = re.findall(r'\{ *(WPN|ARM|MI)_\w+, +"([^"]+)"', code["item-prop.cc"])
    item_classes = {name.lower(): _ITEM_PREFIXES[prefix] for prefix, name in gear}
    for scales in re.findall(r'DRAGON_ARMOUR\(\w+, +"([^"]+)"', code["item-prop.cc"]):
        item_classes[f"{scales} dragon scales"] = "armour"
    names = _names_in(code) | {
        Kind.ITEM: lowered(described(root, "items")),
        Kind.ARTEFACT: descriptions.artefact_spellings(_ARTEFACT.findall(code["art-data.txt"])),
        Kind.EGO: [ego for each in egos.values() for ego in each],
        Kind.GOD: descriptions.god_names(root),
        Kind.SKILL: lowered(described(root, "skills")),
    }
    for kind, sheets in _TILE_SHEETS.items():
        names[kind] = [tile for sheet in sheets for tile in _tiles(root, f"dc-{sheet}.txt")]
    keys = re.findall(r'#define \w+_KEY +"(\w+)"', "".join(code.values()))
    monsters = read_monster_data(root)
    leaders, members, rules = (_body_of(code["mon-place.cc"], head) for head in _BAND_CODE)
    constants = {monster.constant: name for name, monster in monsters.items() if monster.constant}
    return Catalogue(
        {kind: sorted(set(found)) for kind, found in names.items() if found},
        monsters,
        _branches(code["branch-data.h"], root / "branch-data.h"),
        "\n".join(["", *_STRING.findall(loader), *keys, ""]),
        sorted(set(_lua_functions(root))),
        item_classes,
        egos,
        read_bands(leaders, members, rules, constants),
        masks_closets="_count_tele_closets" in code["dungeon.cc"],
        forgives_items=STRICT_ABOUT_ITEMS not in loader,
    )


def _code_of(path: Path) -> str:
    text = _FOR_LATER_SAVES.sub("", text_of(path))
    return text if path.suffix == ".txt" else _COMMENT.sub(lambda found: found[1] or "", text)


def _body_of(code: str, head: str) -> str:
    """Return the table or the function that begins with a pattern, up to its closing brace."""
    if not (found := re.search(rf"{head}[^;{{]*\{{", code)):
        return ""
    depth = 1
    for brace in re.compile("[{}]").finditer(code, found.end()):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return code[found.end() : brace.start()]
    return ""


def _strings_of(code: str, head: str) -> list[str]:
    return _STRING.findall(_body_of(code, head))


def _names_in(code: dict[str, str]) -> dict[str, list[str]]:
    loader = code["mapdef.cc"]
    by_class = _body_of(loader, r"void item_list::parse_random_by_class\(")
    terse_classes = _body_of(code["invent.cc"], r"\*item_class_name\(").partition("else")[0]
    properties = _body_of(code["artefact.cc"], r"artp_data\[\]")
    colours = _strings_of(code["colour.cc"], r"\bcols\[\w*\]")
    elements = re.findall(r'colour_calc\(\s*ETC_\w+,\s*"(\w+)"', code["colour.cc"])
    by_name = _body_of(loader, r"mons_list::mons_by_name\(")
    traps = _traps(loader, code["describe.cc"])
    return {
        Kind.MONSTER: re.findall(r'\(name == "([^"]+)"\)\s*return MONS_(?!PROGRAM_BUG)', by_name),
        Kind.ITEM_CLASS: [
            *re.findall(r'c == "([^"?]+)"', by_class),
            *_STRING.findall(terse_classes),
            *_strings_of(code["item-name.cc"], r"\*base_type_string\(object"),
        ],
        Kind.RUNE: _strings_of(code["item-name.cc"], r"rune_type_name\("),
        Kind.ARTEFACT_PROPERTY: lowered(re.findall(r'\{ *"([^"]+)", *ARTP', properties)),
        Kind.FEATURE: [*_features(code["feature-data.h"]), *{"web"}.intersection(traps)],
        Kind.TRAP: traps,
        Kind.SHOP: _strings_of(code["shopping.cc"], r"shop_types\[\]"),
        Kind.SPELL: lowered(re.findall(r'SPELL_\w+,\s*"([^"]+)"', code["spl-data.h"])),
        Kind.SCHOOL: lowered(_strings_of(code["spl-util.cc"], r"spelltype_long_name\(")),
        Kind.ENCHANTMENT: _strings_of(code["mon-ench.cc"], r"enchant_names\[\]"),
        Kind.COLOUR: [*colours, *elements, *(["lightgray", "darkgray"] if colours else [])],
        Kind.PROPERTY: _strings_of(code["fprop.cc"], r"str_to_fprop\("),
        Kind.MASK: list(filter(None, _strings_of(loader, r"static string flag_list\[\]"))),
    }


def _traps(loader: str, describe: str) -> list[str]:
    """List what may stand before the word `trap`. Recent releases name traps as features."""
    if "parse_trap" not in loader:
        return ["any"]
    return lowered(_strings_of(describe, r"trap_names\[\]"))


def _features(code: str) -> Iterator[str]:
    yield from re.findall(r'DNGN_\w+,\s*"[^"]*",\s*"([\w ]+)"', code)
    for way, number in re.findall(r"^STONE_STAIRS_(\w+)\(\w+, *(\w+)\)", code, re.MULTILINE):
        yield f"stone_stairs_{way.lower()}_{number}"


def _tiles(root: Path, first_sheet: str) -> Iterator[str]:
    """Yield the names of the tiles of a sheet, and of the sheets that it includes.

    Those of a doll's part begin with the part. A sheet is read once, however often it is included.
    """
    sheets = [first_sheet]
    seen = {first_sheet}
    for sheet in sheets:
        part = ""
        for line in text_of(root / "rltiles" / sheet).lower().split("\n"):
            first, *rest = line.partition("#")[0].split() or [""]
            if first == "%include" and rest and rest[0] not in seen:
                seen.add(rest[0])
                sheets.append(rest[0])
            elif first in ("%parts_ctg", "%end_ctg"):
                part = f"{rest[0]}_" if rest else ""
            elif first in ("%repeat", "%finish", "%syn") or not first.startswith("%"):
                names = rest[1:] if first == "%repeat" else rest
                yield from (name for own in names for name in (own, part + own))


def _branches(code: str, path: Path) -> list[Branch]:
    rows = _BRANCH.findall(code)
    codes = {row[0]: row[-1] for row in rows}
    branches = []
    for _, parent, first, last, levels, above, title, long_title, abbreviation in rows:
        if (deepest := max(int(levels), int(first), int(last))) > limits.BRANCH_LEVELS.most:
            raise InputError(f"{title} {limits.BRANCH_LEVELS.exceeded(deepest)}", path)
        has_stairs = parent in codes and int(first) > 0
        entrance = (codes[parent], int(first), int(last)) if has_stairs else None
        top = max(0, int(above)) + 1
        branches.append(Branch(abbreviation, title, int(levels), top, entrance, long_title))
    return branches


def _lua_functions(root: Path) -> Iterator[str]:
    for file in root.glob("l-*.cc"):
        for table, body in _LUA_TABLE.findall(text_of(file)):
            names = re.findall(r'\{\s*"(\w+)"', body)
            yield from (f"{_LUA_TABLES_CALLED.get(table, table)}.{name}" for name in names)
