"""Holds what the games' rules share for a map's size, and for rows that lost their padding."""

from collections.abc import Sequence

from delvewright.core.text import pluralise
from delvewright.vault.lint.rule import NewLines, VaultCheck
from delvewright.vault.model import Vault
from delvewright.vault.records import Size
from delvewright.vault.tiles import UNDEFINED, WALKABLE


def check_limit(check: VaultCheck, size: Size, limit: Size, kind: str) -> None:
    if size[0] > limit[0] or size[1] > limit[1]:
        message = "the map is {}x{}, and {} is at most {}x{}; shrink it, or change its kind"
        check.report_square((0, 0), message.format(*size, kind, *limit))


def check_widths(check: VaultCheck, rows: Sequence[str], width: int, norm: str) -> None:
    if wrong := [row for row, text in enumerate(rows) if len(text) != width]:
        length = len(rows[wrong[0]])
        others = f" ({len(wrong)} rows differ)" if len(wrong) > 1 else ""
        advice = "pad it with spaces" if length < width else "shorten it; trailing spaces count"
        if len(wrong) == len(rows) > 1:
            advice = "correct the header"
        message = f"this row has {length} squares, and {norm}{others}; {advice}"
        check.report_square((min(length, width), wrong[0]), message)


def check_height(check: VaultCheck, height: int | None, header_line: int) -> None:
    if height is None or height == check.vault.height:
        return
    counts = f"the map has {pluralise(check.vault.height, 'row')}, and the header says {height}"
    if check.vault.height > height:
        message = f"{counts}, so the game drops the rest; correct one of them"
        # Beside a game, only what stops that game is an error.
        severity = "warning" if check.context.game_of(check.vault.source) else check.rule.severity
        line, start, _ = check.vault.spans[max(0, height)]
        check.report(line, start, message, severity=severity)
    else:
        check.report(header_line, 0, f"{counts}; correct one of them", severity="warning")


def is_intact(check: VaultCheck) -> bool:
    """Return whether the map has rows, and no stray character that falsifies their lengths."""
    has_strays = any(finding.rule == "stray-character" for finding in check.findings)
    return check.vault.width > 0 and not has_strays


def centred(row: str, width: int) -> str:
    return (" " * ((width - len(row.strip())) // 2) + row.strip()).ljust(width)


def count_leaks(vault: Vault, rows: Sequence[str]) -> int:
    """Count the open squares that touch a blank or the border."""
    meanings = {glyph: vault.script.glyphs.get(glyph, UNDEFINED) for glyph in set("".join(rows))}
    opening = {glyph for glyph in meanings if WALKABLE & set(meanings[glyph].terrains)}
    padded = [f" {row} ".ljust(len(rows[0]) + 2) for row in ("", *rows, "")]
    return sum(
        any(" " in line[column : column + 3] for line in padded[row : row + 3])
        for row, text in enumerate(rows)
        for column, glyph in enumerate(text)
        if glyph in opening
    )


def with_rows(vault: Vault, rows: Sequence[str], keep_tail: bool = False) -> NewLines:
    """Return the repair that replaces the rows, and unless `keep_tail` what follows them."""
    lines = {
        line: vault.text[line][:start] + row + (vault.text[line][end:] if keep_tail else "")
        for (line, start, end), row in zip(vault.spans, rows, strict=True)
    }
    return {line: text for line, text in lines.items() if text != vault.text[line]}
