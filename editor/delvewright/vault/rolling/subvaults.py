"""The opened files, as a roll draws on them: for Lua helpers, and for subvaults."""

import time
from collections.abc import Sequence
from functools import cached_property
from operator import is_

from delvewright.vault.dialects.crawl import lua
from delvewright.vault.dialects.crawl.lua.chunks import Helpers
from delvewright.vault.dialects.crawl.places import BranchLevel, allows, weight_at
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.outcomes import Listing, listing_of

Size = tuple[int, int]
_MOST_CAPS, _MOST_SECONDS = 3, 60


class LuaBudget:
    """For all the Lua of one roll, since each of hundreds of subvaults has caps of its own."""

    def __init__(self) -> None:
        self.caps_passed = 0
        self.was_refused = False
        self._began = time.monotonic()

    def lets_lua_run(self) -> bool:
        is_late = time.monotonic() - self._began > _MOST_SECONDS
        self.was_refused |= is_late or self.caps_passed >= _MOST_CAPS
        return not self.was_refused


class SubvaultIndex:
    _last: "SubvaultIndex | None" = None

    def __init__(self, books: Sequence[Book]) -> None:
        self._books = tuple(books)
        self._fitting: dict[tuple[str, Size, bool], list[tuple[Vault, Listing]]] = {}

    @classmethod
    def of(cls, books: Sequence[Book]) -> "SubvaultIndex":
        """The same one again for the same books, since rolls come in runs."""
        stock = cls._last
        if not (stock and len(books) == len(stock._books) and all(map(is_, books, stock._books))):
            stock = cls._last = cls(books)
        return stock

    @cached_property
    def helpers(self) -> Helpers:
        """A book may be put together from the vaults of several files."""
        sources = [book.source for book in self._books]
        sources += (vault.source for book in self._books for vault in book.vaults)
        return Helpers.of({id(source): source for source in sources}.values())

    def candidates(
        self, tag: str, hole: Size, place: BranchLevel, allowance: LuaBudget
    ) -> list[tuple[Vault, int]]:
        """With their weights. Those that are meant for other levels are a last resort."""
        asked = tag, hole, lua.is_on()
        if (fitting := self._fitting.get(asked)) is None:
            fitting = self._find(set(tag.split()), hole, allowance)
            if not allowance.caps_passed and not allowance.was_refused:
                self._fitting[asked] = fitting
        here: list[tuple[Vault, int]] = []
        elsewhere: list[tuple[Vault, int]] = []
        for vault, listing in fitting:
            if weight := weight_at(listing.weights, place):
                belongs = not listing.levels or allows(listing.levels, place)
                (here if belongs else elsewhere).append((vault, weight))
        return here or elsewhere

    def _find(
        self, tags: set[str], hole: Size, allowance: LuaBudget
    ) -> list[tuple[Vault, Listing]]:
        found = []
        for vault in (vault for book in self._books for vault in book.vaults):
            if not turns_that_fit((vault.width, vault.height), hole, may_turn=True):
                continue
            # Lua often sets the tags, so it has to run before the choice, as in the game.
            runs = vault.has_lua and allowance.lets_lua_run()
            listing = listing_of(vault, self.helpers if runs else None)
            allowance.caps_passed += listing.is_capped
            fits = listing.size[0] and turns_that_fit(listing.size, hole, listing.turns)
            if fits and tags <= listing.tags:
                found.append((vault, listing))
        return found


def turns_that_fit(size: Size, hole: Size, may_turn: bool) -> list[bool]:
    upright = size[0] <= hole[0] and size[1] <= hole[1]
    sideways = may_turn and size[1] <= hole[0] and size[0] <= hole[1]
    return [False] * upright + [True] * sideways
