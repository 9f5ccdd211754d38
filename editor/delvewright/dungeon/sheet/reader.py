"""Reads a sheet from TOML. What needs the finished floor to check is left to `build`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from delvewright.core import limits, terrain
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.constants.generator import GENERATOR, Generator
from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.core.geometry import Square
from delvewright.core.text import bare_lines, decode
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.dungeon import bestiary
from delvewright.dungeon.bestiary import Bestiary, default_factions
from delvewright.dungeon.floor import DEFAULT_SIZE, MAX_LEVEL, MAX_SIZE
from delvewright.dungeon.keys import PARTY_KEYS, read_fields
from delvewright.dungeon.roles import overlay_names
from delvewright.dungeon.sheet import model
from delvewright.dungeon.sheet.factions import (
    implied_factions,
    own_bestiary,
    read_colours,
    read_factions,
    read_friends,
    warn_of_misspelt_factions,
)
from delvewright.dungeon.sheet.model import (
    VERBS,
    FloorPlan,
    Order,
    PartyPlan,
    RequiredVault,
    RoomMark,
    Sheet,
)
from delvewright.dungeon.sheet.own_constants import (
    ConstantsReader,
    OwnConstants,
    Unsaved,
    named_file,
)
from delvewright.dungeon.sheet.pack_tables import PackReader
from delvewright.dungeon.sheet.scene import read_scene
from delvewright.dungeon.sheet.size_limits import check_floors, check_size

FORMAT = 1
_SIGN_OF_SHEET = re.compile(r"""\s*(["']?format["']?\s*=|\[\[?\s*(floor|party)\b)""", re.IGNORECASE)
_ONLY_IN_A_SHEET = re.compile(r"\s*(\[\[?\s*)?(floor|party|constants|scene)\s*[].=]", re.IGNORECASE)
_SHEET_KEY = re.compile(r"\s*(name|about|seed|vaults|bestiary|friends|show|factions)\s*=")
_PACK_HEADER = re.compile(r"^[ \t]*\[\[ *floor\.pack *\]\]", re.MULTILINE)


def looks_like_sheet(lines: Sequence[str]) -> bool:
    return any(map(_SIGN_OF_SHEET.match, lines))


def looks_like_bestiary(lines: Sequence[str]) -> bool:
    """Return whether TOML, which may be broken, has monsters and nothing else of a sheet's."""
    if not bestiary.lists_monsters(lines) or any(map(_ONLY_IN_A_SHEET.match, lines)):
        return False
    top = takewhile(lambda line: not bestiary.lists_monsters([line]), lines)
    return not (looks_like_sheet(lines) and any(map(_SHEET_KEY.match, top)))


def load_sheet(
    path: Path, encoding: str | None = None, generator: Generator | None = None
) -> Sheet:
    text = sheet_source(read_bytes(path), path, encoding)
    return parse_sheet(text, path, encoding, generator=generator)


def sheet_source(data: bytes, path: Path, encoding: str | None = None) -> str:
    text, _ = decode(data, path, encoding)
    lines = bare_lines(text)
    if looks_like_sheet(lines):
        return text
    if looks_like_bestiary(lines):
        advice = f'name it in one, with bestiary = "{path.name}"'
        raise InputError(f"is a bestiary, where a sheet is needed: {advice}", path)
    if path.suffix.lower() != ".toml":
        raise InputError(f"is not a sheet: a sheet is TOML that begins format = {FORMAT}", path)
    return text


def parse_sheet(
    text: str,
    path: Path | None = None,
    encoding: str | None = None,
    *,
    files_must_exist: bool = True,
    unsaved: Unsaved = lambda _: None,
    generator: Generator | None = None,
) -> Sheet:
    """Read a sheet's text. The files that it names lie relative to `path`. Raises InputError.

    Its bestiary is read, and so must exist or be `unsaved`, whatever `files_must_exist` says.
    A `generator` takes the place of the one that the sheet names for all its floors.
    """
    # Each pack has a member, and so many would take seconds to parse.
    if len(_PACK_HEADER.findall(text)) > limits.MONSTERS.most:
        raise InputError(limits.MONSTERS.exceeded(advice="it has more packs than that"), path)
    top = parse_toml(text, path)
    if "vault" in top:
        raise top.location().error("holds [[vault]] tables, so it is a vault file and no sheet")
    if "format" not in map(str.casefold, top.values):
        raise top.location().error(f"is not a sheet: a sheet begins format = {FORMAT}")
    if top.whole("format", 0, 1, 10**6) > FORMAT:
        raise top.value_error("format", f"{FORMAT} for this version of delvewright")
    top.check_keys(
        *("format", "name", "about", "seed", "constants", "vaults", "bestiary", "friends"),
        *("monster", "party", "floor", "show", "scene"),
        *("factions", "factionColours", "stockAllMinds", GENERATOR),
    )
    monsters = bestiary.built_in_bestiary()
    bestiary_path = None
    if "bestiary" in top:
        name = top.text("bestiary", "")
        bestiary_path = named_file(top, "bestiary", name, must_exist=False)
        if (source := unsaved(bestiary_path)) is None:
            monsters, warnings = bestiary.load_bestiary(named_file(top, "bestiary", name), encoding)
        else:
            monsters, warnings = bestiary.parse_bestiary(source, bestiary_path)
        top.warnings.extend(warnings)
    factions = read_factions(top)
    own = bestiary.read_all_species(top, monsters.factions, factions or ())
    monsters = Bestiary([*monsters, *own], (*default_factions(), *(factions or ())))
    warn_of_misspelt_factions(top, factions or (), monsters)
    packs = PackReader(monsters, factions or monsters.factions or default_factions())
    if len(tables := top.tables("floor")) > MAX_LEVEL:
        raise top.location("floor").error(f"a dungeon has at most {MAX_LEVEL} floors")
    reader = ConstantsReader(encoding, files_must_exist, unsaved)
    own_constants = reader.of_sheet(top, generator)
    plans = (
        _with_own_files(_floor(each, packs), each, reader.of_floor(each), files_must_exist)
        for each in tables
    )
    floors = tuple(plans) or (FloorPlan(),)
    check_floors(floors, path)
    if own and not bestiary_path:
        is_listed = factions is not None
        factions = factions if is_listed else implied_factions(own, floors)
        if factions is not None and (is_listed or factions != default_factions()):
            monsters = own_bestiary(own, factions, floors)
    sheet = Sheet(
        path=path,
        name=top.text("name", path.stem if path else ""),
        about=top.text("about", ""),
        seed=top.whole("seed", model.DEFAULT_SEED, *SEED_RANGE),
        constants=own_constants.path,
        settings=own_constants.settings,
        generator=own_constants.generator,
        vaults=_vault_paths(top, files_must_exist),
        bestiary=monsters,
        bestiary_path=bestiary_path,
        factions=factions,
        faction_colours=read_colours(top, packs),
        stock_all_minds=top.flag("stockAllMinds", False),
        friends=read_friends(top, packs),
        party=_party(top.table("party"), len(floors)) if "party" in top else None,
        floors=floors,
        overlays=_overlays(top),
        scene=read_scene(top.table("scene"), len(floors)) if "scene" in top else None,
        warnings=tuple(top.warnings),
    )
    _ = sheet.own_constants  # Worked out now, while its generator has the parameters just read.
    return sheet


def _vault_paths(table: Table, must_exist: bool) -> tuple[Path, ...]:
    table.check_limit("vaults", len(table.texts("vaults")), limits.VAULT_PATHS)
    return tuple(named_file(table, "vaults", name, must_exist) for name in table.texts("vaults"))


def _with_own_files(
    plan: FloorPlan, table: Table, own: OwnConstants, must_exist: bool
) -> FloorPlan:
    """Return a floor's plan with its own constants and vaults."""
    vaults = _vault_paths(table, must_exist) if "vaults" in table else None
    return replace(
        plan, constants=own.path, settings=own.settings, generator=own.generator, vaults=vaults
    )


def _floor(table: Table, packs: PackReader) -> FloorPlan:
    table.check_keys(
        *("map", "size", "depth", "room", "pack", "locks", "chambers", "constants", "vaults"),
        *("requiredVaults", *(f"{kind}Vault" for kind in model.VAULT_PARTS), GENERATOR),
    )
    size = table.pair("size", "[width, height]") if "size" in table else DEFAULT_SIZE
    try:
        if "map" not in table:
            check_size(*size)
    except InputError as error:
        raise table.location("size").error(str(error)) from None
    rows = _map(table) if "map" in table else None
    parts = ((table.text(f"{kind}Vault", ""), kind) for kind in model.VAULT_PARTS)
    required = [RequiredVault(name, kind) for name, kind in parts if name]
    required += map(RequiredVault, table.texts("requiredVaults"))
    table.check_limit("requiredVaults", len(required), limits.REQUIRED_VAULTS)
    return FloorPlan(
        rows=rows,
        size=(len(rows[0]), len(rows)) if rows and terrain.UNDRAWN in "".join(rows) else size,
        required=tuple(required),
        has_chambers=table.flag("chambers", False),
        depth=table.whole("depth", None, 1, MAX_LEVEL),
        marks=tuple(map(_room_mark, table.tables("room"))),
        packs=packs.packs(table),
        locks=tuple(map(_lock, table.tables("locks"))),
        place=table.location(),
    )


def _map(table: Table) -> tuple[str, ...]:
    place = table.location("map")
    drawn = "\n".join(table.texts("map")).split("\n")
    numbered = [(n, row.rstrip()) for n, row in enumerate(drawn, 1) if row.strip()]
    rows = [row for _, row in numbered]
    if not rows:
        raise place.error("the map is empty")
    width = max(map(len, rows))
    if width > MAX_SIZE[0] or len(rows) > MAX_SIZE[1]:
        raise place.error("the map is over the limit of {}x{} squares".format(*MAX_SIZE))
    for row, (offset, text) in enumerate(numbered):
        if strays := set(text) - terrain.NAMES.keys() - {terrain.UNDRAWN}:
            column = min(map(text.index, strays))
            line = place.line and place.line + offset
            raise replace(place, line=line).error(
                f"{text[column]!r} at square {column},{row} is not a floor glyph;"
                f" those are {' '.join(terrain.DRAWN_GLYPHS)}, the digits and ?"
            )
    return tuple(row.ljust(width) for row in rows)


def _overlays(top: Table) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for name in top.texts("show", Sheet.overlays))
    if not set(names) <= set(overlay_names()):
        raise top.value_error("show", f"a list of {', '.join(overlay_names())}")
    return names


def _lock(table: Table) -> tuple[Square, Square]:
    table.check_keys(required=("door", "key"))
    return table.pair("door"), table.pair("key")


def _room_mark(table: Table) -> RoomMark:
    table.check_keys(required=("at", "kind"))
    kind = table.choice("kind", "", model.ROOM_MARKS)
    return RoomMark(table.pair("at"), kind, table.location("at"))


def _party(table: Table, floors: int) -> PartyPlan:
    table.check_keys("floor", "at", *PARTY_KEYS, "orders")
    plan = PartyPlan(
        floor=table.whole("floor", 1, 1, floors),
        at=table.pair("at") if "at" in table else None,
        place=table.location("at"),
    ).with_fields(read_fields(PARTY_KEYS, table))
    if isinstance(table.values.get("orders"), str):
        table.choice("orders", "", ("delve",))
        return replace(plan, orders="delve")
    written = table.tables("orders")
    table.check_limit("orders", len(written), limits.ORDERS)
    orders = sorted(map(_order, written), key=lambda order: order.t)
    return replace(plan, orders=tuple(order for order in orders if order.verb))


def _order(table: Table) -> Order:
    table.check_keys("t", *VERBS)
    verbs = [verb for verb in VERBS if verb in table]
    if len(verbs) != 1:
        raise table.location().error(f"an order needs exactly one of {', '.join(VERBS)}")
    order = Order(table.number("t", 0, 0, 10**9), verbs[0], place=table.location())
    match order.verb:
        case "go" | "put":
            return replace(order, square=table.pair(order.verb))
        case "hit" | "strike" | "raise":
            return replace(order, word=table.text(order.verb, ""))
        case "stairs":
            return replace(order, word=table.choice("stairs", "", ("up", "down")))
        case "fights":
            return replace(order, word=str(table.flag("fights", True)).lower())
    return order if table.flag(order.verb, True) else replace(order, verb="")
