"""Edits, adds and removes whole vaults. Each edit raises InputError if the file cannot hold it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile
from pathlib import Path

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.text import chomp, line_ending
from delvewright.vault.convert.draft import Draft, Palette
from delvewright.vault.dialects.base import DIALECTS, Dialect, writable_dialects
from delvewright.vault.excerpts import Excerpt, body_length, definition_length, excerpt_of
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.records import Facts
from delvewright.vault.tiles import Terrain

LARGEST_SIDE = limits.VAULT_SIDE.most
_NEW_WIDTH = 15
_NEW_HEIGHT = 9


def ended(lines: Sequence[str], ending: str) -> list[str]:
    """Return the lines, with that ending on each that has none."""
    return [line if line != chomp(line) else line + ending for line in lines]


def require_writable(vault: Vault) -> None:
    if reason := vault.source.dialect.read_only_reason:
        raise vault.error(reason)


def with_lines(vault: Vault, lines: Sequence[str]) -> Vault:
    """Return the vault with other text, which must still be one record."""
    require_writable(vault)
    dialect = vault.source.dialect
    text = [chomp(line) for line in lines]
    starts = dialect.record_starts(text)
    if starts[:1] != [0]:
        raise vault.error("its first line begins no vault")
    if len(starts) > 1:
        raise vault.error("a second vault begins in it")
    is_followed = vault.index + 1 < vault.source.vault_count
    vault.source.encode("".join(lines), vault.line)
    whole = ended(lines, line_ending(vault.lines))
    if vault.lines[-1] == chomp(vault.lines[-1]):
        whole[-1] = lines[-1]
    edited = replace(vault, lines=tuple(whole))
    if is_followed and edited.unclosed and not vault.unclosed:
        raise vault.error(f"{edited.unclosed}, and would swallow the next vault")
    # The old record stands in for the next one.
    if is_followed and len(text) + 1 not in dialect.record_starts([*text, "", *vault.text]):
        raise vault.error("something in it is left open, and would swallow the next vault")
    return edited


def with_texts(vault: Vault, texts: dict[int, str]) -> Vault:
    """Return the vault with new text for some of its own lines."""
    lines = list(vault.lines)
    for number, text in texts.items():
        lines[number] = text + lines[number].removeprefix(chomp(lines[number]))
    return with_lines(vault, lines)


def _rewritten(vault: Vault, text: Sequence[str]) -> Vault:
    """Return the vault with the text that its dialect made. Unchanged lines keep their bytes."""
    if len(text) == len(vault.text):
        return with_texts(vault, {n: line for n, line in enumerate(text) if line != vault.text[n]})
    lines: list[str] = []
    matcher = SequenceMatcher(None, vault.text, text, autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        lines += vault.lines[start:end] if tag == "equal" else text[new_start:new_end]
    return with_lines(vault, lines)


def with_rows(vault: Vault, rows: Sequence[str]) -> Vault:
    """Return the vault with a map of any size. Size fields follow; kept rows keep their bytes."""
    if vault.is_too_large:  # It shows no map, and a new one would be written beside its own.
        raise InputError(*vault.problems)
    width = max(map(len, rows), default=0)
    if not (0 < width <= LARGEST_SIDE and len(rows) <= LARGEST_SIDE):
        raise vault.error(f"a map is 1x1 to {LARGEST_SIDE}x{LARGEST_SIDE}")
    rows = [row.ljust(width) for row in rows]
    if (width, len(rows)) == (vault.width, vault.height):
        changed = (r for r, row in enumerate(rows) if row != vault.rows[r])
        return vault.with_glyphs({(c, r): rows[r][c] for r in changed for c in range(width)})
    for glyph in sorted(set("".join(rows)) - set("".join(vault.rows))):
        vault.check_glyph(glyph)
    edited = _with_map(vault, rows)
    edited = _rewritten(edited, vault.source.dialect.with_size(edited.text, width, len(rows)))
    if [row.rstrip() for row in edited.rows] != [row.rstrip() for row in rows]:
        raise vault.error("the file would no longer read every line as a row; is one blank?")
    return edited


def _with_map(vault: Vault, rows: Sequence[str]) -> Vault:
    dialect = vault.source.dialect
    if dialect.trims_rows:
        rows = [row.rstrip(" ") for row in rows]
    try:
        text = dialect.with_map(vault.text, rows)
    except InputError as error:
        raise vault.error(str(error)) from None
    if text is not None:
        return _rewritten(vault, text)
    if vault.spans:
        return with_lines(vault, _lines_with_changed_rows(vault, rows))
    end = definition_length(vault)
    return with_lines(vault, [*vault.lines[:end], *dialect.map_lines(rows), *vault.lines[end:]])


def _lines_with_changed_rows(vault: Vault, rows: Sequence[str]) -> list[str]:
    """Return the record's lines, with each new row framed as its first row is."""
    first = vault.spans[0]
    prefix = vault.text[first.line][: first.start]
    suffix = vault.text[first.line][first.end :].rstrip() + line_ending(vault.lines)
    groups = [[line] for line in vault.lines]
    matcher = SequenceMatcher(None, vault.drawn, rows, autojunk=False)
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            new = [prefix + row + suffix for row in rows[new_start:new_end]]
            for span in vault.spans[start:end]:
                groups[span.line] = []
            if start < vault.height:
                groups[vault.spans[start].line][:0] = new
            else:
                groups[vault.spans[-1].line] += new
    return [line for group in groups for line in group]


