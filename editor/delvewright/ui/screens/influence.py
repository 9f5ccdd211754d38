"""Shows a table of which constants move which figures."""

from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.widgets import DataTable

from delvewright.analysis.figures import Figure
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.tuning.adjustments import parse_adjustments
from delvewright.analysis.tuning.influence import USUAL_SEEDS, Effect, Influence, run_influence
from delvewright.analysis.variations import parse_seeds
from delvewright.core.text import printable
from delvewright.ui.screens.answers import EditConstant
from delvewright.ui.screens.batch import BatchScreen, Work
from delvewright.ui.theme import colours
from delvewright.ui.widgets.text_box import TextBox

_STRONG = 1
"""An effect of so many standard deviations, from seed to seed, is plain on a single floor."""


class InfluenceScreen(BatchScreen[Influence]):
    NAME = "Influence"
    HINT = "Enter moves each constant down and up, on the same seeds, to see what changes."
    AUTO_FOCUS = "#adjust"

    def __init__(self) -> None:
        self._seeds = TextBox(USUAL_SEEDS, compact=True, id="seeds")
        self._names = TextBox(placeholder="all of them", compact=True, id="adjust", classes="long")
        super().__init__([("Seeds", self._seeds), ("Constants", self._names)])
        self._table: DataTable[Text] = DataTable(fixed_columns=1, id="influence")
        self._figures: list[Figure] = []

    def compose_results(self) -> ComposeResult:
        yield self._table

    def plan_work(self) -> tuple[str, Work[Influence]]:
        seeds = parse_seeds(self._seeds.value)
        asked = parse_adjustments(self._names.value)
        return "the floors", partial(run_influence, self.recipe, self.number, seeds, asked)

    def warnings_of(self, result: Influence) -> Iterable[str]:
        return result.warnings

    def basis_of(self, recipe: Recipe) -> object:
        return recipe.with_seed(0), self.number

    def show_result(self, result: Influence) -> None:
        self._figures = result.moved_figures
        self.clear_result()
        self._table.add_columns("constant", *(Text(figure.name) for figure in self._figures))
        for row in result.constants:
            cells = (_cell(figure, row.effects.get(figure.name)) for figure in self._figures)
            self._table.add_row(Text(printable(row.name)), *cells)
        self._table.focus()

    def clear_result(self) -> None:
        self._table.clear(columns=True)

    @on(DataTable.CellHighlighted)
    def _explain(self, event: DataTable.CellHighlighted) -> None:
        if not self.result or self.is_busy:
            return
        row = self.result.constants[event.coordinate.row]
        outcome = f"{row.summary()}. Enter edits it."
        if event.coordinate.column:
            figure = self._figures[event.coordinate.column - 1]
            effect = row.effects.get(figure.name, Effect(0, 0, 0, 0))
            change, low, high = (figure.stat.format(value, 1, True) for value in effect[:3])
            doubt = "" if effect.is_real else ", which may be luck"
            outcome = f"{figure.name} {change} ({low} to {high}){doubt}."
            if not any(effect):
                outcome = f"{figure.name} does not change."
        self.say(f"{row.name} {row.values_text}: {outcome}")

    @on(DataTable.CellSelected)
    def _edit(self, event: DataTable.CellSelected) -> None:
        if self.result:
            self.action_close(EditConstant(self.result.constants[event.coordinate.row].name))


def _cell(figure: Figure, effect: Effect | None) -> Text:
    if not (effect and effect.is_real):
        return Text("·", colours.GRIT, justify="right")
    colour = colours.FACTIONS[effect.change < 0]
    style = colours.text_style(colour, bold=True, reverse=abs(effect.strength) >= _STRONG)
    return Text(figure.stat.format(effect.change, 1, signed=True), style, justify="right")
