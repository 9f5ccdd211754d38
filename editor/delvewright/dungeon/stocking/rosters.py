"""Chooses which monsters make up a floor's packs (rules N1 and N3)."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import cache

from delvewright.core.dice import Dice
from delvewright.dungeon.bestiary import Species, default_factions
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.dungeon.sheet.model import Sheet

_PACK_SIZES = ((2, 3), (3, 4), (4, 2))
"""Members, with weights."""
_KINDS_TO_PICK_FROM = 3
_USUAL_WEIGHT = 10**9


class Rosters:
    """Knows which of a sheet's monsters suit one depth, and rolls packs of them."""

    def __init__(self, sheet: Sheet, depth: int) -> None:
        self._sheet = sheet
        own = (kind for kind in sheet.bestiary if not kind.is_guest)
        self._species = [kind for kind in own if _is_stocked_at(kind, depth)]
        # Stored seeds of the built-in factions rest on exactly three kinds.
        self._keeps_ties = sheet.stocked_factions != default_factions()

    def candidates(
        self,
        faction: str | None,
        level: int,
        fits: Callable[[Species], object] = lambda _: True,
    ) -> list[Species]:
        """Return the kinds that a pack may hold, uniques aside. With no faction, anybody's."""
        own = [kind for kind in self._of_faction(faction) if not kind.unique and fits(kind)]
        if not self._sheet.stock_all_minds:
            own = [kind for kind in own if kind.mind == "chase"] or own
        return self._near_level(own, level)

    def suits(self, unique: Species, faction: str | None, level: int) -> bool:
        """Return whether a unique is as fit for a level as the faction's other kinds."""
        if unique not in self._of_faction(faction):
            return False
        if unique.mind != "chase" and not self._sheet.stock_all_minds:
            return False
        return unique in self._near_level([*self.candidates(faction, level), unique], level)

    def roll(self, dice: Dice, faction: str | None, level: int) -> tuple[str, ...]:
        """Roll a pack, strongest first. It is empty if the faction has nobody for this depth."""
        if not (candidates := self.candidates(faction, level)):
            return ()
        members = [pick(dice, candidates) for _ in range(dice.weighted(_PACK_SIZES))]
        if size := members[0].pack_size:
            return (members[0].name,) * dice.between(*size)
        mixers = [kind for kind in candidates if not kind.pack_size]
        return _strongest_first(
            [pick(dice, mixers) if kind.pack_size else kind for kind in members]
        )

    def roll_escort(
        self, dice: Dice, leader: Species, faction: str | None, level: int
    ) -> tuple[str, ...]:
        """Roll the pack of a unique. Its `packSize` counts itself and those who go with it."""
        size = dice.between(*leader.pack_size) if leader.pack_size else dice.weighted(_PACK_SIZES)
        mixers = [kind for kind in self.candidates(faction, level) if not kind.pack_size]
        escort = [pick(dice, mixers) for _ in range(size - 1)] if mixers else []
        return (leader.name, *_strongest_first(escort))

    def _of_faction(self, faction: str | None) -> list[Species]:
        return [kind for kind in self._species if not faction or kind.faction in (None, faction)]

    def _near_level(self, species: Sequence[Species], level: int) -> list[Species]:
        """Return those whose level suits best, and all that name their own depths."""
        level = min(level, MAX_LEVEL)

        def misfit(kind: Species) -> int:
            return max(2 * (kind.level - level), level - kind.level)  # Too strong is the worse.

        ranked = sorted((kind for kind in species if not kind.depths), key=misfit)
        nearest = ranked[:_KINDS_TO_PICK_FROM]
        if nearest and self._keeps_ties:
            nearest = [kind for kind in ranked if misfit(kind) <= misfit(nearest[-1])]
        return nearest + [kind for kind in species if kind.depths]


def pick(dice: Dice, species: Sequence[Species]) -> Species:
    """Pick one kind, the rarer the less often."""
    return dice.weighted([(kind, _weight_of(kind.rarity)) for kind in species])


@cache
def _weight_of(rarity: float) -> int:
    return max(1, round(_USUAL_WEIGHT / Fraction(rarity)))


def uniques_due(sheet: Sheet, number: int, met: Collection[str]) -> list[Species]:
    """Return the uniques that the seed gives to a floor, less those that are placed otherwise."""
    written = {name for plan in sheet.floors for each in plan.packs for name in each.pack.members}
    free = (kind for kind in sheet.bestiary if kind.name not in written and kind.name not in met)
    return [kind for kind in free if kind.unique and _home_floor(sheet, kind) == number]


def _home_floor(sheet: Sheet, unique: Species) -> int | None:
    """Roll the one generated floor on which a unique may be stocked, if it is at all."""
    suitable = []
    for number, plan in enumerate(sheet.floors, 1):
        depth = plan.depth or number
        if not plan.is_drawn and Rosters(sheet, depth).suits(unique, unique.faction, depth):
            suitable.append(number)
    dice = Dice(sheet.seed, "unique", unique.name)
    return dice.pick(suitable) if suitable and dice.chance(1 / unique.rarity) else None


def _is_stocked_at(kind: Species, depth: int) -> bool:
    first, last = kind.depths or (depth, depth)
    return kind.rarity > 0 and first <= depth <= last


def _strongest_first(members: Sequence[Species]) -> tuple[str, ...]:
    return tuple(kind.name for kind in sorted(members, key=lambda kind: -kind.might))
