"""Converts vaults between dialects.

Within a dialect the lines are copied. To the common format nothing is lost, and the way back
restores the game's own header. Any other way goes by meaning, and lists what it loses.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from delvewright.core.errors import InputError, only_errors
from delvewright.vault.convert import through_common
from delvewright.vault.convert.by_meaning import redraw
from delvewright.vault.convert.draft import Draft, Palette, claim_name
from delvewright.vault.dialects.base import Dialect, find_dialect
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext, lua_enabled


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
    return target(variant or (origin.variant if origin.name == target.name else None))


def convert_book(
    book: Book, vaults: Sequence[Vault], target: Dialect, seed: int = 1, run_lua: bool | None = None
) -> Conversion:
    """Convert some vaults of a book. Randomness that the target lacks is frozen at `seed`.

    The environment says whether Lua runs, unless `run_lua` does.
    """
    chosen = {vault.index for vault in vaults}
    if target.full_name == book.source.dialect.full_name:
        lines = list(book.preamble)
        for vault in vaults:
            lines += (f"{line}\n" for line in _inherited_default(book, chosen, vault))
            lines += vault.lines
        return Conversion([("", book.source.encoding.encode("".join(lines)))], len(vaults), ())
    losses: list[Loss] = []
    for vault in vaults:
        has_no_legend = vault.source.dialect.errors_spoil_legend and only_errors(vault.problems)
        if vault.is_too_large or has_no_legend:
            losses.append(Loss(vault.name, f"left out: {vault.problems[0].message}"))
            chosen.discard(vault.index)
    vaults = [vault for vault in vaults if vault.index in chosen]
    if target.is_native:
        parts = [through_common.file_head(book)]
        for vault in vaults:
            parts.append(through_common.to_common(vault, _inherited_default(book, chosen, vault)))
            if any("\udc80" <= char <= "\udcff" for line in vault.lines for char in line):
                losses.append(Loss(vault.name, "bytes that were not text became ?"))
        return Conversion([("", _encoded("\n".join(parts)))], len(vaults), losses)
    context = RollContext((book,), run_lua=lua_enabled() if run_lua is None else run_lua)
    conversion = _to_game(book, vaults, target, seed, context)
    return replace(conversion, losses=[*losses, *conversion.losses])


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
            written.append((vault.name, redraw(vault, draft, target, serial, seed, context)))
        else:
            draft.losses.append("left out: it draws no map")
        losses += (Loss(vault.name, message) for message in draft.losses)
    if target.holds_one_vault:
        stems: set[str] = set()
        files = [(claim_name(name, stems), _encoded(text)) for name, text in written]
        return Conversion(files, len(written), losses)
    head = through_common.restored_head(book, target)
    texts = [target.file_head() if head is None else head, *(text for _, text in written)]
    return Conversion([("", _encoded("".join(texts)))], len(written), losses)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _inherited_default(book: Book, chosen: set[int], vault: Vault) -> list[str]:
    """Return the line, if any, that gives a vault a default from a record that is left behind."""
    for index in reversed(range(vault.index)):
        if index in chosen:
            break
        if found := list(filter(book.source.dialect.sets_default, book.vaults[index].text)):
            return found[-1:]
    return []
