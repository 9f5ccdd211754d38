"""Finding a rival, and letting one go (rules F1 to F3)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from delvewright.core.space import SQUARE_METRES
from delvewright.sim.clock import steps
from delvewright.sim.creature import Monster, Pursuit
from delvewright.sim.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.world import World

_TIE = 1e-9


class Rivals:
    """A floor's monsters by faction, in buckets as wide as feudSight."""

    def __init__(self, monsters: Sequence[Monster], sight: float) -> None:
        self._sight, self._side = sight, max(sight, SQUARE_METRES)
        self._buckets: dict[str, dict[tuple[int, int], list[Monster]]] = {}
        for monster in monsters:
            if monster.faction:
                own = self._buckets.setdefault(monster.faction, {})
                own.setdefault(self._bucket(monster), []).append(monster)

    def _bucket(self, monster: Monster) -> tuple[int, int]:
        return int(monster.at[0] // self._side), int(monster.at[1] // self._side)

    def _around(self, monster: Monster) -> Iterator[Monster]:
        column, row = self._bucket(monster)
        for faction, buckets in self._buckets.items():
            if faction != monster.faction:
                for place in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                    yield from buckets.get(place, ())

    def nearest_in_sight(self, monster: Monster) -> Monster | None:
        """The dice settle a tie, so that no place in a list draws more foes."""
        nearest: list[Monster] = []
        limit = self._sight
        for rival in sorted(self._around(monster), key=monster.distance_to):
            if (distance := monster.distance_to(rival)) > limit + _TIE:
                break
            if monster.has_line_to(rival):
                nearest.append(rival)
                limit = distance
        return monster.dice.pick(nearest) if nearest else None


def keep_feud(world: World, monster: Monster, rivals: Rivals | None) -> None:
    """Begins, keeps up or ends a feud. `rivals` is None between scans."""
    if monster.feud and (ended := _why_let_go(world, monster, monster.feud)):
        monster.feud, monster.ended = None, ended
    looks = rivals and monster.faction and not monster.feud and monster.role.heeds_rivals
    if looks and rivals and (foe := rivals.nearest_in_sight(monster)):
        why = Why(Cause.SEES_RIVAL, (foe.label, monster.distance_to(foe)))
        monster.feud = Pursuit(foe, world.clock, why)


def _why_let_go(world: World, monster: Monster, feud: Pursuit) -> Why | None:
    foe = feud.quarry
    if not foe.alive:
        return Why(Cause.FOE_DEAD, (foe.label,))
    if (distance := monster.distance_to(foe)) > world.constants.feudKeep:
        return Why(Cause.FOE_TOO_FAR, (foe.label, distance))
    feud.look(monster.has_line_to(foe), world.clock)
    if not feud.in_sight and world.clock - feud.seen_step >= steps(world.constants.forgetAfter):
        return Why(Cause.FORGOT_FOE, (foe.label,))
    return None
