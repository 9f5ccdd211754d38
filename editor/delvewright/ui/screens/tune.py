"""Shows a search for the values that give wanted figures, and offers them as an edit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rich.table import Table
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from delvewright.analysis.figures import Source, all_figures
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.tuning.adjustments import parse_adjustments
from delvewright.analysis.tuning.request import USUAL_BUDGET, make_request
from delvewright.analysis.tuning.tune import TuneResult, run_tune
from delvewright.analysis.variations import label_of
from delvewright.analysis.wants import parse_wants
from delvewright.core.text import printable
from delvewright.ui.screens.answers import ProposeValues
from delvewright.ui.screens.batch import BatchScreen, Work
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import BOLD_TEXT, MUTED_TEXT
from delvewright.ui.widgets.text_box import TextBox
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList

_WANTS = "rooms=14..16 deadEnds=..3"
_ADJUST = "leave it empty, or: roomCount, Ghoul.health=10..40, pack2.count"
_CHOICES = {
    "Watch": "it in the dungeon first, and then accept or undo it",
    "Accept": "it as an edit of your files, which you have yet to save",
}
_MARKS = {"✓": colours.GOOD, "✗": colours.DANGER}


class TuneScreen(BatchScreen[TuneResult]):
    NAME = "Tune"
    HINT = "Give each figure a range for its mean. Enter searches for values that meet them."
    AUTO_FOCUS = "#wants"

    def __init__(self) -> None:
        self._wants = TextBox(placeholder=_WANTS, compact=True, id="wants", classes="long")
        self._adjust = TextBox(placeholder=_ADJUST, compact=True, id="adjust", classes="long")
        super().__init__([("Want  ", self._wants)], [("Adjust", self._adjust)])
        self._choices = VirtualList(_draw_choice, "", "tune-choices")
        self._choices.display = False
        self._values = Static(id="tuned-values")
        self._figures = Static(id="tuned-figures")
        self._suggestion: tuple[str, str] | None = None

    def suggest(self, wants: str, adjust: str, insists: bool) -> None:
        """Fill in the form when it is next shown, unless the user has, or if `insists` even so."""
        if wants and (insists or not self._wants.value):
            self._suggestion = wants, adjust

    def on_screen_resume(self) -> None:
        if self._suggestion:
            self._wants.value, self._adjust.value = self._suggestion
            self._suggestion = None
            self.result = None
            self._wants.focus()
        if not self.result:
            self.clear_result()

    def compose_results(self) -> ComposeResult:
        yield self._choices
        yield VerticalScroll(self._values, self._figures, id="tuned")

    def plan_work(self) -> tuple[str, Work[TuneResult]]:
        wants = parse_wants(self._wants.value, self.recipe.factions)
        asked = parse_adjustments(self._adjust.value)
        request = partial(make_request, self.recipe, self.number, asked, wants)

        def search(runner: Runner, progress: Progress) -> TuneResult:
            return run_tune(request(), USUAL_BUDGET, runner, progress)

        return "the search", search

    def warnings_of(self, result: TuneResult) -> Iterable[str]:
        return result.warnings

    def basis_of(self, recipe: Recipe) -> object:
        recipe = replace(recipe, dice_seed=None)
        return (recipe.with_seed(0), self.number) if self._is_of_one_floor else recipe

    @property
    def _is_of_one_floor(self) -> bool:
        return bool(self.result and all(want.figure.is_of_floor for want in self.result.wants))

    def show_result(self, result: TuneResult) -> None:
        self.say(result.verdict, f"bold {colours.GOOD if result.met else colours.DANGER}")
        self._values.update(_table(result.value_rows()))
        self._figures.update(_table(result.figure_rows(), result.method))
        self._choices.display = bool(result.changes)
        self._choices.show(list(_CHOICES), 0)
        if result.changes:
            self._choices.focus()

    def clear_result(self) -> None:
        """List the figures that can be wanted, in place of any result."""
        self._choices.display = False
        self._values.update("")
        figures = all_figures(self.recipe.factions)
        figures.sort(key=lambda figure: figure.is_of_floor)
        rows = ([figure.name, figure.stat.meaning] for figure in figures)
        self._figures.update(_table([["figure", "what it measures"], *rows]))

    @on(VirtualList.Picked)
    def _choice_picked(self, event: VirtualList.Picked) -> None:
        if event.confirmed and (result := self.result):
            proposal = ProposeValues(
                result.changes,
                label_of(result.changes),
                self.number if self._is_of_one_floor else None,
                is_accepted=event.item == "Accept",
                delves=any(want.figure.source is Source.DELVE for want in result.wants),
                wants=" ".join(str(want) for want in result.wants if want.figure.is_of_floor),
            )
            self.action_close(proposal)


def _draw_choice(verb: str, width: int) -> Sequence[TextRun]:
    return (f" {verb} ", BOLD_TEXT), (_CHOICES[verb], MUTED_TEXT)


def _table(rows: Sequence[Sequence[str]], caption: str = "") -> Table:
    """Lay out rows, of which the first holds the headings."""
    table = Table(
        *rows[0],
        box=None,
        header_style=colours.MUTED,
        caption=caption,
        caption_style=colours.MUTED,
        caption_justify="left",
        pad_edge=False,
    )
    for name, *cells in rows[1:]:
        texts = (Text(printable(cell), _MARKS.get(cell, "")) for cell in cells)
        table.add_row(Text(printable(name), colours.TORCH), *texts)
    return table
