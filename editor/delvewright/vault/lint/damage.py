"""What web pages and editors do to a map: stray-character and lost-padding, with repairs."""

import unicodedata
from collections.abc import Sequence

from delvewright.core.text import WEB_ENTITY, pluralise, without_entities
from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.lint.crawl_text import keys_of, written_header
from delvewright.vault.lint.findings import Findings
from delvewright.vault.lint.sizes import written_rows
from delvewright.vault.model import Vault
from delvewright.vault.tiles import WALKABLE, T

_OFFER = "check --fix does that"


def is_stray(glyph: str, vault: Vault) -> bool:
    """Crawl counts bytes, so there any character beyond ASCII shifts its row."""
    return not glyph.isprintable() or (not glyph.isascii() and vault.dialect == Crawl.name)


def check(vault: Vault, out: Findings) -> None:
    reader = vault.source.reader
    if _check_characters(vault, out) or not vault.width:
        return
    if isinstance(reader, AngbandDialect):
        _check_padding(vault, reader.declared(vault.text).width or vault.width, out)
    elif isinstance(reader, Crawl):
        _check_crawl_outline(vault, out)


def _rewritten(vault: Vault, rows: Sequence[str], keep_tail: bool = False) -> dict[int, str]:
    lines = {
        line: vault.text[line][:start] + row + (vault.text[line][end:] if keep_tail else "")
        for (line, start, end), row in zip(vault.spans, rows, strict=True)
    }
    return {line: text for line, text in lines.items() if text != vault.text[line]}


def _cleaned(glyph: str) -> str:
    """A space for what takes up a square, and nothing for what takes up none."""
    if glyph.isprintable() or glyph == "\t":
        return glyph
    return "" if unicodedata.category(glyph) == "Cf" else " "


def _check_characters(vault: Vault, out: Findings) -> bool:
    allowed = "\t" if vault.dialect == Crawl.name else ""  # A syntax error there.
    mended = ["".join(map(_cleaned, without_entities(row))) for row in vault.drawn]
    can_mend = len({span.line for span in vault.spans}) == vault.height
    repair = _rewritten(vault, mended, keep_tail=True) if can_mend else {}
    found = False
    for row, text in enumerate(vault.drawn):
        entity = WEB_ENTITY.search(text)
        strays = [
            glyph
            for glyph in dict.fromkeys(text)
            if is_stray(glyph, vault) and glyph not in allowed
        ]
        if entity:
            column, what = entity.start(), f"{entity[0]} is a web page's spelling of one glyph"
        elif strays:
            name = unicodedata.name(strays[0], "control code").lower()
            column, what = text.index(strays[0]), f"U+{ord(strays[0]):04X} ({name}) is no glyph"
        else:
            continue
        line, start = out.place_of((column, row))
        own = {line: repair[line]} if line in repair else {}
        advice = f"retype it; {_OFFER}" if own else "replace it with a plain glyph"
        out.add("stray-character", line, start, f"{what}: {advice}", repair=own)
        found = True
    return found


def _leaks(vault: Vault, rows: Sequence[str]) -> int:
    """How many open squares touch a blank or the border."""
    glyphs = vault.script.glyphs
    opening = {
        g for g in set("".join(rows)) if g not in glyphs or WALKABLE & set(glyphs[g].terrains)
    }
    padded = [f" {row} ".ljust(len(rows[0]) + 2) for row in ("", *rows, "")]
    return sum(
        any(" " in line[column : column + 3] for line in padded[row : row + 3])
        for row, text in enumerate(rows)
        for column, glyph in enumerate(text)
        if glyph in opening
    )


def _centred(row: str, width: int) -> str:
    return (" " * ((width - len(row.strip())) // 2) + row.strip()).ljust(width)


def _check_padding(vault: Vault, width: int, out: Findings) -> None:
    rows, glyphs = written_rows(vault), vault.script.glyphs
    short = [row for row, text in enumerate(rows) if len(text) < width]
    if not short or any(len(text.rstrip()) > width for text in rows):
        return
    # One short row of an oblong is a slip of the hand, which size-mismatch reports.
    if len(short) == 1 and not rows[short[0]].startswith(" "):
        return
    if all(len(text) < width for text in rows) and len(set(map(len, rows))) == 1:
        return
    padded = [text.ljust(width) for text in rows]
    centred = [_centred(text, width) if len(text) < width else text for text in rows]
    kept_indents = any(text.startswith("  ") for text in rows)
    by_centring = not kept_indents and _leaks(vault, centred) <= _leaks(vault, padded)
    mended = centred if by_centring else padded
    doubts = []
    if by_centring and any((width - len(rows[row].strip())) % 2 for row in short):
        doubts.append("a row is short by an odd number")
    if glyphs[" "].terrains == [T.OUTSIDE] and _leaks(vault, mended):
        doubts.append("floor then touches the outside")
    guess = "centring them" if by_centring else "padding them on the right"
    doubt = f", so look at the result: {' and '.join(doubts)}" if doubts else ""
    message = (
        f"{pluralise(len(short), 'row')} of {width} squares seem to have lost their spaces, as on a"
        f" web page; check --fix tries {guess}, which is a guess{doubt}"
    )
    out.add("lost-padding", *out.place_of((0, short[0])), message, repair=_rewritten(vault, mended))


def _check_crawl_outline(vault: Vault, out: Findings) -> None:
    """Ragged rows are legal, so only a drawing that is regular but for them is suspect."""
    rows, width = vault.drawn, vault.width
    short = [row for row, text in enumerate(rows) if len(text.strip()) < width]
    if not short or any(text.startswith("  ") for text in rows):
        return
    mirrored = all(text.strip() == text.strip()[::-1] for text in rows)
    lengths = [len(text.strip()) for text in rows]
    if short[0] > 0 and short[-1] < len(rows) - 1:
        ends = {text[0] + text[-1] for text in rows}
        header = written_header(vault)
        wants_bars = "|" in keys_of(header, "SUBST", "NSUBST", "SHUFFLE", "KITEM", "KFEAT", "KMONS")
        lacks_bars = not any("|" in text for text in rows)
        if (
            lacks_bars
            and len(ends) == 1
            and 2 * len(short) < len(rows)
            and (mirrored or wants_bars)
        ):
            by = ", ".join(f"row {row} by {width - lengths[row]}" for row in short[:6])
            message = (
                f"rows are short inside a regular outline ({by}), as when a web page swallows |"
            )
            out.add(
                "lost-padding",
                *out.place_of((0, short[0])),
                f"{message}; compare with the original",
            )
    elif _is_round(lengths) and len({len(rows[row]) - lengths[row] for row in short}) == 1:
        centred = [_centred(text, width) for text in rows]
        repair = _rewritten(vault, [text.rstrip() for text in centred])
        if tuple(centred) != vault.rows and (
            mirrored or 2 * _leaks(vault, centred) < _leaks(vault, vault.rows)
        ):
            message = "a round map seems to have lost its indents, as on a web page"
            message += f"; centring its rows is a guess; {_OFFER}"
            out.add("lost-padding", *out.place_of((0, short[0])), message, repair=repair)


def _is_round(lengths: Sequence[int]) -> bool:
    width = max(lengths)
    return lengths[0] < width > lengths[-1] and all((width - length) % 2 == 0 for length in lengths)
