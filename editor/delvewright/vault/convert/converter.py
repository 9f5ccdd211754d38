"""Converts vaults between dialects.

Within a dialect the lines are copied. To the common format nothing is lost, and the way back
restores the game's own header. Any other way goes by meaning, and lists what it loses.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import NamedTuple

from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.core.text import line_ending, pluralise
from delvewright.vault.assumed_glyphs import ASSUMED
from delvewright.vault.convert import through_common
from delvewright.vault.convert.draft import Draft, Palette, claim_name, definition_of
from delvewright.vault.dialects.base import Dialect, find_dialect
from delvewright.vault.editing import ended
from delvewright.vault.excerpts import excerpt_of
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.records import Facts
from delvewright.vault.rolling.context import RollContext, lua_enabled
from delvewright.vault.rolling.roller import roll_cells
from delvewright.vault.script import Mark, glyphs_read_by
from delvewright.vault.tiles import Definition, Tile, describe

_FEW_ROLLS = 8
_NAME_OF_FACT = {
    "shallowest": "least depth",
    "deepest": "greatest depth",
    **dict.fromkeys(("turns", "mirrors_across", "mirrors_down"), "how it may be turned"),
}
_SEALED_OFF = "what was reached by digging or over lava is now sealed off: check shows where"


class Loss(NamedTuple):
    vault: str
    message: str


@dataclass(frozen=True)
class Conversion:
    files: Sequence[tuple[str, bytes]]
    """One, with no name; or, if a file holds one vault, a file's stem and bytes for each."""
    converted: int
    losses: Sequence[Loss]


def target_for(book: Book, wanted: str | None) -> Dialect:
    """Return the dialect to convert to. What is not given is the book's origin's."""
    origin = through_common.origin_of(book) or book.source.dialect
    if wanted is None and (origin.is_native or not book.source.dialect.is_native):
        raise InputError("its name does not tell the dialect: say which with --to")
    target, variant = find_dialect(wanted or origin.full_name)
    if target.read_only_reason:
        raise InputError(f"{target.name} is read only: {target.read_only_advice}")
    if not target.is_written_anew:
        raise InputError(f"nothing is converted to {target.name}: name another dialect with --to")
    return target(variant or (origin.variant if origin.name == target.name else None))


def convert_book(
    book: Book, vaults: Sequence[Vault], target: Dialect, seed: int = 1, run_lua: bool | None = None
) -> Conversion:
    """Convert some vaults of a book. Randomness that the target lacks is frozen at `seed`.

    The environment says whether Lua runs, unless `run_lua` does.
    """
    chosen = {vault.index for vault in vaults}
    if target.full_name == book.source.dialect.full_name:
        is_whole = len(vaults) == len(book.vaults)
        is_copy = is_whole and not book.source.image  # An image is read only, and its text is not.
        data = book.to_bytes() if is_copy else book.source.encode(_excerpts(book, vaults))
        return Conversion([("", data)], len(vaults), ())
    origin = book.source.dialect
    has_text_records = origin.has_header and origin.is_written_anew and not book.source.image
    if target.is_native and has_text_records and len(vaults) < len(book.vaults):
        # The common format keeps each record's text, which ends with the next vault's comment.
        data = _excerpts(book, vaults).encode()
        book = read_book(data, book.path, origin.full_name)
        vaults = book.vaults
        chosen = {vault.index for vault in vaults}
    losses: list[Loss] = []
    for vault in vaults:
        if vault.is_too_large or vault.lacks_legend:
            losses.append(Loss(vault.name, f"left out: {vault.problems[0].message}"))
            chosen.discard(vault.index)
    vaults = [vault for vault in vaults if vault.index in chosen]
    if target.is_native:
        parts = [through_common.file_head(book)]
        for vault in vaults:
            text = through_common.to_common(vault, _inherited_default(book, chosen, vault))
            parts.append(_as_unicode(text, vault.name, losses))
            losses += (Loss(vault.name, message) for message in _assumptions(vault))
        return Conversion([("", "\n".join(parts).encode())], len(vaults), losses)
    context = RollContext((book,), run_lua=lua_enabled() if run_lua is None else run_lua)
    conversion = _to_game(book, vaults, target, seed, context)
    return replace(conversion, losses=[*losses, *conversion.losses])


