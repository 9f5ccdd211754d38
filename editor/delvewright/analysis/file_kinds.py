"""Tells the kinds of file apart by their content."""

from enum import Enum, auto
from pathlib import Path

from delvewright.core.constants.file import looks_like_constants
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder, read_bytes
from delvewright.core.text import chomp, decode, split_lines
from delvewright.dungeon.sheet.reader import looks_like_sheet
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.registry import HEADED


class FileKind(Enum):
    VAULTS = auto()
    CONSTANTS = auto()
    SHEET = auto()


_KIND_OF_SUFFIX = {".toml": FileKind.SHEET, ".constants": FileKind.CONSTANTS}
"""For a file too empty or too broken to show its kind."""


def kind_of(path: Path) -> FileKind:
    """What cannot be read at all counts as vaults, whose reader then says why."""
    if is_folder(path):
        return FileKind.VAULTS
    try:
        lines = [chomp(line) for line in split_lines(decode(read_bytes(path), path)[0])]
    except InputError:
        return FileKind.VAULTS
    # Lua in a Crawl file can have a line that begins `format =`.
    if Common.recognises(lines) or any(line.startswith("NAME:") for line in lines):
        return FileKind.VAULTS
    if looks_like_sheet(lines):
        return FileKind.SHEET
    if any(dialect.recognises(lines) for dialect in HEADED):
        return FileKind.VAULTS
    if looks_like_constants(lines):
        return FileKind.CONSTANTS
    return _KIND_OF_SUFFIX.get(path.suffix.lower(), FileKind.VAULTS)
