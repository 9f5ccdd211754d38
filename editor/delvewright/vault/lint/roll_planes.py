"""Many rolls of one map as bit planes, so that one flood serves them all.

A plane is indexed [row, column, byte], with one bit for each roll.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from delvewright.core import limits
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.vault.lint.crawl_text import Header, written_header
from delvewright.vault.lint.findings import Findings
from delvewright.vault.model import Vault
from delvewright.vault.rolling.batch import Batch, Squares
from delvewright.vault.rolling.variant import Outcome, Variant
from delvewright.vault.script import Mark
from delvewright.vault.tiles import T, Terrain

Plane = NDArray[np.uint8]
_SQUARES_IN_A_BATCH = 2_000_000
_SUBVAULT_TAGS = re.compile(r"(?:SUBVAULT:|subvault\()[^:\n]*:(.*)")
_MOST_PLACES = 3
"""Of one fault in one vault. Mending those may well mend the rest."""
_MOST_COUNTED = 200


class Violation(NamedTuple):
    rule: str
    where: Plane
    what: str
    """Goes before "at 3,4"."""
    advice: str
    once: bool = False
    """Whether it is one fault wherever it shows, or one for each patch of squares."""


def beside(plane: Plane, diagonals: bool, border: int = 0) -> Plane:
    """The plane, and all next to it. `border` is what lies beyond the map."""
    result = plane.copy()
    result[1:] |= plane[:-1]
    result[:-1] |= plane[1:]
    source = result.copy() if diagonals else plane
    result[:, 1:] |= source[:, :-1]
    result[:, :-1] |= source[:, 1:]
    if border:
        result[0] = result[-1] = result[:, 0] = result[:, -1] = border
    return result


def flood(start: Plane, within: Plane, diagonals: bool = True) -> Plane:
    reached = start & within
    for _ in range(limits.FLOOD_WORK.most // max(1, within.size)):
        grown = beside(reached, diagonals) & within
        if grown.tobytes() == reached.tobytes():
            return reached
        reached = grown
    raise InputError(limits.FLOOD_WORK.passed())


def anywhere(plane: Plane) -> Plane:
    """For each roll, whether any square is set. It broadcasts as a plane."""
    return np.bitwise_or.reduce(plane, axis=(0, 1), keepdims=True)


def _in_every_roll(squares: Squares) -> Plane:
    return np.where(squares[..., None], 255, 0).astype(np.uint8)


def first_square(plane: Plane) -> Plane:
    flat = plane.reshape(-1, plane.shape[2])
    first = flat.copy()
    first[1:] &= ~np.bitwise_or.accumulate(flat)[:-1]
    return first.reshape(plane.shape)


class RollPlanes:
    def __init__(self, vault: Vault, variant: Variant, seeds: Sequence[int]) -> None:
        self.vault, self.variant, self.script = vault, variant, variant.script
        self.batch = Batch(variant.rows, variant.script, seeds)
        self.nowhere: Plane = np.zeros((*self.batch.shape, (len(seeds) + 7) // 8), np.uint8)

    @cached_property
    def header(self) -> Header:
        """A Crawl map's directives: all that are written, and those that its Lua called."""
        return [*written_header(self.vault), *self.variant.header]

    @cached_property
    def is_whole_level(self) -> bool:
        orients = self.variant.header or self.header
        if not any(each.word == "ORIENT" and each.value == "encompass" for each in orients):
            return False
        # As a subvault it has an edge, whatever its orientation.
        wanted = " ".join(_SUBVAULT_TAGS.findall(self.vault.source.text))
        return set(re.findall(r"[\w-]+", wanted)).isdisjoint(self.variant.facts.tags)

    def plane(self, squares: Squares) -> Plane:
        packed = np.packbits(np.ascontiguousarray(squares.T), axis=1)
        return packed.reshape(self.nowhere.shape)

    def made_of(self, *terrains: Terrain) -> Plane:
        return self.plane(self.batch.made_of(terrains))

    def holding(self, glyphs: Iterable[str]) -> Plane:
        present = set(glyphs) & set(self.batch.alphabet)
        return self.plane(self.batch.holding(present)) if present else self.nowhere

    def drawn(self, glyphs: Iterable[str]) -> Plane:
        wanted = set(glyphs)
        flags = np.array([[glyph in wanted for glyph in row] for row in self.variant.rows])
        return self.nowhere | _in_every_roll(flags)

    def marked(self, name: str) -> Plane:
        return self.plane(self.batch.marks[name]) if name in self.batch.marks else self.nowhere

    def masked(self, flag: str) -> Plane:
        return self.holding(self.script.masks.get(flag, ""))

    @cached_property
    def blank(self) -> Plane:
        return self.made_of(T.OUTSIDE)

    @cached_property
    def edge(self) -> Plane:
        """Squares with a blank, or the end of the map, on one of their four sides."""
        return beside(self.blank, diagonals=False, border=255) & ~self.blank

    @cached_property
    def outside(self) -> Plane:
        """The blanks that are joined to the border."""
        return flood(beside(self.nowhere, False, border=255), self.blank, diagonals=False)


