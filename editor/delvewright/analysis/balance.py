"""A feud run many times on the same floors, with other dice: who wins, and how surely."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, mean_of, rate_of
from delvewright.analysis.variations import Setting
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError
from delvewright.sim import clock
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.world import World

USUAL_SECONDS = 120
Kind = tuple[str, str | None]
"""A monster's name and its faction."""


class Run(NamedTuple):
    dice_seed: int
    winner: str | None
    survivors: dict[str, int]
    seconds: float | None
    """From the first blow to the last. None if there was none."""
    damage: Counter[Kind]
    kills: Counter[Kind]


class Side(NamedTuple):
    wins: int
    rate: Estimate
    example_seed: int | None
    members: int
    survivors: Estimate | None
    """When it wins."""


class Dealer(NamedTuple):
    name: str
    faction: str | None
    members: int
    damage: Estimate
    kills: float
    """Both for all of that kind together, in one run."""


@dataclass(frozen=True)
class Tally:
    setting: Setting
    runs: Sequence[Run]
    muster: Counter[Kind]

    @property
    def draws(self) -> list[Run]:
        return [run for run in self.runs if run.winner is None]

    @cached_property
    def sides(self) -> dict[str, Side]:
        sides = {}
        for faction in dict.fromkeys(faction for _, faction in self.muster if faction):
            won = [run for run in self.runs if run.winner == faction]
            sides[faction] = Side(
                len(won),
                rate_of(len(won), len(self.runs)),
                won[0].dice_seed if won else None,
                sum(count for kind, count in self.muster.items() if kind[1] == faction),
                mean_of([run.survivors[faction] for run in won]) if won else None,
            )
        return sides

    @cached_property
    def length(self) -> Estimate | None:
        lengths = [run.seconds for run in self.runs if run.seconds is not None]
        return mean_of(lengths) if lengths else None

    @cached_property
    def dealers(self) -> list[Dealer]:
        """Who deals most comes first."""
        dealers = (
            Dealer(
                *kind,
                count,
                mean_of([run.damage[kind] for run in self.runs]),
                sum(run.kills[kind] for run in self.runs) / len(self.runs),
            )
            for kind, count in self.muster.items()
        )
        return sorted(dealers, key=lambda dealer: -dealer.damage.mean)


def balance(
    recipe: Recipe,
    runs: int,
    seconds: float,
    settings: Sequence[Setting],
    runner: Runner,
    progress: Progress,
) -> list[Tally]:
    """With the dice seeds 1 to `runs`. Raises InputError if there are not two sides."""
    musters = [_muster(recipe.with_values(setting).stage()) for setting in settings]
    if all(len({faction for _, faction in muster if faction}) < 2 for muster in musters):
        cause = "has no feud to balance: that takes living packs of two factions"
        raise InputError(f"{cause} (on a generated floor, set twoFactionRate=1)", recipe.sheet.path)
    tasks = [(setting, seed) for setting in settings for seed in range(1, runs + 1)]
    results = runner.map(_fight, (recipe, seconds), tasks, progress)
    return [
        Tally(setting, results[place * runs : (place + 1) * runs], muster)
        for place, (setting, muster) in enumerate(zip(settings, musters, strict=True))
    ]


def _muster(world: World) -> Counter[Kind]:
    return Counter((each.name, each.faction) for each in world.monsters if each.alive)


def _fight(shared: tuple[Recipe, float], task: tuple[Setting, int]) -> Run:
    (recipe, seconds), (setting, dice_seed) = shared, task
    world = recipe.with_values(setting).stage(dice_seed)
    kinds = {monster.id: (monster.name, monster.faction) for monster in world.monsters}
    damage: Counter[Kind] = Counter()
    kills: Counter[Kind] = Counter()
    blows: list[int] = []
    last, living = world.clock + clock.steps(seconds), _living(world)
    while world.clock < last and len(living) > 1:
        world.step()
        raise_if_cancelled()
        for event in world.events:
            if event.kind in (EventKind.HIT, EventKind.EVADE):
                blows = [*blows[:1], event.step]
            if event.actor in kinds and event.actor != event.target:
                damage[kinds[event.actor]] += event.damage
            if event.kind is EventKind.DEATH:
                living = _living(world)
                if (by := event.details["by"]) in kinds:
                    kills[kinds[str(by)]] += 1
        world.events.clear()
    winner = next(iter(living)) if len(living) == 1 else None
    length = clock.seconds(blows[-1] - blows[0]) if blows else None
    return Run(dice_seed, winner, dict(living), length, damage, kills)


def _living(world: World) -> Counter[str]:
    return Counter(each.faction for level in world.levels for each in level.living if each.faction)
