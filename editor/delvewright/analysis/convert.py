"""Converts a book's vaults, and writes them without losing the file that they replace."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.analysis.input_files import is_same_file, vaults_called
from delvewright.core.backups import WrittenFile, write_files
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder
from delvewright.dungeon.exports import FORMATS
from delvewright.vault.dialects.base import DIALECTS, Dialect, dialect_for_output
from delvewright.vault.model import Book
from delvewright.vault.rolling.context import lua_enabled

if TYPE_CHECKING:
    from delvewright.vault.convert.converter import Loss

_VAGUE_TYPES = (None, "text/plain", "application/octet-stream")


@dataclass(frozen=True)
class ConversionResult:
    """Says what was converted and what was lost, in the fields of `convert --json`."""

    converted: int
    losses: "Sequence[Loss]"
    dialect: str = field(repr=False)
    files: Sequence[WrittenFile] = field(repr=False)


def convert_to_path(
    book: Book, out: Path, to: str | None, names: Sequence[str], seed: int, run_lua: bool
) -> ConversionResult:
    """Convert the vaults with those names, or all if none is named. Raises InputError."""
    from delvewright.vault.convert.converter import convert_book, target_for  # It loads NumPy.

    if book.path and is_same_file(out, book.path):
        raise InputError("is the file being converted: name another, so that nothing is lost", out)
    wanted = {each.index for name in names for each in vaults_called(name, book.vaults, book.path)}
    vaults = [vault for vault in book.vaults if not names or vault.index in wanted]
    try:
        target = target_for(book, to or dialect_for_output(out))
    except InputError as error:
        raise InputError(str(error), out) from None
    if not is_folder(out):
        check_suffix(out, target)
    result = convert_book(book, vaults, target, seed, run_lua and lua_enabled())
    if not result.converted:
        why = f"; {result.losses[0].vault}: {result.losses[0].message}" if result.losses else ""
        raise InputError(f"holds no vault to convert{why}", book.path)
    if is_folder(out) and target.holds_one_vault:
        files = [(out / f"{stem}{target.suffixes[0]}", data) for stem, data in result.files]
    elif len(result.files) > 1:
        cause = f"a {target.title} file holds one vault, not {result.converted}"
        raise InputError(f"{cause}: pick one with --name, or make OUT a folder", out)
    else:
        files = [(out, result.files[0][1])]
    written = write_files(files)
    return ConversionResult(result.converted, result.losses, target.full_name, written)


def check_suffix(out: Path, target: Dialect) -> None:
    """Refuse a suffix that promises another format. One that promises nothing will do for any."""
    from mimetypes import MimeTypes  # Slow to load.

    suffix = out.suffix.lower()
    if suffix in ("", ".txt", ".vault") or any(own.endswith(suffix) for own in target.suffixes):
        return
    ours = [*FORMATS, ".constants", *(own for each in DIALECTS.values() for own in each.suffixes)]
    media_type, compression = MimeTypes().guess_type(f"file{suffix}")
    if suffix in ours or compression or media_type not in _VAGUE_TYPES:
        cause = f"{suffix} names another format than {target.name}"
        raise InputError(f"{cause}: end it in {target.suffixes[0]}", out)
