"""Warns of a map that loads, but that the game never places, or cannot place as it is meant."""

import re

from delvewright.core.text import pluralise
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.drawing import full_header
from delvewright.vault.dialects.crawl.rules.header import keys_of
from delvewright.vault.dialects.crawl.rules.loading import line_of, loaded, selectable_tags
from delvewright.vault.dialects.crawl.rules.reporting import CRAWL, game_of
from delvewright.vault.dialects.crawl.rules.runs import runs_of
from delvewright.vault.dialects.crawl.syntax import DEFAULT_WEIGHT, values_of, written_header
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rule import VaultCheck, declare_rule, register_rule
from delvewright.vault.rolling import subvaults
from delvewright.vault.rolling.roller import Hole, roll_cells
from delvewright.vault.script import SUBVAULT, Subvault
from delvewright.vault.tiles import Definition

_TESTING_WEIGHT = 1000 * DEFAULT_WEIGHT
_SUBVAULT_ROLLS = 4
_SHAFT = re.compile(r"shaft( trap)?|trap_shaft")
_RUNE = re.compile(r"(\w+) rune of zot", re.IGNORECASE)


@register_rule("never-placed", "warning", "text", CRAWL, order=53)
def never_chosen(check: VaultCheck) -> None:
    found = loaded(check)
    if not found or "unrand" in found.tags or selectable_tags(check, found.tags):
        return  # Lua or the game may ask for it by name or by tag, whatever its depth and weight.
    roller = roller_of(check.context)
    listing = roller.listing(check.vault, may_run_lua=True)
    levels = roller.branches_of(check.vault).allowed_levels(listing.ranges)
    is_sound = not any(finding.severity == "error" for finding in check.findings)
    if listing.ranges and not levels and is_sound and game_of(check):
        branch = listing.ranges[0].branch
        message = "no level is within its depths, so the map is never placed"
        if branch and branch.depth:
            message += f"; {branch.code} has {pluralise(branch.depth, 'level')}"
        check.report(line_of(check, "DEPTH", "PLACE"), 0, message)
    has_odds = any(listing.chance_on(level) or listing.weight_on(level) for level in levels)
    if levels and not (has_odds or check.vault.has_lua):
        message = "its weight is 0 on every level, so the map is never placed"
        check.report(line_of(check, "WEIGHT"), 0, message)


@register_rule("testing-weight", "warning", "text", CRAWL, order=54)
def testing_weight(check: VaultCheck) -> None:
    found = loaded(check)
    if not found or "dummy" in found.tags or not check.vault.width:
        return
    for word, value, line in written_header(check.vault.text):
        weights = re.findall(r"\d{1,9}", re.sub(r"\(.*?\)", "", value)) if word == "WEIGHT" else ()
        if (weight := max(map(int, weights), default=0)) >= _TESTING_WEIGHT:
            times = f"{weight // DEFAULT_WEIGHT:,} times the usual {DEFAULT_WEIGHT}"
            check.report(line, 0, f"the weight is {times}; was it left from a test?")


@register_rule("wrong-level", "warning", "text", CRAWL, order=55)
def shaft_on_last_level(check: VaultCheck) -> None:
    vault = check.vault
    if not (loaded(check) and any("shaft" in line for line in vault.text)):
        return
    roller = roller_of(check.context)
    ranges = roller.listing(vault, may_run_lua=True).ranges
    for level in roller.branches_of(vault).allowed_levels(ranges):
        if level.depth != level.branch.depth:
            continue
        variant = roller.outcome(vault, 1, level).variant
        used = variant.script.definitions_used(variant.rows)
        features = (tile.feature or "" for definition in used for tile in definition.tiles)
        if variant.is_complete and any(map(_SHAFT.fullmatch, features)):
            cause = f"the map may be on {level.name}, a last level, which can have no shaft"
            advice = f"add !{level.branch.code}:$ to its depths"
            check.report(line_of(check, "DEPTH", "PLACE"), 0, f"{cause}; {advice}")
            return


