"""Plays a feud many times on the same floors, with other dice, to see who wins and how surely."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from delvewright.analysis.heat import HEAT_RUNS, HeatMaps, HeatRecorder, Trace
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, mean_of, rate_of
from delvewright.analysis.variations import Combination, label_of
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError, Problem
from delvewright.core.text import pluralise
from delvewright.sim import clock
from delvewright.sim.state.world import EventKind, World
from delvewright.sim.step import skip_quiet_steps, step

USUAL_SECONDS = 120
TRAP = "a trap"
"""Stands for the name of a killer, when there is none."""
_NO_FEUD = "there are not two factions, so nothing is fought, and a win means nothing"
MonsterKind = tuple[str, str | None]
"""A monster's name and its faction."""


class Fight(NamedTuple):
    """Says how one run ended."""

    dice_seed: int
    winner: str | None
    survivors: Counter[str]
    seconds: float | None
    """From the first blow to the last. None if there was none."""
    damage: Counter[MonsterKind]
    kills: Counter[MonsterKind]
    feud_kills: Counter[str]
    """The rivals that each faction killed."""
    party_death: "PartyDeath | None"
    traces: Counter[Trace] | None = None

    @property
    def leader(self) -> str | None:
        """Return the faction that killed the most rivals, unless that is a tie."""
        most = max(self.feud_kills.values(), default=0)
        leaders = [faction for faction, kills in self.feud_kills.items() if kills == most]
        return leaders[0] if len(leaders) == 1 else None


class PartyDeath(NamedTuple):
    floor: int
    killer: str


class PartyResult(NamedTuple):
    deaths: int
    floors: dict[int, int]
    """The runs in which it died on each floor."""
    killers: dict[str, int]


class FactionResult(NamedTuple):
    wins: int
    rate: float
    low: float
    high: float
    exampleSeed: int | None
    members: int
    survivors: Estimate | None
    """Counted in the runs that it wins."""
    leads: int
    """The draws in which it killed the most rivals."""

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.rate, self.low, self.high)


class MonsterResult(NamedTuple):
    """Says what all the monsters of one kind do together in a run."""

    name: str
    faction: str | None
    members: int
    damage: Estimate
    kills: float


@dataclass(frozen=True)
class BalanceGroup:
    """Sums up the runs of one combination, in the fields of `balance --json`."""

    set: Combination
    runs: int
    draws: int
    drawSeed: int | None
    factions: dict[str, FactionResult]
    fightSeconds: Estimate | None
    monsters: list[MonsterResult]
    """The kind that deals most damage comes first."""
    fights: Sequence[Fight] = field(repr=False)
    warnings: Sequence[str] = ()
    """What went amiss as the floors were built and the packs set out."""
    party: PartyResult | None = None
    heat: HeatMaps | None = field(default=None, repr=False)

    def remarks(self) -> Iterator[str]:
        """Yield sentences on how the draws went, and on how the party fared."""
        if self.draws:
            yield "In a draw, time ran out with both sides alive, or neither."
            leads = [
                f"{name} in {each.leads}" for name, each in self.factions.items() if each.leads
            ]
            yield f"Ahead on kills: {', '.join(leads)}." if leads else "Neither was ahead on kills."
        if self.party and self.party.deaths:
            floors = ", ".join(f"{runs} on floor {n}" for n, runs in self.party.floors.items())
            killer = next(iter(self.party.killers))
            runs = pluralise(self.party.deaths, "run")
            yield f"The party died in {runs}: {floors}; most often to {killer}."
        elif self.party:
            yield "The party was alive at the end of every run."


def run_balance(
    recipe: Recipe,
    runs: int,
    seconds: float,
    combinations: Sequence[Combination],
    runner: Runner,
    progress: Progress,
    with_heat: bool = False,
) -> list[BalanceGroup]:
    """Play each combination with the dice seeds 1 to `runs`. Raises InputError with no feud."""
    recipe = recipe.with_cache()
    rosters = []
    warnings = []
    floors = []
    for combination in combinations:
        world = create_varied_world(recipe, combination)
        floors.append(world.dungeon.floors)
        rosters.append(_roster(world))
        has_feud = len(_factions(rosters[-1])) > 1
        warnings.append(world.warnings if has_feud else [_NO_FEUD, *world.warnings])
    if all(len(_factions(roster)) < 2 for roster in rosters):
        cause = "has no feud to balance: that takes living packs of two factions"
        raise InputError(f"{cause} (on a generated floor, set twoFactionRate=1)", recipe.sheet.path)
    tasks = [(combination, seed) for combination in combinations for seed in range(1, runs + 1)]
    fights = runner.map(partial(_play_task, recipe, seconds, with_heat), tasks, progress)
    groups = []
    for index, combination in enumerate(combinations):
        own = fights[index * runs : (index + 1) * runs]
        group = _summarise(combination, rosters[index], own, warnings[index])
        if with_heat:
            group = replace(group, heat=HeatMaps.of(floors[index], (each.traces for each in own)))
        groups.append(replace(group, party=_party_result(own)) if recipe.sheet.party else group)
    return groups


