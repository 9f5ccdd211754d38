"""Checks a vault of Kharne's database against its size, and for what a digger cannot reach."""

from delvewright.vault.dialects.kharne.database import KharneDatabase, number
from delvewright.vault.dialects.kharne.grid import Kharne
from delvewright.vault.lint.findings import VaultCheck
from delvewright.vault.lint.rule import declare_rule, register_rule
from delvewright.vault.lint.rules.reach import closets_for_a_digger
from delvewright.vault.lint.sizes import check_height, check_widths

declare_rule("undefined-glyph", Kharne.name)  # A grid's reader has reported them already.
declare_rule("disconnected", KharneDatabase.name)  # Its vaults are dug into, and need no entrance.
register_rule("closet", "warning", "map", [KharneDatabase.name], order=30)(closets_for_a_digger)


@register_rule("size-mismatch", "error", "text", [KharneDatabase.name], order=50)
def size_mismatch(check: VaultCheck) -> None:
    if (width := number(check.vault.text, "VAULTX")) is not None:
        check_widths(check, check.vault.drawn, width, f"VAULTX is {width}")
    check_height(check, number(check.vault.text, "VAULTY"), 0)
