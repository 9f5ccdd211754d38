"""The registered dialects, and how the one for a file or a name is found."""

import re
from pathlib import Path
from typing import TypeVar

from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.registry import Registry
from delvewright.vault.dialects.base import Dialect, Lines

D = TypeVar("D", bound=type[Dialect])
DIALECTS: Registry[type[Dialect]] = Registry(
    "dialect", "delvewright.vault.dialects", sort_key=lambda dialect: (dialect.order, dialect.name)
)
_NEUTRAL_SUFFIXES = (".txt", ".vault")
"""A file of any dialect may have these."""


def register_dialect(dialect: D) -> D:
    """Add a subclass of Dialect, and return it. Raises InputError if it is incomplete."""
    if not (isinstance(dialect, type) and issubclass(dialect, Dialect)):
        raise InputError(f"a dialect is a subclass of Dialect, not {dialect!r}")
    if missing := sorted(dialect.__abstractmethods__):
        raise InputError(f"the dialect {dialect.__name__} must define {', '.join(missing)}")
    if not re.fullmatch(r"[a-z0-9._-]+", str(getattr(dialect, "name", ""))):
        raise InputError(f"the dialect {dialect.__name__} needs a name: one word, in lower case")
    if not (isinstance(dialect.suffixes, tuple) and dialect.suffixes):
        raise InputError(f'the suffixes of {dialect.name} must be a tuple, such as (".txt",)')
    dialect.title = dialect.title or dialect.name
    DIALECTS.add(dialect.name, dialect)
    return dialect


def find_dialect(full_name: str) -> tuple[type[Dialect], str | None]:
    """Return the class and the variant for `dialect` or `dialect:variant`. Raises InputError."""
    name, _, variant = full_name.strip().lower().partition(":")
    if name not in DIALECTS:
        known = f"the dialects are {', '.join(DIALECTS)}{did_you_mean(name, DIALECTS)}"
        raise InputError(f"no dialect is called {name!r}: {known}")
    variants = DIALECTS[name].variants
    if variant and variant not in variants:
        known = f"its variants are {', '.join(variants)}" if variants else "it has none"
        raise InputError(f"{name} has no variant {variant!r}: {known}")
    return DIALECTS[name], variant or None


def writable_dialects() -> list[Dialect]:
    """List every variant of every dialect that is not read only."""
    writable = [dialect for dialect in DIALECTS.values() if not dialect.read_only_reason]
    return [dialect(variant) for dialect in writable for variant in dialect.variants or [""]]


def detect(lines: Lines, path: Path | None) -> type[Dialect] | None:
    """Return the dialect of a text file: by a header, else by its suffix, else by bare rows."""
    for dialect in DIALECTS.values():
        if dialect.has_header and dialect.recognises(lines):
            return dialect
    for dialect in DIALECTS.values():
        if dialect.trusts_suffix and path and path.name.lower().endswith(dialect.suffixes):
            return dialect
    headless = (dialect for dialect in DIALECTS.values() if not dialect.has_header)
    return next((dialect for dialect in headless if dialect.recognises(lines)), None)


def is_certainly_vaults(lines: Lines) -> bool:
    return any(dialect.is_certain(lines) for dialect in DIALECTS.values())


def has_vault_header(lines: Lines) -> bool:
    return any(dialect.has_header and dialect.recognises(lines) for dialect in DIALECTS.values())


def vault_suffixes() -> tuple[str, ...]:
    """List the files to try in a folder.

    A game's checkout holds thousands of others, and source code can quote a map.
    """
    own = (suffix for dialect in DIALECTS.values() for suffix in dialect.suffixes)
    return tuple(sorted({*own, *_NEUTRAL_SUFFIXES}))


def dialect_for_output(path: Path) -> str | None:
    """Return the name of the dialect that the last suffix of a file to write asks for, if any."""
    wanted = path.suffix.lower()
    if wanted and wanted not in _NEUTRAL_SUFFIXES:
        for dialect in writable_dialects():
            if any(suffix.endswith(wanted) for suffix in dialect.suffixes):
                return dialect.name
    return None


def rows_of_record(lines: Lines) -> tuple[Lines, str] | None:
    """Return the rows of pasted text that is a record of any dialect, and what was taken."""
    return next(filter(None, (dialect.pasted_rows(lines) for dialect in DIALECTS.values())), None)
