"""The one table of constants. The parser, the editor's help, `--set` and the docs all read it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from numbers import Real
from typing import Any, TypeVar

from delvewright.core import limits
from delvewright.core.arguments import argument_error, quoted
from delvewright.core.errors import InputError, did_you_mean

PerGeneration = tuple[int, ...]
"""A value for generation 0, 1 and so on. The last serves every later generation."""
Value = bool | int | float | PerGeneration
V = TypeVar("V", bound=Value)
_LARGEST = 2**63 - 1
"""The most that TOML holds, for a constant with no bound of its own."""


class Stage(StrEnum):
    """The first thing that has to be made again when a constant changes."""

    WALLS = "walls"
    STOCKING = "stocking"
    BEHAVIOUR = "behaviour"


def _row(stage: Stage, default: V, low: float, high: float, unit: str, meaning: str) -> V:
    facts = {"stage": stage, "low": low, "high": high, "unit": unit, "meaning": meaning}
    return field(default=default, metadata=facts)


_W, _S, _B = Stage


# fmt: off
@dataclass(frozen=True, slots=True)
class Constants:
    maxCrawlers: int = _row(_W, 800, 1, math.inf, "builders",
        "How many crawlers and jumpers may live at once. A birth beyond it is aborted.")
    minCorrWidth: int = _row(_W, 2, 1, 6, "squares",
        "No hall is narrower. Also the gap between columns.")
    smallestRoomWidth: int = _row(_W, 3, 1, 20, "squares",
        "A room narrower than this inside is not built.")
    chDirOnStraight: int = _row(_W, 30, 0, 100, "%",
        "How readily a first-generation crawler turns off its course.")
    jumperLife: int = _row(_W, 7, 0, 20, "columns",
        "The most columns in one row, in halls and in rooms.")
    joinDist: int = _row(_W, 13, 0, 100, "squares",
        "How far ahead a closed crawler reaches to join another wall.")

    roomProb: int = _row(_W, 70, 0, 100, "%",
        "The chance of a side room in each cell between the through rooms.")
    cornerProb: int = _row(_W, 60, 0, 100, "%",
        "The chance that a crawler sets out from a room's corner.")
    diagonalProb: int = _row(_W, 0, 0, 100, "%",
        "The chance that a starting crawler zigzags along a diagonal.")
    backfillWidth: int = _row(_W, 4, 0, 10, "squares",
        "Dead ends up to this wide turn to rock. 0 leaves a thin-walled maze.")
    bossProb: int = _row(_W, 60, 0, 100, "%",
        "The chance that a large, deep room is the boss's.")
    lockProb: int = _row(_W, 40, 0, 100, "%",
        "The chance that a room with only doors is locked. Such a goal room always is.")
    vaultsPerFloor: int = _row(_W, 3, 0, 50, "vaults",
        "Drawn from the sheet's vaults, if it has any, for each 80x50. None is drawn twice.")

    stepLength: PerGeneration = _row(_W, (4, 5, 4, 3), 2, 12, "squares",
        "How much wall a crawler lays in one step.")
    corrWidth: PerGeneration = _row(_W, (3, 3, 2, 2), 1, 8, "squares",
        "The room a crawler leaves beside and ahead of its wall. Never under minCorrWidth.")
    maxAge: PerGeneration = _row(_W, (12, 6, 5, 4), 1, 30, "steps",
        "How long a crawler lives.")
    changeDirProb: PerGeneration = _row(_W, (40, 25, 30, 30), 0, 100, "%",
        "The chance that a crawler turns after a step.")
    straightSpawnProb: PerGeneration = _row(_W, (80, 80, 70, 50), 0, 100, "%",
        "The chance of a child after a step with no turn.")
    turnSpawnProb: PerGeneration = _row(_W, (80, 80, 70, 50), 0, 100, "%",
        "The chance of a child at a turn.")
    doubleSpawnProb: PerGeneration = _row(_W, (50, 50, 40, 20), 0, 100, "%",
        "The chance that a child has a twin.")
    jumperProb: PerGeneration = _row(_W, (30, 30, 20, 0), 0, 100, "%",
        "The chance that a crawler's child is a jumper, which lays columns.")
    closedProb: PerGeneration = _row(_W, (0, 60, 60, 40), 0, 100, "%",
        "The chance that a child is closed, and so joins walls. Unused in generation 0.")
    noDirectionProb: PerGeneration = _row(_W, (0, 30, 50, 100), 0, 100, "%",
        "The chance that a child has no course, and wanders. Unused in generation 0.")
    openStartProb: PerGeneration = _row(_W, (0, 40, 40, 0), 0, 100, "%",
        "The chance that a child leaves a gap before its wall. Unused in generation 0.")

    packsPerFloor: float = _row(_S, 6.0, 0, 100, "packs",
        "Packs on an 80x50 floor, and in proportion on others. A room holds two at most.")
    secondPackRate: float = _row(_S, 0.55, 0, 1, "",
        "The chance that a room with a pack gets a second one.")
    twoFactionRate: float = _row(_S, 0.35, 0, 1, "",
        "The chance that a dungeon has two factions, not one.")
    patrolRate: float = _row(_S, 0.5, 0, 1, "",
        "The chance that a pack patrols, in a room with two or more ways out.")
    chokeRange: int = _row(_S, 6, 0, 20, "squares",
        "A narrow passage this near a room's mouth makes its packs guards.")
    treasureRate: float = _row(_S, 0.4, 0, 1, "",
        "The chance of treasure in a room. Above 0, a boss, goal or locked room always has some.")
    trapsPerFloor: float = _row(_S, 6.0, 0, 100, "traps",
        "Traps tried on an 80x50 floor, and in proportion on others. One in rock is lost.")

    forgetAfter: float = _row(_B, 5.0, 0, 3600, "s",
        "How long a monster keeps after a quarry that it cannot see.")
    simpleChaseRange: int = _row(_B, 10, 0, 1000, "squares",
        "A simple mind closes in on a party this near, walls or not.")
    followRange: float = _row(_B, 9.0, 0, 1000, "m",
        "A hunter this near follows the party when it takes stairs. A guard never does.")
    dozeRange: float = _row(_B, 0.0, 0, 10000, "m",
        "An idle monster farther than this from the party is frozen. 0 is off.")
    noiseRange: float = _row(_B, 15.0, 0, 1000, "m",
        "How far off an idle guard hears a hunt or a fight, and turns to it.")
    guardLeash: float = _row(_B, 12.0, 0, 1000, "m",
        "How far from its post a guard hunts the party.")
    leashInFeud: bool = _row(_B, False, 0, 1, "",
        "Whether guardLeash holds in a feud too.")
    patrolPace: float = _row(_B, 0.45, 0.01, 2, "",
        "A patrol's pace, as a share of its slowest member's.")
    patrolStagger: float = _row(_B, 1.5, 0, 600, "s",
        "The wait between one member of a patrol setting out and the next.")
    patrolGap: float = _row(_B, 2.0, 0, 100, "m",
        "How far short of the one before it a member of a patrol stops.")
    patrolRest: float = _row(_B, 6.0, 0, 3600, "s",
        "How long a patrol rests at each end of its route.")
    routeLimit: int = _row(_B, 60, 1, 10000, "squares",
        "A patrol's walk is cut at this length.")
    lairWakeRange: float = _row(_B, 15.0, 0, 1000, "m",
        "A blow or shot this near wakes a lair, walls or not.")
    lairSleepAfter: float = _row(_B, 120.0, 0, 86400, "s",
        "How long a lair is idle at home before it sleeps again.")
    feudScanSteps: int = _row(_B, 15, 1, 3600, "steps",
        "How often a monster looks for a rival. A second is 60 steps.")
    feudSight: float = _row(_B, 14.0, 0, 1000, "m",
        "How far off a monster sees a rival and starts a feud.")
    feudKeep: float = _row(_B, 22.0, 0, 1000, "m",
        "A foe farther than this is let go.")
    attackEvery: float = _row(_B, 1.0, 0.01, 600, "s",
        "The time between one creature's attacks.")
    reach: float = _row(_B, 1.0, 0, 100, "m",
        "The widest gap between two bodies that a blow crosses.")
    attackerAdvantage: int = _row(_B, 2, -1000, 1000, "",
        "Added to the attacker's roll to hit, unless its bestiary entry has its own.")
    poisonEvery: float = _row(_B, 3.0, 0.01, 600, "s",
        "The time in which poison costs a point of health.")
    poisonSeconds: float = _row(_B, 15.0, 0, 3600, "s",
        "How long poison lasts in a monster. In the party it lasts until it heals.")
    trapDamage: int = _row(_B, 6, 0, 1000, "",
        "The most that a trap costs the party at depth 1. Each depth adds one. 0 is harmless.")
# fmt: on


@dataclass(frozen=True, slots=True)
class Constant:
    """One row of the table."""

    name: str
    default: Value
    stage: Stage
    low: float
    high: float
    unit: str
    meaning: str

    @property
    def span(self) -> str:
        """What it may be, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        low = format_value(self.low)
        span = f"{low} or more" if self.high == math.inf else f"{low} to {format_value(self.high)}"
        span = f"{span} {self.unit}".strip().replace(" %", "%")
        return f"{span}, one for each generation" if isinstance(self.default, tuple) else span

    def checked(self, value: object) -> Value:
        """The value in this constant's own type. Raises InputError if it does not fit."""
        if isinstance(self.default, bool):
            if not isinstance(value, Real) or value not in (True, False):
                raise argument_error(self.name, "true or false", value)
            return bool(value)
        if isinstance(self.default, tuple):
            values = value if isinstance(value, list | tuple) and value else [value]
            if len(values) > limits.GENERATIONS.most:
                raise InputError(f"{self.name} {limits.GENERATIONS.passed(len(values))}")
            return tuple(int(self._number(each)) for each in values)
        number = self._number(value)
        return float(number) if isinstance(self.default, float) else int(number)

    def _number(self, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise argument_error(self.name, f"a number ({self.span})", value)
        number: Any = value
        if not self.low <= number <= min(self.high, _LARGEST):
            span = (
                self.span if number <= _LARGEST or self.high < math.inf else f"{_LARGEST} at most"
            )
            raise InputError(f"{self.name} must be {span}, not {quoted(value).removesuffix('.0')}")
        if not isinstance(self.default, float) and number != int(number):
            raise argument_error(self.name, "a whole number", value)
        return number


DEFAULTS = Constants()
TABLE = {
    row.name: Constant(row.name, getattr(DEFAULTS, row.name), **row.metadata)
    for row in fields(Constants)
}
_BY_FOLDED_NAME = {name.casefold(): constant for name, constant in TABLE.items()}


def format_value(value: Value) -> str:
    """A value as a constants file writes it."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return str(value).lower().removesuffix(".0")


def find(name: str) -> Constant | None:
    """Letter case, spaces and underscores do not matter."""
    return _BY_FOLDED_NAME.get("".join(name.split()).replace("_", "").casefold())


def named(name: str) -> Constant:
    if constant := find(name):
        return constant
    raise InputError(f"no constant is called {name[:60]!r}{did_you_mean(name, TABLE, cutoff=0)}")


def changed(base: Constants, values: Mapping[str, object]) -> Constants:
    """`base` with these values, each checked."""
    checked: dict[str, Any] = {}
    for name, value in values.items():
        if not isinstance(name, str):
            raise argument_error("a constant's name", "text", name)
        constant = named(name)
        checked[constant.name] = constant.checked(value)
    return replace(base, **checked)


def differences(constants: Constants, base: Constants = DEFAULTS) -> dict[str, Value]:
    pairs = ((name, getattr(constants, name)) for name in TABLE)
    return {name: value for name, value in pairs if value != getattr(base, name)}


def only(constants: Constants, *stages: Stage) -> Constants:
    """The defaults but for these stages: equal whenever those stages would come out equal."""
    names = (name for name, constant in TABLE.items() if constant.stage in stages)
    return replace(DEFAULTS, **{name: getattr(constants, name) for name in names})
