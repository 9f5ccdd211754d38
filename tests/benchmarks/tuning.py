"""Counts the floors or runs that `tune` needs to reach some wants, beside three other searches.

The others measure each candidate on as many seeds as `tune` would need to be sure of it, and stop
at the first whose means meet the wants. Every search's answer must then hold on fresh seeds. If it
does not, those seeds are added to its count, and it goes on.
"""

import json
import math
import random
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from statistics import fmean, geometric_mean, median, pstdev
from typing import NamedTuple

import delvewright as dw
from delvewright.analysis.runners.processes import ProcessRunner
from delvewright.analysis.tuning.adjustments import parse_adjustments
from delvewright.analysis.tuning.experiment import values_in
from delvewright.analysis.tuning.request import make_request
from delvewright.analysis.tuning.search import Search, are_met, seeds_to_be_sure
from delvewright.analysis.wants import parse_wants
from delvewright.api.arguments import recipe_of
from tests.benchmarks import peers
from tests.benchmarks.scenes import Line
from tests.samples import GAUNTLET

REPEATS = 3
BUDGET = 3000
FRESH = 100
OPTUNA = "optuna==4.5.0"
SIZE = (56, 36)
GENERATOR = """
import random

def dig(seed, width, height, steps=600, turn=0.5, hall=0.02, side=3):
    dice = random.Random(seed)
    rows = [["#"] * width for _ in range(height)]
    x, y, across, down = width // 2, height // 2, 1, 0
    for _ in range(steps):
        if dice.random() < turn:
            across, down = dice.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
        x, y = min(width - 2, max(1, x + across)), min(height - 2, max(1, y + down))
        reach = side if dice.random() < hall else 1
        for row in range(y, min(height - 1, y + reach)):
            for column in range(x, min(width - 1, x + reach)):
                rows[row][column] = "."
    return ["".join(row) for row in rows]
"""


class Problem(NamedTuple):
    name: str
    wants: str
    adjust: str


PROBLEMS = (
    Problem(
        "Rooms",
        "rooms=10..11 deadEnds=..1.5 openShare=28..32%",
        "roomCount, roomMostSide, corridorLoopProb, corridorWinding",
    ),
    Problem("Caves", "openShare=38..41% loops=..2", "caveOpenProb, caveRounds, caveLoopProb"),
    Problem(
        "Crawlers",
        "rooms=8.5..9.5 columns=..3",
        "roomProb, cellWidth, cellHeight, jumperLife, joinDist",
    ),
    Problem("Stocking", "monsters=20..23 traps=5..6", "packsPerFloor, trapsPerFloor, patrolRate"),
    Problem("Own generator", "openShare=34..38% loops=..12", "steps, turn=0.02..1, hall=0..0.3"),
    Problem("A feud", "Line.wins=42..58%", "Line Pikeman.health, Line Pikeman.strength"),
    Problem("A delve", "party.survives=50..70%", "party.health, party.strength, pack1.count"),
)


def _dungeon_for(problem, folder):
    if problem.name == "A feud":
        return dw.arena("Line Pikeman", "2 Meat Beast", constants={"attackEvery": 0.1})
    if problem.name == "A delve":
        (folder / "gauntlet.toml").write_text(GAUNTLET)
        return dw.open_dungeon(folder / "gauntlet.toml", constants={"party.health": 25})
    if problem.name == "Own generator":
        (folder / "dig.py").write_text(GENERATOR)
        return dw.open_dungeon(size=SIZE, generator=f"{folder / 'dig.py'}:dig")
    layout = {"Caves": "caves", "Crawlers": "crawlers"}.get(problem.name, "rooms")
    return dw.open_dungeon(constants={"layout": layout}, size=SIZE)


