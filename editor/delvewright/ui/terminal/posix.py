"""Drives a terminal on Linux or macOS, and survives bad input, a hang-up and job control."""

import asyncio
import io
import os
import select
import signal
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from textual import events
from textual.drivers.linux_driver import LinuxDriver

from delvewright.ui.terminal.input import InputParser
from delvewright.ui.widgets.textual_internals import send_output_to

_POLL_SECONDS = 0.05


class _Output(io.TextIOWrapper):
    """Goes on after a hang-up. If the thread that writes died, the app would wait for it."""

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def _raise(error: Exception) -> None:
    raise error


class TerminalDriver(LinuxDriver):
    """Takes the terminal or gives it back only once, however often it is asked."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._has_terminal = False
        self._is_suspended = False
        # Textual would draw on standard error, which may have been sent to a log.
        stdout = io.FileIO((sys.__stdout__ or sys.stdout).fileno(), "w", closefd=False)
        send_output_to(self, _Output(io.BufferedWriter(stdout), "utf-8", "replace"))
        self._event_loop = asyncio.get_running_loop()
        self._job_control: asyncio.Handle | None = None
        for number in (signal.SIGTSTP, signal.SIGCONT):
            signal.signal(number, partial(self._handle_between_writes, signal.getsignal(number)))

    def _handle_between_writes(self, handler: Any, *arguments: object) -> None:
        """Put off Textual's handler of a signal, which would deadlock in the middle of a write."""
        if self._job_control:
            self._job_control.cancel()  # Or the app could stop after it was told to go on.
        if self._has_terminal:
            self._job_control = self._event_loop.call_soon_threadsafe(handler, *arguments)
        else:
            handler(*arguments)

    def write(self, data: str) -> None:
        if self._has_terminal:
            super().write(data)

    def start_application_mode(self) -> None:
        self._has_terminal = True
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def disable_input(self) -> None:
        if self._has_terminal:
            super().disable_input()

    def stop_application_mode(self) -> None:
        self._is_suspended = False
        if self._has_terminal:
            super().stop_application_mode()
            self._has_terminal = False

    def suspend_application_mode(self) -> None:
        if self._has_terminal:
            super().suspend_application_mode()
            self._is_suspended = True

    def resume_application_mode(self) -> None:
        """Start afresh. A SIGCONT can come with no suspension before it, as after SIGSTOP."""
        self.suspend_application_mode()
        if self._is_suspended:
            self._is_suspended = False
            super().resume_application_mode()

    def run_input_thread(self) -> None:
        try:
            self._read_until_told_to_stop()
        except Exception as error:  # Textual would end the app as though all were well.
            self.send_message(events.Callback(partial(_raise, error)))

    def _read_until_told_to_stop(self) -> None:
        parser = InputParser()
        while not self.exit_event.is_set():
            if not select.select([self.fileno], [], [], _POLL_SECONDS)[0]:
                messages = parser.tick()
            elif data := self._read():
                messages = parser.feed(data)
            else:
                # The system tells only the leader of a session that its terminal has gone.
                os.kill(os.getpid(), signal.SIGHUP)
                return
            for message in messages:
                self.process_message(message)

    def _read(self) -> bytes:
        try:
            return os.read(self.fileno, 1 << 16)
        except OSError:
            return b""
