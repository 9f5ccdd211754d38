"""Gives the built rooms their purposes, by how deep each lies: stairs, the boss, locks and keys."""

from collections.abc import Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import LAIR, Room
from delvewright.dungeon.layouts.crawlers.rooms import Shell
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.stamping.placement import Stamp

_SMALLEST_BOSS_ROOM = 45


def finish_rooms(
    site: Site, shells: Sequence[Shell], stamps: Sequence[Stamp], constants: Constants
) -> tuple[tuple[Room, ...], dict[Square, Square]]:
    """The rooms, vaults last, and the key of each locked door. Ties go to the room built first."""
    start = min(shells, key=lambda shell: sum(shell.rect.middle), default=None)
    up = start.rect.middle if start else next(filter(site.is_hall, site.bounds.squares()))
    passable = Mask(site.rows(), terrain.PASSABLE)
    walk = passable.distances([up])

    def depth_of(square: Square) -> int:
        return walk[passable.index(square)]

    depths = {shell: depth_of(shell.rect.middle) for shell in shells}
    goal = max(
        (shell for shell in shells if shell is not start), key=depths.__getitem__, default=None
    )
    down = (
        goal.rect.middle if goal else max(filter(site.is_hall, site.bounds.squares()), key=depth_of)
    )
    site.put(up, terrain.UP_STAIRS)
    site.put(down, terrain.DOWN_STAIRS)

    others = [shell for shell in shells if shell is not start and shell is not goal]
    boss = None
    if Dice(site.identity, "boss").percent(constants.bossProb):
        deep = (shell for shell in others if 2 * depths[shell] >= depth_of(down))
        large = (shell for shell in deep if _area(shell) >= _SMALLEST_BOSS_ROOM)
        boss = max(large, key=_area, default=None)

    def rolls_lock(shell: Shell) -> bool:
        return shell is goal or Dice(shell.identity, "lock").percent(constants.lockProb)

    locked = dict.fromkeys(
        s for s in shells if s is not start and _has_only_doors(s) and rolls_lock(s)
    )
    unlocked = [shell for shell in others if shell not in locked]
    key_of_door: dict[Square, Square] = {}
    for shell in locked:
        shallower = [other for other in unlocked if depths[other] < depths[shell]]
        key_of_door |= _lock(site, shell, [shallower, unlocked, [start] if start else []])

    rooms = []
    purposes = {"start": start, "goal": goal, "boss": boss}
    for shell in shells:
        kinds = [shell.kind, *(kind for kind, chosen in purposes.items() if chosen is shell)]
        mouths = tuple(mouth._replace(glyph=site.glyph_at(mouth.middle)) for mouth in shell.mouths)
        if any(mouth.glyph == terrain.LOCKED_DOOR for mouth in mouths):
            kinds.append("locked")
        inside = frozenset(filter(passable.is_open, shell.rect.grown(-1).squares()))
        rooms.append(
            Room(
                0,
                shell.rect.middle,
                tuple(kinds),
                inside,
                mouths,
                depths[shell],
                None,
                shell.identity,
            )
        )
    for stamp in stamps:
        depth = min((depth_of(mouth.middle) for mouth in stamp.mouths), default=None)
        rooms.append(
            Room(
                0,
                stamp.rect.middle,
                ("vault", LAIR) if stamp.is_lair else ("vault",),
                stamp.squares,
                stamp.mouths,
                depth,
                None,
                stamp.identity,
            )
        )
    return tuple(replace(room, id=number) for number, room in enumerate(rooms, 1)), key_of_door


def _area(shell: Shell) -> int:
    return (shell.rect.width - 2) * (shell.rect.height - 2)


def _has_only_doors(shell: Shell) -> bool:
    return all(mouth.glyph == terrain.DOOR for mouth in shell.mouths)


def _lock(
    site: Site, shell: Shell, hiding_places: Sequence[Sequence[Shell]]
) -> dict[Square, Square]:
    """Hides the key in the first group of rooms that has a free square, and locks the doors."""
    dice = Dice(shell.identity, "key")
    for group in hiding_places:
        first = dice.below(len(group))
        for offset in range(len(group)):
            inside = group[(first + offset) % len(group)].rect.grown(-1).squares()
            if free := [square for square in inside if site.glyph_at(square) == terrain.FLOOR]:
                key = dice.pick(free)
                site.put(key, terrain.KEY)
                for mouth in shell.mouths:
                    site.put(mouth.middle, terrain.LOCKED_DOOR)
                return {mouth.middle: key for mouth in shell.mouths}
    return {}
