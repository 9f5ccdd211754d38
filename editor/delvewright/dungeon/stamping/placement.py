"""Draws vaults by depth and weight, and sets each into the floor with a passage all round."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import Dice, key
from delvewright.core.errors import InputError
from delvewright.core.geometry import Rect, Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.floor import LAIR, MAX_LEVEL, Mouth, Pack, Room, Spawn, StampedVault
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.sheet.model import FloorPlan, RequiredVault
from delvewright.dungeon.sheet.pack_tables import PackReader
from delvewright.dungeon.stamping.glyphs import STAND_INS, floor_rows
from delvewright.dungeon.stamping.orientation import Orientation, orientations
from delvewright.dungeon.stamping.trial import TriedRoll
from delvewright.dungeon.stocking.furnishing import roll_glyphs
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import lua_enabled
from delvewright.vault.tiles import ANY, Tile

_TRIES = 50


@dataclass(frozen=True)
class VaultPool:
    """The vaults that a floor may draw from. Two pools are equal only if they stamp alike."""

    vaults: tuple[Vault, ...] = ()
    insisted: bool = False
    """All are stamped, whatever their depth and weight: their author is trying them out."""
    run_lua: bool = field(default_factory=lua_enabled)
    by_path: tuple[tuple[Path, tuple[Vault, ...]], ...] = ()
    """The vaults at each of `Sheet.floor_vaults`."""
    tried: TriedRoll | None = None
    """What the one vault comes out as, if its author is trying it in the app."""

    @property
    def all_vaults(self) -> tuple[Vault, ...]:
        """Return the sheet's vaults, and then those that floors name as their own."""
        return (*self.vaults, *(vault for _, vaults in self.by_path for vault in vaults))

    def named(self, name: str) -> Vault | None:
        """Return the first vault with a map that has this name, in any letter case."""
        drawn = (vault for vault in self.vaults if vault.width)
        return next((vault for vault in drawn if vault.name.casefold() == name.casefold()), None)

    def for_floor(self, plan: FloorPlan) -> "VaultPool":
        """Return the pool of one floor: its own vaults if it names any, and otherwise these."""
        if plan.vaults is None or self.insisted:
            return replace(self, by_path=())
        own = tuple(
            vault for path, vaults in self.by_path if path in plan.vaults for vault in vaults
        )
        return replace(self, vaults=own, by_path=())


class Stamp(NamedTuple):
    """What a vault adds to a floor. Its room has no id or depth yet."""

    summary: StampedVault
    room: Room
    spawns: tuple[Spawn, ...]
    packs: tuple[Pack, ...]
    scenery: Mapping[Square, str]


def stamp_vaults(
    site: Site, pool: VaultPool, depth: int, required: Sequence[RequiredVault] = ()
) -> list[Stamp]:
    """Stamp the vaults that the floor requires, and then those that are drawn by lot."""
    space = site.bounds.grown(-1 - site.constants.minCorrWidth)
    needed = [(vault, kind) for name, kind in required if (vault := pool.named(name))]
    stamps: list[Stamp] = []
    for number, (vault, kind) in enumerate(needed):
        identity = key(site.identity, "required vault", number)
        if not (stamp := _try_to_stamp(site, pool, vault, depth, identity, space, kind)):
            size = f"{site.width}x{site.height}"
            raise InputError(f"the required {_named(vault)} finds no place on a {size} floor")
        kinds = (*stamp.room.kinds, kind) if kind else stamp.room.kinds
        stamps.append(stamp._replace(room=replace(stamp.room, kinds=kinds)))
    others = tuple(vault for vault in pool.vaults if all(vault is not own for own, _ in needed))
    for number, vault in enumerate(
        _choose_vaults(site, replace(pool, vaults=others), depth, space)
    ):
        identity = key(site.identity, "vault", number)
        if stamp := _try_to_stamp(site, pool, vault, depth, identity, space):
            stamps.append(stamp)
        else:
            site.warnings.append(f"{_named(vault)} found no place: not stamped")
    return stamps


