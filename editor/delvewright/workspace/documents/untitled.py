"""Begins the documents that the app makes up, and that have no file until they are saved."""

from pathlib import Path

from delvewright.core.constants.generator import Generator
from delvewright.core.toml.editor import Values
from delvewright.core.toml.writer import assignment, joined, table
from delvewright.dungeon.floor import MAX_SIZE
from delvewright.dungeon.sheet.model import FloorPlan, Sheet
from delvewright.vault import editing
from delvewright.vault.dialects.base import DIALECTS
from delvewright.vault.library import read_book
from delvewright.vault.model import Vault
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.vault import VaultDocument

_MARGIN_ROUND_A_VAULT = 20


def untitled_sheet(
    top: Values, floor: Values, party: Values | None = None, generator: Generator | None = None
) -> SheetDocument:
    """Begin a sheet of one floor, from the values of its tables."""
    head = "\n".join(assignment(*pair) for pair in {"format": 1, **top}.items())
    tables = [table("[party]", party)] if party else []
    text = joined([head, *tables, table("[[floor]]", floor)])
    document = SheetDocument(Path("dungeon.toml"), data=text.encode(), generator=generator)
    document.make_untitled()
    return document


def size_to_try(vault: Vault, plan: FloorPlan) -> tuple[int, ...]:
    """Return a floor's size, enlarged as far as it takes to give a vault room."""
    needed = vault.width + _MARGIN_ROUND_A_VAULT, vault.height + _MARGIN_ROUND_A_VAULT
    return tuple(map(max, needed, plan.size))


def trial_sheet(vault: Vault, like: Sheet, seed: int) -> SheetDocument:
    """Begin a sheet to try a vault in, with a floor like the first of another."""
    plan = like.floors[0]
    about = f"{vault.name} is the violet part of the floor, which follows your edits."
    about += " The monsters that it names fight by delvewright's rules, not their game's."
    top = {"name": f"Trying {vault.name}", "about": about, "seed": seed}
    floor = {"size": tuple(map(min, MAX_SIZE, size_to_try(vault, plan))), "depth": plan.depth or 1}
    party = {"health": 500, "pace": 5, "fights": False, "orders": "delve"}
    return untitled_sheet(top, floor, party, like.generator)


def first_vault_file(folder: Path) -> VaultDocument:
    """Return an empty room for a sheet with no vaults. It is unsaved only once drawn on."""
    dialect = DIALECTS["common"]()
    data = editing.new_file(dialect, "New room")
    document = VaultDocument(read_book(data, folder / f"rooms{dialect.suffixes[0]}", dialect.name))
    document.is_untitled = document.needs_new_path = True
    return document
