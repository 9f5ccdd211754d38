"""Sends a delving party through the same floors many times, and sums up how it fares on each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from delvewright.analysis.balance import create_varied_world
from delvewright.analysis.delving import Delve, Ending, play_delve
from delvewright.analysis.heat import HEAT_RUNS, HeatMaps
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, Rate, mean_of, rate_of
from delvewright.analysis.variations import Combination
from delvewright.core.geometry import Square
from delvewright.core.text import pluralise
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.members import format_members
from delvewright.sim import clock

USUAL_RUNS = 100
FLOOR_HEADINGS = ("floor", "arrive", "die", "death rate", "health lost", "seconds", "killed by")
_KILLERS_IN_A_CELL = 3
_PLAIN_PARTY = "the sheet has no party, so a plain one is sent: 100 health, and no heals"
_OWN_ORDERS = "the party delves, in place of the orders that the sheet gives it"


class Killer(NamedTuple):
    name: str
    kills: int


class Culprit(NamedTuple):
    """A pack that hurts the party."""

    pack: int
    members: str
    healthLost: float

    def __str__(self) -> str:
        return f"pack{self.pack}: {self.members}"


class Place(NamedTuple):
    """Sums up the harm done by the packs that belong to one room, wherever they do it.

    The traps are a place too, as are the packs in no room, and those that follow from above.
    """

    label: str
    room: int | None
    at: Square | None
    died: int
    healthLost: float
    """The mean over the runs that reach the floor."""
    packs: list[Culprit]
    """The one that does most harm comes first."""


class FloorResult(NamedTuple):
    """Sums up the runs that reach one floor. With none, it has no estimates."""

    floor: int
    reached: int
    died: int
    unfinished: int
    deathRate: Rate | None
    healthLost: Estimate | None
    heals: Estimate | None
    seconds: Estimate | None
    killers: list[Killer]
    places: list[Place]
    """The deadliest comes first."""
    exampleSeed: int | None
    """The dice seed of a run that dies here."""

    def cells(self) -> list[str]:
        """Return its row of a table, under `FLOOR_HEADINGS`."""
        return [
            str(self.floor),
            f"{self.reached:,}",
            f"{self.died:,}",
            self.deathRate.format() if self.deathRate else "",
            f"{self.healthLost.mean:.1f}" if self.healthLost else "",
            f"{self.seconds.mean:.0f}" if self.seconds else "",
            ", ".join(f"{name} {kills}" for name, kills in self.killers[:_KILLERS_IN_A_CELL]),
        ]


@dataclass(frozen=True)
class DifficultyGroup:
    """Sums up the runs of one combination, in the fields of `difficulty --json`."""

    set: Combination
    runs: int
    survives: Rate
    """The share of runs at whose end the party lives. That includes the unfinished."""
    unfinished: int
    floors: list[FloorResult]
    delves: Sequence[Delve] = field(repr=False)
    warnings: Sequence[str] = ()
    heat: HeatMaps | None = field(default=None, repr=False)

    @property
    def headline(self) -> str:
        runs = pluralise(self.runs, "run")
        doubt = f", but {self.unfinished:,} did not finish" if self.unfinished else ""
        return f"the party survives {self.survives.format()} of {runs}{doubt}"

    def places(self) -> list[tuple[int, Place]]:
        """Return the places of every floor, with its number. The deadliest comes first."""
        found = ((floor.floor, place) for floor in self.floors for place in floor.places)
        return sorted(found, key=lambda pair: (-pair[1].died, -pair[1].healthLost))


def run_difficulty(
    recipe: Recipe,
    runs: int,
    seconds: float | None,
    combinations: Sequence[Combination],
    runner: Runner,
    progress: Progress,
    with_heat: bool = False,
) -> list[DifficultyGroup]:
    """Play each combination with the dice seeds 1 to `runs`."""
    notes = list(party_warnings(recipe))
    recipe = recipe.with_delving_party().with_cache()
    worlds = (create_varied_world(recipe, combination) for combination in combinations)
    built = [(world.dungeon.floors, world.warnings) for world in worlds]
    tasks = [(combination, seed) for combination in combinations for seed in range(1, runs + 1)]
    delves = runner.map(partial(_play_task, recipe, seconds, with_heat), tasks, progress)
    groups = []
    for index, (floors, warnings) in enumerate(built):
        own = delves[index * runs : (index + 1) * runs]
        endings = Counter(delve.ending for delve in own)
        group = DifficultyGroup(
            combinations[index],
            runs,
            Rate(*rate_of(runs - endings[Ending.DIED], runs)),
            endings[Ending.UNFINISHED],
            [_floor_result(floor, floors, own) for floor in floors],
            own,
            [*_unfinished_warnings(own), *notes, *warnings],
            HeatMaps.of(floors, (delve.traces for delve in own)) if with_heat else None,
        )
        groups.append(group)
    return groups


def party_warnings(recipe: Recipe) -> Iterator[str]:
    """Say how the party that is sent differs from the sheet's."""
    if not recipe.sheet.party:
        yield _PLAIN_PARTY
    elif recipe.sheet.party.orders not in ("delve", ()):
        yield _OWN_ORDERS


