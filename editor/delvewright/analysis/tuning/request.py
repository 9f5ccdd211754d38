"""Checks what a designer asks of `tune`, before any work is done."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from delvewright.analysis.difficulty import party_warnings
from delvewright.analysis.figures import WINS, Source
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.settings import PARTY, StatName, is_stat
from delvewright.analysis.tuning.adjustments import Adjustment, Bounds, make_adjustment
from delvewright.analysis.tuning.experiment import Experiment
from delvewright.analysis.wants import Want, check_wants
from delvewright.core import limits
from delvewright.core.constants.table import Stage
from delvewright.core.errors import InputError
from delvewright.dungeon.layouts.registry import constants_for

USUAL_BUDGET = 5000
"""The most floors or runs that a search uses, unless it is told otherwise."""
LEAST_BUDGET = 20
_ABOUT_A_COUNT = 0.5
_ABOUT_A_RATE = 0.05
_ABOUT_A_SHARE = 0.01
_STOCKING_KEYS = ("level", "size", "rarity", "packSize", "depths", "unique", "count")
"""The stats that change what a floor holds. The others matter only in play."""


class TuneRequest(NamedTuple):
    experiment: Experiment
    wants: list[Want]
    adjustments: list[Adjustment]
    """With none, the constants that move the wanted figures most are chosen."""
    warnings: list[str]


def make_request(
    recipe: Recipe,
    number: int,
    asked: Sequence[tuple[str, Bounds]],
    wants: Sequence[Want],
    seconds: float | None = None,
) -> TuneRequest:
    """Raise InputError if a want or a name makes no sense for this dungeon."""
    if not wants:
        raise InputError("say what you want, such as rooms=14..16 or party.survives=40..80%")
    limits.ADJUSTED.check(len(asked))
    wants = check_wants([_widened(want) for want in wants])
    warnings: list[str] = []
    if any(want.figure.source is Source.DELVE for want in wants):
        warnings += party_warnings(recipe)
        delving = recipe.with_delving_party()
        recipe = recipe if recipe.sheet.party else delving
    experiment = Experiment(recipe.with_cache(), number, [each.figure for each in wants], seconds)
    names = list(asked) or [(name, (None, None)) for name in _usual_stats(experiment)]
    adjustments = [
        make_adjustment(*each, experiment.recipe, experiment.constants) for each in names
    ]
    adjusted = [adjustment.name for adjustment in adjustments]
    for name in adjusted:
        if adjusted.count(name) > 1:
            raise InputError(f"{name} is adjusted twice: give it one range")
        if cause := why_it_is_useless(name, adjusted, experiment):
            raise InputError(f"{name} cannot change what is wanted: {cause}")
    _check_figures_exist(experiment, adjusted)
    return TuneRequest(experiment, wants, adjustments, warnings)


def _widened(want: Want) -> Want:
    """Return a range round a single value, which a mean would never hit exactly."""
    if want.low != want.high:
        return want
    margin = _ABOUT_A_SHARE if want.figure.stat.is_share else _ABOUT_A_COUNT
    if want.figure.is_yes_or_no:
        margin = _ABOUT_A_RATE
    low = round(want.low - margin, 9)
    high = round(want.high + margin, 9)
    most = 1 if want.figure.stat.is_share else math.inf
    return replace(want, low=low if want.low < 0 else max(0, low), high=min(most, high))


def _usual_stats(experiment: Experiment) -> Iterator[str]:
    """Choose what to adjust for a figure of play: the health of those who are to win or live."""
    if Source.DELVE in experiment.sources:
        yield f"{PARTY}.health"
    for figure in experiment.figures:
        if figure.source is Source.FIGHT:
            packs = (pack for floor in experiment.recipe.build().floors for pack in floor.packs)
            own = (pack for pack in packs if pack.faction == figure.name.removesuffix(WINS))
            members = Counter(name for pack in own for name in pack.members)
            yield from (f"{name}.health" for name, _ in members.most_common(3))
            return


def why_it_is_useless(name: str, adjusted: Sequence[str], experiment: Experiment) -> str:
    """Return why a constant or a stat can have no effect on the figures, if that is so."""
    is_played = experiment.sources != {Source.FLOOR}
    if is_stat(name):
        stat = StatName.parse(name)
        if stat.pack_id is not None and experiment.is_of_one_floor:
            return "each seed has other packs"
        return "" if is_played or stat.key.name in _STOCKING_KEYS else "it matters only in play"
    constant = experiment.constants.require(name)
    if constant.stage is Stage.BEHAVIOUR:
        return "" if is_played else "it matters only in play"
    recipe = experiment.recipe
    numbers = [experiment.floor] if experiment.is_of_one_floor else recipe.floor_numbers
    generated = [number for number in numbers if not recipe.sheet.floors[number - 1].is_drawn]
    if constant.stage is Stage.STOCKING or ("layout" in adjusted and name != "layout"):
        return ""
    if not generated:
        return "the floor is drawn, so no layout makes it"
    in_force = [recipe.constants_on(number) for number in generated]
    if any(constant in constants_for(constants) for constants in in_force):
        return ""
    return f"{in_force[0].generator or f'the layout {in_force[0].layout}'} does not use it"


def _check_figures_exist(experiment: Experiment, adjusted: Sequence[str]) -> None:
    """Refuse a figure that only another layout counts, and the wins of a faction with no feud."""
    constants = experiment.recipe.constants_on(experiment.floor)
    in_force = None if constants.generator else constants.layout
    stages = {experiment.constants.require(name).stage for name in adjusted if not is_stat(name)}
    may_restock = bool(stages - {Stage.BEHAVIOUR})
    for figure in experiment.figures:
        layout = figure.stat.layout
        if layout and layout != in_force and "layout" not in adjusted:
            raise InputError(f"only the layout {layout} counts {figure.name}")
        if figure.source is Source.FIGHT and not may_restock:
            floors = experiment.recipe.build().floors
            present = {pack.faction for floor in floors for pack in floor.packs if pack.faction}
            if figure.name.removesuffix(WINS) not in present or len(present) < 2:
                cause = "that takes its packs, and those of another faction"
                raise InputError(f"{figure.name.removesuffix(WINS)} has no feud to win: {cause}")
