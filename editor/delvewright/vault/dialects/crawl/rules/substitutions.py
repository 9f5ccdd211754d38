"""Checks SUBST, NSUBST and SHUFFLE for what Crawl refuses, and for what it loads but misreads."""

import re

from delvewright.vault.dialects.crawl import directives
from delvewright.vault.dialects.crawl.directives import SUBSTITUTIONS, DirectiveError, keyed
from delvewright.vault.dialects.crawl.rules.reporting import (
    CRAWL,
    misreading_severity,
    report_fragment,
)
from delvewright.vault.dialects.crawl.syntax import entries, written_header
from delvewright.vault.lint.rule import VaultCheck, register_rule

_MISSING_SLASH = re.compile(r"(?:^|/)\s*\d+:\S+(?:\s+\d+:\S+)*\s+(\*:\S+)\s*$")


@register_rule("bad-substitution", "error", "text", CRAWL, order=31)
def bad_substitutions(check: VaultCheck) -> None:
    for directive in written_header(check.vault.text):
        for entry in entries(directive.value) if directive.word in SUBSTITUTIONS else ():
            severity = check.rule.severity
            try:
                SUBSTITUTIONS[directive.word](entry)
                severity = misreading_severity(check)
                if directive.word != "SHUFFLE":
                    _refuse_misreading(directive.word, entry)
            except DirectiveError as error:
                report_fragment(check, directive, error.fragment, str(error), severity=severity)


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
