"""The calls that build many floors or play many runs."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from delvewright.analysis.balance import USUAL_SECONDS, BalanceGroup, run_balance
from delvewright.analysis.difficulty import USUAL_RUNS, DifficultyGroup, run_difficulty
from delvewright.analysis.feuds import FEUD_SECONDS, USUAL_TRIES, Feud, find_feud
from delvewright.analysis.figures import figure_called
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import MOST_JOBS, ProcessRunner, Progress, Runner
from delvewright.analysis.settings import checked_value, full_name
from delvewright.analysis.sweep import SweepGroup, run_sweep
from delvewright.analysis.tuning.adjustments import Bounds, parse_adjustment
from delvewright.analysis.tuning.influence import Influence, run_influence
from delvewright.analysis.tuning.request import LEAST_BUDGET, USUAL_BUDGET, make_request
from delvewright.analysis.variations import Combination, combinations, distinct
from delvewright.analysis.wants import Want, check_wants, needs_play, parse_want
from delvewright.api.arguments import (
    as_progress,
    as_seconds,
    as_seed,
    as_text,
    each_of,
    is_number,
    recipe_of,
)
from delvewright.core import limits
from delvewright.core.arguments import argument_error, whole
from delvewright.core.constants.table import Constants
from delvewright.core.errors import InputError
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import MAX_LEVEL

if TYPE_CHECKING:  # The search loads NumPy, so `tune` imports it when it is called.
    from delvewright.analysis.tuning.tune import TuneResult

Ranges = str | Iterable[str] | Mapping[str, tuple[float | None, float | None] | None]
"""Either texts such as "rooms=14..16", or a mapping such as {"rooms": (14, 16)}."""
_LARGEST_BOUND = 1e15


def sweep(
    dungeon: Dungeon | Recipe,
    seeds: Iterable[int] = range(1, 201),
    *,
    vary: Mapping[str, Iterable[object]] | None = None,
    want: Ranges = (),
    floor: int = 1,
    feuds: bool = False,
    seconds: float = FEUD_SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[SweepGroup]:
    """Build one floor for each seed and each combination of values, and summarise them.

    With `feuds`, each is also played for `seconds` with no party, to see whether rivals fight.
    With `want`, each group also says which seeds have every figure in its range.
    """
    chosen = _seeds(seeds)
    floor = whole("floor", floor, 1, MAX_LEVEL)
    recipe = recipe_of(dungeon).with_floor(floor)
    varied = _combinations(vary, len(chosen), recipe.constants)
    runner = _runner(jobs, scheduler)
    wants = _wants(want, recipe)
    played = as_seconds(seconds) if feuds or needs_play(wants) else None
    return run_sweep(recipe, floor, chosen, varied, runner, as_progress(progress), played, wants)


def influence(
    dungeon: Dungeon | Recipe,
    seeds: Iterable[int] = range(1, 21),
    *,
    adjust: Ranges = (),
    floor: int = 1,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Influence:
    """Find which constants move which figures. With no `adjust`, it tries all that are in use."""
    floor = whole("floor", floor, 1, MAX_LEVEL)
    recipe = recipe_of(dungeon).with_floor(floor)
    asked = _adjusted(adjust)
    runner = _runner(jobs, scheduler)
    return run_influence(recipe, floor, _seeds(seeds), asked, runner, as_progress(progress))


def tune(
    dungeon: Dungeon | Recipe,
    *,
    want: Ranges,
    adjust: Ranges = (),
    floor: int = 1,
    seconds: float | None = None,
    budget: int = USUAL_BUDGET,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> "TuneResult":
    """Search for the smallest change of constants or stats whose mean figures meet the wants.

    With no `adjust`, it chooses what to change. `budget` is the most floors or runs to search with.
    """
    from delvewright.analysis.tuning.tune import run_tune

    floor = whole("floor", floor, 1, MAX_LEVEL)
    recipe = recipe_of(dungeon).with_floor(floor)
    budget = whole("budget", budget, LEAST_BUDGET, limits.RUNS.most)
    runner = _runner(jobs, scheduler)
    played = None if seconds is None else as_seconds(seconds)
    request = make_request(recipe, floor, _adjusted(adjust), _wants(want, recipe), played)
    return run_tune(request, budget, runner, as_progress(progress))


def next_feud(
    dungeon: Dungeon | Recipe,
    *,
    floor: int = 1,
    seconds: float = FEUD_SECONDS,
    tries: int = USUAL_TRIES,
    progress: Progress | None = None,
) -> Feud | None:
    """Find the next seed on which rivals trade blows on a floor within `seconds`, or None."""
    floor = whole("floor", floor, 1, MAX_LEVEL)
    recipe = recipe_of(dungeon).with_floor(floor)
    tries = whole("tries", tries, 1, limits.RUNS.most)
    return find_feud(recipe, floor, as_seconds(seconds), tries, as_progress(progress))


def balance(
    dungeon: Dungeon | Recipe,
    runs: int = 200,
    *,
    seconds: float = USUAL_SECONDS,
    vary: Mapping[str, Iterable[object]] | None = None,
    heat: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[BalanceGroup]:
    """Play a dungeon's feud with the dice seeds 1 to `runs`, for each combination of values."""
    recipe = recipe_of(dungeon)
    runs = whole("runs", runs, 1, limits.RUNS.most)
    varied = _combinations(vary, runs, recipe.constants)
    runner = _runner(jobs, scheduler)
    played = as_seconds(seconds)
    return run_balance(recipe, runs, played, varied, runner, as_progress(progress), bool(heat))


