"""Shows a sweep, which tells a real change from the luck of one seed."""

from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import wrap
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from delvewright.analysis.feuds import FEUD_SECONDS, FEUD_STATS
from delvewright.analysis.figures import stat_called
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.sweep import SweepGroup, run_sweep
from delvewright.analysis.variations import label_of, parse_seeds
from delvewright.analysis.wants import check_floor_wants, needs_play, parse_wants
from delvewright.core.text import pluralise
from delvewright.ui.screens.answers import ShowFloor
from delvewright.ui.screens.batch import Work
from delvewright.ui.screens.charts import Axis, filled_bar, histogram, interval, scale
from delvewright.ui.screens.scatter import ScatterPlot
from delvewright.ui.screens.varying import VaryingScreen, setting_label
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import BOLD_TEXT, MUTED_TEXT, text_style
from delvewright.ui.widgets.dialogs import Picker
from delvewright.ui.widgets.labels import Chip
from delvewright.ui.widgets.text_box import TextBox
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList

_OUTLIERS_AN_END = 2
_TALLEST_HISTOGRAM = 18
_FEUDS_HELP = f"Each floor is also played for {FEUD_SECONDS} s with no party, to count its feuds."
_NO_FEUD = "No floor has a feud."
_WANTS = "the wants"
"""Heads the list of statistics, when there are wants."""
_NO_PLOT = "none: show the histogram"
_MEAN = text_style(colours.TORCH)


class _Sample(NamedTuple):
    group: SweepGroup
    seed: int
    value: float
    arrow: str = ""


class _ChartLine(NamedTuple):
    runs: Sequence[TextRun]
    bars_of: SweepGroup | None = None


