"""TEMPORARY: attributes that the dialects are about to get."""

from types import SimpleNamespace

from delvewright.vault.model import Vault


def traits(vault: Vault) -> SimpleNamespace:
    name = vault.dialect
    return SimpleNamespace(
        errors_spoil_legend=name == "common",
        moves_diagonally=name in ("crawl", "angband4", "nxd", "frog"),
        defines_glyphs_with={"common": "the legend", "frog": "an L: line"}.get(name),
        surrounding_glyphs=" " if name == "kharne-db" else "",
    )
