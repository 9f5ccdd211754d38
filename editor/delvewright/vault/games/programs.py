"""Defines how a real game is asked about vaults, and how the user is taken into one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from pkgutil import resolve_name

from delvewright.core.errors import InputError
from delvewright.vault.lint.findings import Verdict
from delvewright.vault.model import Book, Source, Vault
from delvewright.vault.rolling.context import RollContext


class GameProgram(ABC):
    """Starts the real game. That runs a file's code outside any sandbox, so the user must ask."""

    path: Path

    @classmethod
    @abstractmethod
    def find(cls, source: Source, context: RollContext, named: Path | None) -> "GameProgram":
        """Return the program that is named, or else that of a file's game. Raises InputError."""

    @abstractmethod
    def check(self, books: Sequence[Book], progress: Callable[[float], object]) -> Verdict:
        """Have the game load the books and place their vaults. Raises InputError."""

    @abstractmethod
    def visit(self, book: Book, vault: Vault) -> AbstractContextManager[Callable[[], None]]:
        """Make ready to play in a vault, which may be slow. Raises InputError.

        The context gives a function that lends the terminal to the game until the player leaves.
        """


def program_for(source: Source, context: RollContext, named: Path | None = None) -> GameProgram:
    """Return the real game that a file is for, or the `named` one. Raises InputError."""
    if not source.dialect.has_program:
        cause = f"only Crawl can be started, and this file is for {source.dialect.title}"
        raise InputError(cause, source.path)
    program: type[GameProgram] = resolve_name(source.dialect.program_class)
    return program.find(source, context, named)
