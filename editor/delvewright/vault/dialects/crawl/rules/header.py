"""Checks the header of a Crawl map: syntax, unknown-variant, bad-substitution and unknown-tag."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count

from delvewright.core.errors import Problem, did_you_mean, nearest_word
from delvewright.vault.dialects.crawl import directives, syntax
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.directives import SUBSTITUTIONS, DirectiveError, keyed
from delvewright.vault.dialects.crawl.syntax import WORDS, Directive, entries, written_header
from delvewright.vault.lint.rule import Finding, VaultCheck, register_rule
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext

CRAWL = (Crawl.name,)
_ORIENTS = (
    *("float", "encompass", "centre", "north", "south", "east", "west"),
    *("northeast", "northwest", "southeast", "southwest"),
)
_KEYED_WORDS = ("KFEAT", "KMONS", "KITEM", "KMASK", "KPROP", "MARKER", "SUBVAULT")
_LISTED_WORDS = ("SUBST", "NSUBST", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT")
_LOOKS_LIKE_HEADER = re.compile(r"\s*([A-Za-z_-]+)\s*:")
_MISSING_SLASH = re.compile(r"(?:^|/)\s*\d+:\S+(?:\s+\d+:\S+)*\s+(\*:\S+)\s*$")
_TAGS = frozenset(
    """
    abyss abyss_exit abyss_rune allow_dup allow_tele_closets arrival bloody decor dummy entry extra
    generate_awake highlight mini_float no_automap no_cloud_gen no_descent no_dump no_exits
    no_hmirror no_item_gen no_jiyva no_monster_gen no_pool_fixup no_rotate no_rtele_into
    no_tele_into no_tide no_trap_gen no_vmirror no_wall_fixup overwritable overwrite_floor_cell
    opaque passable patrolling place_unique preserve_wall removed replace_portal ruin transparent
    uniq unrand water_ok
    """.split()  # noqa: SIM905 (a word list reads better as words)
)
_TAG_PREFIXES = (
    *("uniq_", "luniq_", "buniq_", "chance_", "layout_", "nolayout_"),
    *("no_species_", "temple_overflow_"),
)
_NEAR_MISS = 0.66
"""How like a header word another must be, to be a slip and not a word of a fork."""
_SHORTEST_TAG = 5
"""Shorter words are too often one letter from another."""


def directives_of(vault: Vault, *words: str) -> list[Directive]:
    return [directive for directive in written_header(vault.text) if directive.word in words]


def keys_of(header: syntax.Header, *words: str) -> str:
    """Return the glyphs that the directives with these words act on."""
    keys = []
    for word, value, _ in (directive for directive in header if directive.word in words):
        if word in ("SHUFFLE", "CLEAR"):
            keys.append(value.replace(" ", ""))
            continue
        parts = entries(value) if word in _LISTED_WORDS else [value]
        for entry in parts:
            with suppress(DirectiveError):
                keys.append(keyed(entry).keys)
    return "".join(keys)


def _report_fragment(check: VaultCheck, directive: Directive, fragment: str, message: str) -> None:
    """Report a finding at the place where a part of a directive is written."""
    lines = check.vault.text
    whole_word = re.compile(rf"(?<![^\s,:/]){re.escape(fragment)}(?![^\s,/\\])")
    start = lines[directive.line].find(":") + 1
    for number in range(directive.line, len(lines)):
        if found := whole_word.search(lines[number], start):
            check.report(number, found.start(), message)
            return
        if not lines[number].rstrip().endswith("\\"):
            break
        start = 0
    check.report(directive.line, max(0, lines[directive.line].find(fragment)), message)


@register_rule("syntax", "error", "file", CRAWL, order=30)
def file_syntax(book: Book, context: RollContext) -> Iterator[Finding]:
    first_lines: dict[str, int] = {}
    for vault in book.vaults:
        if (line := first_lines.setdefault(vault.name, vault.line)) != vault.line:
            cause = f"the map on line {line} has this name too, and Crawl refuses that; rename one"
            yield Finding.of(Problem(cause, book.path, vault.line), vault.name)
    for line, column, cause in _unknown_lines(book.preamble):
        yield Finding.of(Problem(cause, book.path, line + 1, column + 1), None)


def _unknown_lines(lines: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield each one's line, column and message; but of a run of stray lines, only the first's."""
    last_stray = None
    for token in syntax.scan(lines):
        if isinstance(token, Directive) and token.word not in WORDS:
            if guess := did_you_mean(token.word, WORDS, _NEAR_MISS):
                column = lines[token.line].index(token.word)
                yield token.line, column, f"{token.word}: is no header word{guess}"
        elif isinstance(token, syntax.Stray):
            if last_stray != token.line - 1:
                yield token.line, 0, _stray_line_message(lines[token.line])
            last_stray = token.line


@register_rule("unknown-variant", "warning", "file", CRAWL)
def preamble_words_of_a_fork(book: Book, context: RollContext) -> Iterator[Finding]:
    for line, cause in _words_of_a_fork(book.preamble):
        problem = Problem(cause, book.path, line + 1, 1, "unknown-variant", "warning")
        yield Finding.of(problem, None)


