"""The balance screen: who wins the feud, how surely, and any one run to watch."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from delvewright.analysis.balance import USUAL_SECONDS, Run, Tally, balance
from delvewright.analysis.variations import MOST_RUNS, name_of
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.ui.screens.batch import BatchScreen, Work
from delvewright.ui.screens.charts import Axis, interval
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.rows import Piece, Rows

_MUTED = text_style(colours.MUTED)


class _Entry(NamedTuple):
    tally: Tally
    run: Run


class BalanceScreen(BatchScreen[list[Tally]]):
    NAME = "Balance"
    HINT = "Enter runs it. Vary is optional."

    def __init__(self) -> None:
        super().__init__()
        self._runs = Input("200", compact=True, id="runs", classes="short")
        self._seconds = Input(str(USUAL_SECONDS), compact=True, id="seconds", classes="short")
        self._summary: Rows[Sequence[Piece]] = Rows(lambda line, _: line, "", "chart")
        self._list: Rows[_Entry] = Rows(self._draw_run, "", "run-list")
        self._list.border_title = "Dice seed, and winner"

    def fields(self) -> Iterable[tuple[str, Input]]:
        return [("Runs", self._runs), ("Seconds", self._seconds)]

    def compose_results(self) -> ComposeResult:
        with Horizontal():
            yield self._list
            yield self._summary

    def plan_work(self) -> tuple[str, Work[list[Tally]]]:
        runs, seconds = _whole(self._runs, MOST_RUNS), _whole(self._seconds, LONGEST_PLAY)
        settings = self.settings(runs)
        return pluralise(runs * len(settings), "run"), partial(
            balance, self.recipe, runs, seconds, settings
        )

    def show_result(self, result: list[Tally]) -> None:
        """One run of each outcome comes first, the rarest at the top; then all by dice seed."""
        entries = [_Entry(tally, run) for tally in result for run in tally.runs]
        examples = []
        for tally in result:
            first = {run.winner: run for run in reversed(tally.runs)}
            rarity = {name: side.wins for name, side in tally.sides.items()}
            for winner in sorted(first, key=lambda name: rarity.get(name or "", len(tally.draws))):
                examples.append(_Entry(tally, first[winner]))
        self._list.show(
            [
                *examples,
                *(each for each in entries if not any(each.run is e.run for e in examples)),
            ],
            0,
        )
        self._list.focus()
        self.status.say(
            "Enter watches a run. Each has the same floors and packs, and its own dice."
        )
        self.on_resize()

    def on_resize(self) -> None:
        if self.result:
            self.call_after_refresh(lambda: self._summary.show(list(self._lines())))

    def _colour(self, faction: str | None) -> str:
        known = sorted(
            dict.fromkeys(name for tally in self.result or () for name in tally.sides),
            key=lambda name: (name != "Meat", name == "Line"),
        )
        return colours.FACTIONS[known.index(faction) % 2] if faction in known else colours.MUTED

    def _draw_run(self, entry: _Entry, width: int) -> Sequence[Piece]:
        run = entry.run
        outcome = f"{run.winner}, {run.survivors[run.winner]} left" if run.winner else "a draw"
        setting = " ".join(each.partition("=")[2] for each in name_of(entry.tally.setting).split())
        at = f" at {setting}" if setting else ""
        return (
            (f"{run.dice_seed:>4} ", _MUTED),
            (outcome, text_style(self._colour(run.winner))),
            (at, _MUTED),
        )

    def _lines(self) -> Iterator[Sequence[Piece]]:
        tallies, width = self.result or [], self._summary.size.width - 1
        names = max(len(name) for tally in tallies for name in tally.sides)
        bins = max(4, width - min(names, 12) - 19)
        axis = Axis(0, 1 / bins, bins, 1)
        for tally in tallies:
            draws = f"{pluralise(len(tally.runs), 'run')}, {pluralise(len(tally.draws), 'draw')}"
            yield (f"{name_of(tally.setting) or 'Wins'}  ", text_style(bold=True)), (draws, _MUTED)
            for name, side in tally.sides.items():
                before, marked, after = interval(side.rate, axis)
                own = text_style(self._colour(name))
                label = f"{name[:12]:{min(names, 12)}} {side.rate.told_as_rate():17}"
                yield (
                    (label, own),
                    ("█" * len(before), own),
                    (marked, text_style(bold=True)),
                    (after, _MUTED),
                )
            left = (
                f"{name} {side.survivors.mean:.1f} of {side.members}"
                for name, side in tally.sides.items()
                if side.survivors
            )
            yield (
                ("Survivors of a win: ", _MUTED),
                (", ".join(left) or "none is won", text_style()),
            )
            yield (
                ("A fight lasts ", _MUTED),
                (
                    tally.length.told(" s") if tally.length else "no time: no blow falls",
                    text_style(),
                ),
            )
            yield ()
        for tally in tallies:
            yield ((f"Damage and kills a run  {name_of(tally.setting)}", text_style(bold=True)),)
            most = max(1.0, tally.dealers[0].damage.mean)
            for each in tally.dealers:
                label = (
                    f"{each.members} {each.name}"[:20].ljust(20)
                    + f"{each.damage.mean:7.1f} {each.kills:5.2f} "
                )
                length = round((width - len(label)) * each.damage.mean / most)
                yield (label, text_style()), ("━" * length, text_style(self._colour(each.faction)))
            yield ()

    @on(Rows.Picked, "#run-list")
    def _picked_run(self, event: Rows.Picked) -> None:
        if event.firmly:
            tally, run = event.item
            self.open(run.dice_seed, tally.setting)


def _whole(field: Input, most: int) -> int:
    text = field.value.strip()
    if not (text.isascii() and text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise InputError(f"{field.id} must be a whole number from 1 to {most:,}, not {text[:20]!r}")
    return int(text)
