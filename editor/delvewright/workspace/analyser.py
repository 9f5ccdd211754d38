"""Keeps the analysis of the vault in the editor up to date, in the background."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.dungeon.bestiary import Bestiary
from delvewright.dungeon.stamping.trial import TriedRoll, tried_roll
from delvewright.vault.guide import guide_for
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.tiles import Meaning
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.vault import VaultRef
from delvewright.workspace.events import EventBus, VaultAnalysed

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import VaultAnalysis

_DELAY = 0.25
"""Seconds. An analysis shares the interpreter with the keys, so it waits for a pause in them."""


class VaultAnalyser:
    def __init__(self, worker: Worker, events: EventBus, ref: VaultRef, run_lua: bool) -> None:
        self._worker = worker
        self._events = events
        self._run_lua = run_lua
        self.seed = 1
        self.branch: str | None = None
        self.depth: int | None = None
        """The level that vaults are rolled on. If None, each is rolled on its own."""
        self.game: Path | None = None
        """The checkout or install that the user named. If None, each file's own is found."""
        self.ref = ref
        self._library: tuple[Book, ...] = ()
        self.bestiary: Bestiary | None = None
        """The monsters of the open sheet, if the vault belongs with that."""
        self.result: VaultAnalysis | None = None
        """The newest analysis of this vault. Until the next arrives, it may be an edit behind."""
        self.error: Exception | None = None
        self._context: RollContext | None = None

    @property
    def context(self) -> RollContext:
        """Return the settings of a roll: one object for each analysis, since it holds caches."""
        if self._context is None:
            settings = self._library, self.branch, self.depth, self._run_lua, self.game
            self._context = RollContext(*settings)
        return self._context

    def legend_of(self, vault: Vault) -> dict[str, Meaning]:
        """Return a vault's legend, with what the Lua defined in the present roll."""
        defined = self.result.legend if self.result else None
        return vault.legend | defined if defined else vault.legend

    def roll_to_try(self, ref: VaultRef | None) -> TriedRoll | None:
        """Return the present roll for a floor to hold, if it is of that vault of a game."""
        analysis = self.result
        if not (analysis and analysis.rolled.cells and ref == self.ref):
            return None
        vault = analysis.vault
        if vault.source.dialect.uses_floor_glyphs:
            return None
        tiles = [[tile for _, tile, _ in row] for row in analysis.rolled.cells]
        return tried_roll(tiles, partial(guide_for(vault, analysis.context).monster, vault))

    def follow(self, ref: VaultRef, library: tuple[Book, ...], bestiary: Bestiary | None) -> None:
        """Analyse again, after a pause, if the vault, any book or any monster has changed."""
        if ref != self.ref:
            self.result = None
        elif list(map(id, library)) == list(map(id, self._library)) and bestiary == self.bestiary:
            return
        self.ref = ref
        self._library = library
        self.bestiary = bestiary
        self._submit(_DELAY)

    def show_roll(self, seed: int) -> None:
        self.seed = max(1, seed)
        self._submit(0)

    def choose_level(self, branch: str | None, depth: int | None) -> None:
        self.branch = branch
        self.depth = depth
        self._submit(0)

    def choose_game(self, path: Path | None) -> None:
        self.game = path
        self._submit(0)

    def _submit(self, delay: float) -> None:
        self._context = None  # A game's files may have changed too.
        given = self.ref.document.book, self.ref.vault, self.seed, self.context, self.result
        bestiary = self.bestiary

        def task() -> VaultAnalysis:
            from delvewright.analysis.vault_analysis import analyse  # NumPy loads off the keys.

            return analyse(*given, bestiary)

        self.error = None
        self._worker.submit(task, self._receive, lambda error: self._receive(None, error), delay)

    def _receive(self, result: VaultAnalysis | None, error: Exception | None = None) -> None:
        self.result = result
        self.error = error
        self._events.publish(VaultAnalysed())
