"""Starts a vault file, with one empty room in it."""

import os
from pathlib import Path

from delvewright.analysis.convert import check_suffix
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder, write_atomically
from delvewright.vault.dialects.base import dialect_for_output, find_dialect, vault_suffixes
from delvewright.vault.editing import new_file, vault_name_for


def is_vault_file_name(path: Path) -> bool:
    return path.name.lower().endswith(vault_suffixes()) and not is_folder(path)


def create_vault_file(path: Path, dialect_name: str | None) -> None:
    """Write a file whose one vault is named after it. Raises InputError, and overwrites nothing."""
    if os.path.lexists(path):
        raise InputError("exists already, and a new file overwrites nothing: name another", path)
    if not (dialect_name := dialect_name or dialect_for_output(path)):
        raise InputError("its suffix does not tell the format: name one with --dialect", path)
    dialect_class, variant = find_dialect(dialect_name)
    dialect = dialect_class(variant)
    if dialect.read_only_reason or not dialect.is_written_anew:
        raise InputError(f"no new file can be written as {dialect.name}", path)
    check_suffix(path, dialect)
    write_atomically(path, new_file(dialect, vault_name_for(path)))
