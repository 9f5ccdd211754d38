"""Shows a dialog, and acts on the answer."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import ModalScreen

from delvewright.core.errors import InputError, format_error
from delvewright.ui.widgets.dialogs import Dialog
from delvewright.ui.widgets.labels import TextLabel
from delvewright.ui.widgets.menu import Menu, MenuItem
from delvewright.workspace.background import Worker

T = TypeVar("T")
_QUICK_SECONDS = 0.2
"""Work that is done sooner shows nothing, which would only flicker."""


class Prompter:
    def __init__(self, push_screen: Callable[..., Any], attempt: Callable[..., object]) -> None:
        """`attempt` calls a function with its arguments, and shows any InputError."""
        self._push_screen = push_screen
        self._attempt = attempt

    def ask(self, dialog: ModalScreen[T | None], then: Callable[[T], object]) -> None:
        """Show a dialog, and call `then` with its answer, unless it is cancelled."""
        self._push_screen(
            dialog, lambda answer: None if answer is None else self._attempt(then, answer)
        )

    def choose(self, title: str, items: Sequence[MenuItem]) -> None:
        self.ask(Menu(title, items), lambda item: item.run())

    def wait_for(
        self, label: str, task: Callable[[], T], then: Callable[[Future[T]], object]
    ) -> None:
        """Do slow work in the background. No key reaches the panes until `then` has its outcome."""
        self.ask(Waiting(label, task), then)


class Waiting(Dialog[Future[T] | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, label: str, task: Callable[[], T]) -> None:
        super().__init__()
        self._label = label
        self._work = task
        self._worker = Worker(self.call_later)
        self._outcome: Future[T] = Future()

    def on_mount(self) -> None:
        self._worker.submit(self._work, self._succeed, self._fail)
        self.set_timer(_QUICK_SECONDS, self._show_label)

    def _show_label(self) -> None:
        caption = TextLabel("waiting")
        caption.set_text(f"{self._label}… esc cancels")
        self.mount(caption)

    def on_unmount(self) -> None:
        self._worker.cancel()

    def _succeed(self, result: T) -> None:
        self._outcome.set_result(result)
        self.dismiss(self._outcome)

    def _fail(self, error: Exception) -> None:
        is_readable = isinstance(error, InputError)
        self._outcome.set_exception(error if is_readable else InputError(format_error(error)))
        self.dismiss(self._outcome)
