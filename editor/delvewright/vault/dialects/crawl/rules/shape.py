"""Checks the rows of a Crawl map: lost-padding and size-mismatch."""

from delvewright.vault.dialects.crawl.places import FLOATING_SIZE, LEVEL_SIZE
from delvewright.vault.dialects.crawl.program import written_header
from delvewright.vault.dialects.crawl.rules.header import CRAWL, directives, keys_of
from delvewright.vault.lint import sizes
from delvewright.vault.lint.findings import VaultCheck
from delvewright.vault.lint.rule import register_rule

_MINIVAULT_SIZE = (76, 66)
_LIMITS = {
    "encompass": LEVEL_SIZE,
    **dict.fromkeys(("north", "south"), (LEVEL_SIZE[0], FLOATING_SIZE[1])),
    **dict.fromkeys(("east", "west"), (FLOATING_SIZE[0], LEVEL_SIZE[1])),
}
_DEFINING_WORDS = ("SUBST", "NSUBST", "SHUFFLE", "KITEM", "KFEAT", "KMONS")


@register_rule("size-mismatch", "error", "text", CRAWL, order=50)
def size_mismatch(check: VaultCheck) -> None:
    size = check.vault.width, check.vault.height
    orients = [directive.value for directive in directives(check.vault, "ORIENT")]
    if check.vault.has_lua and len(orients) != 1:  # Lua often sets the orientation.
        sizes.check_limit(check, size, LEVEL_SIZE, "a level")
    elif orients:
        limit = max(_LIMITS.get(orient, FLOATING_SIZE) for orient in orients)
        sizes.check_limit(check, size, limit, f"ORIENT: {orients[0]}")
    else:
        sizes.check_limit(check, size, _MINIVAULT_SIZE, "a minivault")


@register_rule("lost-padding", "warning", "text", CRAWL, order=20)
def lost_padding(check: VaultCheck) -> None:
    """Report a drawing that is regular but for its short rows. Ragged rows alone are legal."""
    vault = check.vault
    rows = vault.drawn
    missing = [vault.width - len(text.strip()) for text in rows]
    short = [row for row, count in enumerate(missing) if count]
    if not (short and sizes.is_intact(check)) or any(text.startswith("  ") for text in rows):
        return
    is_mirrored = all(text.strip() == text.strip()[::-1] for text in rows)
    tapers = min(missing[0], missing[-1]) > min(missing)
    is_round = tapers and len({count % 2 for count in missing}) == 1
    if not missing[0] and not missing[-1]:
        is_regular = len({text[0] + text[-1] for text in rows}) == 1 and 2 * len(short) < len(rows)
        expects_bars = is_mirrored or "|" in keys_of(written_header(vault.text), *_DEFINING_WORDS)
        if is_regular and expects_bars and "|" not in "".join(rows):
            by = ", ".join(f"row {row} by {missing[row]}" for row in short[:6])
            cause = f"rows are short inside a regular outline ({by}), as when a web page swallows |"
            check.report_square((0, short[0]), f"{cause}; compare with the original")
    elif is_round and len({len(rows[row]) + missing[row] for row in short}) == 1:
        centred = [sizes.centred(text, vault.width) for text in rows]
        is_tighter = 2 * sizes.count_leaks(vault, centred) < sizes.count_leaks(vault, vault.rows)
        if tuple(centred) != vault.rows and (is_mirrored or is_tighter):
            message = "a round map seems to have lost its indents, as on a web page"
            message += "; centring its rows is a guess; check --fix does that"
            repair = sizes.with_rows(vault, [text.rstrip() for text in centred])
            check.report_square((0, short[0]), message, repair)
