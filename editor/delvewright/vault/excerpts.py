"""Finds the lines of a file that are one vault's own: its comment and its body.

A record runs from a vault's first line to the next vault's. So it lacks the comment above it, and
ends with the next vault's comment, section banners, and defaults for the rest of the file.
"""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from delvewright.core.errors import only_errors
from delvewright.vault.model import Book, Vault

_RULE = re.compile(r"\W{0,3}([-#=*~_/])\1{7,}\W*")
_HEADING = re.compile(r"\W{0,3}([-#=*~])\1{2,}.*\w.*\1{3}\W*|.*<<[\w.]+>>.*")
"""A line such as `### Lesser vaults ###`, or one with a mark from Crawl's tables of contents."""
_ABOUT_A_FILE = re.compile(r"\b(file|vaults|maps|rooms|copyright|licen[cs]e|delvewright:)", re.I)


class Excerpt(NamedTuple):
    """Holds the lines of a file that are shown, edited and deleted as one vault."""

    above: int
    """How many of the lines come before the vault's first."""
    lines: tuple[str, ...]

    @property
    def length(self) -> int:
        """Count the lines that are in the vault's record."""
        return len(self.lines) - self.above


def excerpt_of(book: Book, index: int) -> Excerpt:
    vault = book.vaults[index]
    if vault.source.dialect.holds_one_vault:
        return excerpt_at(book, index, len(book.preamble), len(vault.lines))
    return excerpt_at(book, index, _comment_length(book, index), body_length(vault))


def excerpt_at(book: Book, index: int, above: int, length: int) -> Excerpt:
    """Return the first `length` lines of a record, and up to `above` lines before it."""
    before = book.lines_before(index)
    comment = before[max(0, len(before) - above) :]
    return Excerpt(len(comment), comment + book.vaults[index].lines[:length])


def is_comment(vault: Vault, line: str) -> bool:
    return line.lstrip().startswith(vault.source.dialect.comment_prefixes)


def definition_length(vault: Vault) -> int:
    """Count a record's lines, up to the last that the game reads as part of that vault."""
    lines = vault.text[: vault.file_text_start]
    after_map = vault.spans[-1].line + 1 if vault.spans else 1
    end = after_map
    while end < len(lines) and not vault.source.dialect.sets_default(lines[end]):
        end += 1
    while end > after_map and (not lines[end - 1].strip() or is_comment(vault, lines[end - 1])):
        end -= 1
    return end


def body_length(vault: Vault) -> int:
    """Count a record's own lines: its definition, and a comment that touches only that."""
    end = definition_length(vault)
    rest = vault.text[end:]
    below = list(takewhile(lambda line: is_comment(vault, line), rest))
    is_last = vault.index + 1 >= vault.source.vault_count
    stands_apart = not rest[len(below)].strip() if len(below) < len(rest) else is_last
    # In a map that is left open, a row of walls looks like a banner.
    is_banner = not vault.unclosed and any(map(_is_banner, below))
    return end + len(below) if stands_apart and not is_banner else end


def _is_banner(line: str) -> bool:
    return bool(_RULE.fullmatch(line.strip()) or _HEADING.fullmatch(line.strip()))


def _comment_length(book: Book, index: int) -> int:
    """Count the lines of the comment that touches a vault from above, less any banner in it."""
    vault = book.vaults[index]
    before = book.lines_before(index)
    floor = body_length(book.vaults[index - 1]) if index else 0
    start = len(before)
    while start > floor and is_comment(vault, before[start - 1]):
        start -= 1
    block = before[start:]
    banners = [number for number, line in enumerate(block) if _is_banner(line)]
    is_divider = banners == [0] and _RULE.fullmatch(block[0].strip())
    if banners and not is_divider:
        block = block[banners[-1] + 1 :]
    opens_file = not index and len(block) == len(before)
    return 0 if opens_file and _is_about_file(book, block) else len(block)


def _is_about_file(book: Book, comment: Sequence[str]) -> bool:
    text = "".join(comment)
    return bool(_ABOUT_A_FILE.search(text) or (book.path and book.path.name in text))


def inner_starts(vault: Vault) -> list[int]:
    """Return the lines inside a vault that look like the first line of another."""
    dialect = vault.source.dialect
    inner = range(1, definition_length(vault)) if dialect.has_header else ()
    return [number for number in inner if dialect.record_starts([vault.text[number]])]


def may_hide_others(vault: Vault) -> bool:
    """Tell whether a slip may have made several vaults read as this one."""
    between_rows = (vault.text[one.line + 1 : two.line] for one, two in pairwise(vault.spans))
    has_two_maps = any(not line.strip() for lines in between_rows for line in lines)
    return bool(only_errors(vault.problems) or has_two_maps or inner_starts(vault))