def difficulty(
    dungeon: Dungeon | Recipe,
    runs: int = USUAL_RUNS,
    *,
    seconds: float | None = None,
    vary: Mapping[str, Iterable[object]] | None = None,
    heat: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[DifficultyGroup]:
    """Send a delving party down with the dice seeds 1 to `runs`, for each combination of values."""
    recipe = recipe_of(dungeon)
    runs = whole("runs", runs, 1, limits.RUNS.most)
    varied = _combinations(vary, runs, recipe.constants)
    runner = _runner(jobs, scheduler)
    played = None if seconds is None else as_seconds(seconds)
    return run_difficulty(recipe, runs, played, varied, runner, as_progress(progress), bool(heat))


def _seeds(seeds: object) -> list[int]:
    if chosen := list(dict.fromkeys(each_of(as_seed, "seeds", seeds))):
        return chosen
    raise argument_error("seeds", "one seed or more", seeds)


def _wants(want: object, recipe: Recipe) -> list[Want]:
    factions = recipe.factions
    if not isinstance(want, Mapping):
        return check_wants([parse_want(text, factions) for text in each_of(as_text, "want", want)])
    figures = (figure_called(as_text("a figure's name", name), factions) for name in want)
    pairs = zip(figures, want.values(), strict=True)
    return check_wants([Want.of(figure, *_bounds(figure.name, ends)) for figure, ends in pairs])


def _adjusted(adjust: object) -> list[tuple[str, Bounds]]:
    if not isinstance(adjust, Mapping):
        return list(map(parse_adjustment, each_of(as_text, "adjust", adjust)))
    return [(as_text("a name to adjust", name), _bounds(name, adjust[name])) for name in adjust]


def _bounds(name: str, ends: Any) -> Bounds:
    if ends is None:
        return None, None
    is_pair = isinstance(ends, tuple | list) and len(ends) == 2
    if not is_pair or not all(end is None or _is_plain_number(end) for end in ends):
        raise argument_error(f"the range of {name}", "(least, most), each a number or None", ends)
    low, high = (None if end is None else float(end) for end in ends)
    return low, high


def _is_plain_number(value: Any) -> bool:
    return is_number(value) and abs(value) < _LARGEST_BOUND


def _combinations(vary: object, runs_each: int, known: Constants) -> list[Combination]:
    if not isinstance(vary, Mapping | None):
        raise argument_error("vary", "a mapping of names to lists of values", vary)
    variations = []
    for name, values in (vary or {}).items():
        name = full_name(as_text("a constant's name", name), known)
        given = each_of(lambda _, value: value, name, values)
        if not given:
            raise argument_error(name, "varied over one value or more", values)
        variations.append((name, distinct(checked_value(name, value, known) for value in given)))
    return combinations(variations, runs_each)


def _runner(jobs: int, scheduler: str | None) -> Runner:
    if scheduler is None:
        return ProcessRunner(whole("jobs", jobs, 1, MOST_JOBS))
    if jobs != 1:
        raise InputError("jobs counts processes here, and scheduler uses its workers: choose one")
    from delvewright.analysis.runners.cluster import ClusterRunner  # Slow to load.

    return ClusterRunner(as_text("scheduler", scheduler))
