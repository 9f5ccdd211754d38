"""Shows the workspace's notices, and takes away those that no longer hold."""

from collections.abc import Callable

from delvewright.core.text import printable
from delvewright.workspace.events import BuildFailed, BuildFinished, EventBus, Notice

_SECONDS = {"information": 3, "warning": 10, "error": 10}
_MOST_LINES = 5


class Toasts:
    def __init__(self, notify: Callable[..., object], clear: Callable[[], object]) -> None:
        self._notify = notify
        self._clear = clear
        self._last_was_brief = False
        self._has_build_failed = False

    def follow(self, events: EventBus) -> None:
        events.subscribe(Notice, self.show)
        events.subscribe(BuildFailed, self._note_failure)
        events.subscribe(BuildFinished, self._drop_stale_error)

    def show(self, notice: Notice) -> None:
        if notice.severity == "error" or self._last_was_brief:
            self._clear()
        self._last_was_brief = notice.severity == "information"
        text = "\n".join(map(printable, notice.text.split("\n")[:_MOST_LINES]))
        self._notify(
            text, severity=notice.severity, timeout=_SECONDS[notice.severity], markup=False
        )

    def _note_failure(self, _: BuildFailed) -> None:
        self._has_build_failed = True

    def _drop_stale_error(self, _: BuildFinished) -> None:
        if self._has_build_failed:
            self._has_build_failed = False
            self._clear()
