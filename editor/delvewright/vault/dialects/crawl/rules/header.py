"""Checks that each line of a `.des` file is one that Crawl knows, in a place where it may be."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from delvewright.core.errors import Problem, Severity, did_you_mean, nearest_word
from delvewright.core.text import chomp
from delvewright.vault.dialects.crawl import syntax
from delvewright.vault.dialects.crawl.directives import DirectiveError, keyed
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.reporting import (
    CRAWL,
    Spot,
    find_fragment,
    game_of,
    indent_of,
    is_for_old_release,
)
from delvewright.vault.dialects.crawl.syntax import LISTED_WORDS, WORDS, Directive, entries
from delvewright.vault.lint.findings import Finding, Repair
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.model import Book
from delvewright.vault.rolling.context import RollContext

_LOOKS_LIKE_HEADER = re.compile(r"\s*([A-Za-z_-]+)\s*:")
_NEAR_MISS = 0.66
"""How like a header word another must be, to be a slip and not a word of a fork."""
_MAY_BE_EMPTY = ("MONS", "ITEM")


def keys_of(header: syntax.Header, *words: str) -> str:
    """Return the glyphs that the directives with these words act on."""
    keys = []
    for word, value, _ in (directive for directive in header if directive.word in words):
        if word in ("SHUFFLE", "CLEAR"):
            keys.append(value.replace(" ", ""))
            continue
        parts = entries(value) if word in LISTED_WORDS else [value]
        for entry in parts:
            with suppress(DirectiveError):
                keys.append(keyed(entry).keys)
    return "".join(keys)


def finding_in_preamble(book: Book, spot: Spot, problem: Problem) -> Finding:
    repair = tuple(Repair(line + 1, text) for line, text in spot.repair.items())
    place = book.path, None, spot.line + 1, spot.column + 1
    return Finding(*place, problem.rule, problem.severity, problem.message, repair=repair)


@register_rule("syntax", "error", "file", CRAWL, order=30)
def file_syntax(book: Book, context: RollContext) -> Iterator[Finding]:
    game = roller_of(context).game_of(book.source)
    lines = list(map(chomp, book.preamble))
    for spot, cause in _unknown_lines(lines, game):
        yield finding_in_preamble(book, spot, Problem(cause))
    if game and book.source.encoding.mark:
        cause = "Crawl refuses a file that begins with a byte order mark; save it as plain UTF-8"
        yield Finding.of(Problem(cause, book.path), None)


@register_rule("syntax", "error", "file", CRAWL, order=30)
def names_used_twice(book: Book, context: RollContext) -> Iterator[Finding]:
    elsewhere = roller_of(context).namesakes_in_other_files(book)
    first_lines: dict[str, int] = {}
    for vault in book.vaults:
        line = first_lines.setdefault(vault.name, vault.line)
        where = f"on line {line}" if line != vault.line else None
        if other := elsewhere.get(vault.name):
            where = where or f"at {other}"
        if where:
            cause = f"the map {where} has this name too, and Crawl refuses that; rename one"
            # With no game, the other file may be an older copy that is never loaded with this.
            is_sure = line != vault.line or context.game_of(book.source)
            severity: Severity = "error" if is_sure else "warning"
            yield Finding.of(Problem(cause, book.path, vault.line, severity=severity), vault.name)


def _unknown_lines(lines: Sequence[str], game: CrawlGame | None) -> Iterator[tuple[Spot, str]]:
    """Yield the place of each and a message; but of a run of stray lines, only the first's."""
    words = game.header_words if game else WORDS
    last_stray = None
    is_in_map = False
    for token in syntax.scan(lines):
        if isinstance(token, syntax.Stray):
            if last_stray != token.line - 1:
                yield _stray_spot(lines, token.line), _stray_line_message(lines[token.line])
            last_stray = token.line
        elif not isinstance(token, Directive):
            continue
        elif token.word in ("NAME", "default-depth"):
            is_in_map = token.word == "NAME"
        elif token.word not in words:
            meant = nearest_word(token.word, words, _NEAR_MISS)
            if meant or game:
                guess = f"; did you mean {meant}?" if meant else " of this release"
                spot = _respelt(lines, token.line, token.word, meant)
                yield spot, f"{token.word}: is no header word{guess}"
        elif not is_in_map:
            cause = f"{token.word}: belongs to no map here; put it below a NAME: line"
            yield Spot(token.line, indent_of(lines[token.line]), {}), cause


def _respelt(lines: Sequence[str], line: int, word: str, meant: str | None) -> Spot:
    repair = {line: lines[line].replace(word, meant, 1)} if meant else {}
    return Spot(line, lines[line].index(word), repair)