def _party_result(fights: Sequence[Fight]) -> PartyResult:
    deaths = [fight.party_death for fight in fights if fight.party_death]
    floors = Counter(sorted(death.floor for death in deaths))
    killers = Counter(death.killer for death in deaths)
    return PartyResult(len(deaths), dict(floors), dict(killers.most_common()))


def create_varied_world(recipe: Recipe, combination: Combination) -> World:
    """Create the world of one combination. An error says which combination that was."""
    try:
        return recipe.with_values(combination).create_world()
    except InputError as error:
        which = [Problem(f"that is with {label_of(combination)}")] if combination else []
        raise InputError(*error.problems, *which) from None


def _play_task(
    recipe: Recipe, seconds: float, with_heat: bool, task: tuple[Combination, int]
) -> Fight:
    combination, dice_seed = task
    world = recipe.with_values(combination).create_world(dice_seed)
    return play_fight(world, seconds, with_heat and dice_seed <= HEAT_RUNS)


def play_fight(world: World, seconds: float, with_heat: bool = False) -> Fight:
    """Play until only one faction lives, or until the time is up."""
    recorder = HeatRecorder(world) if with_heat else None
    kinds = {monster.id: (monster.name, monster.faction) for monster in world.monsters}
    damage: Counter[MonsterKind] = Counter()
    kills: Counter[MonsterKind] = Counter()
    feud_kills: Counter[str] = Counter()
    party_death = None
    blows: list[int] = []  # The steps of the first and the latest.
    end = world.clock + clock.steps(seconds)
    living = _living(world)
    while world.clock < end and len(living) > 1:
        step(world)
        raise_if_cancelled()
        for event in world.events:
            if event.kind in (EventKind.HIT, EventKind.EVADE):
                blows = [*blows[:1], event.step]
            if event.actor in kinds and event.actor != event.target:
                damage[kinds[event.actor]] += event.damage
            if event.kind is EventKind.DEATH:
                living = _living(world)
                killer = kinds.get(str(event.details["by"]))
                if killer:
                    kills[killer] += 1
                if event.actor not in kinds:
                    party_death = PartyDeath(event.floor, killer[0] if killer else TRAP)
                elif killer and killer[1] and killer[1] != kinds[event.actor][1]:
                    feud_kills[killer[1]] += 1
        if recorder:
            recorder.record()
        world.events.clear()
        if len(living) > 1:
            skip_quiet_steps(world, min(end, recorder.next_look - 1) if recorder else end)
    winner = next(iter(living)) if len(living) == 1 else None
    length = clock.seconds(blows[-1] - blows[0]) if blows else None
    traces = recorder.traces if recorder else None
    return Fight(
        world.dice_seed, winner, living, length, damage, kills, feud_kills, party_death, traces
    )


def _roster(world: World) -> Counter[MonsterKind]:
    return Counter((monster.name, monster.faction) for monster in world.monsters if monster.alive)


def _factions(roster: Counter[MonsterKind]) -> Counter[str]:
    return Counter(faction for _, faction in roster.elements() if faction)


def _living(world: World) -> Counter[str]:
    return Counter(each.faction for level in world.levels for each in level.living if each.faction)


def _summarise(
    combination: Combination,
    roster: Counter[MonsterKind],
    fights: Sequence[Fight],
    warnings: Sequence[str],
) -> BalanceGroup:
    runs = len(fights)
    factions = {}
    for faction, members in _factions(roster).items():
        won = [fight for fight in fights if fight.winner == faction]
        rate = rate_of(len(won), runs)
        example = won[0].dice_seed if won else None
        left = [fight.survivors[faction] for fight in won]
        survivors = mean_of(left).within(1, max(members, *left)) if won else None
        leads = sum(fight.leader == faction for fight in fights if not fight.winner)
        factions[faction] = FactionResult(len(won), *rate, example, members, survivors, leads)
    monsters = []
    for kind, members in roster.items():
        damage = mean_of([fight.damage[kind] for fight in fights]).within(0)
        kills = sum(fight.kills[kind] for fight in fights) / runs
        monsters.append(MonsterResult(*kind, members, damage, kills))
    monsters.sort(key=lambda monster: -monster.damage.mean)
    draws = [fight.dice_seed for fight in fights if fight.winner is None]
    lengths = [fight.seconds for fight in fights if fight.seconds is not None]
    length = mean_of(lengths).within(0) if lengths else None
    a_draw = draws[0] if draws else None
    return BalanceGroup(
        combination, runs, len(draws), a_draw, factions, length, monsters, fights, warnings
    )
