"""Checks a vault of Kharne's database against the size that its record gives."""

from delvewright.vault.dialects.kharne.database import KharneDatabase, number
from delvewright.vault.dialects.kharne.grid import Kharne
from delvewright.vault.lint.rule import VaultCheck, declare_rule, register_rule
from delvewright.vault.lint.sizes import check_height, check_widths

declare_rule("undefined-glyph", Kharne.name)  # A grid's reader has reported them already.


@register_rule("size-mismatch", "error", "text", [KharneDatabase.name], order=50)
def size_mismatch(check: VaultCheck) -> None:
    if (width := number(check.vault.text, "VAULTX")) is not None:
        check_widths(check, check.vault.drawn, width, f"VAULTX is {width}")
    check_height(check, number(check.vault.text, "VAULTY"), 0)