class Trial:
    """Lets one search measure candidates of one problem, and counts what it uses."""

    def __init__(self, request, measure, repeat):
        self.adjustments = request.adjustments
        self.wants = request.wants
        self.repeat = repeat
        self.start = tuple(each.start for each in self.adjustments)
        self._measure = measure
        self._first_seed = 100_000 * repeat
        self._checks = 0
        self._misses = {}
        self.used = 0
        self.is_done = False
        first = self._samples(self.start, range(1, 33))
        self._seeds = range(1, seeds_to_be_sure(self.wants, first) + 1)
        self._scales = [
            (want.high - want.low if math.isfinite(want.high - want.low) else 0)
            or pstdev(values_in(first, index))
            or 1
            for index, want in enumerate(self.wants)
        ]

    def _samples(self, candidate, seeds):
        return self._measure(candidate, self._first_seed + seeds.start, len(seeds))

    def holds_on_fresh_seeds(self, candidate):
        self._checks += 1
        count = max(FRESH, len(self._seeds))
        fresh = self._samples(candidate, range(1000 * self._checks, 1000 * self._checks + count))
        self.is_done = are_met(self.wants, fresh)
        self.used += 0 if self.is_done else count
        return fresh

    def miss(self, candidate):
        """Return how far a candidate is from the wants. Asking again costs nothing."""
        if candidate not in self._misses:
            samples = self._samples(candidate, self._seeds)
            self.used += len(samples)
            if are_met(self.wants, samples):
                samples = samples + self.holds_on_fresh_seeds(candidate)
            self._misses[candidate] = self._distance(samples)
        return self._misses[candidate]

    def _distance(self, samples):
        if any(sample.error for sample in samples):
            return 1e9
        means = (fmean(values_in(samples, index)) for index in range(len(self.wants)))
        return sum(
            max(0, want.low - mean, mean - want.high) / scale
            for want, mean, scale in zip(self.wants, means, self._scales, strict=True)
        )

    @property
    def is_over(self):
        return self.is_done or self.used >= BUDGET

    def at(self, positions):
        return tuple(map(lambda each, at: each.index_near(at), self.adjustments, positions))

    def ours(self):
        def measure(values, seeds):
            candidate = tuple(each.values.index(values[each.name]) for each in self.adjustments)
            self.used += len(seeds)
            return self._samples(candidate, seeds)

        search = Search(self.adjustments, self.wants, measure, BUDGET)
        while not self.is_over and (found := search.run()):
            search.reject(found, self.holds_on_fresh_seeds(found))

    def random_search(self):
        dice = random.Random(self.repeat)
        while not self.is_over:
            self.miss(self.at([dice.random() for _ in self.adjustments]))

    def hill_climb(self):
        """Move one value by a random step, and keep the move unless it is worse."""
        dice = random.Random(self.repeat)
        here = [each.positions[each.start] for each in self.adjustments]
        best = self.miss(self.start)
        for _ in range(BUDGET):
            if self.is_over:
                return
            there = list(here)
            axis = dice.randrange(len(here))
            there[axis] = min(1, max(0, here[axis] + dice.gauss(0, 0.2)))
            if (miss := self.miss(self.at(there))) <= best:
                here = there
                best = miss

    def optuna(self):
        python = peers.from_pypi(OPTUNA) / "python"
        start = [each.positions[each.start] for each in self.adjustments]
        command = [python, peers.HERE / "optuna_study.py", str(self.repeat), json.dumps(start)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as study:
            for _ in range(BUDGET):
                miss = self.miss(self.at(json.loads(study.stdout.readline())))
                if self.is_over:
                    break
                print(miss, file=study.stdin, flush=True)
            study.stdin.close()


METHODS = (Trial.ours, Trial.random_search, Trial.hill_climb, Trial.optuna)


def request_for(problem, folder):
    recipe = recipe_of(_dungeon_for(problem, folder))
    asked = parse_adjustments(problem.adjust)
    return make_request(recipe, 1, asked, parse_wants(problem.wants, recipe.factions))


def cost(method, request, measure, repeat):
    """Return what one search uses. One that fails counts as the whole budget."""
    trial = Trial(request, measure, repeat)
    method(trial)
    return min(trial.used, BUDGET) if trial.is_done else BUDGET


def _median_costs(request):
    @cache
    def measure(candidate, first_seed, count):
        pairs = zip(request.adjustments, candidate, strict=True)
        values = {each.name: each.values[index] for each, index in pairs}
        return run_batch([(values, first_seed + seed) for seed in range(count)], bool)

    with ProcessRunner().started(request.experiment) as run_batch:
        return [
            median(cost(method, request, measure, repeat) for repeat in range(REPEATS))
            for method in METHODS
        ]


def tune():
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for problem in PROBLEMS:
            ours, at_random, climbing, optuna = _median_costs(request_for(problem, Path(folder)))
            beside = f"random {at_random:,}; hill climb {climbing:,}; Optuna {optuna:,}"
            ratios.append(ours / min(at_random, climbing))
            yield Line(f"{problem.name}: `{problem.wants}`", f"{ours:,}", beside, ratios[-1], 0.5)
    yield Line("All of those", "", "their geometric mean", geometric_mean(ratios), 0.5)