def is_random(vault: Vault) -> bool:
    script = vault.script
    used = (script.glyphs.get(glyph) for glyph in script.alphabet(vault.rows))
    shifting = any(definition and len(definition.terrains) > 1 for definition in used)
    return shifting or any(not isinstance(step, Mark) for step in script.steps)


MapRule = Callable[[RollPlanes], Iterable[Violation]]


def over_rolls(
    vault: Vault,
    outcomes: Sequence[Outcome],
    rules: Sequence[MapRule],
    out: Findings,
) -> None:
    """The outcomes are of the seeds from 1. Those that share a variant are rolled together."""
    rolls, chunk = len(outcomes), max(8, _SQUARES_IN_A_BATCH // (vault.width * vault.height))
    advice = "use fewer --rolls"
    limits.ROLLED_SQUARES.check(rolls * vault.width * vault.height, advice=advice)
    groups: defaultdict[int, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        groups[id(outcome.variant)].append(outcome)
    batches = (each[n : n + chunk] for each in groups.values() for n in range(0, len(each), chunk))
    seen: dict[Hashable, tuple[Violation, Plane]] = {}
    for batch in batches:
        survey = RollPlanes(vault, batch[0].variant, [outcome.script_seed for outcome in batch])
        real = np.packbits(np.ones(len(batch), np.bool_))
        for sighting in _sightings(survey, rules):
            if not (where := sighting.where & real).any():
                continue
            empty = np.zeros((vault.height, vault.width, (rolls + 7) // 8), np.uint8)
            _, plane = seen.setdefault((sighting.rule, sighting.what), (sighting, empty))
            for own, outcome in enumerate(batch):
                byte, bit = divmod(outcome.seed - 1, 8)
                plane[:, :, byte] |= (where[:, :, own // 8] >> 7 - own % 8 & 1) << 7 - bit
    for sighting, plane in seen.values():
        _report(sighting, plane, rolls, out)


def _sightings(survey: RollPlanes, rules: Sequence[MapRule]) -> Iterator[Violation]:
    for rule in rules:
        raise_if_cancelled()
        yield from rule(survey)


def _report(sighting: Violation, plane: Plane, rolls: int, out: Findings) -> None:
    patches = list(islice(_patches(plane, sighting.once), _MOST_COUNTED))
    for number, (square, shown) in enumerate(patches[:_MOST_PLACES], 1):
        rate, seed = float(shown.sum() / rolls), int(shown.argmax()) + 1
        more = len(patches) - number if number == _MOST_PLACES else 0
        at_least = "at least " * (len(patches) == _MOST_COUNTED)
        others = f" (and at {at_least}{more} more place{'s' * (more > 1)})" if more else ""
        odds = out.odds(rate, seed)
        message = f"{sighting.what} at {square[0]},{square[1]}{odds}{others}: {sighting.advice}"
        out.add(sighting.rule, *out.place_of(square), message, rate=rate, seed=seed, square=square)


def _patches(plane: Plane, as_one: bool) -> Iterator[tuple[Square, Plane]]:
    """Each patch's first square in its first roll, and the rolls that show the patch."""
    left = _in_every_roll(np.asarray(plane.any(axis=2)))
    while left.any():
        patch = left if as_one else flood(first_square(left), left)
        shown = np.unpackbits(anywhere(plane & patch).ravel())
        roll = int(shown.argmax())
        row, column = np.argwhere((plane & patch)[:, :, roll // 8] & (128 >> roll % 8))[0]
        yield (int(column), int(row)), shown
        left = left & ~patch
