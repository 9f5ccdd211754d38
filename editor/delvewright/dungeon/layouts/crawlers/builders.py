"""Runs the builders: crawlers, which lay wall and have children, and jumpers, which lay columns.

Each keeps `minCorrWidth` clear of all else, and a wall only ever joins another piece of wall. So
the walls form no loop, and the halls stay connected without a check.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import PerGeneration
from delvewright.core.dice import Dice, branch, key, percent_roll
from delvewright.core.geometry import HEADINGS, Heading, Square, ahead, left_of, opposite, right_of
from delvewright.dungeon.layouts.crawlers.ground import NO_PIECE, Ground
from delvewright.dungeon.layouts.crawlers.rooms import Rooms, cell_lines

ARROWS = dict(zip(HEADINGS, "↑→↓←", strict=True))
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

    def __post_init__(self) -> None:
        self.root = key(self.identity)
        self.stem = branch(self.root, self.age)

    def grow_older(self) -> None:
        self.age += 1
        self.stem = branch(self.root, self.age)

    def own(self, values: PerGeneration) -> int:
        """Return the value for its generation."""
        return values[self.generation if self.generation < len(values) else -1]

    def chance(self, purpose: str, percent: int) -> bool:
        return percent >= 100 or (percent > 0 and percent_roll(self.stem, purpose) < percent)

    def rolls(self, purpose: str, percents: PerGeneration) -> bool:
        return self.chance(purpose, self.own(percents))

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
    """Runs the builders of one floor, oldest generation first."""

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.site = ground.site
        self.constants = ground.site.constants
        self._living = 0
        self._generations: dict[int, list[Builder]] = {}
        self._actions: list[str] = []

    def run(self, rooms: Rooms) -> None:
        waiting = deque(sorted(self._starters(rooms), key=lambda starter: starter.identity))
        while waiting or self._living:
            starting = min(len(waiting), self.constants.maxCrawlers - self._living)
            for _ in range(starting):
                self._admit(waiting.popleft())
            if starting:
                self.site.end_step(f"Starting crawlers take their places: {starting}")
            generation = min(self._generations)
            for builder in self._generations.pop(generation):
                raise_if_cancelled()
                if self._step(builder):
                    self._schedule(builder)
                else:
                    self._living -= 1
                    self.site.mark(builder.identity, None)
                if self._actions:
                    self._record_step(builder)

    def _note(self, action: str, *values: object) -> None:
        """Keep what a builder did, for the build view."""
        if self.site.is_recording:
            self._actions.append(action.format(*values))

    def _record_step(self, builder: Builder) -> None:
        *earlier, last = self._actions
        actions = f"{', '.join(earlier)} and {last}" if earlier else last
        kind = "jumper" if builder.is_jumper else "crawler"
        self.site.end_step(f"A {kind} of generation {builder.generation} {actions}")
        self._actions = []

    def _admit(self, builder: Builder) -> None:
        self._living += 1
        self._schedule(builder)

    def _schedule(self, builder: Builder) -> None:
        self._generations.setdefault(builder.generation, []).append(builder)
        if self.site.is_recording:
            sign = "J" if builder.is_jumper else ARROWS[builder.forward]
            label = f"{sign}{builder.generation % 10}"
            self.site.mark(builder.identity, builder.at, label, builder.generation)

    def _starters(self, rooms: Rooms) -> Iterator[Builder]:
        """Yield a crawler where each line between cells meets the border, and at some corners."""
        site = self.site
        columns, rows = cell_lines(site)
        for square, outward in site.bounds.edge():
            is_on_line = square[1] in rows[1:-1] if outward[0] else square[0] in columns[1:-1]
            if is_on_line:
                identity = key(site.identity, "border", *square)
                yield self._starter(identity, square, opposite(outward), closed=False)
        off_border = site.bounds.grown(-1)
        for rect, room in rooms.items():
            for across, column in ((-1, rect.left), (1, rect.right)):
                for down, row in ((-1, rect.top), (1, rect.bottom)):
                    identity = key(room.identity, "corner", across, down)
                    dice = Dice(identity, "start")
                    if dice.percent(self.constants.cornerProb) and off_border.holds((column, row)):
                        forward = dice.pick(((across, 0), (0, down)))
                        yield self._starter(identity, (column, row), forward, closed=True)

    def _starter(self, identity: int, at: Square, forward: Heading, *, closed: bool) -> Builder:
        starter = Builder(identity, at, forward, forward, closed)
        if starter.chance("diagonal", self.constants.diagonalProb):
            starter.direction = ahead(forward, starter.sides("swing")[0])
        return starter

    def _step(self, builder: Builder) -> bool:
        """Give a builder its turn. Return whether it lives on."""
        if builder.is_jumper:
            self._jump(builder)
            return False
        constants = self.constants
        margin = max(builder.own(constants.corrWidth), constants.minCorrWidth)
        if builder.generation and not builder.age:
            self._start_open(builder, margin)
        if builder.closed and self._join(builder):
            return False
        space = self.ground.clear_ahead(builder.at, builder.forward, margin) - margin
        length = min(builder.own(constants.stepLength), space)
        if length >= _SHORTEST_STEP:
            self._lay(builder, length)
            self._note("lays {}", length)
            old_forward = builder.forward
            self._turn_by_chance(builder)
            self._breed(builder, old_forward)
        else:
            for turn in builder.allowed_turns():
                if self.ground.clear_ahead(builder.at, turn, margin) - margin >= _SHORTEST_STEP:
                    builder.forward = turn
                    self._note("turns away, to keep {} clear", margin)
                    break
            else:
                self._note("dies, with no way to keep {} clear", margin)
                return False
        builder.grow_older()
        lives = builder.age < builder.own(constants.maxAge)
        if not lives:
            self._note("dies at maxAge {}", builder.age)
        return lives

    def _start_open(self, child: Builder, margin: int) -> None:
        if not child.rolls("open start", self.constants.openStartProb):
            return
        if self.ground.clear_ahead(child.at, child.forward, margin) >= 2 * margin + 3:
            child.at = ahead(child.at, child.forward, margin + 1)
            self.ground.lay_wall(child.at, self.ground.new_piece())
            self._note("leaves a gap")

    def _join(self, crawler: Builder) -> bool:
        length = self.ground.clear_ahead(crawler.at, crawler.forward, self.constants.minCorrWidth)
        if not 1 <= length <= self.constants.joinDist:
            return False
        own = self.ground.piece_at(crawler.at)
        other = self.ground.piece_at(ahead(crawler.at, crawler.forward, length + 1))
        if other in (NO_PIECE, own):
            return False
        self._lay(crawler, length)
        self.ground.pieces.unite(own, other)
        self._note("joins a wall {} ahead, within joinDist {}", length, self.constants.joinDist)
        return True

    def _lay(self, crawler: Builder, length: int) -> None:
        piece = self.ground.piece_at(crawler.at)
        for _ in range(length):
            crawler.at = ahead(crawler.at, crawler.forward)
            self.ground.lay_wall(crawler.at, piece)

    def _turn_by_chance(self, crawler: Builder) -> None:
        turns = crawler.rolls("turn", self.constants.changeDirProb)
        if crawler.generation == 0 and crawler.forward == crawler.direction:
            turns = turns and crawler.chance("stray", self.constants.chDirOnStraight)
        if turns:
            crawler.forward = crawler.allowed_turns()[0]
            self._note("turns")

    def _breed(self, parent: Builder, old_forward: Heading) -> None:
        constants = self.constants
        has_turned = parent.forward != old_forward
        odds = constants.turnSpawnProb if has_turned else constants.straightSpawnProb
        if parent.rolls("child", odds):
            at_turn = [opposite(parent.forward), old_forward]
            headings = at_turn if has_turned else parent.sides("children")
            self._bear(parent, "first", headings[0])
            if parent.rolls("twin", constants.doubleSpawnProb):
                self._bear(parent, "second", headings[1])

    def _bear(self, parent: Builder, which: str, forward: Heading) -> None:
        constants = self.constants
        identity = branch(parent.stem, which)
        child = Builder(identity, parent.at, forward, forward, generation=parent.generation + 1)
        child.is_jumper = child.chance("jumper", parent.own(constants.jumperProb))
        if self._living >= constants.maxCrawlers:
            self.site.counts["abortedJumpers" if child.is_jumper else "abortedCrawlers"] += 1
            self._note("loses a child to maxCrawlers {}", constants.maxCrawlers)
            return
        child.closed = child.rolls("closed", constants.closedProb)
        if child.rolls("wanders", constants.noDirectionProb):
            child.direction = None
        self._admit(child)
        self._note("bears a {}", "jumper" if child.is_jumper else "crawler")

    def _jump(self, jumper: Builder) -> None:
        gap = self.constants.minCorrWidth
        room_for = (self.ground.clear_ahead(jumper.at, jumper.forward, gap) - gap) // (gap + 1)
        if room_for < _SHORTEST_COLONNADE:
            self._note("finds no room for a row of columns")
            return
        columns = min(room_for, self.constants.jumperLife)
        for hop in range(1, columns + 1):
            self.ground.put(ahead(jumper.at, jumper.forward, hop * (gap + 1)), terrain.COLUMN)
        self._note("lays a row of {}, within jumperLife {}", columns, self.constants.jumperLife)
