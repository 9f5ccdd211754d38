"""Holds the settings of a roll, and the hooks by which a game adds its own scripts and levels."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name

from delvewright.core.errors import InputError
from delvewright.vault.dialects.base import DIALECTS
from delvewright.vault.games.finding import game_around
from delvewright.vault.games.game import Game
from delvewright.vault.model import Book, Source, Vault
from delvewright.vault.rolling.roll import (
    Level,
    LevelChoice,
    Listing,
    Outcome,
    Placement,
    RolledSquare,
    Variant,
)
from delvewright.vault.tiles import Meaning

MAX_DEPTH = 100
Question = tuple[str, ...]
"""Its first word says what it is about."""
SUBVAULTS = "subvaults"


def is_by_chance(message: str) -> bool:
    """Return whether a message tells of Lua that a busy or a broken machine may have stopped."""
    return " s of time" in message or "its process " in message


def lua_enabled() -> bool:
    """Return whether the environment lets Lua run."""
    return os.environ.get("DELVEWRIGHT_NO_LUA", "0") in ("", "0")


@dataclass(frozen=True)
class RollContext:
    """Holds the settings of a roll. A branch or a depth that is left out is the map's own."""

    books: tuple[Book, ...] | None = field(default=None, hash=False)
    """They supply subvaults and Lua helpers."""
    branch: str | None = None
    depth: int | None = None
    run_lua: bool = field(default_factory=lua_enabled)
    game: Path | None = None
    """The checkout or install that the user named. Otherwise each file's own is found."""
    uses_game: bool = True
    """False for a floor, which must come out the same wherever its files lie."""
    favourite: Vault | None = None
    """The subvault that fills each hole that it may, for a preview of it."""
    finds_masked_closets: bool = False
    """Whether closets count even in a game that masks them, as they do in a review."""

    def __reduce__(self) -> tuple[object, ...]:
        """Leave out what is cached, which another process finds for itself."""
        return RollContext, tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def _games(self) -> dict[tuple[str, Path], Game | None]:
        return {}

    def game_of(self, source: Source) -> Game | None:
        """Return the game that was named, if it is of the file's dialect; or else its own."""
        if not self.uses_game:
            return None
        for path in filter(None, (self.game, source.path and source.path.parent)):
            key = source.dialect.name, path
            if key not in self._games:
                self._games[key] = game_around(path, type(source.dialect))
            if self._games[key]:
                return self._games[key]
        return None

    @cached_property
    def sources(self) -> list[Source]:
        """Return the books' files."""
        sources = [book.source for book in self.books or ()]
        sources += (source for book in self.books or () for source in book.sources)
        return list({id(source): source for source in sources}.values())

    @cached_property
    def _rollers(self) -> "dict[str, GameRoller]":
        return {}

    def roller_for(self, vault: Vault) -> "GameRoller":
        return self.roller_of(vault.dialect)

    def roller_of(self, dialect: str) -> "GameRoller":
        if dialect not in self._rollers:
            self._rollers.setdefault(dialect, resolve_name(DIALECTS[dialect].roller_class)(self))
        return self._rollers[dialect]


class GameRoller:
    """Answers for a game with no scripts and no branches. Other dialects name a subclass."""

    def __init__(self, context: RollContext) -> None:
        self.context = context
        self.questions: set[Question] = set()
        """What rolls and rules have asked about files other than the vault's own."""

    def inputs_of(self, book: Book) -> str | None:
        """Return a digest of all that its findings rest on, beside its text and the `questions`.

        With None, they are not cached.
        """
        return None

    def answer(self, book: Book, question: Question) -> object:
        """Return something whose printed form changes whenever the answer for that file does."""
        raise NotImplementedError

    @staticmethod
    def check_level(branch: str | None, depth: int | None, texts: Iterable[str]) -> None:
        """Raise InputError unless the game, or one of the files' `texts`, has such a level."""

    @staticmethod
    def level_warnings(branch: str, depth: int) -> list[str]:
        return []

    def level_of(self, vault: Vault) -> Level:
        return Level(1 if self.context.depth is None else self.context.depth)

    def level_choices(self, vault: Vault) -> list[LevelChoice]:
        """Return the levels of the game's branches, first those on which the vault may lie."""
        return []

    def outcome(self, vault: Vault, seed: int, level: Level) -> Outcome:
        """Run the vault's own program, if it has one."""
        return Outcome(seed, as_written(vault), seed)

    def listing(self, vault: Vault, may_run_lua: bool) -> Listing:
        return Listing((vault.width, vault.height), vault.facts)

    def subvault_pool(self, parent: Vault, tags: set[str]) -> Iterable[Vault]:
        """Return vaults among which are all that have the tags."""
        return (vault for book in self.context.books or () for vault in book.vaults)

    def veto(self, vault: Vault, seed: int, level: Level) -> Variant | None:
        """Run the test by which a vault may decline to be placed, if it has one."""
        return None

    def place(
        self, vault: Vault, outcome: Outcome, level: Level, cells: list[list[RolledSquare]]
    ) -> Placement:
        """Do to a finished roll what the game does as it puts the vault on a level."""
        return Placement(cells)

    def changed_legend(self, vault: Vault, variant: Variant) -> dict[str, Meaning]:
        """Return the glyphs that mean something else in this variant than the text says."""
        return {}


def as_written(vault: Vault) -> Variant:
    """Return the variant that the text gives with no Lua run."""
    is_plain = not vault.has_lua
    return Variant(
        vault.rows, vault.script, vault.facts, is_complete=is_plain, knows_squares=is_plain
    )


def _roller_classes() -> list[type[GameRoller]]:
    """Import the roller of every dialect, which is slow."""
    names = dict.fromkeys(dialect.roller_class for dialect in DIALECTS.values())
    return list(map(resolve_name, names))


def parse_level(branch: str | None, depth: int | None) -> tuple[str | None, int | None, list[str]]:
    """Read `--branch`, which may be `Lair:3`, and `--depth`. Return both, and any warnings."""
    if branch is None and depth is None:
        return None, None, []
    if found := re.fullmatch(r"(\w+):(\d{1,3})", branch or ""):
        if depth not in (None, int(found[2])):
            raise InputError(f"{branch} and --depth {depth} disagree", "--branch")
        branch = found[1]
        depth = int(found[2])
    warnings = []
    for roller in _roller_classes():
        roller.check_level(None, depth, ())
        if branch and depth:
            warnings += roller.level_warnings(branch, depth)
    return branch, depth, warnings


def check_branch(branch: str | None, books: Iterable[Book]) -> None:
    """Raise InputError if `--branch` names a branch that neither the game nor the books know."""
    if branch is None:
        return
    try:
        for roller in _roller_classes():
            roller.check_level(branch, None, (book.source.text for book in books))
    except InputError as error:
        raise InputError(str(error), "--branch") from None