def _stray_spot(lines: Sequence[str], line: int) -> Spot:
    header = _LOOKS_LIKE_HEADER.match(lines[line])
    meant = header and nearest_word(header[1], WORDS)
    repair = _respelt(lines, line, header[1], meant).repair if header and meant else {}
    return Spot(line, 0, repair)


@register_rule("unknown-variant", "warning", "file", CRAWL)
def preamble_words_of_a_fork(book: Book, context: RollContext) -> Iterator[Finding]:
    if not context.game_of(book.source):
        for line, cause in _words_of_a_fork(book.preamble):
            problem = Problem(cause, book.path, line + 1, 1, "unknown-variant", "warning")
            yield Finding.of(problem, None)


@register_rule("unknown-variant", "warning", "text", CRAWL)
def map_words_of_a_fork(check: VaultCheck) -> None:
    if not game_of(check):
        for line, cause in _words_of_a_fork(check.vault.text):
            check.report(line, 0, cause)


def _words_of_a_fork(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the line and a message for each header word that is like none of Crawl's."""
    for token in syntax.scan(lines):
        if not isinstance(token, Directive) or token.word in WORDS:
            continue
        if not nearest_word(token.word, WORDS, _NEAR_MISS):
            cause = "is unknown to Crawl itself, which refuses it; if it is a fork's, it is kept"
            yield token.line, f"{token.word}: {cause} and not checked"


def _stray_line_message(line: str) -> str:
    if line.strip() == "ENDMAP":
        return "this ENDMAP has no MAP; add one above the first row"
    if (header := _LOOKS_LIKE_HEADER.match(line)) and (guess := did_you_mean(header[1], WORDS)):
        return f"{header[0].strip()} is no header word{guess}"
    if " " not in line.strip():
        return "this looks like a row, and is not between MAP and ENDMAP; add MAP above it"
    return "this is no directive, Lua or map row; begin it with #, or end the line above with \\"


@register_rule("syntax", "error", "text", CRAWL, order=30)
def map_syntax(check: VaultCheck) -> None:
    vault = check.vault
    flaws = [*_unknown_lines(vault.text, game_of(check)), *_indented_brackets(vault.text)]
    if not is_for_old_release(vault.source, check.context):
        for directive in syntax.written_header(vault.text):
            flaws += _punctuation(vault.text, directive)
    for spot, message in flaws:
        check.report(spot.line, spot.column, message, repair=spot.repair)
    for row, text in enumerate(vault.drawn):
        if "\t" in text:
            message = "Crawl refuses a tab in a map row; use spaces"
            check.report_square((text.index("\t"), row), message)


def _indented_brackets(lines: Sequence[str]) -> Iterator[tuple[Spot, str]]:
    rows = [token.line for token in syntax.own_tokens(lines) if isinstance(token, syntax.Row)]
    for number in sorted({n + step for n in rows for step in (-1, 1)} - {*rows, len(lines)}):
        word = lines[number].strip()
        if word in ("MAP", "ENDMAP") and indent_of(lines[number]):
            yield Spot(number, 0, {number: word}), f"Crawl reads {word} only at the start of a line"


def _punctuation(lines: Sequence[str], directive: Directive) -> Iterator[tuple[Spot, str]]:
    """Yield what the game cannot even split into entries."""
    word, value, line = directive
    if word == "TAGS" and (stray := re.search(r"[^\w\s-]", value, re.ASCII)):
        mended = {",": "" if ", " in value else " "}.get(stray[0])
        advice = "a comment needs a line of its own" if stray[0] == "#" else "spaces part the tags"
        spot = find_fragment(lines, directive, stray[0], mended)
        yield spot, f"TAGS cannot hold {stray[0]}; {advice}"
    elif word == "MARKER" and len(keys := keys_of([directive], word)) > 1:
        spot = find_fragment(lines, directive, keys)
        yield spot, "a MARKER line takes one glyph; write one line for each"
    elif word == "CLEAR" and not value:
        yield Spot(line, 0, {}), "CLEAR names no glyph; add one, or remove the line"
    elif word in LISTED_WORDS and (value or word not in _MAY_BE_EMPTY):
        parts = [part.strip() for part in value.split(",")]
        if not value:
            yield Spot(line, 0, {}), f"{word} has no value; add one, or remove the line"
        elif not all(parts):
            text = lines[line].rstrip()
            repair = {line: text.rstrip(", ")} if text.endswith(",") else {}
            advice = "remove it; to go on in the next line, end this one with \\"
            spot = Spot(line, max(0, text.rfind(",")), repair)
            yield spot, f"a comma has no entry beside it: {advice}"
        elif short := next((part for part in parts if len(part) == 1), None):
            advice = f"write w:10 {short}" if word in _MAY_BE_EMPTY else "add to it, or remove it"
            spot = find_fragment(lines, directive, short)
            yield spot, f"Crawl cannot read an entry of one character; {advice}"
