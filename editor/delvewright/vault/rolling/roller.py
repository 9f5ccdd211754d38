"""Makes one roll: a batch of one, with its contents and its subvaults."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from delvewright.core.dice import Dice
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.shapes import between
from delvewright.vault.model import Vault
from delvewright.vault.records import Size
from delvewright.vault.rolling import subvaults
from delvewright.vault.rolling.batch import Batch, Squares
from delvewright.vault.rolling.context import SUBVAULTS, RollContext, as_written
from delvewright.vault.rolling.roll import Level, Outcome, Roll, RolledSquare, Variant
from delvewright.vault.rolling.subvaults import Candidate, RolledRows
from delvewright.vault.script import Subvault
from delvewright.vault.tiles import BARE, UNDEFINED, Terrain

_MAX_PICKS = 100
"""The game gives up on a hole after so many subvaults have declined it."""
_MAX_NESTING = 6
"""The game does not notice a subvault that holds itself."""
_MAX_SUBVAULTS = 500
# These two bound all the Lua of a roll, since each of hundreds of subvaults has caps of its own.
_MAX_CAPS_PASSED = 3
_MAX_SECONDS = 60
_LUA_STOPPED = "Lua stopped: the maps that may be its subvaults passed their caps"


class Hole(NamedTuple):
    """Tells how one of a vault's own subvault steps went."""

    step: Subvault
    tag: str
    size: Size
    tagged: Sequence[Candidate[Vault]]
    filling: Vault | None = None
    squares: Sequence[Square] = ()
    """Those that the filling covers."""
    failure: str = ""


class Rolled(NamedTuple):
    cells: RolledRows
    skipped: tuple[str, ...]
    unknown: tuple[str, ...]
    assumed: tuple[str, ...]
    outcome: Outcome
    place: str | None
    """The name of the level, in a game with branches."""
    holes: tuple[Hole, ...]


def roll_vault(vault: Vault, seed: int, context: RollContext) -> Roll:
    """Roll a vault. Raises InputError if it is too large, or its game has no such level."""
    if vault.is_too_large:
        raise InputError(*vault.problems)
    game = context.roller_for(vault)
    texts = [vault.source.text, *(book.source.text for book in context.books or ())]
    game.check_level(context.branch, context.depth, texts)
    level = game.level_of(vault)
    rolled = roll_cells(vault, seed, context, level)
    return Roll(
        vault.name,
        seed,
        rows=tuple("".join(tile.glyph or glyph for glyph, tile, _ in row) for row in rolled.cells),
        tiles=tuple(tuple(tile for _, tile, _ in row) for row in rolled.cells),
        skipped=rolled.skipped,
        depth=level.absolute_depth,
        deepest=vault.script.deepest,
        place=rolled.place,
        unknown=rolled.unknown,
        assumptions=rolled.assumed,
    )


def roll_cells(vault: Vault, seed: int, context: RollContext, level: Level | None = None) -> Rolled:
    """Roll a vault, and keep the variant and the definition that each square came from."""
    level = level or context.roller_for(vault).level_of(vault)
    return _Roller(context, vault, level).roll(seed)


@lru_cache(maxsize=4)
def _search_cache(context: RollContext, game: object) -> dict[str, list[Candidate[Vault]]]:
    """Return the searches for subvaults made so far in these books, since rolls come in runs."""
    return {}