def _play_task(
    recipe: Recipe, seconds: float | None, with_heat: bool, task: tuple[Combination, int]
) -> Delve:
    combination, dice_seed = task
    world = recipe.with_values(combination).create_world(dice_seed)
    return play_delve(world, seconds, with_heat and dice_seed <= HEAT_RUNS)


def _unfinished_warnings(delves: Sequence[Delve]) -> Iterator[str]:
    causes = Counter((each.last_floor, each.hindrance) for each in delves if each.hindrance)
    for (floor, cause), runs in causes.most_common():
        count = f"{runs:,} of {pluralise(len(delves), 'run')}"
        yield f"{count} did not finish floor {floor}, and count as survived. {cause}"


def _floor_result(floor: Floor, floors: Sequence[Floor], delves: Sequence[Delve]) -> FloorResult:
    visits = [visit for delve in delves for visit in delve.visits if visit.floor == floor.number]
    if not visits:
        return FloorResult(floor.number, 0, 0, 0, None, None, None, None, [], [], None)
    ended = [delve for delve in delves if delve.last_floor == floor.number]
    deaths = {delve.dice_seed: delve.death for delve in ended if delve.death}
    killers = Counter(death.killer for death in deaths.values())
    harm: Counter[int | None] = Counter()
    for visit in visits:
        harm.update(visit.health_lost)
    deaths_by_pack = Counter(death.pack for death in deaths.values())
    return FloorResult(
        floor.number,
        len(visits),
        len(deaths),
        sum(delve.ending is Ending.UNFINISHED for delve in ended),
        Rate(*rate_of(len(deaths), len(visits))),
        mean_of([visit.health_lost.total() for visit in visits]).within(0),
        mean_of([visit.heals for visit in visits]).within(0),
        mean_of([clock.seconds(visit.steps) for visit in visits]).within(0),
        [Killer(*pair) for pair in killers.most_common()],
        _places(floor, floors, harm, deaths_by_pack, len(visits)),
        next(iter(deaths), None),
    )


def _places(
    floor: Floor,
    floors: Sequence[Floor],
    harm: Counter[int | None],
    deaths: Counter[int | None],
    visits: int,
) -> list[Place]:
    """Group the harm and the deaths, which are given by pack, by where each pack belongs."""
    packs = {pack.id: pack for each in floors for pack in each.packs}
    ids_by_place: dict[tuple[str, int | None, Square | None], list[int | None]] = {}
    for id_, _ in harm.most_common():
        ids_by_place.setdefault(_home_of(packs[id_] if id_ else None, floor), []).append(id_)
    places = []
    for home, ids in ids_by_place.items():
        died = sum(deaths[id_] for id_ in ids)
        lost = sum(harm[id_] for id_ in ids) / visits
        culprits = [
            Culprit(id_, format_members(packs[id_].members), harm[id_] / visits)
            for id_ in ids
            if id_
        ]
        places.append(Place(*home, died, lost, culprits))
    return sorted(places, key=lambda place: (-place.died, -place.healthLost))


def _home_of(pack: Pack | None, floor: Floor) -> tuple[str, int | None, Square | None]:
    """Return the label, the room and the square of the place that a pack belongs to."""
    if pack is None:
        return "traps", None, None
    if pack not in floor.packs:
        return "followers", None, None
    if room := floor.room_at(pack.at):
        return f"room {room.id}", room.id, room.middle
    return "near {},{}".format(*pack.at), None, pack.at
