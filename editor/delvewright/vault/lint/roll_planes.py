"""Runs the rules of the map on many rolls as bit planes, so that one flood serves them all.

A plane is indexed [row, column, byte], with one bit for each roll.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from delvewright.core import limits
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.vault.lint.rule import LevelRolls, Rule, VaultCheck
from delvewright.vault.model import Vault
from delvewright.vault.rolling.batch import Batch, Squares
from delvewright.vault.rolling.context import RollContext, as_written
from delvewright.vault.rolling.roll import Outcome, Variant
from delvewright.vault.script import LANDING, SUBVAULT, TRANSPORTER
from delvewright.vault.tiles import WALKABLE, Terrain

Plane = NDArray[np.uint8]
Link = tuple[Plane, Plane]
"""A transporter, and where it lands."""
_SQUARES_IN_A_BATCH = 2_000_000
_MAX_REPORTED = 3
"""Places of one fault in one vault. Fixing those may well fix the rest."""
_MAX_COUNTED = 200


class Violation(NamedTuple):
    where: Plane
    what: str
    advice: str
    once: bool
    rule: str | None


class RollPlanes:
    """Shows a rule of the map many rolls of one variant. Planes combine with `&`, `|` and `~`."""

    def __init__(
        self, vault: Vault, variant: Variant, seeds: Sequence[int], context: RollContext
    ) -> None:
        self.vault = vault
        self.context = context
        self.variant = variant
        self.batch = Batch(variant.rows, variant.script, seeds)
        self.nowhere: Plane = np.zeros((*self.batch.shape, (len(seeds) + 7) // 8), np.uint8)
        self._violations: list[Violation] = []

    def report(
        self, where: Plane, what: str, advice: str, once: bool = False, rule: str | None = None
    ) -> None:
        """Report "`what` at 3,4: `advice`" for each patch of the plane, or `once` for them all."""
        self._violations.append(Violation(where, what, advice, once, rule))

    def violations_of(
        self, rules: Sequence[Rule], check: VaultCheck
    ) -> Iterator[tuple[Rule, Violation]]:
        for rule in rules:
            raise_if_cancelled()
            self._violations.clear()
            with check.running(rule):
                rule.check(self)
            for violation in self._violations:
                yield rule._replace(name=violation.rule or rule.name), violation

    def _packed(self, squares: Squares) -> Plane:
        return np.packbits(np.ascontiguousarray(squares.T), axis=1).reshape(self.nowhere.shape)

    def made_of(self, *terrains: str) -> Plane:
        return self._packed(self.batch.made_of(map(Terrain, terrains)))

    def holding(self, glyphs: Iterable[str]) -> Plane:
        """Return the squares that have one of the glyphs when the roll is done."""
        present = set(glyphs) & set(self.batch.alphabet)
        return self._packed(self.batch.holding(present)) if present else self.nowhere

    def drawn(self, glyphs: str) -> Plane:
        flags = np.array([[glyph in glyphs for glyph in row] for row in self.variant.rows])
        return self.nowhere | _in_every_roll(flags)

    def marked(self, name: str) -> Plane:
        return self._packed(self.batch.marks[name]) if name in self.batch.marks else self.nowhere

    def mark_names(self, prefix: str) -> list[str]:
        return [name.removeprefix(prefix) for name in self.batch.marks if name.startswith(prefix)]

    @cached_property
    def links(self) -> list[Link]:
        names = self.mark_names(TRANSPORTER)
        return [(self.marked(TRANSPORTER + name), self.marked(LANDING + name)) for name in names]

    @cached_property
    def walkable(self) -> Plane:
        """Return where a walker can go, with the subvaults and both ends of each transporter."""
        plane = self.made_of(*WALKABLE) | self.marked(SUBVAULT)
        for source, target in self.links:
            plane |= source | target
        return plane

    @cached_property
    def blank(self) -> Plane:
        return self.made_of(Terrain.OUTSIDE)

    @cached_property
    def edge(self) -> Plane:
        """Return the squares with a blank, or the end of the map, on one of their four sides."""
        return self.beside(self.blank, border=True) & ~self.blank

    @cached_property
    def outside(self) -> Plane:
        """Return the blanks that are joined to the border."""
        return self.flood(self.beside(self.nowhere, border=True), self.blank)

    @staticmethod
    def beside(plane: Plane, diagonals: bool = False, border: bool = False) -> Plane:
        """Return the plane and all next to it, and if asked the map's border too."""
        result = plane.copy()
        result[1:] |= plane[:-1]
        result[:-1] |= plane[1:]
        source = result.copy() if diagonals else plane
        result[:, 1:] |= source[:, :-1]
        result[:, :-1] |= source[:, 1:]
        if border:
            result[0] = result[-1] = result[:, 0] = result[:, -1] = 255
        return result

    @staticmethod
    def next_to(plane: Plane) -> Plane:
        """Return the squares that have one of the plane's on one of their four sides."""
        padded = np.pad(plane, ((1, 1), (1, 1), (0, 0)))
        return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]

    @classmethod
    def flood(
        cls, start: Plane, within: Plane, diagonals: bool = False, links: Sequence[Link] = ()
    ) -> Plane:
        """Return what can be reached from `start`, by steps and by leaps along the links."""
        reached = start & within
        for _ in range(limits.FLOOD_WORK.most // max(1, within.size)):
            grown = cls.beside(reached, diagonals) & within
            if grown.tobytes() == reached.tobytes():
                for source, target in links:
                    grown |= target & within & cls.anywhere(source & reached)
                if grown.tobytes() == reached.tobytes():
                    return reached
            reached = grown
        raise InputError(limits.FLOOD_WORK.exceeded())

    @staticmethod
    def anywhere(plane: Plane) -> Plane:
        """Return, for each roll, whether any square is set. The result broadcasts as a plane."""
        return np.bitwise_or.reduce(plane, axis=(0, 1), keepdims=True)

    def in_any_roll(self, plane: Plane) -> Plane:
        """Return, for every roll, the squares that are set in at least one."""
        return self.nowhere | _in_every_roll(np.asarray(plane.any(axis=2)))

    @staticmethod
    def first_square(plane: Plane) -> Plane:
        flat = plane.reshape(-1, plane.shape[2])
        first = flat.copy()
        first[1:] &= ~np.bitwise_or.accumulate(flat)[:-1]
        return first.reshape(plane.shape)


def _in_every_roll(squares: Squares) -> Plane:
    return np.where(squares[..., None], 255, 0).astype(np.uint8)


def check_rolls(check: VaultCheck, rules: Sequence[Rule]) -> None:
    """Run rules of the map on the rolls of the seeds from 1, and report how often each fails.

    A fault that shows on several levels is reported for the first.
    """
    vault = check.vault
    written = as_written(vault)
    seeds = range(1, 1 + (check.rolls if vault.script.is_random(vault.rows) else 1))
    plain = LevelRolls(None, [Outcome(seed, written, seed) for seed in seeds])
    for level_name, outcomes in check.runs or [plain]:
        check.level_name = level_name
        count = len(check.findings)
        earlier = {(finding.rule, finding.square) for finding in check.findings}
        _check_outcomes(check, rules, outcomes)
        found = check.findings[count:]
        check.findings[count:] = (each for each in found if (each.rule, each.square) not in earlier)


def _check_outcomes(check: VaultCheck, rules: Sequence[Rule], outcomes: Sequence[Outcome]) -> None:
    vault = check.vault
    area = vault.width * vault.height
    limits.ROLLED_SQUARES.check(len(outcomes) * area, advice="use fewer --rolls")
    shape = vault.height, vault.width, (len(outcomes) + 7) // 8
    totals: dict[tuple[Rule, str], Violation] = {}
    for batch in _batches(outcomes, max(8, _SQUARES_IN_A_BATCH // area)):
        seeds = [outcome.script_seed for outcome in batch]
        rolls = RollPlanes(vault, batch[0].variant, seeds, check.context)
        bits_in_use = np.packbits(np.ones(len(batch), np.bool_))
        for rule, violation in rolls.violations_of(rules, check):
            if not (where := violation.where & bits_in_use).any():
                continue
            empty = violation._replace(where=np.zeros(shape, np.uint8))
            total = totals.setdefault((rule, violation.what), empty).where
            for own, outcome in enumerate(batch):
                byte, bit = divmod(outcome.seed - 1, 8)
                total[:, :, byte] |= (where[:, :, own // 8] >> 7 - own % 8 & 1) << 7 - bit
    for (rule, _), violation in totals.items():
        check.rule = rule
        _report(check, violation, len(outcomes))


def _batches(outcomes: Sequence[Outcome], size: int) -> Iterator[list[Outcome]]:
    """Group the outcomes that share a variant, since those can be rolled together."""
    groups: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        groups[id(outcome.variant)].append(outcome)
    return (group[n : n + size] for group in groups.values() for n in range(0, len(group), size))


def _report(check: VaultCheck, violation: Violation, rolls: int) -> None:
    patches = list(islice(_patches(violation.where, violation.once), _MAX_COUNTED))
    for number, ((column, row), shown) in enumerate(patches[:_MAX_REPORTED], 1):
        rate = float(shown.sum() / rolls)
        seed = int(shown.argmax()) + 1
        message = f"{violation.what} at {column},{row}{check.odds(rate, seed)}"
        if number == _MAX_REPORTED and (more := len(patches) - number):
            count = f"at least {more}" if len(patches) == _MAX_COUNTED else more
            message += f" (and at {count} more {'places' if more > 1 else 'place'})"
        message += f": {violation.advice}"
        line, start, _ = check.vault.spans[row]
        check.report(line, start + column, message, rate=rate, seed=seed, square=(column, row))


def _patches(plane: Plane, as_one: bool) -> Iterator[tuple[Square, Plane]]:
    """Yield each patch's first square in its first roll, and the rolls that show the patch."""
    left = _in_every_roll(np.asarray(plane.any(axis=2)))
    while left.any():
        patch = left if as_one else RollPlanes.flood(RollPlanes.first_square(left), left, True)
        shown = np.unpackbits(RollPlanes.anywhere(plane & patch).ravel())
        roll = int(shown.argmax())
        row, column = np.argwhere((plane & patch)[:, :, roll // 8] & (128 >> roll % 8))[0]
        yield (int(column), int(row)), shown
        left = left & ~patch
