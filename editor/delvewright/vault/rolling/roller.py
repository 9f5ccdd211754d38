"""Makes one roll: a batch of one, with its contents and its subvaults."""

import time
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from delvewright.core.dice import Dice
from delvewright.core.errors import InputError
from delvewright.core.shapes import between
from delvewright.vault.model import Library, Vault
from delvewright.vault.rolling.batch import Batch, Squares
from delvewright.vault.rolling.context import RollContext, as_written
from delvewright.vault.rolling.roll import Level, Listing, Outcome, Roll, Size
from delvewright.vault.script import Subvault
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Terrain, Tile
from delvewright.vault.turning import mirrored, turned

Cell = tuple[str, Tile, Definition]
"""A square's final glyph, tile and definition."""
_Fitting = list[tuple[Vault, Listing]]
_MAX_NESTING = 6
"""The game does not notice a subvault that holds itself."""
_MAX_SUBVAULTS = 500
# These two bound all the Lua of a roll, since each of hundreds of subvaults has caps of its own.
_MAX_CAPS_PASSED = 3
_MAX_SECONDS = 60
_LUA_STOPPED = "Lua stopped: the maps that may be its subvaults passed their caps"


class Rolled(NamedTuple):
    cells: list[list[Cell]]
    skipped: tuple[str, ...]
    unknown: tuple[str, ...]
    outcome: Outcome
    place: str | None
    """The name of the level, in a game with branches."""


def roll_vault(vault: Vault, seed: int, context: RollContext) -> Roll:
    """Roll a vault. Raises InputError if it is too large, or its game has no such level."""
    if vault.is_too_large:
        raise InputError(*vault.problems)
    game = context.roller_for(vault)
    texts = [vault.source.text, *(book.source.text for book in context.books or ())]
    game.check_level(context.branch, context.depth, texts)
    level = game.level_of(vault)
    cells, skipped, unknown, _, place = _Roller(context, level).roll(vault, seed)
    rows = tuple("".join(tile.glyph or glyph for glyph, tile, _ in row) for row in cells)
    tiles = tuple(tuple(tile for _, tile, _ in row) for row in cells)
    deepest = vault.script.deepest
    depth = level.absolute_depth
    return Roll(vault.name, seed, rows, tiles, skipped, depth, deepest, place, unknown)


def roll_cells(vault: Vault, seed: int, context: RollContext) -> Rolled:
    """Roll a vault, and keep the variant and the definition that each square came from."""
    return _Roller(context, context.roller_for(vault).level_of(vault)).roll(vault, seed)


@lru_cache(maxsize=4)
def _search_cache(context: RollContext) -> dict[tuple[str, Size], _Fitting]:
    """Return the searches for subvaults made so far in these books, since rolls come in runs."""
    return {}


