"""Turns bytes into lines and back with nothing lost, and makes users' text safe to show."""

import codecs
import logging
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.deferred_imports import deferred
from delvewright.core.errors import InputError

with deferred("soupsieve"):  # It takes three times as long to load as Beautiful Soup itself.
    from bs4.dammit import UnicodeDammit

_USUAL_CODECS = ("utf-8", "cp1252", "latin-1")
"""They are tried in this order, after a byte order mark. The last takes any bytes."""
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_FEW_CONTROLS = 4
"""Real vault files hold a stray NUL or two."""
_CR_ENDING = re.compile(r"\r(?:\r?\n)?")
"""A file that was converted for Windows twice has CR CR LF, which is one ending."""
_LINE = re.compile(rf"[^\r\n]*(?:\n|{_CR_ENDING.pattern})|[^\r\n]+")

REPLACEMENT_CHARACTER = "\ufffd"
CURLY_QUOTE = re.compile("[\u2018\u2019\u201c\u201d\u201e]")
WEB_ENTITY = re.compile(r"&(amp|lt|gt|quot|nbsp|#\d{2,3});")

logging.getLogger("bs4.dammit").disabled = True  # It warns of every empty file.


class Encoding(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec)


def check_encoding(name: str | None) -> str | None:
    """Return Python's own name for an encoding that a user gives. Raises InputError."""
    if name is None:
        return None
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        examples = "cp1251, cp437, euc-jp and shift-jis are"
        raise InputError(f"{name!r} is not the name of an encoding, as {examples}") from None
    return codecs.lookup(name).name


def decode(
    data: bytes, path: Path | None = None, encoding: str | None = None
) -> tuple[str, Encoding]:
    """Return a file's text, and the encoding that gives the same bytes back. Raises InputError."""
    named = [encoding] if encoding else []
    decoded = UnicodeDammit(data, user_encodings=[*named, *_USUAL_CODECS])
    text = decoded.unicode_markup or ""
    mark = data.removesuffix(decoded.markup)
    if encoding and not mark:
        _refuse_wrong_encoding(data, encoding, path)
    _refuse_binary(text[:8192], path)
    limits.FILE_LINES.check(max(map(text.count, "\n\r")), path)
    return text, Encoding(decoded.original_encoding or "utf-8", mark)


def _refuse_wrong_encoding(data: bytes, encoding: str, path: Path | None) -> None:
    try:
        saved = data.decode(encoding).encode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        cause = f"is not {encoding} text: byte 0x{data[error.start]:02x} means nothing there"
        raise InputError(cause, path, line) from None
    if saved != data:
        cause = f"would not be saved byte for byte as {encoding}: name another encoding, or none"
        raise InputError(cause, path)


def _refuse_binary(head: str, path: Path | None) -> None:
    if len(_CONTROL.findall(head)) > min(len(head) // 8, _FEW_CONTROLS + len(head) // 100):
        advice = "if it is UTF-16, save it with a byte order mark, or give --encoding utf-16-le"
        raise InputError(f"is binary, not text ({advice})", path)


def split_lines(text: str) -> list[str]:
    """Return the lines with their own endings. `str.splitlines` would also split at a form feed."""
    return _LINE.findall(text)


def bare_lines(text: str) -> list[str]:
    """Return the lines of `split_lines` without their endings."""
    *whole, last = _CR_ENDING.sub("\n", text).split("\n")
    return [*whole, last] if last else whole


def chomp(line: str) -> str:
    return line.rstrip("\r\n")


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


def capitalised(text: str) -> str:
    """Return a text with a capital first letter. Unlike `str.capitalize`, it keeps the others."""
    return text[:1].upper() + text[1:]
