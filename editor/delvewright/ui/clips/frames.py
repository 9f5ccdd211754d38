"""Draws the frames of a clip with the floor pane's own camera, map, roster and log."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.geometry import Rect, Square
from delvewright.core.text import printable
from delvewright.sim.clock import STEPS_PER_SECOND, stamp
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.world import Level
from delvewright.ui.map import camera
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.moment import MomentPainter, squares_in_view
from delvewright.ui.map.view import banner_line, with_banner
from delvewright.ui.map.zoom import CLOSE_UP, SQUARES, Zoom
from delvewright.ui.panes.floor.director import Director, squares_round
from delvewright.ui.panes.floor.event_log import LogFilter, LogLine, draw_line, lines_of
from delvewright.ui.panes.floor.roster import draw_entry, entries_of
from delvewright.ui.theme import colours
from delvewright.ui.widgets.virtual_list import TextRun

FRAMES_PER_SECOND = 10
_MOST_MAP = (88, 24)
_LEAST_MAP = (48, 12)
_ROSTER_WIDTH = 32
_LOG_ROWS = 4
_ON_MAP = colours.text_style(colours.TEXT, colours.NIGHT)
_ON_PANEL = colours.text_style(colours.TEXT, colours.PANEL)

Frame = list[Strip]


class Take(NamedTuple):
    """Says what to record."""

    timeline: Timeline
    """It is played, so it must be the clip's own."""
    steps: range
    painter: MomentPainter
    floor: int | None = None
    """With None, the party's floor, or else the first."""


def _strip(runs: Sequence[TextRun], width: int) -> Strip:
    styled = ((run, Style.null()) if isinstance(run, str) else run for run in runs)
    segments = (Segment(printable(text), _ON_PANEL + style) for text, style in styled)
    return Strip(segments).crop_extend(0, width, _ON_PANEL)


class _FramePainter:
    def __init__(self, take: Take) -> None:
        self._take = take
        self._director = Director()
        self._middle: Square | None = None
        floors = [level.floor for level in take.timeline.world.levels]
        size = max(floor.width for floor in floors), max(floor.height for floor in floors)
        self._zoom: Zoom = CLOSE_UP if CLOSE_UP.shows_whole(size, _MOST_MAP) else SQUARES
        extent = self._zoom.extent(*size)
        self._width, self._height = map(max, _LEAST_MAP, map(min, _MOST_MAP, extent))

    def frame(self) -> Frame:
        timeline, _, painter, number = self._take
        world = timeline.world
        level = world.party.level if world.party and not number else world.levels[(number or 1) - 1]
        subject = self._director.subject(timeline, level)
        view = self._aimed(level, squares_round(subject) if subject else [])
        marks = Marks(painter.terrain(level), self._zoom)
        picture = painter.paint(timeline, level, marks, squares_in_view(self._zoom, view), None)
        rows = list(self._map_rows(level, marks, view))
        if picture.banner:
            line = banner_line(self._zoom, view, subject.square if subject else None)
            rows[line] = with_banner(rows[line], picture.banner)
        entries = entries_of(picture.tokens.cell_of, len(rows))
        roster = [draw_entry(entry, _ROSTER_WIDTH, painter.by_role) for entry in entries]
        roster += [()] * len(rows)
        beside = (
            Strip.join([row, _strip(runs, _ROSTER_WIDTH)])
            for row, runs in zip(rows, roster, strict=False)
        )
        return [self._title(level), *beside, *self._log_rows(level)]

    def _aimed(self, level: Level, squares: Sequence[Square]) -> Rect:
        floor = level.floor
        self._middle = self._middle or next(iter(squares), (floor.width // 2, floor.height // 2))
        if squares:
            self._middle = (
                camera.new_middle(self._zoom, self._view(level, self._middle), squares)
                or self._middle
            )
        return self._view(level, self._middle)

    def _view(self, level: Level, middle: Square) -> Rect:
        """Return the cells in view. A floor that is smaller than the view lies in its middle."""
        size = self._width, self._height
        extent = self._zoom.extent(level.floor.width, level.floor.height)
        wanted = camera.top_left(self._zoom, middle, size)
        left, top = (
            max(0, min(start, whole - shown)) if whole > shown else (whole - shown) // 2
            for start, whole, shown in zip(wanted, extent, size, strict=True)
        )
        return Rect(left, top, *size)

    def _map_rows(self, level: Level, marks: Marks, view: Rect) -> Iterator[Strip]:
        picture = Rect(0, 0, *self._zoom.extent(level.floor.width, level.floor.height))
        for row in range(view.top, view.bottom + 1):
            columns = range(view.left, view.right + 1)
            cells = (
                marks.cell(x, row) if picture.holds((x, row)) else (" ", _ON_MAP) for x in columns
            )
            runs = groupby(cells, itemgetter(1))
            yield Strip(Segment("".join(map(itemgetter(0), run)), style) for style, run in runs)

    def _title(self, level: Level) -> Strip:
        world = self._take.timeline.world
        name = (
            f" {world.dungeon.sheet.name or 'A dungeon'}",
            colours.text_style(colours.TORCH, bold=True),
        )
        floor = f" · floor {level.floor.number} of {len(world.levels)}" if world.levels[1:] else ""
        return _strip([name, floor, f" · {stamp(world.clock)}"], self._width + _ROSTER_WIDTH)

    def _log_rows(self, level: Level) -> list[Strip]:
        timeline = self._take.timeline
        width = self._width + _ROSTER_WIDTH
        number = level.floor.number
        lines: list[LogLine] = []
        for event in reversed(timeline.log):
            if event.step <= timeline.world.clock and LogFilter().passes(event, number):
                lines[:0] = lines_of(timeline.world, event, width - 1, number)
                if len(lines) >= _LOG_ROWS:
                    break
        rows = [_strip([" ", *draw_line(timeline.world, line)], width) for line in lines]
        return rows[-_LOG_ROWS:] + [_strip([], width)] * (_LOG_ROWS - len(rows))


def frames_of(take: Take) -> Iterator[Frame]:
    painter = _FramePainter(take)
    for step in take.steps[:: STEPS_PER_SECOND // FRAMES_PER_SECOND]:
        raise_if_cancelled()
        take.timeline.seek(step)
        yield painter.frame()
