"""Keeps what the user wants of a floor, and judges the floor in view by it."""

from contextlib import suppress
from functools import partial

from delvewright.analysis.feuds import FEUD_SECONDS
from delvewright.analysis.figures import FloorFigures, measure_floor
from delvewright.analysis.wants import Want, check_floor_wants, needs_play, parse_wants
from delvewright.core.errors import InputError, format_error
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.events import EventBus, WantsJudged
from delvewright.workspace.rebuild import BuiltFloor
from delvewright.workspace.user_state import recall, store

_TABLE = "wants"


class FloorWants:
    def __init__(self, worker: Worker, events: EventBus) -> None:
        self._worker = worker
        self._events = events
        self._key = ""
        self._judged: BuiltFloor | None = None
        self.wants: list[Want] = []
        self.figures: FloorFigures | None = None
        """Those of the floor in view. None until they are measured."""
        self.error = ""
        """Why they could not be measured."""

    @property
    def text(self) -> str:
        return " ".join(map(str, self.wants))

    def open(self, files: OpenFiles) -> None:
        """Take up the wants that these files had when they were last open."""
        self._key = files.state_key
        self.wants = []
        with suppress(InputError):  # It may name the figure of a plug-in that has gone.
            self.wants = _read(str(recall(_TABLE, self._key) or ""))

    def set_text(self, text: str) -> None:
        """Replace the wants. Raises InputError."""
        self.wants = _read(text)
        if self._key:
            store(_TABLE, self._key, self.text)
        self._judge()

    def follow(self, built: BuiltFloor) -> None:
        if built is not self._judged:
            self._judged = built
            self._judge()

    def _judge(self) -> None:
        self._worker.cancel()
        built = self._judged
        if built and needs_play(self.wants):
            play = partial(measure_floor, built.recipe, built.floor.number, FEUD_SECONDS)
            self._worker.submit(play, lambda pair: self._show(pair[1]), self._fail)
            self._show(None)
        else:
            self._show(dict(built.measures) if built and self.wants else None)

    def _show(self, figures: FloorFigures | None, error: str = "") -> None:
        self.figures = figures
        self.error = error
        self._events.publish(WantsJudged())

    def _fail(self, error: Exception) -> None:
        self._show(None, format_error(error))


def _read(text: str) -> list[Want]:
    wants = parse_wants(text)
    check_floor_wants(wants)
    return wants