@register_rule("never-placed", "warning", "text", CRAWL, order=56)
def subvault_holes(check: VaultCheck) -> None:
    vault = check.vault
    scripts = [variant.script for variant in runs_of(check).variants] or [vault.script]
    if not any(isinstance(step, Subvault) for script in scripts for step in script.steps):
        return
    if vault.has_lua and not runs_of(check).full:
        return
    rolls = (roll_cells(vault, seed + 1, check.context) for seed in range(_SUBVAULT_ROLLS))
    holes: dict[Subvault, list[Hole]] = {}
    for rolled in rolls:
        for hole in rolled.holes:
            holes.setdefault(hole.step, []).append(hole)
    said: set[str] = set()
    for tries in holes.values():
        if tries[0].tag not in said and _report_hole(check, tries):
            said.add(tries[0].tag)


def _report_hole(check: VaultCheck, tries: list[Hole]) -> bool:
    """Report what is wrong with a subvault step in all its tries. Return whether anything was."""
    hole = tries[0]
    tag = re.compile(rf"\b{re.escape(hole.tag)}\b")
    lines = (n for n, text in enumerate(check.vault.text) if tag.search(text))
    line = next((n for n in lines if "subvault" in check.vault.text[n].lower()), 0)
    size = "{}x{}".format(*hole.size)
    if not hole.tagged and not game_of(check):
        reason = f"no opened file has a map with the tag {hole.tag}; --library adds files"
        check.leave_unchecked(reason)
    elif not all(vault.width for vault, _ in hole.tagged):
        check.leave_unchecked(f"a map with the tag {hole.tag} gets its size from Lua")
    elif all(each.failure for each in tries):
        where = f" for its {size} squares" if hole.tagged else ""
        cause = f"subvault {hole.tag}: {hole.failure}{where}"
        check.report(line, 0, f"{cause}, so the map is never placed")
    elif _is_left_bare(check, hole):
        cause = f"every map with the tag {hole.tag} is smaller than its {size} squares"
        check.rule = check.rule._replace(name="subvault-size")
        check.report(line, 0, f"{cause}; enlarge them, or say what is left with SUBST")
        check.rule = check.rule._replace(name="never-placed")
    else:
        return False
    return True


def _is_left_bare(check: VaultCheck, hole: Hole) -> bool:
    """Return whether no subvault can fill a hole, and no later directive says what the rest is."""
    fitting = [
        listing.size
        for _, listing in hole.tagged
        if subvaults.turns_that_fit(listing.size, hole.size, listing.facts.turns)
    ]
    if check.vault.has_lua or any(sorted(size) == sorted(hole.size) for size in fitting):
        return False
    words = ("SUBST", "NSUBST", "SHUFFLE", "CLEAR", "KFEAT", "KMONS", "KITEM")
    return set(hole.step.keys).isdisjoint(keys_of(written_header(check.vault.text), *words))


declare_rule("subvault-size", *CRAWL)


@register_rule("rune-count", "warning", "map", CRAWL, order=70)
def runes(rolls: RollPlanes) -> None:
    glyphs = rolls.variant.script.glyphs
    named = {glyph: _rune_of(glyphs[glyph]) for glyph in rolls.batch.alphabet if glyph in glyphs}
    if not (rolls.variant.knows_squares and any(named.values())):
        return
    any_rune = rolls.holding(glyph for glyph in named if named[glyph])
    # Elsewhere, as in Pandemonium, a map may be meant to hold a rune only now and then.
    is_promised = any(tag.endswith("_rune") for tag in rolls.variant.facts.tags)
    is_promised = is_promised or bool(values_of(full_header(rolls), "PLACE"))
    if is_promised and any_rune.any() and not rolls.marked(SUBVAULT).any():
        could_be = rolls.first_square(rolls.in_any_roll(any_rune))
        rolls.report(could_be & ~rolls.anywhere(any_rune), "no rune", "place one in every roll")
    for rune in filter(None, dict.fromkeys(named.values())):
        squares = rolls.holding(glyph for glyph in named if named[glyph] == rune)
        extra = squares & ~rolls.first_square(squares)
        rolls.report(extra, f"second {rune} rune", "NSUBST can pick one square for it", once=True)


def _rune_of(definition: Definition) -> str | None:
    """Return the rune that a glyph is sure to give."""
    for layer in definition.layers:
        found = [_RUNE.search(" ".join(tile.items)) for tile, _ in layer.choices]
        is_mimic = any("mimic" in item for tile, _ in layer.choices for item in tile.items)
        if found[0] and all(found) and not is_mimic:
            return found[0][1].lower()
    return None
