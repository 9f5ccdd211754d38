"""Names places in files, finds the vault at one, and opens the user's editor there."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.workspace.documents.vault import VaultDocument, VaultRef

_PLACE = re.compile(r"(.+?):(\d{1,9})(?::\d+)?:?")
_TAKE_A_COLON = {"subl", "hx", "helix", "zed"}
_TAKE_GOTO = {"code", "code-insiders", "codium", "cursor"}


class FilePlace(NamedTuple):
    path: Path
    line: int
    column: int = 0


def split_place(path: Path) -> tuple[Path, int | None]:
    """Take the line off `FILE:LINE`, or off `FILE:LINE:COLUMN:` as `check` prints it."""
    found = None if os.path.lexists(path) else _PLACE.fullmatch(str(path))
    return (Path(found[1]), int(found[2])) if found else (path, None)


def ref_at(document: VaultDocument, line: int) -> VaultRef:
    """Return the vault that has a line, or whose comment has it; or else the one before it."""
    begun = (ref for ref in reversed(document.refs) if ref.vault.line - ref.excerpt.above <= line)
    return next(begun, document.refs[0])


def editor_command(path: Path, line: int) -> list[str]:
    """Return the command that edits a file at a line. Raises InputError if none is set."""
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        words = [word.strip('"') for word in shlex.split(setting, posix=sys.platform != "win32")]
    except ValueError as error:
        raise InputError(f"$EDITOR cannot be read as a command: {error}") from None
    if not words:
        raise InputError("no editor is set: name yours in $EDITOR or $VISUAL")
    name = Path(words[0]).stem.lower()
    file = path.absolute()  # It cannot be taken for a flag.
    if name in _TAKE_GOTO:
        return [*words, "--goto", f"{file}:{line}"]
    if name in _TAKE_A_COLON:
        return [*words, f"{file}:{line}"]
    return [*words, str(file)] if name == "notepad" else [*words, f"+{line}", str(file)]