def require_names(vault: Vault) -> None:
    """Raise InputError unless the vault's file can give it another name."""
    dialect = vault.source.dialect
    if dialect.read_only_reason:
        raise InputError(dialect.read_only_reason)
    if dialect.holds_one_vault:
        raise InputError(f"a {dialect.title} grid is named after its file: use Save as")


def renamed(book: Book, vault: Vault, name: str) -> Vault:
    taken = {other.name for other in book.vaults if other.index != vault.index}
    return _with_name(vault, name.strip(), taken)


def _with_name(vault: Vault, name: str, taken: Collection[str]) -> Vault:
    require_names(vault)
    dialect = vault.source.dialect
    if not name or not name.isprintable():
        raise vault.error("a name is printable text")
    if cause := dialect.name_error(name, taken):
        raise vault.error(cause)
    text = dialect.with_name(vault.text, vault.name, name)
    if dialect.record_starts(text) == [0]:
        edited = _rewritten(vault, text)
        if edited.name == name and edited.rows == vault.rows:
            return edited
    raise vault.error(f"the file would not read {name!r} as its name: edit the vault's text")


def _reread(book: Book, lines: Sequence[str]) -> Book:
    dialect = book.source.dialect
    if dialect.read_only_reason:
        raise InputError(dialect.read_only_reason, book.path)
    if dialect.holds_one_vault:
        raise InputError(f"a {dialect.title} file holds one vault: make a new file", book.path)
    text = "".join([*ended(lines[:-1], line_ending(lines)), lines[-1]])
    data = book.source.encode(text)
    return read_book(data, book.path, dialect.full_name, book.source.encoding.codec)


def _split_at(book: Book, index: int, cut: int) -> tuple[list[str], list[str]]:
    """Return the book's lines before and after a line, counted from one vault's first."""
    lines = book.lines
    at = len(book.preamble) + sum(len(vault.lines) for vault in book.vaults[:index]) + cut
    return lines[:at], lines[at:]


def _count_blank(lines: Iterable[str]) -> int:
    return len(list(takewhile(lambda line: not line.strip(), lines)))


def _definitions(vaults: Iterable[Vault]) -> list[tuple[str, ...]]:
    return [vault.text[: definition_length(vault)] for vault in vaults]


