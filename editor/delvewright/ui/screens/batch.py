"""What the sweep and the balance screens share: a form, a run in other processes, and its bar."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar, cast

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Input, Label

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import ProcessRunner, Progress, Runner
from delvewright.analysis.variations import Setting, combinations, parse_variation
from delvewright.core.constants.table import DEFAULTS, Constants
from delvewright.core.errors import InputError, format_error
from delvewright.dungeon.sheet.model import Sheet
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Caption, Chip, Dialog, plain
from delvewright.ui.widgets.footer import Footer
from delvewright.workspace.background import LatestOnlyWorker

R = TypeVar("R")
Work = Callable[[Runner, Progress], R]
_BAR = 24


class Chosen(NamedTuple):
    """One floor or one run: its seed or its dice seed, and the constants that it had."""

    seed: int
    constants: Constants


class BatchScreen(Dialog[Chosen | None], Generic[R]):
    """Gives the run that the user chose to open. It keeps its results for the next visit."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f9", "run", "Run"),
        Binding("tab", "app.focus_next", "Next"),
        Binding("escape", "leave", "Cancel, close"),
    ]
    NAME: ClassVar[str]
    HINT: ClassVar[str]
    AUTO_FOCUS = "#vary"

    @dataclass
    class Progressed(Message):
        revision: int
        share: float

    @dataclass
    class Finished(Message):
        revision: int
        result: object

    def __init__(self) -> None:
        super().__init__(classes="whole")
        self.result: R | None = None
        self.is_busy = False
        self.heading, self.status = Caption("batch-heading"), Caption("batch-status")
        self.vary = Input(placeholder="name=1,2,3", compact=True, id="vary")
        self.vary_too = Input(placeholder="a second one", compact=True, id="vary-too")
        self._button = Chip("Run", "run", id="run")
        self.recipe = self._recipe_of_work = self._recipe_of_result = Recipe(Sheet(), DEFAULTS)
        self._doing = self._subject = self._suggestion = self._suggested = ""
        self._worker: LatestOnlyWorker[R] = LatestOnlyWorker(
            lambda *made: self.post_message(self.Finished(*made))
        )

    def prepare(self, recipe: Recipe, subject: str, suggestion: str) -> None:
        self.recipe, self._subject, self._suggestion = recipe, subject, suggestion

    def on_screen_resume(self) -> None:
        self.heading.say((f"{self.NAME} ", "bold"), self._subject)
        # Coming back from an outlier must not wipe the form that the results belong to.
        names = (text.partition("=")[0] for text in (self._suggestion, self._suggested))
        if self._suggestion and (len(set(names)) > 1 or not self.result):
            self.vary.value = self._suggested = self._suggestion
            self.vary.select_all()
        if not self.result:
            self.status.say((self.HINT, colours.MUTED))

    def open(self, seed: int, setting: Setting) -> None:
        self.action_close(Chosen(seed, self._recipe_of_result.with_values(setting).constants))

    def fields(self) -> Iterable[tuple[str, Input]]:
        raise NotImplementedError

    def compose_results(self) -> ComposeResult:
        raise NotImplementedError

    def plan_work(self) -> tuple[str, Work[R]]:
        """What the form asks for, in words and as work. Raises InputError."""
        raise NotImplementedError

    def show_result(self, result: R) -> None:
        raise NotImplementedError

    def settings(self, runs_each: int) -> list[Setting]:
        typed = (field.value for field in (self.vary, self.vary_too) if field.value.strip())
        return combinations(map(parse_variation, typed), runs_each)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="batch-top"):
            yield self.heading
            yield Chip("Close", "close")
        with Horizontal(classes="bar form"):
            for label, field in (*self.fields(), ("Vary", self.vary), ("and", self.vary_too)):
                yield Label(plain(label))
                yield field
            yield self._button
        yield self.status
        yield from self.compose_results()
        yield Footer()

    def on_input_submitted(self) -> None:
        self._stop()
        self.action_run()

    def action_run(self) -> None:
        if self.is_busy:
            self._stop()
            self.status.say(("Cancelled.", colours.MUTED))
            return
        try:
            self._doing, work = self.plan_work()
        except InputError as error:
            self.status.say((f"✗ {error}", colours.DANGER))
            return
        revision, told = self._worker.revision + 1, [-1]

        def progress(share: float) -> None:
            if (percent := int(100 * share)) != told[0]:
                told[0] = percent
                self.post_message(self.Progressed(revision, share))

        self.is_busy, self._recipe_of_work = True, self.recipe
        self._button.say("Cancel", layout=True)
        self._worker.request(lambda: work(ProcessRunner(spare_this_one=True), progress))
        self._show_progress(self.Progressed(revision, 0))

    @on(Progressed)
    def _show_progress(self, event: Progressed) -> None:
        if self.is_busy and event.revision == self._worker.revision:
            done = round(_BAR * event.share)
            bar = ("█" * done, colours.TORCH), ("░" * (_BAR - done), colours.GRIT)
            self.status.say(*bar, f" {event.share:4.0%} of {self._doing}; esc cancels")

    @on(Finished)
    def _finished(self, event: Finished) -> None:
        if event.revision != self._worker.revision:
            return
        self._stop()
        if isinstance(event.result, Exception):
            self.status.say(
                (f"✗ {'; '.join(format_error(event.result).splitlines())}", colours.DANGER)
            )
        else:
            self.result = result = cast(R, event.result)
            self._recipe_of_result = self._recipe_of_work
            self.show_result(result)

    def _stop(self) -> None:
        self._worker.cancel()
        self.is_busy = False
        self._button.say("Run", layout=True)

    def on_unmount(self) -> None:
        self._worker.cancel()

    def action_leave(self) -> None:
        if self.is_busy:
            self.action_run()
        else:
            self.action_close()

    def action_close(self, chosen: Chosen | None = None) -> None:
        if self.is_busy:
            self.action_run()
        self.dismiss(chosen)
