"""Drives a Windows console, and reads its input with the same parser as on other systems."""

from collections.abc import Iterator

from textual.drivers import win32
from textual.drivers.windows_driver import WindowsDriver
from textual.message import Message

from delvewright.ui.terminal.input import InputParser


class _ConsoleParser:
    """Has the methods of Textual's parser, which a console feeds with text and not bytes."""

    def __init__(self, debug: bool = False) -> None:
        self._parser = InputParser()
        self.tick = self._parser.tick

    def feed(self, text: str) -> Iterator[Message]:
        return self._parser.feed(text.encode("utf-8", "replace"))


class TerminalDriver(WindowsDriver):
    """Gives the console back only once, however often it is asked."""

    _has_terminal = False

    def write(self, data: str) -> None:
        if self._has_terminal:
            super().write(data)

    def start_application_mode(self) -> None:
        vars(win32)["XTermParser"] = _ConsoleParser  # Its input thread takes no other parser.
        self._has_terminal = True
        super().start_application_mode()

    def stop_application_mode(self) -> None:
        if self._has_terminal:
            super().stop_application_mode()
            self._has_terminal = False
