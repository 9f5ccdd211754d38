"""Turns whatever a terminal sends into keys, pastes and mouse events, and drops the rest.

Textual's parser types out an escape sequence that it does not know, raises on some others, and
waits for ever for the end of a paste. So it is given only whole sequences, one at a time.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from textual import events
from textual.constants import ESCAPE_DELAY
from textual.message import Message
from textual.messages import InBandWindowResize

from delvewright.ui.widgets.textual_internals import XTermParser

_ESCAPE = b"\x1b"
_PASTE_START = b"\x1b[200~"
_PASTE_END = b"\x1b[201~"
_SECONDS_FOR_A_SLOW_LINK = 1
_LONGEST_SEQUENCE = 32
"""Textual's parser types out a longer one."""

_TOKEN = re.compile(
    rb"""
      \x1b\[M [^\x01-\x1f]{0,3}                    # An X10 mouse report: three raw bytes.
    | \x1b\[\[ [A-E]?                              # The Linux console's F1 to F5.
    | \x1b\[ \d+ \$                                # rxvt's shifted keys.
    | \x1b[\[O] [ -?]* [@-~]?                      # Any other key, report or reply.
    | \x1b[\]P^_] [^\x00-\x1f]* (?:\x07|\x1b\\)?   # A reply that holds a string.
    | \x1b [\t -\x7f]?                             # Escape, or a key with alt.
    | [^\x1b]+
    """,
    re.VERBOSE,
)
_UNFINISHED = re.compile(
    rb"""
    (?: \x1b\[M [^\x01-\x1f]{0,2}
      | \x1b\[\[
      | \x1b(?!\[\d+\$) [\[O] [ -?]*
      | \x1b[\]P^_] [^\x00-\x1f]* \x1b?
      | \x1b
    ) \Z
    """,
    re.VERBOSE,
)
_PART_OF_A_CHARACTER = re.compile(
    rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z"
)
_MOUSE_REPORT_START = re.compile(rb"\x1b\[<[\d;]*[Mm]?")
_COMMAND_KEY = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_X10_MOUSE = re.compile(rb"\x1b\[M(.)(.)(.)")
_URXVT_MOUSE = re.compile(rb"\x1b\[(\d+);(\d+);(\d+)M")
_NO_KEY = re.compile(rb"\x1b(?:[\]P^_]|[\[O]\Z|\[M.{0,2}\Z)")
"""A reply that holds a string, or a sequence that another has cut off."""
_NOT_TEXT = re.compile(r"\x1b\[[ -?]*[@-~]|[\x00\x1b]")
_X10_OFFSET = 32
_BUTTON_BITS = 3
_MOTION_OR_WHEEL = 32 | 64


class InputParser:
    """Is fed a terminal's bytes as they come, and is told by `tick` when none has come."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._parser = XTermParser()
        self._pending = b""
        """The start of a sequence, a paste or a character, whose end has yet to come."""
        self._fed_at = clock()
        self._has_paused = False
        self._pressed_button = 0

    def feed(self, data: bytes) -> Iterator[Message]:
        if self._has_paused and not self._is_continued_by(data):
            yield from self._give_up_waiting()
        data = self._pending + data
        start = 0
        while start < len(data) and (end := _end_of_token(data, start)) > start:
            yield from self._parse(data[start:end])
            start = end
        self._pending = data[start:]
        self._fed_at = self._clock()
        self._has_paused = False

    def tick(self) -> Iterator[Message]:
        silence = self._clock() - self._fed_at
        self._has_paused = silence >= ESCAPE_DELAY
        if silence >= _SECONDS_FOR_A_SLOW_LINK or (self._has_paused and self._pending == _ESCAPE):
            yield from self._give_up_waiting()

    def _is_continued_by(self, data: bytes) -> bool:
        """Tell, after a pause, the rest of what a slow link has split from a new key."""
        if self._pending.startswith(_PASTE_START):
            return not _COMMAND_KEY.match(data) or _PASTE_END.startswith(data[: len(_PASTE_END)])
        if self._pending.startswith(_ESCAPE):
            return bool(_MOUSE_REPORT_START.fullmatch(self._pending + data[:1]))
        return True

    def _give_up_waiting(self) -> Iterator[Message]:
        token = self._pending
        self._pending = b""
        if token == _ESCAPE or token.startswith(_PASTE_START):
            yield from self._parse(token)

    def _parse(self, token: bytes) -> list[Message]:
        if token.startswith(_PASTE_START):
            # A stand-in for each bad byte keeps the columns of a pasted map in line.
            pasted = _NOT_TEXT.sub("", token.decode("utf-8", "replace"))
            return [events.Paste(pasted)] if pasted else []
        if not token.startswith(_ESCAPE):
            text = token.decode("utf-8", "ignore")
            return list(self._parser.feed(text)) if text else []
        if len(token) > _LONGEST_SEQUENCE or _NO_KEY.match(token):
            return []
        return self._parse_sequence(self._with_modern_mouse(token))

    def _parse_sequence(self, sequence: bytes) -> list[Message]:
        found: list[Message] = []
        with suppress(ValueError, ArithmeticError):  # Such as a key whose number is no character.
            found += filter(_is_usable, self._parser.feed(sequence.decode("latin-1")))
        if not found:
            if len(sequence) <= 2:  # Only the end of its input tells the parser that this is all.
                found += self._parser.feed("")
            self._parser = XTermParser()  # The old one has raised, is misled, or waits for more.
        return found

    def _with_modern_mouse(self, sequence: bytes) -> bytes:
        """Rewrite an X10 or urxvt mouse report in the SGR form, the only one that Textual reads."""
        if report := _X10_MOUSE.fullmatch(sequence):
            code, column, row = (ord(byte) - _X10_OFFSET for byte in report.groups())
        elif report := _URXVT_MOUSE.fullmatch(sequence):
            code, column, row = map(int, report.groups())
            code -= _X10_OFFSET
        else:
            return sequence
        if not code & _MOTION_OR_WHEEL:
            if code & _BUTTON_BITS == _BUTTON_BITS:  # A release, which does not name its button.
                code += self._pressed_button - _BUTTON_BITS
                return b"\x1b[<%d;%d;%dm" % (code, column, row)
            self._pressed_button = code & _BUTTON_BITS
        return b"\x1b[<%d;%d;%dM" % (code, column, row)


def _end_of_token(data: bytes, start: int) -> int:
    """Return where a sequence, a paste or some text ends, or `start` if more of it is to come."""
    if data.startswith(_PASTE_START, start):
        end = data.find(_PASTE_END, start)
        return start if end < 0 else end + len(_PASTE_END)
    token = _TOKEN.match(data, start)
    if not token or _UNFINISHED.match(data, start):
        return start
    if token.end() == len(data) and not token[0].startswith(_ESCAPE):
        part = _PART_OF_A_CHARACTER.search(data, start)
        return part.start() if part else token.end()
    return token.end()


def _is_usable(message: Message) -> bool:
    if isinstance(message, events.Key):
        return not any("\ud800" <= half <= "\udfff" for half in message.character or "")
    # The system knows the terminal's size, and bytes could claim any.
    return not isinstance(message, events.Resize | InBandWindowResize)