def _excerpts(book: Book, vaults: Sequence[Vault]) -> str:
    """Return a file of only these vaults, each with its own comment and none of a neighbour's."""
    ending = line_ending(book.vaults[0].lines)
    lines = list(book.preamble[: len(book.preamble) - excerpt_of(book, 0).above])
    default: list[str] = []
    for vault in vaults:
        if (inherited := _inherited_default(book, set(), vault)) != default:
            default = inherited
            lines += inherited
        lines += [*excerpt_of(book, vault.index).lines, ""]
    return "".join(ended(lines, ending))


def _to_game(
    book: Book, vaults: Sequence[Vault], target: Dialect, seed: int, context: RollContext
) -> Conversion:
    """Restore each vault that came from the target's game, and redraw the others."""
    losses: list[Loss] = []
    palette = Palette(target.palette())
    names: set[str] = set()
    serial = 0
    written = []
    for vault in vaults:
        draft = Draft(vault.name, vault.facts, palette, taken_names=names)
        if (text := through_common.restored(book, vault, target, draft.losses)) is not None:
            written.append((vault.name, text))
            names.add(vault.name.casefold())  # No later vault may take its name or its serial.
            serial = max(serial, target.serial(text.split("\n")) or 0)
        elif vault.width:
            serial += 1
            written.append((vault.name, _redraw(vault, draft, target, serial, seed, context)))
        else:
            draft.losses.append("left out: it draws no map")
        losses += (Loss(vault.name, message) for message in draft.losses)
    written = [(name, _as_unicode(text, name, losses)) for name, text in written]
    if target.holds_one_vault:
        stems: set[str] = set()
        files = [
            (claim_name(name, stems, ascii_only=False), text.encode()) for name, text in written
        ]
        return Conversion(files, len(written), losses)
    head = through_common.restored_head(book, target)
    texts = [target.file_head() if head is None else head, *(text for _, text in written)]
    return Conversion([("", "".join(texts).encode())], len(written), losses)


def _as_unicode(text: str, name: str, losses: list[Loss]) -> str:
    """Replace what UTF-8 cannot hold, and list that. A grid has it from its file's name."""
    held = text.encode("utf-8", "replace").decode()
    if held != text:
        losses.append(Loss(name, "what was not Unicode in its name became ?"))
    return held


def _assumptions(vault: Vault) -> list[str]:
    """Say what the glyphs of a vault were taken for, if its game does not say what they mean."""
    if not vault.source.dialect.unchecked_reason or not vault.width:
        return []
    glyphs_of: defaultdict[str, list[str]] = defaultdict(list)
    for glyph in sorted(set("".join(vault.rows))):
        tiles = vault.script.glyphs[glyph].tiles or [Tile()]
        glyphs_of[describe(tiles[0])].append(repr(glyph))
    taken = (f"{' '.join(glyphs)} for {meaning}" for meaning, glyphs in glyphs_of.items())
    return [f"its glyphs' meanings are assumed: it took {'; '.join(taken)}"]


def _inherited_default(book: Book, chosen: set[int], vault: Vault) -> list[str]:
    """Return the line, if any, that gives a vault a default from a record that is left behind."""
    for index in reversed(range(vault.index)):
        if index in chosen:
            break
        if found := list(filter(book.source.dialect.sets_default, book.vaults[index].text)):
            return found[-1:]
    return []


