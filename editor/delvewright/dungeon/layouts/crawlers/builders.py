"""The builders. A Crawler lays wall as it walks and has children; a Jumper lays one row of columns.

Each keeps `minCorrWidth` clear of all else, and a wall only ever joins another piece of wall. So
the walls form no loop, and the halls stay connected without a check.
"""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants, PerGeneration
from delvewright.core.dice import Dice, branch, key, percent_roll
from delvewright.core.geometry import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    Heading,
    Square,
    ahead,
    left_of,
    opposite,
    right_of,
)
from delvewright.dungeon.floor import Aborted
from delvewright.dungeon.layouts.crawlers.rooms import Shell, cell_lines
from delvewright.dungeon.layouts.journal import Head
from delvewright.dungeon.layouts.site import Site

_SHORTEST_STEP = 2
_SHORTEST_COLONNADE = 3


@dataclass(slots=True)
class Builder:
    identity: int
    at: Square
    forward: Heading
    direction: Heading | None
    """Its course, which may be diagonal. None wanders."""
    closed: bool = False
    generation: int = 0
    is_jumper: bool = False
    age: int = 0
    root: int = 0
    stem: int = 0
    """What the rolls of its life, and of this age, are keyed by."""

    @property
    def head(self) -> Head:
        return Head(self.at, self.forward, self.generation, self.is_jumper)

    def __post_init__(self) -> None:
        self.root = key(self.identity)
        self.stem = branch(self.root, self.age)

    def grow_older(self) -> None:
        self.age += 1
        self.stem = branch(self.root, self.age)

    def stat(self, values: PerGeneration) -> int:
        return values[self.generation if self.generation < len(values) else -1]

    def chance(self, purpose: str, percent: int) -> bool:
        return percent >= 100 or (percent > 0 and percent_roll(self.stem, purpose) < percent)

    def rolls(self, purpose: str, percents: PerGeneration) -> bool:
        return self.chance(purpose, self.stat(percents))

    def sides(self, purpose: str) -> list[Heading]:
        sides = [left_of(self.forward), right_of(self.forward)]
        return sides[::-1] if self.chance(purpose, 50) else sides

    def allowed_turns(self) -> list[Heading]:
        if self.direction is None or self.direction == self.forward:
            return self.sides("side")
        across, down = self.direction
        sides = left_of(self.forward), right_of(self.forward)
        return [side for side in sides if side[0] * across + side[1] * down > 0]


