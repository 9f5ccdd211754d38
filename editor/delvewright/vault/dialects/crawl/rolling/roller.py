"""Chooses the level of a Crawl map, and runs its Lua there."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.disk_cache import digest, read_entry, write_entry
from delvewright.vault.dialects.crawl import places, syntax
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.game.names import names_for
from delvewright.vault.dialects.crawl.game.versions import OWN_CODE
from delvewright.vault.dialects.crawl.legend import legend_of
from delvewright.vault.dialects.crawl.lua.chunks import (
    Prelude,
    blocks_of,
    default_depth_of,
    prelude_of,
)
from delvewright.vault.dialects.crawl.lua.process import NO_GAME
from delvewright.vault.dialects.crawl.lua.runner import LuaRunner, LuaSurroundings, Purpose
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant, dialect_of
from delvewright.vault.dialects.crawl.places import RECENT, Branches, BranchLevel, Range
from delvewright.vault.dialects.crawl.rolling import placing
from delvewright.vault.dialects.crawl.rolling.listing import CrawlListing, listing_of, ranges_of
from delvewright.vault.model import Book, Source, Vault
from delvewright.vault.rolling.context import (
    SUBVAULTS,
    GameRoller,
    Question,
    RollContext,
    as_written,
    is_by_chance,
)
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


class CrawlRoller(GameRoller):
    check_level = staticmethod(places.check_level)
    level_warnings = staticmethod(places.level_warnings)

    def __init__(self, context: RollContext) -> None:
        super().__init__(context)
        self._surroundings: dict[CrawlGame | None, LuaSurroundings] = {}
        self._tags: dict[CrawlGame | None, list[tuple[Vault, list[str]]]] = {}
        self._listings: dict[tuple[int, bool], tuple[Vault, CrawlListing]] = {}
        """By each vault's id, which holding the vault keeps from being used again."""
        self._pool_digests: dict[tuple[CrawlGame | None, str], str] = {}

    def game_of(self, source: Source) -> CrawlGame | None:
        game = self.context.game_of(source)
        return game if isinstance(game, CrawlGame) else None

    def branches_of(self, vault: Vault) -> Branches:
        game = self.game_of(vault.source)
        return game.branches if game else RECENT

    @cached_property
    def _opened_paths(self) -> set[str]:
        """Return the files whose opened text counts, in place of what the game has on disk."""
        return {os.path.realpath(source.path) for source in self.context.sources if source.path}

    def surroundings_of(self, source: Source) -> LuaSurroundings:
        game = self.game_of(source)
        if game not in self._surroundings:
            helpers = list(filter(None, map(prelude_of, self.context.sources)))
            for path, file in game.des_files.items() if game else ():
                if file.prelude and path not in self._opened_paths:
                    helpers.append(Prelude(file.path, file.prelude))
            helpers += game.extensions if game else ()
            setup = game.lua if game else NO_GAME
            self._surroundings[game] = LuaSurroundings(setup, tuple(dict.fromkeys(helpers)))
        return self._surroundings[game]

    def namesakes_in_other_files(self, book: Book) -> dict[str, str]:
        """Return where the book's names are used in files that the game would load along with it.

        A game's file of the same name is taken for an earlier version of this one.
        """
        own_path = os.path.realpath(book.path or "")
        game = self.game_of(book.source)
        names = book.line_of_name.keys()
        found: dict[str, str] = {}
        files = game.des_files if game else {}
        for path, file in files.items():
            if path != own_path and (shared := names & file.maps.keys()):
                is_copied = own_path not in files and Path(path).name == Path(own_path).name
                if path not in self._opened_paths and not is_copied:
                    found |= {name: f"{file.path}:{file.maps[name]}" for name in shared}
        for other in self.context.books or ():
            if other.dialect == Crawl.name and (shared := names & other.line_of_name.keys()):
                path = os.path.realpath(other.path or "")
                is_beside = (
                    self.game_of(other.source) is game if game else _share_folder(path, own_path)
                )
                if is_beside and path != own_path:
                    found |= {name: f"{other.path}:{other.line_of_name[name]}" for name in shared}
        return found

    def level_of(self, vault: Vault) -> BranchLevel:
        branches = self.branches_of(vault)
        branch = None if self.context.branch is None else branches.called(self.context.branch)
        depth = self.context.depth
        if branch and depth is not None:
            return BranchLevel(depth, branch)
        ranges = self._ranges_of(vault)
        if level := branches.first_level(ranges, branch, depth):
            return level
        if branch:
            return BranchLevel(1, branch)
        if home := branches.first_level(ranges):
            return BranchLevel(depth or 1, home.branch)
        hinted = self._hinted_level(vault)
        return BranchLevel(depth or hinted.depth, hinted.branch)

    def levels_of(self, vault: Vault) -> list[BranchLevel]:
        """Return its own level, and then all that it allows and the user has not ruled out."""
        own = self.level_of(vault)
        if self.context.depth is not None:
            return [own]
        allowed = self.branches_of(vault).allowed_levels(self._ranges_of(vault))
        allowed = [level for level in allowed if level.branch.depth]  # Others have been removed.
        if self.context.branch is not None:
            allowed = [level for level in allowed if level.branch == own.branch]
        return list(dict.fromkeys([own, *allowed]))

    def _ranges_of(self, vault: Vault) -> Sequence[Range]:
        written = ranges_of(syntax.written_header(vault.text), self.branches_of(vault))
        return written or self.listing(vault, True).ranges

    def _hinted_level(self, vault: Vault) -> BranchLevel:
        """Guess from a map's tags and file, which usually name its branch: `vaults_room`."""
        path = vault.source.path
        branches = self.branches_of(vault)
        names = [*sorted(self.listing(vault, True).facts.tags), path.stem if path else ""]
        named = {name: branches.called(name.partition("_")[0]) for name in names}
        hinted = {name: branch for name, branch in named.items() if branch in branches}
        for name, branch in hinted.items():
            if name.partition("_")[2] == "entry" and branch.entrance:  # It lies outside.
                parent, first, _ = branch.entrance
                return BranchLevel(first, branches.called(parent))
        return BranchLevel(1, next(iter(hinted.values()), branches[0]))

    def level_choices(self, vault: Vault) -> list[LevelChoice]:
        ranges = self._ranges_of(vault)
        named = (span.branch for span in ranges if span.branch)
        choices = []
        for at in places.levels_of(dict.fromkeys([*self.branches_of(vault), *named])):
            allowed = places.allows(ranges, at)
            choices.append(LevelChoice(at.name, at.branch.title, at.branch.code, at.depth, allowed))
        return sorted(choices, key=lambda choice: not choice.is_allowed)

    def outcome(self, vault: Vault, seed: int, level: Level) -> Outcome:
        if vault.has_lua and self.context.run_lua:
            return self.run(vault, seed, BranchLevel.of(level), "roll")
        variant = as_written(vault)
        if vault.has_lua:
            script = replace(vault.script, skipped=("Lua is turned off", *vault.script.skipped))
            variant = replace(variant, script=script)
        return Outcome(seed, variant, seed)

    def run(self, vault: Vault, seed: int, level: BranchLevel, purpose: Purpose) -> Outcome:
        return _run_once(vault, seed, level, self.surroundings_of(vault.source), purpose)

    def outcomes(
        self, vault: Vault, rolls: int, level: BranchLevel, purpose: Purpose = "roll"
    ) -> list[Outcome]:
        """Run a map's Lua for the seeds from 1. There are fewer than `rolls` if it takes long."""
        variant = self.run(vault, 1, level, purpose).variant
        if "dice" in variant.asks:
            runner = LuaRunner(vault, level, self.surroundings_of(vault.source), purpose)
            return runner.outcomes(range(1, rolls + 1))
        return [Outcome(seed, variant, seed) for seed in range(1, rolls + 1)]

    def loaded(self, vault: Vault) -> LuaVariant:
        """Run a map as the game does when it starts: on no level of its own, and with no player."""
        return _loaded(vault, self.branches_of(vault), self.surroundings_of(vault.source))

    def veto(self, vault: Vault, seed: int, level: Level) -> Variant | None:
        if not (vault.has_lua and self.context.run_lua):
            return None
        if "veto" not in blocks_of(syntax.own_tokens(vault.text)):
            return None
        return self.run(vault, seed, BranchLevel.of(level), "veto").variant

    def listing(self, vault: Vault, may_run_lua: bool) -> CrawlListing:
        key = id(vault), may_run_lua  # With no game, the search for each tag asks about every map.
        if key not in self._listings:
            runs_lua = may_run_lua and self.context.run_lua and vault.has_lua
            surroundings = self.surroundings_of(vault.source) if runs_lua else None
            self._listings[key] = vault, _listing(vault, self.branches_of(vault), surroundings)
        return self._listings[key][1]

    def subvault_pool(self, parent: Vault, tags: set[str]) -> Iterable[Vault]:
        if game := self.game_of(parent.source):
            return (vault for vault, own in self._tags_of_all(game) if tags.issubset(own))
        return super().subvault_pool(parent, tags)

    def _tags_of_all(self, game: CrawlGame | None) -> list[tuple[Vault, list[str]]]:
        if game not in self._tags:
            unopened = game.books_except(self._opened_paths) if game else ()
            books = (*(self.context.books or ()), *unopened)
            pairs = (zip(book.vaults, self._tags_in(book), strict=True) for book in books)
            self._tags[game] = list(chain.from_iterable(pairs))
        return self._tags[game]

    def inputs_of(self, book: Book) -> str:
        game = self.game_of(book.source)
        return digest([_digest_in_order(self.surroundings_of(book.source)), game and game.digest])

    def answer(self, book: Book, question: Question) -> object:
        game = self.game_of(book.source)
        if question[0] != SUBVAULTS:
            return game and names_for(game, book.path).answer(question)
        key = game, question[1]
        if key not in self._pool_digests:
            tags = set(question[1].split())
            self._pool_digests[key] = digest(
                (vault.source.path, vault.line, vault.lines, default_depth_of(vault))
                for vault, own in self._tags_of_all(game)
                if tags.issubset(own)
            )
        return self._pool_digests[key]

    def _tags_in(self, book: Book) -> list[list[str]]:
        """Return the tags of each map. They are cached, since all the game's Lua has to run."""
        if not (self.context.run_lua and isinstance(book.source.dialect, Crawl)):
            return [list(vault.facts.tags) for vault in book.vaults]

        subject = "tags", os.path.realpath(book.path or "")
        inputs = digest([_digest_in_any_order(self.surroundings_of(book.source)), book.source.text])
        tags: list[list[str]] | None = read_entry(subject, inputs)
        if tags is None:
            raise_if_cancelled()
            listings = [self.listing(vault, may_run_lua=True) for vault in book.vaults]
            tags = [list(listing.facts.tags) for listing in listings]
            if not any(is_by_chance(listing.stop) for listing in listings):
                write_entry(subject, inputs, tags)
        return tags

    def place(
        self, vault: Vault, outcome: Outcome, level: Level, cells: list[list[RolledSquare]]
    ) -> Placement:
        game = self.game_of(vault.source)
        return placing.place(
            cells, outcome, BranchLevel.of(level), game.catalogue if game else None
        )

    def changed_legend(self, vault: Vault, variant: Variant) -> dict[str, Meaning]:
        if not (isinstance(variant, LuaVariant) and variant.header):
            return {}
        legend = legend_of(variant.header, dialect_of(vault).default_legend)
        return {glyph: new for glyph, new in legend.items() if vault.legend.get(glyph) != new}


