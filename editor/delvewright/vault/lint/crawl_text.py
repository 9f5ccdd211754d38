"""The header of a Crawl map: syntax, bad-substitution and unknown-tag."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from delvewright.core.errors import Problem, did_you_mean
from delvewright.vault.dialects.crawl import grammar
from delvewright.vault.dialects.crawl.grammar import Refused, entries, keyed, nsubst_parts
from delvewright.vault.dialects.crawl.program import SUBSTITUTIONS
from delvewright.vault.dialects.crawl.syntax import (
    WORDS,
    Directive,
    Stray,
    own_tokens,
    scan,
)
from delvewright.vault.lint.findings import Findings
from delvewright.vault.lint.tags import intended_tag
from delvewright.vault.model import Vault

ORIENTS = (
    *("float", "encompass", "centre", "north", "south", "east", "west"),
    *("northeast", "northwest", "southeast", "southwest"),
)
_KEYED_WORDS = ("KFEAT", "KMONS", "KITEM", "KMASK", "KPROP", "MARKER", "SUBVAULT")
_LISTED_WORDS = ("SUBST", "NSUBST", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT")
_ALIASING_WORDS = ("KPROP", "KMASK", "MARKER", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT")
_USUAL_ALIASES = "'\"`-_;"
_DRAWN_ALIASES = _USUAL_ALIASES + "~,"
_MORE_THAN_A_SLIP = 4
_LOOKS_LIKE_HEADER = re.compile(r"\s*([A-Za-z_-]+)\s*:")


Header = Sequence[Directive]


def written_header(vault: Vault) -> list[Directive]:
    """Under any arm of any `if`."""
    return [token for token in own_tokens(vault.text) if isinstance(token, Directive)]


def directives(vault: Vault, *words: str) -> list[Directive]:
    return [each for each in written_header(vault) if each.word in words]


def keys_of(header: Header, *words: str) -> str:
    """The glyphs that these directives act on."""
    keys = []
    for word, value, _ in (each for each in header if each.word in words):
        if word in ("SHUFFLE", "CLEAR"):
            keys.append(value.replace(" ", ""))
            continue
        for entry in entries(value) if word in _LISTED_WORDS else [value]:
            with suppress(Refused):
                keys.append(keyed(entry).keys)
    return "".join(keys)


def is_floor_alias(header: Header, rows: Sequence[str], glyph: str) -> bool:
    """Whether the author plainly means it as floor that other lines can tell apart."""
    if glyph in keys_of(header, *_ALIASING_WORDS, *SUBSTITUTIONS):
        return True
    if glyph in _DRAWN_ALIASES and "".join(rows).count(glyph) >= _MORE_THAN_A_SLIP:
        return True
    return glyph in _USUAL_ALIASES and any(
        glyph in each.value for each in header if each.word in SUBSTITUTIONS
    )


def is_marked_floor(header: Header, slot: str) -> bool:
    """An empty item slot is bare floor, which is all that a marker or a picture needs."""
    has_items = any(each.word == "ITEM" for each in header)
    return slot in keys_of(header, *(("MARKER",) if has_items else _ALIASING_WORDS))


def unknown_lines(lines: Sequence[str]) -> Iterator[Problem]:
    """Of a run of stray lines, only the first."""
    last_stray = None
    for token in scan(lines):
        if isinstance(token, Directive) and token.word not in WORDS:
            cause = (
                f"{token.word}: is no header word{did_you_mean(token.word, WORDS) or '; remove it'}"
            )
            yield Problem(cause, None, token.line + 1, lines[token.line].index(token.word) + 1)
        elif isinstance(token, Stray):
            if last_stray != token.line - 1:
                yield Problem(_stray(lines[token.line]), None, token.line + 1)
            last_stray = token.line


def _stray(line: str) -> str:
    if line.strip() == "ENDMAP":
        return "this ENDMAP has no MAP; add one above the first row"
    if (header := _LOOKS_LIKE_HEADER.match(line)) and (guess := did_you_mean(header[1], WORDS)):
        return f"{header[0].strip()} is no header word{guess}"
    if " " not in line.strip():
        return "this looks like a row, and is not between MAP and ENDMAP; add MAP above it"
    return "this is no directive, Lua or map row; begin it with #, or end the line above with \\"


def check(vault: Vault, out: Findings) -> None:
    def report(rule: str, directive: Directive, fragment: str, message: str) -> None:
        out.add(rule, *_place_of(vault.text, directive, fragment), message)

    for problem in unknown_lines(vault.text):
        out.add("syntax", (problem.line or 1) - 1, (problem.column or 1) - 1, problem.message)
    for row, text in enumerate(vault.drawn):
        if "\t" in text:
            message = "Crawl refuses a tab in a map row; use spaces"
            out.add("syntax", *out.place_of((text.index("\t"), row)), message)
    for directive in directives(vault, "ORIENT"):
        if directive.value not in ORIENTS:
            guess = did_you_mean(directive.value, ORIENTS) or f"; use one of {', '.join(ORIENTS)}"
            report(
                "syntax",
                directive,
                directive.value,
                f"{directive.value!r} is no orientation{guess}",
            )
    for directive in directives(vault, "WEIGHT", "CHANCE", "ORDER"):
        if not re.match(r"-?\d", directive.value):
            report(
                "syntax", directive, directive.value, f"{directive.word} needs a number; write one"
            )
    for directive in directives(vault, *_KEYED_WORDS):
        try:
            keyed(directive.value)
        except Refused as error:
            report("syntax", directive, error.args[1], error.args[0])
    for directive in directives(vault, *SUBSTITUTIONS):
        for entry in entries(directive.value):
            if fault := _fault_in(directive.word, entry):
                report("bad-substitution", directive, fault[1], fault[0])
    for directive in directives(vault, "TAGS", "FLAGS", "KPROP", "KMASK"):
        for tag in directive.value.replace("!", " ").split():
            if meant := intended_tag(tag):
                report(
                    "unknown-tag",
                    directive,
                    tag,
                    f"the tag {tag} does nothing; did you mean {meant}?",
                )


def _place_of(lines: Sequence[str], directive: Directive, fragment: str) -> tuple[int, int]:
    start = lines[directive.line].find(":") + 1
    for number in range(directive.line, len(lines)):
        whole_word = re.compile(rf"(?<![^\s,:/]){re.escape(fragment)}(?![^\s,/\\])")
        if found := whole_word.search(lines[number], start):
            return number, found.start()
        if not lines[number].rstrip().endswith("\\"):
            break
        start = 0
    return directive.line, max(0, lines[directive.line].find(fragment))


def _fault_in(word: str, entry: str) -> tuple[str, str] | None:
    """What is refused or misread, and the text at fault."""
    try:
        SUBSTITUTIONS[word](entry)
    except Refused as error:
        return error.args[0], error.args[1]
    if word == "SHUFFLE":
        return None
    keys, _, value = grammar.keyed(entry)
    if " " in keys:
        advice = "remove the space, or add the missing = or comma"
        return (
            f"the key {keys!r} holds a space, so the blanks round the map change too; {advice}",
            keys,
        )
    if word == "NSUBST" and (
        run := re.search(r"(?:^|/)\s*\d+:\S+(?:\s+\d+:\S+)*\s+(\*:\S+)\s*$", value)
    ):
        return f"{run[1]} is read as more choices; put a / before it", run[1]
    lists = [part.value for part in nsubst_parts(value)] if word == "NSUBST" else [value]
    return next(filter(None, (_misreading(word, text.split()) for text in lists)), None)


def _misreading(word: str, tokens: Sequence[str]) -> tuple[str, str] | None:
    for place, token in enumerate(tokens):
        between = 0 < place < len(tokens) - 1
        if token in ("=", ":") and between:
            key = tokens[place - 1]
            mend = (
                "a / before it"
                if word == "NSUBST" and re.fullmatch(r"\d+|\*", key)
                else "a comma before it"
            )
            return f"{key} and {token} are read as more choices; put {mend}", key
        if token == "/" and between:
            return "/ is read as a glyph in a SUBST; remove it, or use NSUBST", token
        if word == "NSUBST" and place and re.match(r"(\d+|\*)=.|\d\d+:.", token):
            return f"{token} is read as more choices; put a / before it", token
        if re.fullmatch(r"[^:]{2,}:\d+", token):
            return (
                f"the weight in {token} is read as glyphs; give each glyph its own, as x:5",
                token,
            )
    return None
