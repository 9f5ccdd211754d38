"""Runs the app so that, however it ends, the work is kept and the terminal is given back."""

import asyncio
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from delvewright.cli.output import print_note, silence_streams
from delvewright.ui.widgets.textual_internals import QuietCrashApp, release_terminal

if sys.platform == "win32":
    from delvewright.ui.terminal.windows import TerminalDriver

    _STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
else:
    from delvewright.ui.terminal.posix import TerminalDriver

    _STOP_SIGNALS = (
        *(signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT),
        *(signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM, signal.SIGXCPU),
    )

_STDERR = 2
_SECONDS_TO_END = 2
_BREAK_INS = 6
"""Textual's own clean-up can get stuck too, at several places."""


class _Stopper:
    """Handles a signal: asks the app to end, and breaks into it if it is too busy to."""

    def __init__(self, app: QuietCrashApp, loop: asyncio.AbstractEventLoop) -> None:
        self._app = app
        self._loop = loop
        self._is_overdue = False
        self.is_app_running = True
        self.status = 0
        """What a shell reports for a program that the signal ended, or 0 if none has come."""

    def __call__(self, number: int, _: object) -> None:
        if not self.status:
            self.status = 128 + number
            threading.Thread(target=self._insist, args=[number], daemon=True).start()
            # In the app's own queue, after the keys that have already come.
            self._loop.call_soon_threadsafe(self._app.call_later, self._app.exit)
        elif self._is_overdue and self.is_app_running:
            self._is_overdue = False
            raise SystemExit(self.status)

    def _insist(self, number: int) -> None:
        for _ in range(_BREAK_INS):
            time.sleep(_SECONDS_TO_END)
            self._is_overdue = True
            if sys.platform == "win32":
                signal.raise_signal(number)
            else:
                os.kill(os.getpid(), number)  # This also wakes a main thread that waits for a lock.
        os._exit(self.status)  # A terminal that takes no output cannot be given back.


def run_in_terminal(app: QuietCrashApp, keep_work: Callable[[], Sequence[str]]) -> None:
    """Run the app, call `keep_work`, and print the notes that it returns.

    Raises the app's fault if it crashed, and SystemExit if a signal ended it.
    """
    loop = asyncio.new_event_loop()
    # A broken-off app leaves tasks behind, which asyncio would report with tracebacks.
    loop.set_exception_handler(lambda *_: None)
    stopper = _Stopper(app, loop)
    for number in _STOP_SIGNALS:
        signal.signal(number, stopper)
    app.driver_class = TerminalDriver
    try:
        with _streams_kept_off_the_screen():
            app.run(loop=loop)
    finally:
        stopper.is_app_running = False
        try:
            notes = keep_work()
        finally:
            release_terminal(app)
        _print_notes(notes)
    if stopper.status:
        sys.exit(stopper.status)
    if app.fault:
        raise app.fault


@contextmanager
def _streams_kept_off_the_screen() -> Iterator[None]:
    """Keep child processes from writing errors over the app, or after it if it is killed."""
    streams = sys.stdout, sys.stderr  # Textual does not put these back if it is broken off.
    errors = None
    if os.isatty(_STDERR):
        errors = os.dup(_STDERR)
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDERR)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = streams
        if errors is not None:
            os.dup2(errors, _STDERR)
            os.close(errors)


def _print_notes(notes: Sequence[str]) -> None:
    try:
        for note in notes:
            print_note(note)
    except OSError:  # The terminal has hung up.
        silence_streams()
