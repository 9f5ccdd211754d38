"""Redraws a vault in the glyphs of another game, and counts what that loses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import gcd, prod

from delvewright.core.text import pluralise
from delvewright.vault.convert.crawl_names import keeps_names, keyed_lines
from delvewright.vault.convert.matching import Palette, sure
from delvewright.vault.convert.targets import CrawlTarget, Draft, Target
from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.dialects.common.dialect import Common, vault_table
from delvewright.vault.dialects.common.reader import describe
from delvewright.vault.dialects.kharne.database import KharneDatabase
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.roller import roll_cells
from delvewright.vault.script import (
    Choices,
    Mark,
    Replace,
    Step,
    Subvault,
    glyphs_read_by,
    translated,
)
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Glyphs, Tile

_MOST_OUTCOMES = 64
_FEW_ROLLS = 8
_PLACEHOLDERS = "DEFHJKLMNOPQRSZapqrsuyz!&-;?_`~'\""
"""What Crawl gives no meaning to, and a substitution can name."""


def redraw(book: Book, vault: Vault, target: Target, seed: int, lost: list[str]) -> str:
    changes = _Changes(target.palette)
    draft = isinstance(target, CrawlTarget) and _with_odds(vault, changes)
    if not draft:
        changes = _Changes(target.palette)
        draft = _frozen(book, vault, seed, changes, lost)
    lost += changes.losses()
    if draft.keyed and vault.dialect == Common.name:
        lost.append("names of monsters, items and features are as written: Crawl must know them")
    if vault.dialect == Common.name and (
        packs := len(vault_table(vault.text).values.get("pack", ()))
    ):
        lost.append(f"{pluralise(packs, 'pack')} dropped, with roles and routes")
    if rest := vault.source.reader.own_fields(vault.text):
        lost.append(f"dropped from the header, wholly or in part: {', '.join(rest)}")
    text = target.write(draft, lost)
    if _digs(vault.source.reader) and not _digs(target.dialect):
        written = read_book(text.encode("utf-8", "replace"), None, target.dialect.full_name)
        if any(each.rule == "closet" for each in check_book(written, _FEW_ROLLS)):
            lost.append(
                "what was reached by digging or over lava is now sealed off: check shows where"
            )
    return text


def _digs(dialect: Dialect) -> bool:
    return isinstance(dialect, AngbandDialect | KharneDatabase)


class _Changes:
    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self._counts: Counter[tuple[str, str]] = Counter()

    def glyph_for(self, definition: Definition, squares: int) -> str:
        glyph, same = self.palette.nearest(definition)
        if not same:
            self._counts[definition.text, glyph] += squares
        return glyph

    def losses(self) -> Iterator[str]:
        for (text, glyph), squares in self._counts.most_common():
            where = f"{pluralise(squares, 'square')} of" if squares else "a possible"
            yield f"{where} {text} became {self.palette.glyphs[glyph].text} ({glyph})"


def _frozen(book: Book, vault: Vault, seed: int, changes: _Changes, lost: list[str]) -> Draft:
    """What is rolled for each square alone stays a chance, if the other game has one like it."""
    cells, skipped, _, outcome, place = roll_cells(vault, seed, [book])
    variant = outcome.variant

    @cache
    def must_settle(definition: Definition) -> bool:
        return _is_settled(definition) or not changes.palette.has_odds_like(definition)

    meanings = [
        [
            sure(tile, describe(tile)) if must_settle(meaning) else meaning
            for _, tile, meaning in row
        ]
        for row in cells
    ]
    counts = Counter(meaning for row in meanings for meaning in row)
    glyphs = {meaning: changes.glyph_for(meaning, squares) for meaning, squares in counts.items()}
    keys = {
        glyph
        for step in variant.script.steps
        if not isinstance(step, Mark)
        for glyph in glyphs_read_by(step)
    }
    settled = sum(
        glyph in keys or must_settle(cell[2])
        for drawn, row in zip(variant.rows, cells, strict=True)
        for glyph, cell in zip(drawn, row, strict=True)
    )
    if settled:
        lost.append(
            f"the randomness of {pluralise(settled, 'square')} is frozen at the roll of seed {seed}"
        )
    if variant.asks:
        lost.append(f"its Lua is frozen at the roll of seed {seed}, on {place}")
    lost += (f"not applied: {text}" for text in skipped)
    return Draft(
        vault.name, [[glyphs[meaning] for meaning in row] for row in meanings], variant.facts
    )


def _is_settled(definition: Definition) -> bool:
    """Whether its roll decides the lie of the land, or is shared between squares."""
    shared = any(layer.group is not None and len(layer.choices) > 1 for layer in definition.layers)
    return shared or len(definition.terrains) > 1


def _outcomes(definition: Definition) -> Iterator[tuple[Tile, int]]:
    for choices in product(*(layer.choices for layer in definition.layers)):
        tile = BARE
        for layer, _ in choices:
            tile = tile.under(layer)
        yield tile, prod(weight for _, weight in choices)


def _can_keep_odds(glyphs: Glyphs, steps: Sequence[Step]) -> bool:
    layers = [layer for definition in glyphs.values() for layer in definition.layers]
    return (
        not any(isinstance(step, Subvault) for step in steps)
        and not any(layer.group is not None and len(layer.choices) > 1 for layer in layers)
        and all(
            prod(len(layer.choices) for layer in each.layers) <= _MOST_OUTCOMES
            for each in glyphs.values()
        )
    )


def _with_odds(vault: Vault, changes: _Changes) -> Draft | None:
    """Crawl can say most odds, as substitutions of placeholders."""
    script = vault.script
    steps = [step for step in script.steps if not isinstance(step, Mark)]
    glyphs = {glyph: script.glyphs.get(glyph, UNDEFINED) for glyph in script.alphabet(vault.rows)}
    if script.skipped or not _can_keep_odds(glyphs, steps):
        return None
    squares, named = Counter("".join(vault.rows)), script.alphabet(())
    keys = {glyph for step in steps for glyph in glyphs_read_by(step)}
    if " " in keys:
        return None
    names: dict[str, str] = {}
    final: list[Step] = []
    spare = (glyph for glyph in _PLACEHOLDERS if glyph not in changes.palette.glyphs)
    keyed: list[str] = []
    for glyph, definition in glyphs.items():
        is_default = changes.palette.glyphs.get(glyph) == definition
        if (
            not is_default
            and keeps_names(vault)
            and (lines := keyed_lines(definition, changes.palette))
        ):
            if not (placeholder := next(spare, None)):
                return None
            names[glyph] = placeholder
            keyed += (line.replace("{}", placeholder, 1) for line in lines)
            continue
        choices: Choices = (
            ((glyph, 1),) if is_default else _crawl_choices(definition, squares[glyph], changes)
        )
        if (
            len(choices) == 1
            and glyph not in keys
            and not (glyph in named and choices[0][0] in " =")
        ):
            names[glyph] = choices[0][0]
        elif placeholder := next(spare, None):
            names[glyph] = placeholder
            final.append(Replace(placeholder, choices))
        else:
            return None
    if any(
        len(step.choices) > 1 and " " in dict(step.choices)
        for step in final
        if isinstance(step, Replace)
    ):
        return None
    rows = [[names[glyph] for glyph in row] for row in vault.rows]
    return Draft(
        vault.name, rows, vault.facts, [*(translated(step, names) for step in steps), *final], keyed
    )


def _crawl_choices(definition: Definition, squares: int, changes: _Changes) -> Choices:
    outcomes = list(_outcomes(definition))
    if len(outcomes) == 1:
        return ((changes.glyph_for(definition, squares), 1),)
    weights: Counter[str] = Counter()
    for tile, weight in outcomes:
        weights[changes.glyph_for(sure(tile, f"{describe(tile)}, when rolled,"), squares)] += weight
    common = gcd(*weights.values())
    return tuple((glyph, weight // common) for glyph, weight in weights.items())
