"""Defines what the screens of batches share: a form, a run in other processes, and its bar."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, Static

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import ProcessRunner, Progress, Runner
from delvewright.core.errors import InputError, format_error
from delvewright.core.text import pluralise
from delvewright.ui.commands import BATCHES
from delvewright.ui.screens.answers import Answer, OpenBatch
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import WorkingDialog
from delvewright.ui.widgets.key_bar import Footer
from delvewright.ui.widgets.labels import Chip, TextLabel, to_content

R = TypeVar("R")
Work = Callable[[Runner, Progress], R]
Fields = Sequence[tuple[str, Input]]
"""One row of a form: its inputs, each with its label."""
_SECONDS_BEFORE_ESTIMATE = 3
_PROGRESS_WIDTH = 24
_OUT_OF_DATE = "These results are from before your last changes: F9 runs it again."


class BatchScreen(WorkingDialog[Answer | None], Generic[R]):
    """Answers with what the user chose to do next. It keeps its results for the next visit."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f9", "run", "Run"),
        # With priority, the focus moves before the next key of a burst is sent to a field.
        Binding("tab", "app.focus_next", "Next", priority=True),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True),
        Binding("ctrl+t", "next_batch", "Other tools"),
        Binding("escape", "leave", "Cancel, close"),
    ]
    NAME: ClassVar[str]
    HINT: ClassVar[str]

    def __init__(self, *rows: Fields) -> None:
        super().__init__(classes="whole")
        self.result: R | None = None
        self.status = TextLabel("batch-status")
        self._caveats = Static(id="batch-caveats")
        self._heading = TextLabel("batch-heading")
        self._rows = rows
        self._button = Chip("Run", "run", id="run")

    @property
    def is_busy(self) -> bool:
        return self.worker.is_busy

    def prepare(self, recipe: Recipe, floor_number: int, subject: str) -> None:
        """Say what the next run is of."""
        self.recipe = recipe
        self.number = floor_number
        self._subject = subject

    def on_screen_resume(self) -> None:
        self._heading.set_text(self._subject)
        if self.result:
            self._show_warnings(self.result)
        else:
            self.say(self.HINT, colours.MUTED)

    # What each kind of batch provides

    def compose_switches(self) -> ComposeResult:
        """Yield the chips that stand after the form's first row of fields."""
        yield from ()

    def compose_results(self) -> ComposeResult:
        raise NotImplementedError

    def plan_work(self) -> tuple[str, Work[R]]:
        """Return what the form asks for, in words and as work. Raises InputError."""
        raise NotImplementedError

    def show_result(self, result: R) -> None:
        raise NotImplementedError

    def clear_result(self) -> None:
        raise NotImplementedError

    def warnings_of(self, result: R) -> Iterable[str]:
        raise NotImplementedError

    def basis_of(self, recipe: Recipe) -> object:
        """Return all that the results depend on, so that a change of it can be told."""
        raise NotImplementedError

    def on_resize(self) -> None:
        """Draw the results again, in the room that they now have."""

    # The form and the run

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="batch-top"):
            for name, about in BATCHES.items():
                chip = Chip(name, f"open_batch({name!r})", about, f"to-{name.lower()}")
                yield chip.set_class(name == self.NAME, "-chosen")
            yield self._heading
            yield Chip("Close", "close")
        for row in self._rows:
            with Horizontal(classes="bar form"):
                for label, field in row:
                    yield Label(to_content(label))
                    yield field
                if row is self._rows[0]:
                    yield from self.compose_switches()
                    yield self._button
        yield self.status
        yield self._caveats
        yield from self.compose_results()
        yield Footer()

    def say(self, text: str, colour: str = "") -> None:
        self.status.set_text((text, colour), layout=True)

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
        words = f" {int(100 * share):3}% of {label}{left}; esc cancels"
        self.status.set_text(*bar, words, layout=not share)

    def _end_run(self, text: str = "", colour: str = "") -> None:
        self._button.set_text("Run", layout=True)
        self.say(text, colour)

    def _finish(self, recipe: Recipe, result: R) -> None:
        self._end_run()
        self.result = result
        self._basis = self.basis_of(recipe)
        self._show_warnings(result)
        self.show_result(result)

    def _show_warnings(self, result: R) -> None:
        lines = list(self.warnings_of(result))
        if len(lines) > 1:
            lines = [f"{lines[0]}; and {pluralise(len(lines) - 1, 'more warning')}"]
        if self._is_out_of_date():
            lines.insert(0, _OUT_OF_DATE)
        self._show_caveats("\n".join(f"! {line}" for line in lines), colours.TORCH)

    def _is_out_of_date(self) -> bool:
        try:
            return self.basis_of(self.recipe) != self._basis
        except InputError:  # The monster that was varied has gone, or these are other files.
            return True

    def _show_caveats(self, text: str, colour: str) -> None:
        self._caveats.display = bool(text)
        self._caveats.update(to_content((text, colour)))
        self.on_resize()

    def _fail(self, error: Exception) -> None:
        """Show why a run failed, and take away earlier results, which would pass for its own."""
        self._end_run("The run failed, so there are no results.", colours.DANGER)
        self.result = None
        self.clear_result()
        self._show_caveats(_one_line(error), colours.DANGER)

    def action_open_batch(self, name: str) -> None:
        if name != self.NAME:
            self.action_close(OpenBatch(name))

    def action_next_batch(self) -> None:
        names = list(BATCHES)
        self.action_open_batch(names[(names.index(self.NAME) + 1) % len(names)])

    def action_leave(self) -> None:
        if self.is_busy:
            self.action_run()
        else:
            self.action_close()

    def action_close(self, answer: Answer | None = None) -> None:
        if self.is_busy:
            self.action_run()
        self.dismiss(answer)


def _one_line(error: Exception) -> str:
    return f"✗ {'; '.join(format_error(error).splitlines())}"


def read_count(field: Input, most: int) -> int:
    """Return the whole number in a field. Raises InputError."""
    text = field.value.strip()
    if not (text.isascii() and text.isdecimal() and len(text) < 10 and 1 <= int(text) <= most):
        raise InputError(f"{field.id} must be a whole number from 1 to {most:,}, not {text[:20]!r}")
    return int(text)
