"""Shows who wins the feud and how surely, and offers any one run to watch."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import wrap
from typing import ClassVar, NamedTuple

from rich.style import Style
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from delvewright.analysis.balance import USUAL_SECONDS, BalanceGroup, Fight, run_balance
from delvewright.analysis.heat import Layer, Who
from delvewright.analysis.variations import MOST_RUNS, label_of
from delvewright.core.text import pluralise
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.ui.screens.answers import WatchRun
from delvewright.ui.screens.batch import Work, read_count
from delvewright.ui.screens.charts import Axis, filled_bar, interval
from delvewright.ui.screens.heat import HEAT_KEYS, HeatView
from delvewright.ui.screens.varying import VaryingScreen, setting_label
from delvewright.ui.theme.colours import BOLD_TEXT, MUTED_TEXT, text_style
from delvewright.ui.widgets.text_box import TextBox
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList

_LONGEST_NAME = 12
_HELP = "Enter watches a run: all have the same packs, but other dice. F5 maps them."


class _Entry(NamedTuple):
    group: BalanceGroup
    run: Fight


class BalanceScreen(VaryingScreen[BalanceGroup]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f5", "switch_map", "Map"), *HEAT_KEYS]
    NAME = "Balance"
    HINT = "Enter runs it. Vary is optional: a constant, a monster's stat or pack1.count."

    def __init__(self) -> None:
        self._runs = TextBox("200", compact=True, id="runs", classes="short")
        self._seconds = TextBox(str(USUAL_SECONDS), compact=True, id="seconds", classes="short")
        super().__init__([("Runs", self._runs), ("Seconds", self._seconds)])
        self._heat = HeatView(Layer.FIGHT, Who.EVERYONE)
        self._heat.display = False
        self._summary = VirtualList[Sequence[TextRun]](lambda line, _: line, "", "chart")
        self._list = VirtualList(self._draw_run, "", "run-list")
        self._list.border_title = "Dice seed, and winner"
        self._colours: dict[str, str] = {}

    def compose_results(self) -> ComposeResult:
        yield Horizontal(self._list, self._summary, self._heat)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "heat":
            return self._heat.display
        return action != "switch_map" or bool(self.result)

    def action_switch_map(self) -> None:
        """Show the heat map in place of the figures, or the figures again."""
        self._summary.display = self._heat.display
        self._heat.display = not self._heat.display
        self.refresh_bindings()
        self.on_resize()

    async def action_heat(self, action: str) -> None:
        await self.app.run_action(action, self._heat)

    def _show_heat(self, group: BalanceGroup) -> None:
        if group.heat:
            self._heat.show(group.heat, min(self.number, len(group.heat.floors)))

    def plan_work(self) -> tuple[str, Work[list[BalanceGroup]]]:
        runs = read_count(self._runs, MOST_RUNS)
        seconds = read_count(self._seconds, LONGEST_PLAY)
        settings = self.settings(runs)
        work = partial(run_balance, self.recipe, runs, seconds, settings, with_heat=True)
        return pluralise(runs * len(settings), "run"), work

    def show_result(self, result: list[BalanceGroup]) -> None:
        """List one run of each outcome, the rarest first, and then the rest by dice seed."""
        names = (name for each in self.groups for name in each.factions)
        self._colours = self.recipe.sheet.colours(*names)
        examples: list[_Entry] = []
        others: list[_Entry] = []
        for group in self.groups:
            first = {run.winner: run for run in reversed(group.fights)}
            counts = Counter(run.winner for run in group.fights)
            rarest_first = sorted(first.values(), key=lambda run: counts[run.winner])
            examples += (_Entry(group, run) for run in rarest_first)
            others += (_Entry(group, run) for run in group.fights if run is not first[run.winner])
        self._list.show(examples + others, 0)
        self._list.focus()
        self.say(_HELP)
        self._show_heat(result[0])
        self.refresh_bindings()
        self.on_resize()

    def clear_result(self) -> None:
        self._list.show([])
        self._summary.show([])
        if self._heat.display:
            self.action_switch_map()

    def on_resize(self) -> None:
        if self.result:
            self.call_after_refresh(lambda: self._summary.show(list(self._summary_lines())))

    def _style_of(self, faction: str | None) -> Style:
        return text_style(self._colours[faction]) if faction else MUTED_TEXT

    def _draw_run(self, entry: _Entry, width: int) -> Sequence[TextRun]:
        group, run = entry
        seed = f"{run.dice_seed:>4} ", MUTED_TEXT
        outcome = f"a draw, {run.leader} ahead" if run.leader else "a draw"
        if run.winner:
            outcome = f"{run.winner}, {run.survivors[run.winner]} left"
        return (
            seed,
            (outcome, self._style_of(run.winner or run.leader)),
            (setting_label(group.set), MUTED_TEXT),
        )

    def _summary_lines(self) -> Iterator[Sequence[TextRun]]:
        for section in (self._win_lines, self._damage_lines):
            for group in self.groups:
                yield from section(group, self._summary.size.width - 1)
                yield ()

    def _win_lines(self, group: BalanceGroup, width: int) -> Iterator[Sequence[TextRun]]:
        name_width = min(max(map(len, group.factions), default=0), _LONGEST_NAME)
        bins = max(4, width - name_width - 19)
        counts = f"{pluralise(group.runs, 'run')}, {pluralise(group.draws, 'draw')}"
        yield (f"{label_of(group.set) or 'Wins'}  ", BOLD_TEXT), (counts, MUTED_TEXT)
        survivors = []
        for name, faction in group.factions.items():
            label = f"{name[:name_width]:{name_width}} {faction.estimate.format_rate():17}"
            full, empty = filled_bar(faction.rate, bins)
            yield (label + full, self._style_of(name)), (empty, MUTED_TEXT)
            before, marked, _ = interval(faction.estimate, Axis(0, 1 / bins, bins, 1))
            yield " " * len(label + before), (marked, MUTED_TEXT)
            if faction.survivors:
                survivors.append(f"{name} {faction.survivors.mean:.1f} of {faction.members}")
        left = ", ".join(survivors) or "none is won"
        yield ("Survivors of a win: ", MUTED_TEXT), left
        length = group.fightSeconds.format(" s") if group.fightSeconds else "no time: no blow falls"
        yield ("A fight lasts ", MUTED_TEXT), length
        for remark in group.remarks():
            yield from ([line] for line in wrap(remark, max(20, width)))

    def _damage_lines(self, group: BalanceGroup, width: int) -> Iterator[Sequence[TextRun]]:
        yield [(f"Damage and kills a run  {label_of(group.set)}", BOLD_TEXT)]
        most = max([1.0, *(kind.damage.mean for each in self.groups for kind in each.monsters)])
        for monster in group.monsters:
            name = f"{monster.members} {monster.name}"
            label = f"{name:20.20}{monster.damage.mean:7.1f} {monster.kills:5.2f} "
            length = round((width - len(label)) * monster.damage.mean / most)
            yield label, ("━" * length, self._style_of(monster.faction))

    @on(VirtualList.Picked, "#run-list")
    def _run_picked(self, event: VirtualList.Picked) -> None:
        group, run = event.item
        self._show_heat(group)
        if event.confirmed:
            self.action_close(WatchRun(group.set, run.dice_seed))