class Crew:
    """Runs the builders of one floor, and keeps count of what they did."""

    def __init__(self, site: Site, constants: Constants) -> None:
        self.site, self.constants = site, constants
        self.living = 0
        self.most_living = 0
        self.joins: list[int] = []
        """The length of each join."""
        self.tally: Counter[str] = Counter()
        self._generations: dict[int, list[Builder]] = {}

    @property
    def aborted(self) -> Aborted:
        return Aborted(self.tally["aborted crawlers"], self.tally["aborted jumpers"])

    def run(self, shells: Sequence[Shell]) -> None:
        waiting = deque(sorted(self._starters(shells), key=lambda starter: starter.identity))
        while waiting or self.living:
            raise_if_cancelled()
            living = self.living
            while waiting and self.living < self.constants.maxCrawlers:
                self._admit(waiting.popleft())
            if self.living > living:
                self.site.tell(f"Starting crawlers take their places: {self.living - living}")
            generation = min(self._generations)
            for builder in self._generations.pop(generation):
                if lives := self._step(builder):
                    self._generations.setdefault(generation, []).append(builder)
                else:
                    self.living -= 1
                if journal := self.site.journal:
                    journal.heads.append((builder.identity, builder.head if lives else None))
                    kind = "jumper" if builder.is_jumper else "crawler"
                    journal.close_step(f"A {kind} of generation {generation}")

    def _tell(self, doing: str, *facts: object) -> None:
        if self.site.journal:
            self.site.journal.doings.append(doing.format(*facts))

    def _admit(self, builder: Builder) -> None:
        self._generations.setdefault(builder.generation, []).append(builder)
        self.living += 1
        self.most_living = max(self.most_living, self.living)
        if self.site.journal:
            self.site.journal.heads.append((builder.identity, builder.head))

    def _starters(self, shells: Sequence[Shell]) -> Iterator[Builder]:
        site = self.site
        columns, rows = cell_lines(site)
        ends = [((column, 0), SOUTH) for column in columns[1:-1]]
        ends += [((column, site.height - 1), NORTH) for column in columns[1:-1]]
        ends += [((0, row), EAST) for row in rows[1:-1]]
        ends += [((site.width - 1, row), WEST) for row in rows[1:-1]]
        for square, inward in ends:
            yield self._starter(key(site.identity, "border", *square), square, inward, closed=False)
        off_border = site.bounds.grown(-1)
        for shell in shells:
            for across, column in ((WEST, shell.rect.left), (EAST, shell.rect.right)):
                for down, row in ((NORTH, shell.rect.top), (SOUTH, shell.rect.bottom)):
                    identity = key(shell.identity, "corner", across[0], down[1])
                    dice = Dice(identity, "start")
                    if dice.percent(self.constants.cornerProb) and off_border.holds((column, row)):
                        forward = dice.pick((across, down))
                        yield self._starter(identity, (column, row), forward, closed=True)

    def _starter(self, identity: int, at: Square, forward: Heading, *, closed: bool) -> Builder:
        starter = Builder(identity, at, forward, forward, closed)
        if starter.chance("diagonal", self.constants.diagonalProb):
            starter.direction = ahead(forward, starter.sides("swing")[0])
        return starter

    def _step(self, builder: Builder) -> bool:
        """Whether it lives on."""
        if builder.is_jumper:
            self._jump(builder)
            return False
        constants, free = self.constants, self.site.free
        margin = max(builder.stat(constants.corrWidth), constants.minCorrWidth)
        if builder.generation and not builder.age:
            self._start_open(builder, margin)
        if builder.closed and self._join(builder):
            return False
        space = free(builder.at, builder.forward, margin) - margin
        length = min(builder.stat(constants.stepLength), space)
        if length >= _SHORTEST_STEP:
            self._lay(builder, length)
            self._tell("lays {}", length)
            old_forward = builder.forward
            self._turn_by_chance(builder)
            self._breed(builder, old_forward)
        else:
            for turn in builder.allowed_turns():
                if free(builder.at, turn, margin) - margin >= _SHORTEST_STEP:
                    builder.forward = turn
                    self._tell("turns away, to keep {} clear", margin)
                    break
            else:
                self._tell("dies, with no way to keep {} clear", margin)
                return False
        builder.grow_older()
        if not (lives := builder.age < builder.stat(constants.maxAge)):
            self._tell("dies at maxAge {}", builder.age)
        return lives

    def _start_open(self, child: Builder, margin: int) -> None:
        if not child.rolls("open start", self.constants.openStartProb):
            return
        if self.site.free(child.at, child.forward, margin) >= 2 * margin + 3:
            child.at = ahead(child.at, child.forward, margin + 1)
            self.site.lay_wall(child.at, self.site.new_piece())
            self._tell("leaves a gap")

    def _join(self, crawler: Builder) -> bool:
        length = self.site.free(crawler.at, crawler.forward, self.constants.minCorrWidth)
        if not 1 <= length <= self.constants.joinDist:
            return False
        own = self._piece_of(crawler)
        other = self.site.piece_at(ahead(crawler.at, crawler.forward, length + 1))
        if other is None or other == own:
            return False
        self._lay(crawler, length)
        self.site.unite(own, other)
        self.joins.append(length)
        self._tell("joins a wall {} ahead, within joinDist {}", length, self.constants.joinDist)
        return True

    def _piece_of(self, crawler: Builder) -> int:
        piece = self.site.piece_at(crawler.at)
        assert piece is not None, "a crawler always stands on plain wall"
        return piece

    def _lay(self, crawler: Builder, length: int) -> None:
        piece = self._piece_of(crawler)
        for _ in range(length):
            crawler.at = ahead(crawler.at, crawler.forward)
            self.site.lay_wall(crawler.at, piece)

    def _turn_by_chance(self, crawler: Builder) -> None:
        turns = crawler.rolls("turn", self.constants.changeDirProb)
        if crawler.generation == 0 and crawler.forward == crawler.direction:
            turns = turns and crawler.chance("stray", self.constants.chDirOnStraight)
            self.tally["builds on course"] += 1
            self.tally["turns off course"] += turns
        if turns:
            crawler.forward = crawler.allowed_turns()[0]
            self._tell("turns")

    def _breed(self, parent: Builder, old_forward: Heading) -> None:
        constants = self.constants
        has_turned = parent.forward != old_forward
        odds = constants.turnSpawnProb if has_turned else constants.straightSpawnProb
        if parent.rolls("child", odds):
            headings = (
                [opposite(parent.forward), old_forward] if has_turned else parent.sides("children")
            )
            self._bear(parent, "first", headings[0])
            if parent.rolls("twin", constants.doubleSpawnProb):
                self._bear(parent, "second", headings[1])

    def _bear(self, parent: Builder, which: str, forward: Heading) -> None:
        constants = self.constants
        identity = branch(parent.stem, which)
        child = Builder(identity, parent.at, forward, forward, generation=parent.generation + 1)
        child.is_jumper = child.chance("jumper", parent.stat(constants.jumperProb))
        if self.living >= constants.maxCrawlers:
            self.tally["aborted jumpers" if child.is_jumper else "aborted crawlers"] += 1
            self._tell("loses a child to maxCrawlers {}", constants.maxCrawlers)
            return
        child.closed = child.rolls("closed", constants.closedProb)
        if child.rolls("wanders", constants.noDirectionProb):
            child.direction = None
        self._admit(child)
        self._tell("bears a {}", "jumper" if child.is_jumper else "crawler")

    def _jump(self, jumper: Builder) -> None:
        gap = self.constants.minCorrWidth
        room_for = (self.site.free(jumper.at, jumper.forward, gap) - gap) // (gap + 1)
        if room_for < _SHORTEST_COLONNADE:
            self._tell("finds no room for a row of columns")
            return
        columns = min(room_for, self.constants.jumperLife)
        for hop in range(1, columns + 1):
            self.site.put(ahead(jumper.at, jumper.forward, hop * (gap + 1)), terrain.COLUMN)
        self._tell("lays a row of {}, within jumperLife {}", columns, self.constants.jumperLife)