class _Roller:
    """Holds what a vault and all its subvaults share during one roll."""

    def __init__(self, context: RollContext, vault: Vault, level: Level) -> None:
        self._context = context
        self._vault = vault
        self._level = level
        self._skipped: list[str] = []
        self._unknown: list[str] = []
        self._assumed: list[str] = []
        self._holes: list[Hole] = []
        self._claimed: set[str] = set()
        self._subvault_count = 0
        self._caps_passed = 0
        self._was_lua_stopped = False
        self._deadline = time.monotonic() + _MAX_SECONDS

    def roll(self, seed: int) -> Rolled:
        vault = self._vault
        game = self._context.roller_for(vault)
        with vault.named_in_errors():
            outcome = game.outcome(vault, seed, self._level)
            placed = game.place(vault, outcome, self._level, self._cells(vault, outcome, nesting=0))
        self._skipped += placed.skipped
        if self._was_lua_stopped:
            self._skipped.append(_LUA_STOPPED)
        notes = (self._skipped, self._unknown, self._assumed)
        skipped, unknown, assumed = (tuple(dict.fromkeys(each)) for each in notes)
        holes = tuple(self._holes)
        return Rolled(placed.cells, skipped, unknown, assumed, outcome, self._level.name, holes)

    def _may_run_lua(self) -> bool:
        is_late = time.monotonic() > self._deadline
        self._was_lua_stopped |= is_late or self._caps_passed >= _MAX_CAPS_PASSED
        return not self._was_lua_stopped

    def _note(self, variant: Variant, prefix: str) -> None:
        self._skipped += (prefix + text for text in variant.script.skipped)
        self._unknown += variant.unknown
        self._assumed += variant.assumed
        self._caps_passed += variant.is_capped

    def _cells(self, vault: Vault, outcome: Outcome, nesting: int) -> RolledRows:
        variant = outcome.variant
        width, height = variant.size
        self._note(variant, f"{vault.name}: " if nesting else "")
        inlaid: dict[int, RolledSquare] = {}
        dice = Dice(outcome.script_seed, "subvaults")

        def fill(step: Subvault, squares: Squares) -> Squares:
            if squares.any():
                hole, cells = self._fill(step, squares.reshape(height, width), dice, nesting)
                inlaid.update({row * width + column: cell for (column, row), cell in cells.items()})
                if hole.failure:
                    self._skipped.append(f"subvault {hole.tag}: {hole.failure}")
                if not nesting:
                    self._holes.append(hole._replace(squares=list(cells)))
            covered = np.zeros_like(squares)
            covered[0, list(inlaid)] = True
            return covered

        batch = Batch(variant.rows, variant.script, [outcome.script_seed], fill)
        flat = [inlaid.get(index, cell) for index, cell in enumerate(_cells_of(batch))]
        return [flat[row * width : (row + 1) * width] for row in range(height)]

    def _fill(
        self, step: Subvault, squares: Squares, dice: Dice, nesting: int
    ) -> tuple[Hole, dict[Square, RolledSquare]]:
        """Roll a subvault into some squares. Return how that went, and its cells by square."""
        tag = dice.weighted(step.tags)
        rows, columns = np.nonzero(squares)
        box = between((int(columns.min()), int(rows.min())), (int(columns.max()), int(rows.max())))
        hole = Hole(step, tag, (box.width, box.height), self._tagged(tag))
        candidates, failure = subvaults.eligible(hole.tagged, hole.size, self._level, self._claimed)
        self._subvault_count += 1
        if self._context.books is None:
            failure = "no library"
        elif nesting >= _MAX_NESTING or self._subvault_count > _MAX_SUBVAULTS:
            failure = "nested too deeply"
        if failure:
            return hole._replace(failure=failure), {}
        shape = squares[box.top : box.top + box.height, box.left : box.left + box.width]
        favourite = self._context.favourite
        favoured = (c for c in candidates if favourite and c.vault.lines == favourite.lines)
        for _ in range(_MAX_PICKS):
            chosen = next(favoured, None) or subvaults.pick(candidates, self._level, dice)
            if not chosen:
                break
            if cells := self._try(chosen, shape, dice, nesting):
                top = box.top + dice.between(0, box.height - len(cells))
                left = box.left + dice.between(0, box.width - len(cells[0]))
                return hole._replace(filling=chosen.vault), {
                    (column, row): cell
                    for row, line in enumerate(cells, top)
                    for column, cell in enumerate(line, left)
                    if squares[row, column] and cell[1].terrain is not Terrain.OUTSIDE
                }
        return hole._replace(failure="no vault with that tag would be placed"), {}

    def _try(
        self, chosen: Candidate[Vault], shape: Squares, dice: Dice, nesting: int
    ) -> RolledRows | None:
        """Roll a candidate for a hole. Return None if it declines, or comes out too large."""
        vault, listing = chosen
        game = self._context.roller_for(vault)
        seed = dice.bits()
        if vault.has_lua and not self._may_run_lua():
            outcome = Outcome(seed, as_written(vault), seed)
        else:
            if veto := game.veto(vault, seed, self._level):
                self._note(veto, f"{vault.name}: ")
                if veto.is_vetoed and veto.is_complete:
                    return None
            outcome = game.outcome(vault, seed, self._level)
        facts = outcome.variant.facts
        if not subvaults.turns_that_fit(outcome.variant.size, shape.shape[::-1], facts.turns):
            return None
        cells = self._cells(vault, outcome, nesting + 1)
        self._claimed |= listing.claims(vault.name)
        return subvaults.fitted(cells, facts, shape, dice)

    def _tagged(self, tag: str) -> list[Candidate[Vault]]:
        """Return the vaults that have all of a subvault's tags."""
        if self._context.books is None:
            return []
        self._context.roller_for(self._vault).questions.add((SUBVAULTS, tag))
        searches = _search_cache(self._context, self._context.game_of(self._vault.source))
        if (found := searches.get(tag)) is None:
            found = self._search(set(tag.split()))
            if not self._caps_passed and not self._was_lua_stopped:
                searches[tag] = found
        return found

    def _search(self, tags: set[str]) -> list[Candidate[Vault]]:
        found = []
        for vault in self._context.roller_for(self._vault).subvault_pool(self._vault, tags):
            # Lua often sets the tags, so it has to run before the choice, as in the game.
            may_run_lua = vault.has_lua and self._may_run_lua()
            listing = self._context.roller_for(vault).listing(vault, may_run_lua)
            self._caps_passed += listing.is_capped
            if tags.issubset(listing.facts.tags):
                found.append(Candidate(vault, listing))
        return found


def _cells_of(batch: Batch) -> list[RolledSquare]:
    """Roll what is on each square of a batch of one."""
    cells: list[RolledSquare] = [(" ", BARE, UNDEFINED)] * batch.codes.size
    for glyph in batch.alphabet:
        squares = batch.holding(glyph)
        definition = batch.script.glyphs.get(glyph, UNDEFINED)
        layers = definition.layers
        picks = [batch.picks(squares, layer, n).tolist() for n, layer in enumerate(layers)]
        made: dict[tuple[int, ...], RolledSquare] = {}
        for index, *chosen in zip(np.flatnonzero(squares).tolist(), *picks, strict=True):
            if (choices := tuple(chosen)) not in made:
                tile = BARE
                for layer, choice in zip(layers, choices, strict=True):
                    tile = tile.under(layer.choices[choice][0])
                made[choices] = glyph, tile, definition
            cells[index] = made[choices]
    return cells
