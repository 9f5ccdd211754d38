"""Counts what a vault holds over many rolls, on each level that it allows."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from string import digits
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError
from delvewright.vault.guide import feature_of, guide_for
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roll import Level
from delvewright.vault.rolling.roller import roll_cells
from delvewright.vault.tiles import ANY, DOORS, WAYS_OFF_THE_LEVEL, T, Tile

DEFAULT_ROLLS = 200
TOTAL_TITLES = {"experience": "xp", "hitDice": "hit dice", "level": "top level"}
_FEATURES = {T.FEATURE, T.PORTAL, T.ARCH, T.STATUE, *DOORS, *WAYS_OFF_THE_LEVEL}
_GOLD = "gold"


class Tally(NamedTuple):
    mean: float
    min: int
    max: int
    share: float
    """The share of the rolls that hold at least one."""

    @property
    def rounded_mean(self) -> str:
        return f"{self.mean:,.{0 if self.mean >= 100 or self.min == self.max else 1}f}"

    def __str__(self) -> str:
        spread = "" if self.min == self.max else f" ({self.min:,}-{self.max:,})"
        return self.rounded_mean + spread


NOTHING = Tally(0, 0, 0, 0)


@dataclass(frozen=True)
class LevelStats:
    place: str | None
    depth: int
    monsters: Mapping[str, Tally]
    items: Mapping[str, Tally]
    features: Mapping[str, Tally]
    totals: Mapping[str, Tally]
    """Always monsters, items and gold; and where they are known, experience, hitDice and level."""

    @property
    def title(self) -> str:
        return self.place or f"level {self.depth}"


@dataclass(frozen=True)
class VaultStats(LevelStats):
    """Holds the figures of a vault's own level, and under `levels` those of all that it allows."""

    name: str
    rolls: int
    exact: bool
    skipped: Sequence[str]
    assumptions: Sequence[str]
    levels: Sequence[LevelStats]


def tally(counts: Sequence[int]) -> Tally:
    held = sum(count > 0 for count in counts)
    return Tally(sum(counts) / len(counts), min(counts), max(counts), held / len(counts))


def vault_stats(
    vault: Vault,
    context: RollContext,
    rolls: int = DEFAULT_ROLLS,
    progress: Callable[[float], object] = lambda _: None,
    most_levels: int | None = None,
) -> VaultStats:
    """Roll a vault with seeds from 1, on all its levels or on a spread. Raises InputError."""
    if vault.is_too_large:
        raise InputError(*vault.problems)
    with vault.named_in_errors():
        limits.ROLLED_SQUARES.check(rolls * vault.width * vault.height)
    counter = _Counter(vault, context, rolls)
    allowed = _spread(guide_for(vault, context).levels_of(vault), most_levels)
    levels = []
    for level in allowed:
        levels.append(counter.stats_on(level))
        progress(len(levels) / len(allowed))
    skipped = list(counter.skipped)
    return VaultStats(
        **vars(levels[0]),
        name=vault.name,
        rolls=rolls,
        exact=not skipped,
        skipped=skipped,
        assumptions=list(counter.assumed),
        levels=levels,
    )


def _spread(levels: Sequence[Level], most: int | None) -> Sequence[Level]:
    """Return at most so many levels, evenly apart, with the first among them."""
    if most is None or len(levels) <= most:
        return levels
    return [levels[round(n * (len(levels) - 1) / max(1, most - 1))] for n in range(most)]