def _try_to_stamp(
    site: Site,
    pool: VaultPool,
    vault: Vault,
    depth: int,
    identity: int,
    space: Rect,
    required_as: str | None = None,
) -> Stamp | None:
    raise_if_cancelled()
    tiles = pool.tried.tiles if pool.tried else ()
    rows = floor_rows(vault, identity, depth, pool.vaults, pool.run_lua, tiles)
    # The size is that of the rows, since Lua can make a map grow.
    turns = orientations((len(rows[0]), len(rows)), vault.facts, identity)
    if not (turn := next((turn for turn in turns if _fits(turn.size, space)), None)):
        return None
    dice = Dice(identity, "place")
    if required_as is None:
        rect = next(_free_places(site, space, turn.size, dice), None)
    else:
        rect = _required_place(site, space, turn.size, dice)
    if not rect:
        return None
    stamp = _stamp(site, vault, turn.turn_rows(rows), turn, rect, identity)
    if tiles:
        stamp = stamp._replace(
            spawns=tuple(_named_spawn(each, tiles, turn, rect) for each in stamp.spawns)
        )
    site.vaults.append(rect)
    site.reserved.update(rect.grown(1).squares())
    site.end_step(f"The vault {vault.name} is stamped")
    return stamp


def _named_spawn(
    spawn: Spawn, tiles: Sequence[Sequence[Tile]], turn: Orientation, rect: Rect
) -> Spawn:
    column, row = turn.source_of((spawn.at[0] - rect.left, spawn.at[1] - rect.top))
    name = tiles[row][column].monster
    return spawn if name == ANY else spawn._replace(name=name)


def suits_depth(vault: Vault, depth: int) -> bool:
    """Return whether it belongs at a depth. What a deeper game keeps for below suits the last."""
    facts = vault.facts
    return min(facts.shallowest or 1, MAX_LEVEL) <= depth <= (facts.deepest or depth)


def _choose_vaults(site: Site, pool: VaultPool, depth: int, space: Rect) -> Iterator[Vault]:
    """Draw the floor's vaults by weight, and none twice."""
    wanted = math.ceil(site.constants.vaultsPerFloor * site.area_share)
    suited = mapped = [vault for vault in pool.vaults if vault.width]
    if pool.insisted:
        wanted = len(mapped)
    elif wanted:
        suited = [vault for vault in mapped if vault.facts.weight and suits_depth(vault, depth)]
    if not (wanted and mapped):
        return
    if not suited:
        site.warnings.append(_why_none_suits(mapped, depth))
    fitting = []
    too_big = []
    for vault in suited:
        upright = _fits((vault.width, vault.height), space)
        if upright or (vault.facts.turns and _fits((vault.height, vault.width), space)):
            fitting.append(vault)
        else:
            too_big.append(vault)
    if too_big and len(fitting) < wanted:
        more = f", nor did {len(too_big) - 1} more" if len(too_big) > 1 else ""
        site.warnings.append(f"{_named(too_big[0])} found no place{more}: not stamped")
    dice = Dice(site.identity, "vaults")
    for _ in range(min(wanted, len(fitting))):
        weights = [(index, max(1, vault.facts.weight)) for index, vault in enumerate(fitting)]
        yield fitting.pop(dice.weighted(weights))


def _why_none_suits(vaults: Sequence[Vault], depth: int) -> str:
    depths = range(1, MAX_LEVEL + 1)
    drawable = [vault for vault in vaults if vault.facts.weight]
    served = [other for other in depths if any(suits_depth(vault, other) for vault in drawable)]
    nearest = min(served, key=lambda other: abs(other - depth), default=None)
    cause = f"the nearest depth that has one is {nearest}" if nearest else "no depth has one"
    return f"no vault suits depth {depth}, of the {len(vaults):,} given: {cause}"


def _named(vault: Vault) -> str:
    return f"vault {vault.name} ({vault.width}x{vault.height})"


def _fits(size: tuple[int, int], space: Rect) -> bool:
    return size[0] <= space.width and size[1] <= space.height


def _is_free(site: Site, rect: Rect) -> bool:
    around = rect.grown(site.constants.minCorrWidth)
    is_on_drawing = site.fixed and not site.fixed.isdisjoint(around.squares())
    return not (is_on_drawing or any(map(around.overlaps, site.vaults)))


