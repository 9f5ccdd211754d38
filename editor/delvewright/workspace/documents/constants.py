"""An open constants file, and what it means so far."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.variations import format_varied
from delvewright.core.constants import file
from delvewright.core.constants.file import with_values
from delvewright.core.constants.generator import Generator
from delvewright.core.constants.table import DEFAULTS, Constant, Constants, Value
from delvewright.core.errors import Problem, only_errors
from delvewright.core.files import read_bytes
from delvewright.workspace.documents.text import TextDocument, TextState, read_state


class _Meaning(NamedTuple):
    constants: Constants
    problems: tuple[Problem, ...]


def _parse(
    path: Path, last_good: Constants, generator: Generator | None, lines: list[str]
) -> _Meaning:
    """Read the text. While a line is bad, whatever it may have set keeps its last good value."""
    reading = file.parse(lines, path, generator)
    base = last_good if only_errors(reading.problems) else DEFAULTS
    return _Meaning(
        base.with_generator(reading.generator).with_values(reading.values), reading.problems
    )


class ConstantsDocument(TextDocument[_Meaning]):
    format_name: str | None = None

    def __init__(
        self,
        path: Path,
        named_by_user: bool = True,
        encoding: str | None = None,
        data: bytes | None = None,
        generator: Generator | None = None,
    ) -> None:
        """Open a file, or take `data` for what it holds."""
        data = read_bytes(path) if data is None else data
        state = read_state(data, path, encoding, partial(_parse, path, DEFAULTS, generator))
        self._outer_generator = generator
        """That of the sheet or the command line, whose constants this file may set."""
        super().__init__(path, named_by_user, state, encoding)

    @property
    def constants(self) -> Constants:
        return self.state.meaning.constants

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.state.meaning.problems

    @property
    def errors(self) -> list[Problem]:
        return only_errors(self.problems)

    @property
    def is_unsaved(self) -> bool:
        """Tell whether the values in use may differ from those on disk."""
        return self.is_dirty

    def load(self, data: bytes) -> None:
        parse = partial(_parse, self.path, self.constants, self._outer_generator)
        self.commit(read_state(data, self.path, self.encoding, parse))

    def edit(self, text: str, group: object = None) -> None:
        if text != self.text:
            self.commit(self._with_text(text), group)

    def set_values(self, values: Mapping[str, Value]) -> None:
        self.edit(with_values(self.text, values, self.constants))

    def remove_value(self, name: str) -> None:
        lines = self.text.split("\n")
        unwanted = self.constants.find(name)
        kept = (line for line in lines if file.constant_on(line, self.constants) != unwanted)
        self.edit("\n".join(kept))

    def follow_generator(self, generator: Generator | None) -> None:
        """Read the text again, since the sheet's generator is another, or has changed."""
        self._outer_generator = generator
        self.state = self._with_text(self.text)

    def refreshed(self, state: TextState[_Meaning]) -> TextState[_Meaning]:
        if not (self._outer_generator or state.meaning.constants.generator):
            return state
        lines = state.original.lines_for(state.text)
        meaning = _parse(self.path, state.meaning.constants, self._outer_generator, lines)
        return state._replace(meaning=meaning)

    def _with_text(self, text: str) -> TextState[_Meaning]:
        lines = self.state.original.lines_for(text)
        meaning = _parse(self.path, self.constants, self._outer_generator, lines)
        return self.state._replace(text=text, meaning=meaning)

    def suggest_variation(self, constant: Constant) -> str:
        """Suggest what to sweep: the saved value against the edited one, else half and double."""
        saved = (self.saved_state or self.state).meaning.constants.value_of(constant)
        now = self.constants.value_of(constant)
        values = [saved, now]
        if saved == now and isinstance(now, bool):
            values = [now, not now]
        elif saved == now and isinstance(now, int | float):
            scaled = (now, now / 2, now * 2 or min(constant.high / 2, 50))
            values = [type(now)(max(constant.low, min(constant.high, each))) for each in scaled]
        return f"{constant.name}={','.join(dict.fromkeys(map(format_varied, values)))}"
