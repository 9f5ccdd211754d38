"""Keeps which of the user's own generators may run, and notices when their sources are saved."""

from collections.abc import Iterable
from pathlib import Path

from delvewright.core.constants.generator import Generator


class Generators:
    """Trust lasts until the app ends, and is for one text in one folder."""

    def __init__(self) -> None:
        self._trusted: set[tuple[str, Path]] = set()
        self._last_seen: list[Generator] = []

    def trust(self, generators: Iterable[Generator]) -> None:
        self._trusted.update(generator.identity for generator in generators)

    def _may_run(self, generator: Generator) -> bool:
        return generator.is_trusted or generator.identity in self._trusted

    def untrusted(self, generators: Iterable[Generator]) -> list[Generator]:
        return [generator for generator in generators if not self._may_run(generator)]

    def if_trusted(self, generator: Generator) -> Generator | None:
        """Return a generator that is ready to run, or None if it may not."""
        return generator.trusted() if self._may_run(generator) else None

    def have_changed(self, generators: Iterable[Generator]) -> bool:
        """Tell whether a generator or its source differs from the last time that this was asked."""
        before = self._last_seen
        self._last_seen = [generator.as_it_is_now() for generator in generators]
        return self._last_seen != before
