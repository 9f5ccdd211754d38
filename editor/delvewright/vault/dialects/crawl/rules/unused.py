"""Warns of a directive that can do nothing: for a glyph that is never drawn, or a slot too many."""

import re

from delvewright.vault.dialects.crawl.directives import DirectiveError, ScriptBuilder, keyed
from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MONSTER_SLOTS
from delvewright.vault.dialects.crawl.lua.trace import dialect_of
from delvewright.vault.dialects.crawl.rules.reporting import CRAWL, report_fragment
from delvewright.vault.dialects.crawl.rules.runs import runs_of
from delvewright.vault.dialects.crawl.syntax import (
    LISTED_WORDS,
    Lua,
    entries,
    own_tokens,
    written_header,
)
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.script import glyphs_added_by

_KEYED_WORDS = {"KFEAT", "KMONS", "KITEM", "KMASK", "KPROP"}
_KEYED_WORDS |= {"MARKER", "SUBVAULT", "SUBST", "NSUBST"}
_SLOTS = {"MONS": MONSTER_SLOTS, "ITEM": ITEM_SLOTS}


@register_rule("unused-directive", "warning", "text", CRAWL, order=57)
def glyphs_never_drawn(check: VaultCheck) -> None:
    if (possible := _possible_glyphs(check)) is None:
        return
    for directive in written_header(check.vault.text):
        word, value, _ = directive
        if word not in _KEYED_WORDS:
            continue
        for entry in entries(value) if word in LISTED_WORDS else [value]:
            try:
                keys = keyed(entry).keys
            except DirectiveError:  # It has a finding already.
                continue
            if possible.isdisjoint(keys):
                cause = f"{word} names {keys!r}, which is never on the map, so it does nothing"
                report_fragment(check, directive, keys, f"{cause}; correct the glyph, or remove it")


def _possible_glyphs(check: VaultCheck) -> set[str] | None:
    """Return every glyph that the map may hold at any step, or None if that is not known."""
    vault = check.vault
    variants = runs_of(check).variants
    knows_squares = variants and all(variant.knows_squares for variant in variants)
    if not vault.width or (vault.has_lua and not knows_squares):
        return None
    every_arm = ScriptBuilder(dialect_of(vault).defaults).build(written_header(vault.text))
    scripts = [every_arm, *(variant.script for variant in variants)]
    if every_arm.skipped:
        return None
    steps = {step for script in scripts for step in script.steps}
    # An arm that no roll took may name more glyphs.
    lua = [token.text for token in own_tokens(vault.text) if isinstance(token, Lua)]
    changing = [text for text in lua if re.search("subst|shuffle|mapgrd", text)]
    return set("".join([*vault.rows, *map(glyphs_added_by, steps), *changing]))


@register_rule("unused-directive", "warning", "text", CRAWL, order=57)
def slots_too_many(check: VaultCheck) -> None:
    if check.vault.has_lua:  # Its arms may each fill the same slots.
        return
    for word, slots in _SLOTS.items():
        header = (each for each in written_header(check.vault.text) if each.word == word)
        listed = [(each, entry) for each in header for entry in entries(each.value)]
        for directive, entry in listed[len(slots) :][:1]:
            cause = f"{word} has only {len(slots)} slots, {slots[0]} to {slots[-1]}"
            message = f"{cause}, so this is never placed; use K{word}"
            report_fragment(check, directive, entry, message)
