"""Reads the constants and the generator of a sheet or a floor, from a table or from a file."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from delvewright.core.constants import file as constants_file
from delvewright.core.constants.generator import GENERATOR, Generator
from delvewright.core.constants.table import DEFAULTS, Value
from delvewright.core.errors import InputError
from delvewright.core.text import bare_lines
from delvewright.core.toml.reader import Table

Unsaved = Callable[[Path], str | None]
"""Gives the text of a file that an editor holds, if that is not what is on disk."""


class OwnConstants(NamedTuple):
    path: Path | None
    settings: tuple[tuple[str, Value], ...]
    generator: Generator | None


def named_file(table: Table, key: str, name: str, must_exist: bool = True) -> Path:
    """Return the path of a file that a sheet names. It lies relative to the sheet."""
    path = _folder_of(table) / name.replace("\\", "/")
    if must_exist and not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
        raise table.location(key).error(f"{key} names {path}, and there is no such file")
    return path


def _folder_of(table: Table) -> Path:
    sheet_path = table.location().path
    return sheet_path.parent if sheet_path else Path()


class ConstantsReader:
    """Reads the sheet's first, since a floor may set the constants of the sheet's generator."""

    def __init__(self, encoding: str | None, must_exist: bool, unsaved: Unsaved) -> None:
        self._encoding = encoding
        self._must_exist = must_exist
        self._unsaved = unsaved
        self._of_sheet = OwnConstants(None, (), None)

    def of_sheet(self, top: Table, given: Generator | None) -> OwnConstants:
        """Return its table's settings. A file is left for whoever builds the sheet to read."""
        generator = given or _generator_in(top)
        path = self._path(top)
        settings = () if path else _settings(top.table("constants"), generator)
        self._of_sheet = OwnConstants(path, settings, generator)
        return self._of_sheet

    def of_floor(self, table: Table) -> OwnConstants:
        own = _generator_in(table)
        if "constants" not in table:
            return OwnConstants(None, (), own)
        inherited = self._sheets_generator()
        if not (path := self._path(table)):
            constants = table.table("constants")
            generator = own or (None if "layout" in constants else inherited)
            return OwnConstants(None, _settings(constants, generator), own)
        # The file is read alone first, to learn whether it has a layout or a generator.
        alone = self._parse(path, None, is_strict=False)
        own = alone.generator or own
        reading = self._parse(path, own or (None if "layout" in alone.values else inherited))
        table.warnings.extend(each for each in reading.problems if each not in table.warnings)
        return OwnConstants(path, tuple(reading.values.items()), own)

    def _sheets_generator(self) -> Generator | None:
        path, _, generator = self._of_sheet
        with suppress(InputError):  # Building the sheet says what is wrong with the file.
            return self._parse(path, generator, is_strict=False).generator if path else generator
        return generator

    def _path(self, table: Table) -> Path | None:
        if isinstance(table.values.get("constants", {}), dict):
            return None
        return named_file(table, "constants", table.text("constants", ""), self._must_exist)

    def _parse(
        self, path: Path, generator: Generator | None, is_strict: bool = True
    ) -> constants_file.ParsedConstants:
        if (source := self._unsaved(path)) is not None:
            return constants_file.parse(bare_lines(source), path, generator)
        if not os.path.lexists(path):
            return constants_file.ParsedConstants({}, (), generator)
        read = constants_file.load if is_strict else constants_file.read
        return read(path, self._encoding, generator)


def _generator_in(table: Table) -> Generator | None:
    """Return the generator that a sheet or a floor names, among its keys or among its constants."""
    has_table = isinstance(table.values.get("constants"), dict)
    for holder in (table.table("constants"), table) if has_table else (table,):
        if GENERATOR in holder:
            text = holder.text(GENERATOR, "")
            try:
                return Generator.named(text, _folder_of(table))
            except InputError as error:
                raise holder.location(GENERATOR).error(str(error)) from None
    return None


def _settings(table: Table, generator: Generator | None) -> tuple[tuple[str, Value], ...]:
    known = DEFAULTS.with_generator(generator)
    settings = []
    for name, value in table.values.items():
        if name == GENERATOR:
            continue
        try:
            constant = known.require(name)
            settings.append((constant.name, constant.checked(value)))
        except InputError as error:
            raise table.location(name).error(str(error)) from None
    return tuple(settings)