@register_rule("unknown-variant", "warning", "text", CRAWL)
def map_words_of_a_fork(check: VaultCheck) -> None:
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
    for line, column, message in _unknown_lines(check.vault.text):
        check.report(line, column, message)
    for row, text in enumerate(check.vault.drawn):
        if "\t" in text:
            message = "Crawl refuses a tab in a map row; use spaces"
            check.report_square((text.index("\t"), row), message)
    for directive in written_header(check.vault.text):
        word, value, _ = directive
        if word == "ORIENT" and value not in _ORIENTS:
            guess = did_you_mean(value, _ORIENTS) or f"; use one of {', '.join(_ORIENTS)}"
            _report_fragment(check, directive, value, f"{value!r} is no orientation{guess}")
        elif word in ("WEIGHT", "CHANCE", "ORDER") and not re.match(r"-?\d", value):
            _report_fragment(check, directive, value, f"{word} needs a number; write one")
        elif word in _KEYED_WORDS:
            try:
                keyed(value)
            except DirectiveError as error:
                _report_fragment(check, directive, error.fragment, str(error))


@register_rule("bad-substitution", "error", "text", CRAWL, order=31)
def bad_substitutions(check: VaultCheck) -> None:
    for directive in directives_of(check.vault, *SUBSTITUTIONS):
        for entry in entries(directive.value):
            try:
                SUBSTITUTIONS[directive.word](entry)
                if directive.word != "SHUFFLE":
                    _refuse_misreading(directive.word, entry)
            except DirectiveError as error:
                _report_fragment(check, directive, error.fragment, str(error))


def _refuse_misreading(word: str, entry: str) -> None:
    """Raise DirectiveError if a SUBST or NSUBST would load, but not as its author meant."""
    keys, _, value = keyed(entry)
    if " " in keys:
        cause = f"the key {keys!r} holds a space, so the blanks round the map change too"
        raise DirectiveError(f"{cause}; remove the space, or add the missing = or comma", keys)
    if word == "NSUBST" and (run := _MISSING_SLASH.search(value)):
        raise DirectiveError(f"{run[1]} is read as more choices; put a / before it", run[1])
    lists = [part.value for part in directives.nsubst_parts(value)] if word == "NSUBST" else [value]
    for tokens in map(str.split, lists):
        for index, token in enumerate(tokens):
            is_between = 0 < index < len(tokens) - 1
            if token in ("=", ":") and is_between:
                key = tokens[index - 1]
                separator = "/" if word == "NSUBST" and re.fullmatch(r"\d+|\*", key) else "comma"
                cause = f"{key} and {token} are read as more choices; put a {separator} before it"
                raise DirectiveError(cause, key)
            if token == "/" and is_between:
                cause = "/ is read as a glyph in a SUBST; remove it, or use NSUBST"
                raise DirectiveError(cause, token)
            if word == "NSUBST" and index and re.match(r"(\d+|\*)=.|\d\d+:.", token):
                raise DirectiveError(f"{token} is read as more choices; put a / before it", token)
            if re.fullmatch(r"[^:]{2,}:\d+", token):
                cause = f"the weight in {token} is read as glyphs; give each glyph its own, as x:5"
                raise DirectiveError(cause, token)


@register_rule("unknown-tag", "warning", "text", CRAWL, order=32)
def unknown_tags(check: VaultCheck) -> None:
    """Report near misses of the tags that Crawl acts on. Any other tag is the author's own."""
    for directive in directives_of(check.vault, "TAGS", "FLAGS", "KPROP", "KMASK"):
        for tag in directive.value.replace("!", " ").split():
            if meant := _intended_tag(tag):
                message = f"the tag {tag} does nothing; did you mean {meant}?"
                _report_fragment(check, directive, tag, message)


def _is_one_slip(written: str, meant: str) -> bool:
    """Return whether one letter was added, lost, changed, or swapped with the next."""
    if abs(len(written) - len(meant)) > 1 or written == meant:
        return False
    same = next(n for n in count() if written[n : n + 1] != meant[n : n + 1])
    left = written[same:]
    right = meant[same:]
    swapped = left[1::-1] + left[2:]
    return right in (left[1:], swapped) or right[1:] in (left, left[1:])


def _intended_tag(tag: str) -> str | None:
    if tag in _TAGS or tag.startswith(_TAG_PREFIXES):
        return None
    for known in sorted(_TAGS):
        rest = tag.removeprefix(known).removeprefix(",")
        if len(known) >= _SHORTEST_TAG and _is_one_slip(tag, known):
            return known
        if tag.startswith(known) and (rest in _TAGS or rest.startswith(_TAG_PREFIXES)):
            return f"{known} {rest}"
    for prefix in _TAG_PREFIXES:
        for length in (len(prefix), len(prefix) - 1, len(prefix) + 1):
            if tag[length - 1 : length] == "_" and _is_one_slip(tag[:length], prefix):
                return prefix + tag[length:]
    return None
