"""size-mismatch: a map against its header, and against its game's limits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from delvewright.core.text import pluralise
from delvewright.vault.dialects.angband.fields import AngbandDialect, first
from delvewright.vault.dialects.kharne import database as kharne_db
from delvewright.vault.lint.crawl_text import directives
from delvewright.vault.lint.findings import Findings
from delvewright.vault.model import Vault

_RULE = "size-mismatch"
CRAWL_LEVEL, CRAWL_MINIVAULT, CRAWL_FLOATING = (80, 70), (76, 66), (53, 46)
_CRAWL_LIMITS = {
    "encompass": CRAWL_LEVEL,
    **dict.fromkeys(("north", "south"), (CRAWL_LEVEL[0], CRAWL_FLOATING[1])),
    **dict.fromkeys(("east", "west"), (CRAWL_FLOATING[0], CRAWL_LEVEL[1])),
}


def written_rows(vault: Vault) -> list[str]:
    """With all their trailing blanks."""
    return [vault.text[line][start:] for line, start, _ in vault.spans]


def _check_limit(
    vault: Vault, limit: tuple[int, int], kind: str, size: tuple[int, int], out: Findings
) -> None:
    if size[0] > limit[0] or size[1] > limit[1]:
        message = "the map is {}x{}, and {} is at most {}x{}; shrink it, or change its kind"
        out.add(_RULE, *out.place_of((0, 0)), message.format(*size, kind, *limit))


def check_crawl(vault: Vault, out: Findings) -> None:
    orients = [directive.value for directive in directives(vault, "ORIENT")]
    limits = [_CRAWL_LIMITS.get(orient, CRAWL_FLOATING) for orient in orients]
    limit, kind = (
        max(limits, default=CRAWL_MINIVAULT),
        f"ORIENT: {orients[0]}" if orients else "a minivault",
    )
    if vault.has_lua and len(orients) != 1:  # Lua often sets the orientation.
        limit, kind = CRAWL_LEVEL, "a level"
    if vault.width:
        _check_limit(vault, limit, kind, (vault.width, vault.height), out)


def check_angband(vault: Vault, reader: AngbandDialect, out: Findings) -> None:
    declared, rows = reader.declared(vault.text), written_rows(vault)
    if not rows:
        return
    if declared.width is None:
        usual = Counter(map(len, rows)).most_common(1)[0][0]
        _check_rows(rows, usual, f"most are {usual}", out)
    else:
        _check_rows(rows, declared.width, f"the header says {declared.width}", out)
    header = first(vault.text, "rows") or first(vault.text, "X")
    _check_count(vault, declared.height, header.line if header else 0, out)
    _offer_repair(vault, reader, out)
    if declared.limit:
        size = declared.width or vault.width, declared.height or vault.height
        _check_limit(vault, declared.limit, f"a {declared.kind}", size, out)


def _offer_repair(vault: Vault, reader: AngbandDialect, out: Findings) -> None:
    """Pads or trims the rows' blanks, and makes the header say what is drawn."""
    if not out.found or any(finding.repair for finding in out.found):
        return
    rows, declared = written_rows(vault), reader.declared(vault.text)
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    drawn = max(len(row.rstrip()) for row in rows)
    width = declared.width if declared.width in (usual, drawn) else usual
    # A row with a square too many, or one that ends in the open, needs its author.
    ends = (row.rstrip()[-1:] for row in rows if len(row) < (width or 0))
    if not width or drawn > width or "." in ends or (declared.width and not declared.is_room):
        return
    lines = reader.resized(vault.text, width, len(rows))
    for (line, start, _), row in zip(vault.spans, rows, strict=True):
        lines[line] = vault.text[line][:start] + row.rstrip().ljust(width)
    repair = tuple(
        (vault.line_in_file(n), text) for n, text in enumerate(lines) if text != vault.text[n]
    )
    out.found = [replace(each, repair=repair) if each.rule == _RULE else each for each in out.found]


def check_database(vault: Vault, out: Findings) -> None:
    if (width := kharne_db.number(vault.text, "VAULTX")) is not None:
        _check_rows(vault.drawn, width, f"VAULTX is {width}", out)
    _check_count(vault, kharne_db.number(vault.text, "VAULTY"), 0, out)


def _check_rows(rows: Sequence[str], width: int, norm: str, out: Findings) -> None:
    if wrong := [row for row, text in enumerate(rows) if len(text) != width]:
        length = len(rows[wrong[0]])
        others = f" ({len(wrong)} rows differ)" if len(wrong) > 1 else ""
        advice = "pad it with spaces" if length < width else "shorten it; trailing spaces count"
        advice = "correct the header" if len(wrong) == len(rows) > 1 else advice
        message = f"this row has {length} squares, and {norm}{others}; {advice}"
        out.add(_RULE, *out.place_of((min(length, width), wrong[0])), message)


def _check_count(vault: Vault, height: int | None, line: int, out: Findings) -> None:
    if height is None or height == vault.height:
        return
    counts = f"the map has {pluralise(vault.height, 'row')}, and the header says {height}"
    if vault.height > height:
        message = f"{counts}, so the game drops the rest; correct one of them"
        out.add(_RULE, *out.place_of((0, max(0, height))), message)
    else:
        out.add(_RULE, line, 0, f"{counts}; correct one of them", severity="warning")