def _redraw(
    vault: Vault, draft: Draft, new: Dialect, serial: int, seed: int, context: RollContext
) -> str:
    """Draw a vault into an empty draft, add to its losses, and return its text in `new`."""
    old = vault.source.dialect
    lost = draft.losses
    lost += _assumptions(vault)
    own_names = through_common.home_dialect(vault) in (None, new.name)
    own_names = own_names and not (old.is_native and _uses_our_names(vault))
    if not new.draw_with_odds(draft, vault.rows, vault.script, own_names):
        draft = Draft(vault.name, vault.facts, draft.palette, lost, draft.taken_names)
        _draw_one_roll(vault, draft, seed, context)
    for (text, glyph), squares in draft.stand_ins.most_common():
        where = f"{pluralise(squares, 'square')} of" if squares else "a possible"
        lost.append(f"{where} {text} became {draft.palette.glyphs[glyph].text} ({glyph})")
    if draft.definitions and old.is_native:
        names = "names of monsters, items and features"
        lost.append(f"{names} are as written: {new.title} must know them")
    if old.has_packs and (packs := old.pack_table(vault.text).values.get("pack")):
        lost.append(f"{pluralise(len(packs), 'pack')} dropped, with roles and routes")
    if dropped := old.own_fields(vault.text):
        lost.append(f"dropped from the header, wholly or in part: {', '.join(dropped)}")
    lines = new.with_serial(list(new.write_record(draft)), serial)
    if missing := _missing_facts(draft.facts, new.facts(lines)):
        lost.append(f"not carried over: {', '.join(missing)}")
    text = "".join(f"{line}\n" for line in lines)
    if old.player_digs and not new.player_digs:
        book = read_book((new.file_head() + text).encode("utf-8", "replace"), None, new.full_name)
        if any(finding.rule == "closet" for finding in check_book(book, _FEW_ROLLS)):
            lost.append(_SEALED_OFF)
    return text


def _uses_our_names(vault: Vault) -> bool:
    """Return whether a vault holds a floor's key or a built-in monster, which no game has."""
    used = vault.script.definitions_used(vault.rows)
    tiles = (tile for definition in used for tile in definition.tiles)
    return any(tile.monster in _our_monsters() or "key" in tile.items for tile in tiles)


@cache
def _our_monsters() -> set[str]:
    bestiary = tomllib.loads(shipped.BESTIARY.read_text(encoding="utf-8"))
    return {monster["name"] for monster in bestiary["monster"]}


def _draw_one_roll(vault: Vault, draft: Draft, seed: int, context: RollContext) -> None:
    """Freeze a vault's randomness. A square's own roll stays, if the game has one like it."""
    rolled = roll_cells(vault, seed, context)
    cells, skipped, place = rolled.cells, rolled.skipped, rolled.place
    variant = rolled.outcome.variant

    @cache
    def must_freeze(own: Definition) -> bool:
        return own.has_shared_roll or len(own.terrains) > 1 or not draft.palette.has_odds_like(own)

    def meaning_of(tile: Tile, own: Definition) -> Definition:
        return definition_of(tile, describe(tile)) if must_freeze(own) else own

    meanings = [[meaning_of(tile, own) for _, tile, own in row] for row in cells]
    counts = Counter(meaning for row in meanings for meaning in row)
    glyphs = {meaning: draft.glyph_for(meaning, squares) for meaning, squares in counts.items()}
    draft.rows = [[glyphs[meaning] for meaning in row] for row in meanings]
    draft.facts = variant.facts
    steps = (step for step in variant.script.steps if not isinstance(step, Mark))
    rolled_glyphs = set("".join(map(glyphs_read_by, steps)))
    squares = zip("".join(variant.rows), (own for row in cells for _, _, own in row), strict=True)
    at_seed = f"is frozen at the roll of seed {seed}"
    if frozen := sum(glyph in rolled_glyphs or must_freeze(own) for glyph, own in squares):
        draft.losses.append(f"the randomness of {pluralise(frozen, 'square')} {at_seed}")
    if variant.asks:
        draft.losses.append(f"its Lua {at_seed}, on {place}")
    draft.losses += (f"not applied: {text}" for text in skipped if text != ASSUMED)


def _missing_facts(wanted: Facts, kept: Facts) -> list[str]:
    """Name the facts, other than defaults, that a written record does not state."""
    stated = (fact.name for fact in fields(Facts) if getattr(wanted, fact.name) != fact.default)
    missing = [name for name in stated if getattr(wanted, name) != getattr(kept, name)]
    if "tags" in missing and set(wanted.tags) <= set(kept.tags):
        missing.remove("tags")
    return list(dict.fromkeys(_NAME_OF_FACT.get(name, name) for name in missing))