def without(book: Book, index: int, excerpt: Excerpt | None = None) -> Book:
    """Return the book without a vault's excerpt. Of the gaps on its two sides, one stays."""
    if len(book.vaults) == 1:
        raise InputError("this is the file's only vault: delete the file instead", book.path)
    excerpt = excerpt or excerpt_of(book, index)
    before = _split_at(book, index, -excerpt.above)[0]
    after = _split_at(book, index, excerpt.length)[1]
    gap = _count_blank(after)
    if before:
        gap = min(gap, _count_blank(reversed(before)))
    smaller = _reread(book, before + after[gap:])
    others = book.vaults[:index] + book.vaults[index + 1 :]
    if _definitions(smaller.vaults) != _definitions(others):
        raise book.vaults[index].error("without it, the text after it would join another vault")
    return smaller


def with_record(
    book: Book, after: int, record: Sequence[str], comment: Sequence[str] = ()
) -> tuple[Book, int]:
    """Return the book with a new vault after that one, and the new vault's index."""
    dialect = book.source.dialect
    record = [chomp(line) for line in record]
    ending = line_ending(book.vaults[after].lines)
    if dialect.serial(record) is not None:  # Serials must rise, so it goes last.
        after = len(book.vaults) - 1
        highest = max(dialect.serial(vault.text) or 0 for vault in book.vaults)
        record = dialect.with_serial(record, highest + 1)
    before, rest = _split_at(book, after, body_length(book.vaults[after]))
    added = _reread(book, [*before, ending, *comment, *ended(record, ending), *rest])
    if len(added.vaults) != len(book.vaults) + 1:
        raise book.vaults[after].error("the file would not read a new vault after this one")
    return added, after + 1


def duplicated(book: Book, index: int, name: str) -> tuple[Book, int]:
    """Return the book with a renamed copy of a vault and its comment, and the copy's index."""
    copy = _with_name(book.vaults[index], name.strip(), {vault.name for vault in book.vaults})
    above, lines = excerpt_of(book, index)
    return with_record(book, index, copy.lines[: body_length(copy)], lines[:above])


def new_file_choices() -> dict[str, tuple[Dialect, str | None]]:
    """Map the label of each kind of new file to its dialect and its kind of record."""
    plain = {dialect.full_name: (dialect, None) for dialect in writable_dialects()}
    pairs = ((dialect(), kind) for dialect in DIALECTS.values() for kind in dialect.kinds)
    return {**plain, **{f"{dialect.name} {kind}": (dialect, kind) for dialect, kind in pairs}}


def new_record(dialect: Dialect, name: str, kind: str | None = None) -> list[str]:
    """Return the lines of an empty room, with a door at each end."""
    palette = Palette(dialect.palette())
    wall, door, floor = map(palette.glyph_of, (*dialect.new_wall_and_door, Terrain.FLOOR))
    rows = [[wall] + [floor] * (_NEW_WIDTH - 2) + [wall] for _ in range(_NEW_HEIGHT)]
    rows[0] = [wall] * _NEW_WIDTH
    rows[-1] = [wall] * _NEW_WIDTH
    rows[_NEW_HEIGHT // 2][0] = rows[_NEW_HEIGHT // 2][-1] = door
    lines = dialect.write_record(Draft(name, Facts(), palette, rows=rows, kind=kind))
    return [f"{line}\n" for line in "\n".join(lines).rstrip("\n").split("\n")]


def vault_name_for(path: Path) -> str:
    """Return the name of a new file's first vault. Crawl's names can have no spaces."""
    return "_".join(path.name.partition(".")[0].split()) or "new"


def new_file(dialect: Dialect, name: str, kind: str | None = None) -> bytes:
    text = dialect.file_head() + "".join(new_record(dialect, name, kind))
    return text.encode("utf-8", "replace")


def with_new_vault(book: Book, after: int, name: str) -> tuple[Book, int]:
    """Return the book with an empty room after a vault and of its kind, and the room's index."""
    dialect = book.source.dialect
    record = new_record(dialect, "new", dialect.kind_of(book.vaults[after].text))
    before = _split_at(book, after, body_length(book.vaults[after]))[0]
    record = [line for line in record if not dialect.overrides_default(line, before)]
    added, index = with_record(book, after, record)
    return added.replace(renamed(added, added.vaults[index], name)), index