class _Roller:
    """Holds what a vault and all its subvaults share during one roll."""

    def __init__(self, context: RollContext, level: Level) -> None:
        self._context = context
        self._level = level
        self._skipped: list[str] = []
        self._unknown: list[str] = []
        self._subvault_count = 0
        self._caps_passed = 0
        self._was_lua_stopped = False
        self._deadline = time.monotonic() + _MAX_SECONDS

    def roll(self, vault: Vault, seed: int) -> Rolled:
        with vault.named_in_errors():
            outcome = self._context.roller_for(vault).outcome(vault, seed, self._level)
            cells = self._cells(vault, outcome, nesting=0)
        if self._was_lua_stopped:
            self._skipped.append(_LUA_STOPPED)
        skipped = tuple(dict.fromkeys(self._skipped))
        unknown = tuple(dict.fromkeys(self._unknown))
        return Rolled(cells, skipped, unknown, outcome, self._level.name)

    def _may_run_lua(self) -> bool:
        is_late = time.monotonic() > self._deadline
        self._was_lua_stopped |= is_late or self._caps_passed >= _MAX_CAPS_PASSED
        return not self._was_lua_stopped

    def _cells(self, vault: Vault, outcome: Outcome, nesting: int) -> list[list[Cell]]:
        variant = outcome.variant
        width, height = variant.size
        prefix = f"{vault.name}: " if nesting else ""
        self._skipped += (prefix + text for text in variant.script.skipped)
        self._unknown += variant.unknown
        self._caps_passed += variant.is_capped
        inlaid: dict[int, Cell] = {}
        dice = Dice(outcome.script_seed, "subvaults")

        def fill(step: Subvault, squares: Squares) -> Squares:
            if squares.any():
                inlaid.update(self._subvault(step, squares.reshape(height, width), dice, nesting))
            covered = np.zeros_like(squares)
            covered[0, list(inlaid)] = True
            return covered

        batch = Batch(variant.rows, variant.script, [outcome.script_seed], fill)
        flat = [inlaid.get(index, cell) for index, cell in enumerate(_cells_of(batch))]
        return [flat[row * width : (row + 1) * width] for row in range(height)]

    def _subvault(self, step: Subvault, hole: Squares, dice: Dice, nesting: int) -> dict[int, Cell]:
        """Roll a subvault into the hole. Return its cells by their index in the parent's map."""
        tag = dice.weighted(step.tags)
        if self._context.books is None:
            return self._skip(tag, "no library")
        rows, columns = np.nonzero(hole)
        box = between((int(columns.min()), int(rows.min())), (int(columns.max()), int(rows.max())))
        size = box.width, box.height
        candidates = self._candidates(tag, size)
        self._subvault_count += 1
        if not candidates:
            return self._skip(tag, "no vault with that tag fits")
        if nesting >= _MAX_NESTING or self._subvault_count > _MAX_SUBVAULTS:
            return self._skip(tag, "nested too deeply")
        chosen = dice.weighted(candidates)
        seed = dice.bits()
        if chosen.has_lua and not self._may_run_lua():
            outcome = Outcome(seed, as_written(chosen), seed)
        else:
            outcome = self._context.roller_for(chosen).outcome(chosen, seed, self._level)
        cells = self._cells(chosen, outcome, nesting + 1)
        facts = outcome.variant.facts
        if not (turns := _turns_that_fit(outcome.variant.size, size, facts.turns)):
            return self._skip(tag, f"{chosen.name} came out too large, or empty")
        if facts.mirrors_across and dice.chance(0.5):
            cells = mirrored(cells, across=True)
        if facts.mirrors_down and dice.chance(0.5):
            cells = mirrored(cells, across=False)
        if dice.pick(turns):
            cells = turned(cells, clockwise=dice.chance(0.5))
        top = box.top + dice.between(0, box.height - len(cells))
        left = box.left + dice.between(0, box.width - len(cells[0]))
        return {
            row * hole.shape[1] + column: cell
            for row, line in enumerate(cells, top)
            for column, cell in enumerate(line, left)
            if hole[row, column] and cell[1].terrain is not Terrain.OUTSIDE
        }

    def _skip(self, tag: str, cause: str) -> dict[int, Cell]:
        self._skipped.append(f"subvault {tag}: {cause}")
        return {}

    def _candidates(self, tag: str, hole: Size) -> list[tuple[Vault, int]]:
        """Return the vaults that fit, with weights. Those for other levels are a last resort."""
        searches = _search_cache(self._context)
        if (fitting := searches.get((tag, hole))) is None:
            fitting = self._search(set(tag.split()), hole)
            if not self._caps_passed and not self._was_lua_stopped:
                searches[tag, hole] = fitting
        here: list[tuple[Vault, int]] = []
        elsewhere: list[tuple[Vault, int]] = []
        for vault, listing in fitting:
            if weight := listing.weight_on(self._level):
                group = here if listing.belongs_on(self._level) else elsewhere
                group.append((vault, weight))
        return here or elsewhere

    def _search(self, tags: set[str], hole: Size) -> _Fitting:
        found = []
        for vault in Library(self._context.books or ()).vaults:
            if vault.width and not _turns_that_fit((vault.width, vault.height), hole, True):
                continue
            # Lua often sets the tags, so it has to run before the choice, as in the game.
            may_run_lua = vault.has_lua and self._may_run_lua()
            listing = self._context.roller_for(vault).listing(vault, may_run_lua)
            self._caps_passed += listing.is_capped
            facts = listing.facts
            if tags.issubset(facts.tags) and _turns_that_fit(listing.size, hole, facts.turns):
                found.append((vault, listing))
        return found


def _turns_that_fit(size: Size, hole: Size, may_turn: bool) -> list[bool]:
    """List False if a map fits upright, and True if it fits sideways. An empty one never does."""
    turns = []
    if 0 < size[0] <= hole[0] and size[1] <= hole[1]:
        turns.append(False)
    if may_turn and 0 < size[0] <= hole[1] and size[1] <= hole[0]:
        turns.append(True)
    return turns


def _cells_of(batch: Batch) -> list[Cell]:
    """Roll what is on each square of a batch of one."""
    cells: list[Cell] = [(" ", BARE, UNDEFINED)] * batch.codes.size
    for glyph in batch.alphabet:
        squares = batch.holding(glyph)
        definition = batch.script.glyphs.get(glyph, UNDEFINED)
        layers = definition.layers
        picks = [batch.picks(squares, layer, n).tolist() for n, layer in enumerate(layers)]
        made: dict[tuple[int, ...], Cell] = {}
        for index, *chosen in zip(np.flatnonzero(squares).tolist(), *picks, strict=True):
            if (choices := tuple(chosen)) not in made:
                tile = BARE
                for layer, choice in zip(layers, choices, strict=True):
                    tile = tile.under(layer.choices[choice][0])
                made[choices] = glyph, tile, definition
            cells[index] = made[choices]
    return cells
