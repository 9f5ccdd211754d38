"""Checks the map of a vault of the Angband family: its size, its outline and its ways in."""

from collections import Counter
from dataclasses import replace

from delvewright.core.text import pluralise
from delvewright.vault.dialects.angband.family import Declared
from delvewright.vault.dialects.angband.fields import first
from delvewright.vault.dialects.angband.rules.header import FAMILY, dialect_of
from delvewright.vault.lint import sizes
from delvewright.vault.lint.findings import VaultCheck
from delvewright.vault.lint.roll_planes import Plane, RollPlanes
from delvewright.vault.lint.rule import register_rule
from delvewright.vault.lint.rules import reach
from delvewright.vault.model import Vault
from delvewright.vault.tiles import PERMANENT, STAIRS, UNDEFINED, WALKABLE, T

_OPEN = WALKABLE | {T.SHALLOW_WATER, T.DEEP_WATER, T.LAVA}


def _declared(vault: Vault) -> Declared:
    return dialect_of(vault).declared(vault.text)


def _written_rows(vault: Vault) -> list[str]:
    """Return the rows with all their trailing blanks."""
    return [vault.text[line][start:] for line, start, _ in vault.spans]


@register_rule("lost-padding", "warning", "text", FAMILY, order=20)
def lost_padding(check: VaultCheck) -> None:
    vault = check.vault
    width = _declared(vault).width or vault.width
    rows = _written_rows(vault)
    short = [row for row, text in enumerate(rows) if len(text) < width]
    if not (short and sizes.is_intact(check)) or any(len(text.rstrip()) > width for text in rows):
        return
    # One short row of an oblong is a slip of the hand, which size-mismatch reports.
    if len(short) == 1 and not rows[short[0]].startswith(" "):
        return
    if len(short) == len(rows) and len(set(map(len, rows))) == 1:
        return
    repaired = [text.ljust(width) for text in rows]
    guess = "padding them on the right"
    doubts = []
    centred = [sizes.centred(text, width) if len(text) < width else text for text in rows]
    kept_indents = any(text.startswith("  ") for text in rows)
    if not kept_indents and sizes.count_leaks(vault, centred) <= sizes.count_leaks(vault, repaired):
        repaired = centred
        guess = "centring them"
        if any((width - len(rows[row].strip())) % 2 for row in short):
            doubts.append("a row is short by an odd number")
    if vault.script.glyphs[" "].terrains == [T.OUTSIDE] and sizes.count_leaks(vault, repaired):
        doubts.append("floor then touches the outside")
    doubt = f", so look at the result: {' and '.join(doubts)}" if doubts else ""
    cause = f"{pluralise(len(short), 'row')} of {width} squares seem to have lost their spaces"
    message = f"{cause}, as on a web page; check --fix tries {guess}, which is a guess{doubt}"
    check.report_square((0, short[0]), message, sizes.with_rows(vault, repaired))


@register_rule("size-mismatch", "error", "text", FAMILY, order=50)
def size_mismatch(check: VaultCheck) -> None:
    vault = check.vault
    declared = _declared(vault)
    if not (rows := _written_rows(vault)):
        return
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    if declared.width is None:
        sizes.check_widths(check, rows, usual, f"most are {usual}")
    else:
        sizes.check_widths(check, rows, declared.width, f"the header says {declared.width}")
    header = first(vault.text, "rows") or first(vault.text, "X")
    sizes.check_height(check, declared.height, header.line if header else 0)
    if check.findings and not any(finding.repair for finding in check.findings):
        _offer_resizing(check, rows, usual)
    if declared.limit:
        size = declared.width or vault.width, declared.height or vault.height
        sizes.check_limit(check, size, declared.limit, f"a {declared.kind}")


def _offer_resizing(check: VaultCheck, rows: list[str], usual: int) -> None:
    """Offer to pad or trim the rows' blanks, and to make the header say what is drawn."""
    vault = check.vault
    declared = _declared(vault)
    drawn = max(len(row.rstrip()) for row in rows)
    width = declared.width if declared.width in (usual, drawn) else usual
    # A row with a square too many, or one that ends in the open, needs its author.
    ends = (row.rstrip()[-1:] for row in rows if len(row) < (width or 0))
    if not width or drawn > width or "." in ends or (declared.width and not declared.is_room):
        return
    lines = list(dialect_of(vault).with_size(vault.text, width, len(rows)))
    for (line, start, _), row in zip(vault.spans, rows, strict=True):
        lines[line] = vault.text[line][:start] + row.rstrip().ljust(width)
    changed = {line: text for line, text in enumerate(lines) if text != vault.text[line]}
    for index, finding in enumerate(check.findings):
        if finding.rule == check.rule.name:
            check.findings[index] = replace(finding, repair=check.lines_in_file(changed))


@register_rule("disconnected", "warning", "map", FAMILY, order=20)
def disconnected(rolls: RollPlanes) -> None:
    if not _declared(rolls.vault).is_room:
        return
    outer = rolls.made_of(T.OUTER_WALL)
    glyphs = rolls.variant.script.glyphs
    glyph = next((glyph for glyph in glyphs if T.OUTER_WALL in glyphs[glyph].terrains), "%")
    unjoined = rolls.first_square(~rolls.blank) & ~rolls.anywhere(outer)
    advice = f"no corridor can join it, so put {glyph} on its outline"
    rolls.report(unjoined, "no outer wall on the vault", advice, once=True)
    ways = rolls.made_of(*STAIRS) | (outer & rolls.beside(rolls.walkable, diagonals=True))
    parted = ways & ~rolls.flood(rolls.first_square(ways), reach.diggable(rolls), diagonals=True)
    advice = "make a gap in the permanent rock"
    rolls.report(parted, "outer wall or stairs parted from the rest", advice, once=True)


@register_rule("closet", "warning", "map", FAMILY, order=30)
def closets(rolls: RollPlanes) -> None:
    if _declared(rolls.vault).is_room and rolls.made_of(*PERMANENT).any():
        reach.closets(rolls)


def _maybe_open(rolls: RollPlanes) -> Plane:
    glyphs = rolls.variant.script.glyphs
    meanings = {glyph: glyphs.get(glyph, UNDEFINED) for glyph in rolls.batch.alphabet}
    return rolls.holding(glyph for glyph in meanings if _OPEN & set(meanings[glyph].terrains))


@register_rule("leak", "warning", "map", FAMILY, order=40)
def leaks(rolls: RollPlanes) -> None:
    if _declared(rolls.vault).is_room:
        opening = _maybe_open(rolls)
        gaps = opening & rolls.beside(rolls.outside, border=True)
        rolls.report(gaps, "open square that touches the outside", "wall it in")
        corners = opening & rolls.beside(rolls.outside, diagonals=True)
        corners &= ~rolls.beside(gaps, diagonals=True)
        advice = "monsters move diagonally, so wall the corner"
        rolls.report(corners, "open square whose corner touches the outside", advice, once=True)


@register_rule("hole", "warning", "map", FAMILY, order=50)
def holes(rolls: RollPlanes) -> None:
    if _declared(rolls.vault).is_room:
        enclosed = rolls.blank & ~rolls.outside & rolls.beside(_maybe_open(rolls))
        advice = "the level's rock stays there, so draw floor or wall"
        rolls.report(enclosed, "enclosed blank next to an open square", advice)
