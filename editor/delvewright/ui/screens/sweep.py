"""The sweep screen: is a change real, or the luck of one seed?"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from delvewright.analysis.sweep import Group, sweep
from delvewright.analysis.variations import name_of, parse_seeds
from delvewright.core.text import pluralise
from delvewright.dungeon.measures import STATS
from delvewright.ui.screens.batch import BatchScreen, Work
from delvewright.ui.screens.charts import Axis, histogram, interval
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.rows import Piece, Rows

_OUTLIERS = 2
_TALLEST = 18
_MUTED = text_style(colours.MUTED)


class _Floor(NamedTuple):
    group: Group
    seed: int
    value: float
    end: str = ""


class _Line(NamedTuple):
    pieces: Sequence[Piece]
    group: Group | None = None
    """Whose bars are on it."""


class SweepScreen(BatchScreen[list[Group]]):
    NAME = "Sweep"
    HINT = "Enter runs it. Leave Vary empty to see the spread as it is."

    def __init__(self) -> None:
        super().__init__()
        self.number = 1
        self._seeds = Input("1-200", compact=True, id="seeds")
        self._stats: Rows[str] = Rows(self._draw_stat, "", "stats")
        self._outliers: Rows[_Floor] = Rows(
            self._draw_outlier, " All floors are alike.", "outliers"
        )
        self._outliers.border_title = "Outliers: enter opens"
        self._chart: Rows[_Line] = Rows(lambda line, _: line.pieces, "", "chart")
        self._chart.can_focus = False
        self._axis: Axis | None = None

    def fields(self) -> Iterable[tuple[str, Input]]:
        return [("Seeds", self._seeds)]

    def compose_results(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="batch-side"):
                yield self._stats
                yield self._outliers
            yield self._chart

    def plan_work(self) -> tuple[str, Work[list[Group]]]:
        seeds = parse_seeds(self._seeds.value)
        settings = self.settings(len(seeds))
        work = partial(sweep, self.recipe, self.number, seeds, settings)
        return pluralise(len(seeds) * len(settings), "floor"), work

    def show_result(self, result: list[Group]) -> None:
        names = list(STATS)
        first_real = next(filter(self._is_real, names), names[0])
        self._stats.show(names, names.index(first_real))
        self._show_stat()
        self._stats.focus()

    def _is_real(self, name: str) -> bool:
        return any(group.summaries[name].change_is_real for group in self.result or ())

    @property
    def _stat(self) -> str:
        return self._stats.items[self._stats.cursor or 0]

    def _draw_stat(self, name: str, width: int) -> Sequence[Piece]:
        groups, stat = self.result or [], STATS[name]
        ends = dict.fromkeys((0, len(groups) - 1))
        means = "→".join(stat.format(groups[n].summaries[name].estimate.mean, 1) for n in ends)
        mark = ("*", text_style(colours.TORCH, bold=True)) if self._is_real(name) else (" ", _MUTED)
        return mark, (stat.label.ljust(width - len(means) - 2), text_style()), (means, _MUTED)

    def _draw_outlier(self, floor: _Floor, width: int) -> Sequence[Piece]:
        value = f" {floor.end} {STATS[self._stat].format(floor.value)} "
        setting = " ".join(each.partition("=")[2] for each in name_of(floor.group.setting).split())
        at = f" at {setting}" if setting else ""
        return (value, text_style(bold=True)), (f"seed {floor.seed}", text_style()), (at, _MUTED)

    def _floors(self, group: Group) -> list[_Floor]:
        pairs = zip(group.seeds, group.values[self._stat], strict=True)
        return sorted((_Floor(group, *pair) for pair in pairs), key=lambda floor: floor.value)

    def _show_stat(self) -> None:
        outliers: list[_Floor] = []
        for floors in map(self._floors, self.result or ()):
            if floors[0].value == floors[-1].value:
                continue
            outliers += (floor._replace(end="▲") for floor in floors[: -_OUTLIERS - 1 : -1])
            outliers += (floor._replace(end="▼") for floor in floors[:-_OUTLIERS][:_OUTLIERS])
        self._outliers.show(outliers, 0)
        real = " * marks a real change." * (len(self.result or ()) > 1)
        self.status.say(STATS[self._stat].meaning, (real, colours.MUTED))
        self.on_resize()

    def on_resize(self) -> None:
        if self.result:
            self.call_after_refresh(lambda: self._chart.show(list(self._chart_lines())))

    def _chart_lines(self) -> Iterator[_Line]:
        groups, name, stat = self.result or [], self._stat, STATS[self._stat]
        width, height = self._chart.size
        everything = [value for group in groups for value in group.values[name]]
        self._axis = axis = Axis.over(everything, width - 2)
        counts = [axis.counts(group.values[name]) for group in groups]
        tall = max(2, min(_TALLEST, (height - 1) // len(groups) - 3))
        for group, own in zip(groups, counts, strict=True):
            summary = group.summaries[name]
            mean, low, high = (stat.format(each, 1) for each in summary.estimate)
            title = f"{name_of(group.setting) or stat.label}  "
            yield _Line(
                [
                    (title, text_style(bold=True)),
                    (mean, text_style(colours.TORCH)),
                    (f" ({low} to {high})", _MUTED),
                ]
            )
            yield _Line(self._verdict(group))
            for bars in histogram(own, max(map(max, counts)), axis, tall):
                yield _Line([(bars, text_style(colours.FACTIONS[1]))], group)
            before, marked, after = interval(summary.estimate, axis)
            yield _Line([(before, _MUTED), (marked, text_style(colours.TORCH)), (after, _MUTED)])
        least, most = stat.format(min(everything)), stat.format(max(everything))
        yield _Line([(least + f" {most}".rjust(axis.width - len(least)) * (least != most), _MUTED)])

    def _verdict(self, group: Group) -> Sequence[Piece]:
        summary, stat = group.summaries[self._stat], STATS[self._stat]
        if summary.change is None:
            return [
                (f"{pluralise(len(group.seeds), 'floor')}; mean, with its 95% interval", _MUTED)
            ]
        change, low, high = (stat.format(each, 2, signed=True) for each in summary.change)
        if summary.change_is_real:
            return [
                (f"{change} is real", text_style(colours.GOOD)),
                (f" ({low} to {high})", _MUTED),
            ]
        told = f"{change} may be luck ({low} to {high})" if any(summary.change) else "no change"
        return [(told, _MUTED)]

    @on(Rows.Picked, "#stats")
    def _picked_stat(self, event: Rows.Picked) -> None:
        self._show_stat()
        if event.firmly and not event.column:
            self._outliers.focus()

    @on(Rows.Picked, "#outliers")
    def _picked_outlier(self, event: Rows.Picked) -> None:
        if event.firmly:
            floor = event.item
            self.open(floor.seed, floor.group.setting)

    @on(Rows.Picked, "#chart")
    def _picked_bar(self, event: Rows.Picked) -> None:
        self._chart.cursor = None
        if (group := event.item.group) and (axis := self._axis):
            under = event.column // axis.bar
            for floor in [each for each in self._floors(group) if axis.bin_of(each.value) == under][
                :1
            ]:
                self.open(floor.seed, group.setting)
