"""Turns bytes into lines and back with nothing lost, and makes users' text safe to show."""

import codecs
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.errors import InputError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_REAL_NON_ASCII = re.compile(r"[^\x00-\x7f\udc80-\udcff]")
_UNDECODED = re.compile(r"[\udc80-\udcff]")
_SNIFFED_CHARACTERS = 8192
_FEW_CONTROLS = 4
"""Real vault files hold a stray NUL or two."""

REPLACEMENT_CHARACTER = "\ufffd"
CURLY_QUOTE = re.compile("[\u2018\u2019\u201c\u201d\u201e]")
WEB_ENTITY = re.compile(r"&(amp|lt|gt|quot|nbsp|#\d{2,3});")


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""

    @property
    def _errors(self) -> str:
        return "surrogateescape" if self.codec in ("utf-8", "cp1252") else "surrogatepass"

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec, self._errors)

    def decode(self, data: bytes) -> str:
        return data[len(self.mark) :].decode(self.codec, self._errors)


def decode(data: bytes, path: Path | None = None) -> tuple[str, Encoding]:
    """Return the text, and the encoding that gives the same bytes back. Refuse binary data."""
    marked = (Encoding(codec, mark) for mark, codec in _MARKS if data.startswith(mark))
    encoding = next(marked, Encoding())
    try:
        text = encoding.decode(data)
    except UnicodeDecodeError as error:
        cause = f"begins as {encoding.codec} text, but is damaged at byte {error.start}"
        raise InputError(cause, path) from None
    if not encoding.mark and _UNDECODED.search(text) and not _REAL_NON_ASCII.search(text):
        encoding = Encoding("cp1252")
        text = encoding.decode(data)
    head = text[:_SNIFFED_CHARACTERS]
    controls = len(_BINARY.findall(head))
    if controls > min(len(head) // 8, _FEW_CONTROLS + len(head) // 100):
        cause = "is binary, not text (if it is UTF-16, save it with a byte order mark)"
        raise InputError(cause, path)
    limits.FILE_LINES.check(max(map(text.count, "\n\r")), path)
    return text, encoding


def split_lines(text: str) -> list[str]:
    """Return the lines with their own endings. `str.splitlines` would also split at a form feed."""
    return io.StringIO(text, newline="\n" if "\n" in text else "\r").readlines()


def bare_lines(text: str) -> list[str]:
    """Return the lines of `split_lines` without their endings."""
    *whole, last = text.replace("\r\n", "\n").split("\n" if "\n" in text else "\r")
    return [*whole, chomp(last)] if last else whole


def chomp(line: str) -> str:
    return line.removesuffix("\n").removesuffix("\r")


def line_ending(lines: Iterable[str]) -> str:
    """Return the ending that a new line among these should have."""
    return next((line[len(chomp(line)) :] for line in lines), "") or "\n"


def printable(text: str) -> str:
    """Return the text with no control code, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _stand_in_for(char) for char in text)


def _stand_in_for(char: str) -> str:
    return " " if char == "\t" or unicodedata.category(char) == "Zs" else REPLACEMENT_CHARACTER


def without_entities(text: str) -> str:
    """Undo a web page's escapes. `html.unescape` alone would also take a map's `&gt` or `&not`."""
    import html  # Slow to load.

    return WEB_ENTITY.sub(lambda found: html.unescape(found[0]), text)


def pluralise(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
