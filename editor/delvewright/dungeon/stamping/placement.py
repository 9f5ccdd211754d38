"""Draws vaults by depth and weight, and sets each into the floor with a passage all round."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Rect, Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.floor import LAIR, MAX_LEVEL, Mouth, Pack, Spawn, StampedVault, area_share
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.stamping.glyphs import floor_rows
from delvewright.dungeon.stamping.orientation import Turn, packs_of, turns_of
from delvewright.dungeon.stocking.random_glyphs import rolled
from delvewright.vault.model import Vault

_TRIES = 50


@dataclass(frozen=True)
class VaultPool:
    """The vaults that a floor may draw from."""

    vaults: tuple[Vault, ...] = ()
    insisted: bool = False
    """All are stamped, whatever their depth and weight: their author is trying them out."""
    run_lua: bool = True

    @cached_property
    def content(self) -> Hashable:
        """Return all that decides what the pool stamps, as part of a cache's key.

        Equal vaults may yet be read as other dialects, or call other Lua in their files.
        """
        return self, tuple((v.dialect, v.variant, v.source.text) for v in self.vaults)


@dataclass(frozen=True)
class Stamp:
    summary: StampedVault
    identity: int
    rect: Rect
    mouths: tuple[Mouth, ...]
    squares: frozenset[Square]
    """Those that can be walked to."""
    spawns: tuple[Spawn, ...]
    packs: tuple[Pack, ...]
    is_lair: bool


def stamp_vaults(site: Site, pool: VaultPool, depth: int, constants: Constants) -> list[Stamp]:
    stamps: list[Stamp] = []
    margin = constants.minCorrWidth
    space = site.bounds.grown(-1 - margin)
    for number, vault in enumerate(_drawn(site, pool, depth, constants, space)):
        raise_if_cancelled()
        identity = key(site.identity, "vault", number)
        rows = floor_rows(vault, identity, depth, pool.vaults)  # Lua can make a map grow.
        turns = turns_of((len(rows[0]), len(rows)), vault.facts, identity)
        turn = next((each for each in turns if _fits(each.size, space)), None)
        if turn and (
            rect := _find_place(space, turn.size, margin, stamps, Dice(identity, "place"))
        ):
            stamps.append(_stamp(site, vault, turn.applied(rows), turn, rect, identity))
            site.tell(f"The vault {vault.name} is stamped")
        else:
            site.warnings.append(f"{_named(vault)} found no place: not stamped")
    return stamps


def suits_depth(vault: Vault, depth: int) -> bool:
    """A game may be deeper than 20 floors. What it keeps for further down suits the last."""
    facts = vault.facts
    return min(facts.shallowest or 1, MAX_LEVEL) <= depth <= (facts.deepest or depth)


def _drawn(
    site: Site, pool: VaultPool, depth: int, constants: Constants, space: Rect
) -> Iterator[Vault]:
    """By weight, and none twice."""
    wanted = math.ceil(constants.vaultsPerFloor * area_share(site.width, site.height))
    suited = mapped = [vault for vault in pool.vaults if vault.width]
    if pool.insisted:
        wanted = len(mapped)
    elif wanted:
        suited = [vault for vault in mapped if vault.facts.weight and suits_depth(vault, depth)]
    if not (wanted and mapped):
        return
    if not suited:
        site.warnings.append(_why_none_suits(mapped, depth))
    fitting, too_big = [], []
    for vault in suited:
        upright = _fits((vault.width, vault.height), space)
        if upright or (vault.facts.turns and _fits((vault.height, vault.width), space)):
            fitting.append((vault, max(1, vault.facts.weight)))
        else:
            too_big.append(vault)
    if too_big and len(fitting) < wanted:
        more = f", nor did {len(too_big) - 1} more" if len(too_big) > 1 else ""
        site.warnings.append(f"{_named(too_big[0])} found no place{more}: not stamped")
    dice = Dice(site.identity, "vaults")
    for _ in range(min(wanted, len(fitting))):
        place = dice.weighted([(place, weight) for place, (_, weight) in enumerate(fitting)])
        yield fitting.pop(place)[0]


def _why_none_suits(vaults: Sequence[Vault], depth: int) -> str:
    depths = range(1, MAX_LEVEL + 1)
    drawable = [vault for vault in vaults if vault.facts.weight]
    served = [each for each in depths if any(suits_depth(vault, each) for vault in drawable)]
    nearest = min(served, key=lambda each: abs(each - depth), default=None)
    cause = f"the nearest depth that has one is {nearest}" if nearest else "no depth has one"
    return f"no vault suits depth {depth}, of the {len(vaults):,} given: {cause}"


def _named(vault: Vault) -> str:
    return f"vault {vault.name} ({vault.width}x{vault.height})"


def _fits(size: tuple[int, int], space: Rect) -> bool:
    return size[0] <= space.width and size[1] <= space.height


def _find_place(
    space: Rect, size: tuple[int, int], margin: int, earlier: Sequence[Stamp], dice: Dice
) -> Rect | None:
    for _ in range(_TRIES):
        left = space.left + dice.between(0, space.width - size[0])
        top = space.top + dice.between(0, space.height - size[1])
        rect = Rect(left, top, *size)
        if not any(map(rect.grown(margin).overlaps, (stamp.rect for stamp in earlier))):
            return rect
    return None


def _stamp(
    site: Site, vault: Vault, drawn: Sequence[str], turn: Turn, rect: Rect, identity: int
) -> Stamp:
    def placed(square: Square) -> Square:
        return rect.left + square[0], rect.top + square[1]

    rows, spawns = rolled([row.replace(terrain.OUTSIDE, terrain.FLOOR) for row in drawn], identity)
    outline = Rect(0, 0, rect.width, rect.height)
    passable = Mask(rows, terrain.PASSABLE)
    entrances = {square: way for square, way in outline.edge() if passable.is_open(square)}
    walk = passable.distances(entrances)
    reached, sealed = set(), []
    for square in outline.squares():
        glyph = rows[square[1]][square[0]]
        if walk[passable.index(square)] != UNREACHED:
            reached.add(placed(square))
        elif drawn[square[1]][square[0]] == terrain.OUTSIDE:
            glyph = terrain.WALL
        elif passable.is_open(square):
            sealed.append(turn.source_of(square))
            glyph = glyph if glyph == terrain.DOOR else terrain.FLOOR
        site.put(placed(square), glyph)
    if sealed:
        site.warnings.append(
            "vault {} is sealed off at its square {},{}".format(vault.name, *min(sealed))
            + f" ({len(sealed)} in all): nothing is placed there"
        )
    packs = []
    for pack in packs_of(vault, turn, site.warnings):
        if (at := placed(pack.at)) in reached and site.glyph_at(at) in terrain.OPEN:
            packs.append(replace(pack, at=at, route=tuple(map(placed, pack.route))))
        else:
            source = "{},{}".format(*turn.source_of(pack.at))
            site.warnings.append(
                f"vault {vault.name}: its pack at {source} is not on open floor that can be"
                " reached, and is left out"
            )
    return Stamp(
        StampedVault(vault.name, rect[:2], rect.width, rect.height, turn.words),
        identity,
        rect,
        tuple(Mouth(rows[at[1]][at[0]], (placed(at),), way) for at, way in entrances.items()),
        frozenset(reached),
        tuple(Spawn(placed(at), levels) for at, levels in spawns if placed(at) in reached),
        tuple(packs),
        LAIR in (*map(str.casefold, vault.facts.tags), *(pack.role for pack in packs)),
    )