class SweepScreen(VaryingScreen[SweepGroup]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f7", "plot", "Plot"),
        Binding("f8", "switch_feuds", "Feuds"),
    ]
    NAME = "Sweep"
    HINT = "Enter runs it. Leave Vary empty to see the spread as it is."

    def __init__(self) -> None:
        self._seeds = TextBox("1-200", compact=True, id="seeds")
        example = "a range for each floor's figures, such as rooms=14..16 deadEnds=..3"
        self._wants = TextBox(placeholder=example, compact=True, id="wants", classes="long")
        super().__init__([("Seeds", self._seeds)], [("Want ", self._wants)])
        self._scatter = ScatterPlot()
        self._scatter.display = False
        self._plotted_against: str | None = None
        self._stats = VirtualList(self._draw_stat, "", "stats")
        self._outliers = VirtualList(self._draw_outlier, "", "outliers")
        self._chart: VirtualList[_ChartLine] = VirtualList(lambda line, _: line.runs, "", "chart")
        self._chart.can_focus = False
        self._axis: Axis | None = None
        self._plays_feuds = False
        self._feuds = Chip("○ Feuds", "switch_feuds", _FEUDS_HELP, id="feuds")

    @property
    def typed_wants(self) -> str:
        return self._wants.value

    def suggest_wants(self, text: str) -> None:
        self._wants.value = text

    def compose_switches(self) -> ComposeResult:
        yield self._feuds

    def action_switch_feuds(self) -> None:
        self._plays_feuds = not self._plays_feuds
        self._feuds.set_text("● Feuds" if self._plays_feuds else "○ Feuds")
        if not self.is_busy:
            self.say(_FEUDS_HELP if self._plays_feuds else self.HINT, colours.MUTED)

    def compose_results(self) -> ComposeResult:
        with Horizontal():
            yield Vertical(self._stats, self._outliers, id="batch-side")
            yield self._chart
            yield self._scatter

    def plan_work(self) -> tuple[str, Work[list[SweepGroup]]]:
        seeds = parse_seeds(self._seeds.value)
        settings = self.settings(len(seeds))
        wants = parse_wants(self._wants.value, self.recipe.factions)
        check_floor_wants(wants)
        work = partial(run_sweep, self.recipe, self.number, seeds, settings, wants=wants)
        if self._plays_feuds or needs_play(wants):
            work = partial(work, feud_seconds=FEUD_SECONDS)
        return pluralise(len(seeds) * len(settings), "floor"), work

    def show_result(self, result: list[SweepGroup]) -> None:
        names = sorted(result[0].values, key=lambda name: name not in FEUD_STATS)
        first = next(filter(self._change_is_real, names), names[0])
        if result[0].want:
            first = _WANTS
            names.insert(0, _WANTS)
        if self._plotted_against not in names:
            self._plotted_against = None
        self._stats.show(names, names.index(first))
        self._show_stat()
        self._stats.focus()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "plot" or bool(self.result)

    def action_plot(self) -> None:
        """Ask which figure to plot against the one that is chosen in the list."""

        def plot(label: str | None) -> None:
            if label:
                self._plotted_against = names[label]
                self._show_stat()
                self.call_after_refresh((self._scatter if names[label] else self._stats).focus)

        if self._stat == _WANTS:
            self._stats.show(self._stats.items, 1)
        others = (name for name in self._stats.items if name not in (_WANTS, self._stat))
        names = {stat_called(name).label: name for name in others} | {_NO_PLOT: None}
        question = f"Plot {stat_called(self._stat).label} against:"
        self.app.push_screen(Picker(question, list(names), "Plot"), plot)

    def clear_result(self) -> None:
        for part in (self._stats, self._outliers, self._chart):
            part.show([])
        self._outliers.empty = ""
        self._scatter.display = False

    def basis_of(self, recipe: Recipe) -> object:
        return super().basis_of(recipe.with_seed(0)), self.number

    @property
    def _stat(self) -> str:
        return self._stats.items[self._stats.cursor or 0]

    def _change_is_real(self, name: str) -> bool:
        summaries = (group.stats.get(name) for group in self.groups)
        return any(summary and summary.change_is_real for summary in summaries)

    def _draw_stat(self, name: str, width: int) -> Sequence[TextRun]:
        first_and_last = self.groups[:1] + self.groups[1:][-1:]
        means = "→".join(_mean_of(group, name) for group in first_and_last)
        mark = "*" if self._change_is_real(name) else " "
        label = (name if name == _WANTS else stat_called(name).label).ljust(width - len(means) - 2)
        return (mark, _MEAN + BOLD_TEXT), label, (means, MUTED_TEXT)

    def _draw_outlier(self, sample: _Sample, width: int) -> Sequence[TextRun]:
        value = f" {sample.arrow} "
        if self._stat != _WANTS:
            value += f"{stat_called(self._stat).format(sample.value)} "
        setting = setting_label(sample.group.set)
        return (value, BOLD_TEXT), f"seed {sample.seed}", (setting, MUTED_TEXT)

    def _sorted_samples(self, group: SweepGroup) -> list[_Sample]:
        pairs = group.samples(self._stat).items()
        return sorted((_Sample(group, *pair) for pair in pairs), key=lambda sample: sample.value)

    def _show_stat(self) -> None:
        against = None if self._stat == _WANTS else self._plotted_against
        self._scatter.display = bool(against)
        self._chart.display = not against
        if against:
            self._scatter.plot(self.groups, self._stat, against)
        if self._stat == _WANTS:
            self._list_passing_seeds()
        else:
            self._list_outliers()
        self.on_resize()

    def _list_passing_seeds(self) -> None:
        passing = [
            _Sample(group, seed, 1, "✓")
            for group in self.groups
            for seed in (group.want.seeds if group.want else ())
        ]
        self._outliers.border_title = "Passing: enter opens"
        self._outliers.empty = " No seed passes."
        self._outliers.show(passing, 0)
        self.say("The share of floors that meet every want. Tune looks for better constants.")

    def _list_outliers(self) -> None:
        outliers: list[_Sample] = []
        for samples in map(self._sorted_samples, self.groups):
            if samples and samples[0].value != samples[-1].value:
                highest = reversed(samples[-_OUTLIERS_AN_END:])
                lowest = samples[:-_OUTLIERS_AN_END][:_OUTLIERS_AN_END]
                outliers += (sample._replace(arrow="▲") for sample in highest)
                outliers += (sample._replace(arrow="▼") for sample in lowest)
        self._outliers.border_title = "Outliers: enter opens"
        self._outliers.empty = " All floors are alike."
        self._outliers.show(outliers, 0)
        key = " * marks a real change." if len(self.groups) > 1 else ""
        self.status.set_text(stat_called(self._stat).meaning, (key, colours.MUTED), layout=True)

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self._chart.show(list(self._chart_lines())))

    def _chart_lines(self) -> Iterator[_ChartLine]:
        if not self.result:
            return
        if self._stat == _WANTS:
            yield from map(_ChartLine, _want_lines(self.result, self._chart.size.width - 1))
            return
        stat = stat_called(self._stat)
        width, height = self._chart.size
        samples = [list(group.samples(self._stat).values()) for group in self.result]
        if not (values := [value for each in samples for value in each]):
            yield _ChartLine([(_NO_FEUD, MUTED_TEXT)])
            return
        axis = self._axis = Axis.over(values, width - 2)
        counts = list(map(axis.counts, samples))
        bar_height = max(2, min(_TALLEST_HISTOGRAM, (height - 1) // len(self.result) - 3))
        for group, own_counts in zip(self.result, counts, strict=True):
            title = f"{label_of(group.set) or stat.label}  ", BOLD_TEXT
            if self._stat not in group.stats:
                yield _ChartLine([title, (_NO_FEUD, MUTED_TEXT)])
                continue
            estimate = group.stats[self._stat].estimate
            mean, low, high = (stat.format(value, 1) for value in estimate)
            yield _ChartLine([title, (mean, _MEAN), (f" ({low} to {high})", MUTED_TEXT)])
            yield _ChartLine(self._verdict(group))
            for bars in histogram(own_counts, max(map(max, counts)), axis, bar_height):
                yield _ChartLine([(bars, text_style(colours.FACTIONS[1]))], group)
            before, marked, after = interval(estimate, axis)
            yield _ChartLine([(before, MUTED_TEXT), (marked, _MEAN), (after, MUTED_TEXT)])
        least, most = ((value, stat.format(value)) for value in (min(values), max(values)))
        yield _ChartLine([(scale(axis, least, most), MUTED_TEXT)])

    def _verdict(self, group: SweepGroup) -> Sequence[TextRun]:
        summary = group.stats[self._stat]
        if summary.change is None:
            floors = pluralise(len(group.samples(self._stat)), "floor")
            return [(f"{floors}; mean, with its 95% interval", MUTED_TEXT)]
        stat = stat_called(self._stat)
        change, low, high = (stat.format(value, 2, signed=True) for value in summary.change)
        bounds = f" ({low} to {high})"
        if summary.change_is_real:
            return [(f"{change} is real", text_style(colours.GOOD)), (bounds, MUTED_TEXT)]
        verdict = f"{change} may be luck{bounds}" if any(summary.change) else "no change"
        return [(verdict, MUTED_TEXT)]

    @on(VirtualList.Picked, "#stats")
    def _stat_picked(self, event: VirtualList.Picked) -> None:
        if self.result:
            self._show_stat()
        if event.confirmed and not event.column:
            self._outliers.focus()

    @on(VirtualList.Picked, "#outliers")
    def _outlier_picked(self, event: VirtualList.Picked) -> None:
        if event.confirmed:
            self.action_close(ShowFloor(event.item.group.set, event.item.seed))

    @on(ScatterPlot.Picked)
    def _point_picked(self, event: ScatterPlot.Picked) -> None:
        point, *others = event.points
        across, up = stat_called(self._stat), stat_called(self._plotted_against or self._stat)
        figures = f"{across.label} {across.format(point.x)}, {up.label} {up.format(point.y)}"
        more = f" (and {len(others)} more here)" if others else ""
        self.say(
            f"Seed {point.seed}{setting_label(point.group.set)}: {figures}{more}. Enter opens it."
        )
        if event.confirmed:
            self.action_close(ShowFloor(point.group.set, point.seed))

    @on(VirtualList.Picked, "#chart")
    def _bar_picked(self, event: VirtualList.Picked) -> None:
        self._chart.cursor = None
        if (group := event.item.bars_of) and (axis := self._axis):
            for sample in self._sorted_samples(group):
                if axis.bin_of(sample.value) == event.column // axis.bar_width:
                    self.action_close(ShowFloor(group.set, sample.seed))
                    return


def _want_lines(groups: Sequence[SweepGroup], width: int) -> Iterator[Sequence[TextRun]]:
    """Say for each group how many floors pass, with a bar of those that fail each want."""
    for group in groups:
        if not group.want:
            continue
        if group.set:
            yield [(label_of(group.set), BOLD_TEXT)]
        yield from ([(line, _MEAN)] for line in wrap(next(group.want_sentences()), max(20, width)))
        yield [("Floors that fail each want:", MUTED_TEXT)]
        longest = max(len(failure.want) for failure in group.want.failures)
        for want, floors in group.want.failures:
            label = f"{want:{longest}} {floors:5,} "
            full, empty = filled_bar(floors / group.floors, max(4, width - len(label)))
            yield label, (full, text_style(colours.DANGER)), (empty, MUTED_TEXT)
        yield ()


def _mean_of(group: SweepGroup, name: str) -> str:
    if name == _WANTS and group.want:
        return f"{group.want.rate:.0%}"
    summary = group.stats.get(name)
    return stat_called(name).format(summary.mean, 1) if summary else "none"