class _Counter:
    """Rolls one vault. The rolls of one level serve the next, unless the level can change them."""

    def __init__(self, vault: Vault, context: RollContext, rolls: int) -> None:
        self._vault = vault
        self._context = context
        self._rolls = rolls
        self._guide = guide_for(vault, context)
        self._facts = cache(lambda text: self._guide.monster(vault, text))
        self._item_name = cache(self._guide.item_name)
        self._for_any_level: list[Counter[Tile]] | None = None
        self.skipped: dict[str, None] = {}
        self.assumed: dict[str, None] = {}

    def _tiles_on(self, level: Level) -> list[Counter[Tile]]:
        if self._for_any_level:
            return self._for_any_level
        counted = []
        depends_on_level = False
        for seed in range(1, self._rolls + 1):
            raise_if_cancelled()
            rolled = roll_cells(self._vault, seed, self._context, level)
            tiles = Counter(tile for row in rolled.cells for _, tile, _ in row)
            counted.append(tiles)
            self.skipped |= dict.fromkeys(rolled.skipped)
            self.assumed |= dict.fromkeys(rolled.assumed)
            has_band = any("band" in (tile.monster or "").split() for tile in tiles)
            asks = rolled.outcome.variant.asks - {"dice"}
            depends_on_level |= bool(asks or rolled.holes or has_band)
        self._for_any_level = None if depends_on_level else counted
        return counted

    def stats_on(self, level: Level) -> LevelStats:
        rolls = self._tiles_on(level)
        totals = _tallies(rolls, self._amounts)
        levels = [self._highest_level(tiles, level) for tiles in rolls]
        known = {name: totals[name] for name in ("experience", "hitDice") if name in totals}
        return LevelStats(
            level.name,
            level.absolute_depth,
            _tallies(rolls, self._monsters),
            _tallies(rolls, self._items),
            _tallies(rolls, _features),
            {name: totals.get(name, NOTHING) for name in ("monsters", "items", _GOLD)}
            | known
            | ({"level": tally(levels)} if any(levels) else {}),
        )

    def _monsters(self, tile: Tile) -> Iterable[tuple[str, int]]:
        if tile.monster and (facts := self._facts(tile.monster)):
            yield facts.name, 1
        elif tile.monster:
            times = f" x{tile.monster_depths}" if tile.monster_depths != 1 else ""
            yield _out_of_depth(tile.monster, f"monster{times}", tile.monster_levels), 1

    def _items(self, tile: Tile) -> Iterable[tuple[str, int]]:
        for text in tile.items:
            yield _out_of_depth(self._item_name(text), "item", tile.item_levels), 1

    def _amounts(self, tile: Tile) -> Iterable[tuple[str, int]]:
        yield from (
            (_GOLD if _GOLD in name.split()[:1] else "items", 1) for name, _ in self._items(tile)
        )
        if tile.monster:
            yield "monsters", 1
        if tile.monster and (facts := self._facts(tile.monster)):
            yield "experience", facts.experience or 0
            yield "hitDice", facts.hit_dice or 0

    def _highest_level(self, tiles: Iterable[Tile], level: Level) -> int:
        """Return the deepest level that a monster of the game's own choosing comes from, or 0."""
        chosen = (tile for tile in tiles if tile.monster and not self._facts(tile.monster))
        depth = level.absolute_depth
        highest = max((depth * t.monster_depths + t.monster_levels for t in chosen), default=0)
        return min(highest, self._vault.script.deepest or highest)


def _out_of_depth(name: str, kind: str, levels: int) -> str:
    if name != ANY:
        return name
    return f"any {kind} {levels:+}" if levels else f"any {kind}"


def _features(tile: Tile) -> Iterable[tuple[str, int]]:
    if (tile.trap or tile.terrain in _FEATURES) and (name := feature_of(tile)):
        yield name, 1


def _tallies(
    rolls: Sequence[Counter[Tile]], amounts: Callable[[Tile], Iterable[tuple[str, int]]]
) -> dict[str, Tally]:
    """Tally each thing that `amounts` finds on the tiles, the most plentiful first."""
    on_tile = {tile: list(amounts(tile)) for tile in {tile for tiles in rolls for tile in tiles}}
    counts: dict[str, list[int]] = {}
    for number, tiles in enumerate(rolls):
        for tile, squares in tiles.items():
            for name, amount in on_tile[tile]:
                if name not in counts:
                    counts[name] = [0] * len(rolls)
                counts[name][number] += amount * squares
    tallies = {name: tally(each) for name, each in counts.items() if any(each)}
    return dict(sorted(tallies.items(), key=lambda pair: (-pair[1].mean, pair[0])))


def level_rows(stats: VaultStats, has_ranges: bool = True) -> list[list[str]]:
    """Return a table of the totals. Neighbouring levels with the same figures share a row."""
    names = list(dict.fromkeys(name for level in stats.levels for name in level.totals))
    rows = [["on", *(TOTAL_TITLES.get(name, name) for name in names)]]
    for totals, same in groupby(stats.levels, key=lambda level: level.totals):
        first, *later = (level.title for level in same)
        last = later[-1].removeprefix(first.rstrip(digits)) if later else ""
        title = f"{first}-{last}" if later else first
        tallies = (totals.get(name, NOTHING) for name in names)
        rows.append([title, *(str(each) if has_ranges else each.rounded_mean for each in tallies)])
    return rows


def content_rows(stats: LevelStats) -> list[list[str]]:
    """Return a table of each monster, item and feature, with a heading for each group."""
    rows = []
    totals = {TOTAL_TITLES.get(name, name): each for name, each in stats.totals.items()}
    groups = {
        "in all": totals,
        "monsters": stats.monsters,
        "items": stats.items,
        "features": stats.features,
    }
    for title, tallies in groups.items():
        if tallies:
            rows.append([title, "in a roll", "rolls with any"])
        for name, each in tallies.items():
            share = "<1%" if 0 < each.share < 0.01 else f"{each.share:.0%}"
            rows.append([f"  {name}", str(each), share])
    return rows
