"""Sets vaults into an empty floor, each with a passage all round it."""

from collections.abc import Sequence
from dataclasses import dataclass

from delvewright.core import terrain
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Rect, Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.contents import rolled
from delvewright.dungeon.floor import Mouth, Spawn, StampedVault
from delvewright.dungeon.generator.site import Site
from delvewright.dungeon.generator.vault_rows import floor_rows
from delvewright.vault.model import Vault

_TRIES = 50


@dataclass(frozen=True)
class Stamp:
    name: str
    identity: int
    rect: Rect
    mouths: tuple[Mouth, ...]
    squares: frozenset[Square]
    """Those that can be walked to."""
    spawns: tuple[Spawn, ...]

    @property
    def summary(self) -> StampedVault:
        return StampedVault(self.name, self.rect[:2], self.rect.width, self.rect.height)


def stamp_vaults(site: Site, vaults: Sequence[Vault], margin: int) -> list[Stamp]:
    stamps: list[Stamp] = []
    for number, vault in enumerate(vaults):
        identity = key(site.identity, "vault", number)
        if not vault.width:
            continue
        if rect := _find_place(site, vault, margin, stamps, Dice(identity, "place")):
            stamps.append(_stamp(site, vault, rect, identity))
        else:
            size = f"{vault.width}x{vault.height}"
            site.warnings.append(f"vault {vault.name} ({size}) found no place: not stamped")
    return stamps


def _find_place(
    site: Site, vault: Vault, margin: int, earlier: Sequence[Stamp], dice: Dice
) -> Rect | None:
    space = site.bounds.grown(-1 - margin)
    if vault.width > space.width or vault.height > space.height:
        return None
    for _ in range(_TRIES):
        left = space.left + dice.between(0, space.width - vault.width)
        top = space.top + dice.between(0, space.height - vault.height)
        rect = Rect(left, top, vault.width, vault.height)
        if not any(rect.grown(margin).overlaps(stamp.rect) for stamp in earlier):
            return rect
    return None


def _stamp(site: Site, vault: Vault, rect: Rect, identity: int) -> Stamp:
    def placed(square: Square) -> Square:
        return rect.left + square[0], rect.top + square[1]

    rows, spawns = rolled(floor_rows(vault, identity), identity)
    outline = Rect(0, 0, rect.width, rect.height)
    passable = Mask(rows, terrain.PASSABLE)
    entrances = {square: way for square, way in outline.edge() if passable.is_open(square)}
    walk = passable.distances(entrances)
    reached, sealed = set(), []
    for square in outline.squares():
        glyph = rows[square[1]][square[0]]
        if walk[passable.index(square)] != UNREACHED:
            reached.add(placed(square))
        elif passable.is_open(square):
            sealed.append(square)
            glyph = glyph if glyph == terrain.DOOR else terrain.FLOOR
        site.put(placed(square), glyph)
    if sealed:
        site.warnings.append(
            f"vault {vault.name} is sealed off at its square {sealed[0][0]},{sealed[0][1]}"
            f" ({len(sealed)} in all): nothing is placed there"
        )
    return Stamp(
        vault.name,
        identity,
        rect,
        tuple(Mouth(rows[at[1]][at[0]], (placed(at),), way) for at, way in entrances.items()),
        frozenset(reached),
        tuple(Spawn(placed(at), levels) for at, levels in spawns if placed(at) in reached),
    )
