"""What the sweep and the balance screens share: a form, a run in other processes, and its bar."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, Static

from delvewright.analysis.balance import BalanceGroup
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import ProcessRunner, Progress, Runner
from delvewright.analysis.settings import is_stat
from delvewright.analysis.sweep import SweepGroup
from delvewright.analysis.variations import (
    Combination,
    combinations,
    format_varied,
    labelled,
    parse_variation,
)
from delvewright.core.constants.table import Constants
from delvewright.core.errors import InputError, format_error
from delvewright.core.text import pluralise
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import WorkingDialog
from delvewright.ui.widgets.key_bar import Footer
from delvewright.ui.widgets.labels import Chip, TextLabel, to_content
from delvewright.ui.widgets.text_box import TextBox

G = TypeVar("G", bound=SweepGroup | BalanceGroup)
Work = Callable[[Runner, Progress], list[G]]
"""Runs a batch, and returns a group of results for each setting."""
_SECONDS_BEFORE_ESTIMATE = 3
_PROGRESS_WIDTH = 24
_OUT_OF_DATE = "These results are from before your last changes: F9 runs it again."


class ChosenRun(NamedTuple):
    """One floor or one fight: its seed or its dice seed, and the constants that it had."""

    seed: int
    constants: Constants
    stats: Combination
    """The stats that were varied, such as `Ghoul.health`."""


class BatchScreen(WorkingDialog[ChosenRun | None], Generic[G]):
    """Answers with the run that the user chose to open. It keeps its results for the next visit."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f9", "run", "Run"),
        # With priority, the focus moves before the next key of a burst is sent to a field.
        Binding("tab", "app.focus_next", "Next", priority=True),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True),
        Binding("escape", "leave", "Cancel, close"),
    ]
    NAME: ClassVar[str]
    HINT: ClassVar[str]
    AUTO_FOCUS = "#vary"
    DEFAULT_CSS = "#batch-caveats { height: auto; max-height: 4; padding: 0 1; display: none; }"

    def __init__(self, *fields: tuple[str, Input]) -> None:
        super().__init__(classes="whole")
        self.result: list[G] = []
        self.status = TextLabel("batch-status")
        self._caveats = Static(id="batch-caveats")
        self._heading = TextLabel("batch-heading")
        self._vary = TextBox(placeholder="name=1,2,3", compact=True, id="vary")
        self._vary_too = TextBox(placeholder="a second one", compact=True, id="vary-too")
        self._fields = (*fields, ("Vary", self._vary), ("and", self._vary_too))
        self._button = Chip("Run", "run", id="run")
        self._filled_in = ""
        """The last suggestion that was put into the form."""

    @property
    def is_busy(self) -> bool:
        return self.worker.is_busy

    def prepare(self, recipe: Recipe, floor_number: int, subject: str, suggestion: str) -> None:
        """Say what the next run is of, and what to offer to vary."""
        self.recipe = recipe
        self.number = floor_number
        self._subject = subject
        self._suggestion = suggestion

    def on_screen_resume(self) -> None:
        self._heading.set_text((f"{self.NAME} ", "bold"), self._subject)
        # Coming back from an outlier must not wipe the form that the results belong to.
        is_same_name = self._suggestion.partition("=")[0] == self._filled_in.partition("=")[0]
        if self._suggestion and not (is_same_name and self.result):
            self._vary.value = self._filled_in = self._suggestion
            self._vary.select_all()
        if self.result:
            self._show_warnings()
        else:
            self.status.set_text((self.HINT, colours.MUTED))

    def open(self, seed: int, setting: Combination) -> None:
        constants = self._recipe_of_result.with_values(setting).constants
        stats = {name: value for name, value in setting.items() if is_stat(name)}
        self.action_close(ChosenRun(seed, constants, stats))

    def compose_switches(self) -> ComposeResult:
        """Yield the chips that stand after the form's fields."""
        yield from ()

    def compose_results(self) -> ComposeResult:
        raise NotImplementedError

    def plan_work(self) -> tuple[str, Work[G]]:
        """Return what the form asks for, in words and as work. Raises InputError."""
        raise NotImplementedError

    def show_result(self) -> None:
        raise NotImplementedError

    def clear_result(self) -> None:
        raise NotImplementedError

    def essentials(self, recipe: Recipe) -> object:
        """Return all of a recipe that the results depend on."""
        return recipe

    def _basis_of(self, recipe: Recipe) -> object:
        """Return the essentials, less what opening one of the runs changes."""
        return self.essentials(replace(recipe, dice_seed=None).with_values(self.result[0].set))

    def settings(self, runs_each: int) -> list[Combination]:
        typed = (field.value for field in (self._vary, self._vary_too) if field.value.strip())
        return combinations(
            (parse_variation(text, self.recipe.constants) for text in typed), runs_each
        )

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="batch-top"):
            yield self._heading
            yield Chip("Close", "close")
        with Horizontal(classes="bar form"):
            for label, field in self._fields:
                yield Label(to_content(label))
                yield field
            yield from self.compose_switches()
            yield self._button
        yield self.status
        yield self._caveats
        yield from self.compose_results()
        yield Footer()

    def on_input_submitted(self) -> None:
        self.worker.cancel()
        self.action_run()

    def action_run(self) -> None:
        """Start the run, or cancel the one that is going on."""
        if self.is_busy:
            self.worker.cancel()
            earlier = " The results below are of the run before." if self.result else ""
            self._end_run(f"Cancelled.{earlier}", colours.MUTED)
            return
        try:
            label, work = self.plan_work()
        except InputError as error:
            self._end_run(_one_line(error), colours.DANGER)
            return
        percent_shown = 0

        def report(share: float) -> None:
            nonlocal percent_shown
            if int(100 * share) != percent_shown:
                percent_shown = int(100 * share)
                self.worker.report(self._show_progress, label, share)

        task = partial(work, ProcessRunner(workers_only=True), report)
        self.worker.submit(task, partial(self._finish, self.recipe), self._fail)
        self._button.set_text("Cancel", layout=True)
        if not self.result:
            self._show_caveats("", "")
        self._started = time.monotonic()
        self._show_progress(label, 0)

    def _show_progress(self, label: str, share: float) -> None:
        done = round(_PROGRESS_WIDTH * share)
        bar = ("█" * done, colours.TORCH), ("░" * (_PROGRESS_WIDTH - done), colours.GRIT)
        elapsed = time.monotonic() - self._started
        left = ""
        if share and elapsed > _SECONDS_BEFORE_ESTIMATE:
            left = f", about {math.ceil(elapsed * (1 - share) / share / 5) * 5} s left"
        self.status.set_text(*bar, f" {share:4.0%} of {label}{left}; esc cancels")

    def _end_run(self, text: str = "", colour: str = "") -> None:
        self._button.set_text("Run", layout=True)
        self.status.set_text((text, colour))

    def _finish(self, recipe: Recipe, result: list[G]) -> None:
        self._end_run()
        self.result = result
        self._recipe_of_result = recipe
        self._basis = self._basis_of(recipe)
        self._show_warnings()
        self.show_result()

    def _show_warnings(self) -> None:
        lines = [line for group in self.result for line in labelled(group.set, group.warnings)]
        if len(lines) > 1:
            lines = [f"{lines[0]}; and {pluralise(len(lines) - 1, 'more warning')}"]
        if self._basis_of(self.recipe) != self._basis:
            lines.insert(0, _OUT_OF_DATE)
        self._show_caveats("\n".join(f"! {line}" for line in lines), colours.TORCH)

    def _show_caveats(self, text: str, colour: str) -> None:
        self._caveats.display = bool(text)
        self._caveats.update(to_content((text, colour)))
        self.on_resize()

    def on_resize(self) -> None:
        """Draw the results again, in the room that they now have."""

    def _fail(self, error: Exception) -> None:
        """Show why a run failed, and take away earlier results, which would pass for its own."""
        self._end_run("The run failed, so there are no results.", colours.DANGER)
        self.result = []
        self.clear_result()
        self._show_caveats(_one_line(error), colours.DANGER)

    def action_leave(self) -> None:
        if self.is_busy:
            self.action_run()
        else:
            self.action_close()

    def action_close(self, chosen: ChosenRun | None = None) -> None:
        if self.is_busy:
            self.action_run()
        self.dismiss(chosen)


def _one_line(error: Exception) -> str:
    return f"✗ {'; '.join(format_error(error).splitlines())}"


def setting_label(setting: Combination) -> str:
    """Return the words that end a line about one floor or run, such as " at 0 100"."""
    return f" at {' '.join(map(format_varied, setting.values()))}" if setting else ""
