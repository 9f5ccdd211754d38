"""Shows how a delving party fares on each floor, where it dies, and any one run to watch."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from delvewright.analysis.delving import Delve, Ending
from delvewright.analysis.difficulty import (
    FLOOR_HEADINGS,
    USUAL_RUNS,
    DifficultyGroup,
    Place,
    run_difficulty,
)
from delvewright.analysis.figures import SURVIVES
from delvewright.analysis.heat import Layer, Who
from delvewright.analysis.variations import MOST_RUNS, label_of
from delvewright.core.text import capitalised, pluralise
from delvewright.dungeon.floor import Pack
from delvewright.ui.screens.answers import Answer, OpenBatch, ProposeValues, VisitPlace, WatchRun
from delvewright.ui.screens.batch import Work, read_count
from delvewright.ui.screens.heat import HEAT_KEYS, HeatView
from delvewright.ui.screens.varying import VaryingScreen, setting_label
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import BOLD_TEXT, MUTED_TEXT, text_style
from delvewright.ui.widgets.dialogs import Menu, MenuItem
from delvewright.ui.widgets.text_box import TextBox
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList

_BEFORE_A_DEATH = 10  # Seconds.
_MOST_PACKS_TO_TUNE = 3


class _TableLine(NamedTuple):
    text: TextRun
    group: DifficultyGroup
    floor: int = 1


class _PlaceEntry(NamedTuple):
    group: DifficultyGroup
    floor: int
    place: Place

    @property
    def packs(self) -> list[Pack]:
        """Return the packs that do harm there, the worst first."""
        floors = self.group.heat.floors if self.group.heat else ()
        by_id = {pack.id: pack for floor in floors for pack in floor.packs}
        return [by_id[culprit.pack] for culprit in self.place.packs]

    @property
    def death(self) -> Delve | None:
        """Return a run that dies there."""
        ids: list[int | None] = [culprit.pack for culprit in self.place.packs]
        ids = ids or [None]  # The traps.
        here = (each for each in self.group.delves if each.last_floor == self.floor)
        return next((each for each in here if each.death and each.death.pack in ids), None)


class _RunEntry(NamedTuple):
    group: DifficultyGroup
    delve: Delve


class DifficultyScreen(VaryingScreen[DifficultyGroup]):
    BINDINGS: ClassVar[list[BindingType]] = [*HEAT_KEYS]
    NAME = "Difficulty"
    HINT = "Enter sends the party down the dungeon that many times, each with other dice."

    def __init__(self) -> None:
        self._runs = TextBox(str(USUAL_RUNS), compact=True, id="runs", classes="short")
        super().__init__([("Runs", self._runs)])
        self._table = VirtualList[_TableLine](lambda line, _: [line.text], "", "floor-table")
        self._places = VirtualList(_draw_place, " Nothing hurts the party.", "places")
        self._places.border_title = "Deadliest places"
        self._delves = VirtualList(_draw_delve, "", "delves")
        self._delves.border_title = "Runs: enter watches"
        self._heat = HeatView(Layer.DIE, Who.PARTY)
        self._results = Vertical(id="delve-results")
        self._results.display = False

    def compose_results(self) -> ComposeResult:
        with self._results:
            yield self._table
            with Horizontal():
                yield Vertical(self._places, self._delves, id="batch-side")
                yield self._heat

    def plan_work(self) -> tuple[str, Work[list[DifficultyGroup]]]:
        runs = read_count(self._runs, MOST_RUNS)
        settings = self.settings(runs)
        work = partial(run_difficulty, self.recipe, runs, None, settings, with_heat=True)
        return pluralise(runs * len(settings), "run"), work

    def show_result(self, result: list[DifficultyGroup]) -> None:
        self._results.display = True
        lines = [line for group in result for line in _table_lines(group)]
        self._table.styles.height = len(lines)
        self._table.show(lines)
        self._delves.show([_RunEntry(group, delve) for group in result for delve in group.delves])
        places = [_PlaceEntry(group, *pair) for group in result for pair in group.places()]
        self._places.show(places, 0 if places else None)
        self._show_floor(result[0], 1)
        if places:
            self._show_place(places[0])
        self._places.focus()
        self.refresh_bindings()

    def clear_result(self) -> None:
        self._results.display = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "heat" or bool(self.result)

    async def action_heat(self, action: str) -> None:
        await self.app.run_action(action, self._heat)

    def _show_floor(self, group: DifficultyGroup, number: int, place: Place | None = None) -> None:
        if group.heat:
            self._heat.show(group.heat, number, place.at if place else None)

    def _show_place(self, entry: _PlaceEntry) -> None:
        self._show_floor(*entry)
        packs = "; ".join(map(str, entry.place.packs))
        harm = f"The party loses {entry.place.healthLost:.0f} health here"
        self.say(f"{harm}, to {packs}." if packs else f"{harm}.")

    @on(VirtualList.Picked, "#floor-table")
    def _floor_picked(self, event: VirtualList.Picked) -> None:
        self._show_floor(event.item.group, event.item.floor)

    @on(VirtualList.Picked, "#delves")
    def _run_picked(self, event: VirtualList.Picked) -> None:
        group, delve = event.item
        self._show_floor(group, delve.last_floor)
        killer = f"Killed by {delve.death.killer}" if delve.death else ""
        ending = killer or delve.hindrance.rstrip(".") or f"{delve.health_left} health is left"
        self.say(f"{ending}, after {delve.seconds:.0f} s.")
        if event.confirmed:
            self.action_close(WatchRun(group.set, delve.dice_seed, delves=True))

    @on(VirtualList.Picked, "#places")
    def _place_picked(self, event: VirtualList.Picked) -> None:
        entry = event.item
        self._show_place(entry)
        if event.confirmed:
            items = [
                MenuItem(key, label, partial(self.action_close, answer))
                for key, label, answer in _choices_at(entry)
            ]
            title = f"Floor {entry.floor}, {entry.place.label}"
            if items:
                self.app.push_screen(Menu(title, items), lambda item: item and item.run())


def _choices_at(entry: _PlaceEntry) -> Iterator[tuple[str, str, Answer]]:
    """Yield what can be done about a place, each with its key and its label."""
    if death := entry.death:
        start = max(0, death.seconds - _BEFORE_A_DEATH)
        yield "w", "Watch a death here", WatchRun(entry.group.set, death.dice_seed, True, start)
    if not (packs := entry.packs):
        return
    worst = packs[0]
    visit = VisitPlace(entry.floor, worst.at) if entry.place.at else None
    if visit:
        yield "e", "Go there, and edit its packs", visit
    if (count := len(worst.members)) > 1:
        text = f"pack {worst.id} loses one {worst.members[-1]}"
        proposal = ProposeValues({f"pack{worst.id}.count": count - 1}, text, place=visit)
        yield "s", "Soften it by one monster", proposal
    names = [
        f"pack{pack.id}.count=1..{len(pack.members)}"
        if len(pack.members) > 1
        else f"{pack.members[0]}.strength"
        for pack in packs[:_MOST_PACKS_TO_TUNE]
    ]
    # The aim is to save half of the runs that end here.
    least = entry.group.survives.rate + entry.place.died / entry.group.runs / 2
    wants = f"{SURVIVES}={min(95, math.ceil(100 * least))}%.."
    yield "t", "Tune its packs", OpenBatch("Tune", wants, ", ".join(dict.fromkeys(names)))


def _table_lines(group: DifficultyGroup) -> Iterator[_TableLine]:
    setting = label_of(group.set)
    headline = f"{setting}: {group.headline}" if setting else capitalised(group.headline)
    yield _TableLine((f" {headline}", text_style(colours.TORCH, bold=True)), group)
    rows = [list(FLOOR_HEADINGS), *(floor.cells() for floor in group.floors)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, (*figures, killers) in enumerate(rows):
        text = " " + "  ".join([*map(str.rjust, figures, widths), killers])
        yield _TableLine(text if number else (text, MUTED_TEXT), group, max(1, number))


def _draw_place(entry: _PlaceEntry, width: int) -> Sequence[TextRun]:
    group, floor, place = entry
    died = f"{place.died} die ", text_style(colours.DANGER)
    if not place.died:
        died = f"{place.healthLost:.0f} hp ", MUTED_TEXT
    label = f" floor {floor}, {place.label}{setting_label(group.set)}"
    room = max(0, width - len(died[0]) - 1)
    return f"{label:{room}.{room}} ", died


def _draw_delve(entry: _RunEntry, width: int) -> Sequence[TextRun]:
    group, delve = entry
    outcome: TextRun = (str(delve.ending), BOLD_TEXT)
    if delve.ending is Ending.DIED:
        outcome = f"died on floor {delve.last_floor}", text_style(colours.DANGER)
    return (f"{delve.dice_seed:>4} ", MUTED_TEXT), outcome, (setting_label(group.set), MUTED_TEXT)