def _free_places(site: Site, space: Rect, size: tuple[int, int], dice: Dice) -> Iterator[Rect]:
    for _ in range(_TRIES):
        left = space.left + dice.between(0, space.width - size[0])
        top = space.top + dice.between(0, space.height - size[1])
        if _is_free(site, rect := Rect(left, top, *size)):
            yield rect


def _required_place(site: Site, space: Rect, size: tuple[int, int], dice: Dice) -> Rect | None:
    """Return a place far from the vaults before it, or for the first, from the floor's middle.

    So the start lies far from the goal, and the first vault leaves the most room for the others.
    """
    others = [vault.middle for vault in site.vaults] or [space.middle]

    def distance(rect: Rect) -> float:
        return min(math.dist(rect.middle, other) for other in others)

    corners = Rect(space.left, space.top, space.width - size[0] + 1, space.height - size[1] + 1)
    everywhere = (Rect(*corner, *size) for corner in corners.squares())
    found = max(_free_places(site, space, size, dice), key=distance, default=None)
    return found or next((rect for rect in everywhere if _is_free(site, rect)), None)


def _stamp(
    site: Site, vault: Vault, drawn: Sequence[str], turn: Orientation, rect: Rect, identity: int
) -> Stamp:
    def placed(square: Square) -> Square:
        return rect.left + square[0], rect.top + square[1]

    filled = [row.replace(terrain.OUTSIDE, terrain.FLOOR) for row in drawn]
    rows, spawns = roll_glyphs(filled, identity)
    outline = Rect(0, 0, rect.width, rect.height)
    passable = Mask(rows, terrain.PASSABLE)
    entrances = {square: way for square, way in outline.edge() if passable.is_open(square)}
    walk = passable.distances(entrances)
    reached = set()
    sealed = []
    scenery = {}
    for square in outline.squares():
        glyph = rows[square[1]][square[0]]
        if walk[passable.index(square)] != UNREACHED:
            reached.add(placed(square))
        elif drawn[square[1]][square[0]] == terrain.OUTSIDE:
            glyph = terrain.WALL
        elif passable.is_open(square):
            sealed.append(turn.source_of(square))
            glyph = glyph if glyph == terrain.DOOR else terrain.FLOOR
        elif glyph in STAND_INS:
            scenery[placed(square)] = glyph
        site.overwrite(placed(square), STAND_INS.get(glyph, glyph))
    if sealed:
        where = "at its square {},{} ({} in all)".format(*min(sealed), len(sealed))
        site.warnings.append(f"vault {vault.name} is sealed off {where}: nothing is placed there")
    packs = []
    for written in _written_packs(vault, site.warnings):
        pack = turn.turn_pack(written)
        if (at := placed(pack.at)) in reached and site.glyph_at(at) in terrain.OPEN:
            packs.append(replace(pack, at=at, route=tuple(map(placed, pack.route))))
        else:
            cause = "is not on open floor that can be reached, and is left out"
            where = "{},{}".format(*written.at)
            site.warnings.append(f"vault {vault.name}: its pack at {where} {cause}")
    is_lair = LAIR in (*map(str.casefold, vault.facts.tags), *(pack.role for pack in packs))
    kinds = ("vault", LAIR) if is_lair else ("vault",)
    mouths = tuple(Mouth(rows[at[1]][at[0]], (placed(at),), way) for at, way in entrances.items())
    return Stamp(
        StampedVault(vault.name, (rect.left, rect.top), rect.width, rect.height, turn.words),
        Room(0, rect.middle, kinds, frozenset(reached), mouths, identity=identity),
        tuple(Spawn(placed(at), levels) for at, levels, _ in spawns if placed(at) in reached),
        tuple(packs),
        scenery,
    )


def _written_packs(vault: Vault, warnings: list[str]) -> list[Pack]:
    if not vault.source.dialect.has_packs:
        return []
    try:
        table = vault.source.dialect.pack_table(vault.text)
        return [plan.pack for plan in PackReader(None).packs(table)]
    except InputError as error:
        warnings.append(f"vault {vault.name}: {error.problems[0].message}; its packs are left out")
        return []