def roller_of(context: RollContext) -> CrawlRoller:
    roller = context.roller_of(Crawl.name)
    assert isinstance(roller, CrawlRoller)
    return roller


def _share_folder(path: str, other: str) -> bool:
    return Path(path).parent == Path(other).parent


@lru_cache(maxsize=4)  # Every file of a check has the same, and they cannot change.
def _digest_in_order(surroundings: LuaSurroundings) -> str:
    """Digest the helpers with their paths and their order, which can show in a finding."""
    helpers = ((prelude.path, prelude.text) for prelude in surroundings.helpers)
    return digest([OWN_CODE, surroundings.setup.key, *helpers])


@lru_cache(maxsize=4)
def _digest_in_any_order(surroundings: LuaSurroundings) -> str:
    """Digest the helpers' texts alone, so that it does not matter which files are open."""
    helpers = sorted(prelude.text for prelude in surroundings.helpers)
    return digest([OWN_CODE, surroundings.setup.key, *helpers])


@lru_cache(maxsize=32)  # The editor asks for one roll several times.
def _run_once(
    vault: Vault, seed: int, level: BranchLevel, surroundings: LuaSurroundings, purpose: Purpose
) -> Outcome:
    return LuaRunner(vault, level, surroundings, purpose).outcomes([seed])[0]


@lru_cache(maxsize=16_384)  # Enough for every map of a checkout.
def _listing(
    vault: Vault, branches: Branches, surroundings: LuaSurroundings | None
) -> CrawlListing:
    """Load a map as the game does. With no `surroundings`, its Lua is not run."""
    if not surroundings:
        plain = Listing((vault.width, vault.height), vault.facts)
        return listing_of(vault, syntax.first_arm_header(vault.text), plain, branches)
    variant = _loaded(vault, branches, surroundings)
    plain = Listing(variant.size, variant.facts, variant.is_capped)
    return replace(listing_of(vault, variant.header, plain, branches), stop=variant.stop)


def _loaded(vault: Vault, branches: Branches, surroundings: LuaSurroundings) -> LuaVariant:
    variant = _run_once(vault, 1, BranchLevel(1, branches[0]), surroundings, "load").variant
    assert isinstance(variant, LuaVariant)
    return variant
