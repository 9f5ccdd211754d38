"""Checks what Crawl demands of a map as it starts: a place, a way in, a size and altars."""

import re
from typing import NamedTuple

import numpy as np

from delvewright.core.text import pluralise
from delvewright.vault.dialects.crawl.lua.chunks import default_depth_of
from delvewright.vault.dialects.crawl.places import FLOATING_SIZE, LEVEL_SIZE, BranchLevel, allows
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.reporting import CRAWL, game_of, is_for_old_release
from delvewright.vault.dialects.crawl.rules.runs import runs_of
from delvewright.vault.dialects.crawl.syntax import Header, values_of, written_header
from delvewright.vault.lint import sizes
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rule import VaultCheck, declare_rule, register_rule
from delvewright.vault.rolling.context import as_written
from delvewright.vault.rolling.roll import Variant
from delvewright.vault.tiles import GAPS, STAIRS, WALKABLE, T

_OLD_MINIVAULT_SIZE = (76, 66)
_ABYSS_SIZE = (28, 23)
_LIMITS = {
    "encompass": LEVEL_SIZE,
    **dict.fromkeys(("north", "south"), (LEVEL_SIZE[0], FLOATING_SIZE[1])),
    **dict.fromkeys(("east", "west"), (FLOATING_SIZE[0], LEVEL_SIZE[1])),
}
_FLAG_TAGS = frozenset(
    """
    allow_dup dummy extra generate_awake mini_float minivault no_dump no_hmirror no_item_gen
    no_monster_gen no_pool_fixup no_rotate no_trap_gen no_vmirror no_wall_fixup overwritable
    patrolling place_unique ruin transparent uniq unrand water_ok
    """.split()  # noqa: SIM905 (a word list reads better as words)
)
"""With no game, these are taken to be the tags by which no map is chosen."""
_FLAG_PREFIXES = ("uniq_", "luniq_", "buniq_", "ruin_", "chance_")
_ROLLS = 32
"""The game looks at one roll as it starts, so a fault of a few rolls stops it now and then."""


class Loaded(NamedTuple):
    """Holds a map as the game has it when it starts."""

    variant: Variant
    header: Header

    @property
    def tags(self) -> tuple[str, ...]:
        return self.variant.facts.tags

    @property
    def orient(self) -> str:
        return "".join(values_of(self.header, "ORIENT")[-1:])


def loaded(check: VaultCheck) -> Loaded | None:
    """Return the map as it is loaded, unless its Lua leaves that unknown or it is for 0.4."""
    vault = check.vault
    if is_for_old_release(vault.source, check.context) or vault.unclosed:
        return None
    if not vault.has_lua:
        return Loaded(as_written(vault), written_header(vault.text))
    variant = runs_of(check).loaded
    return Loaded(variant, variant.header) if variant and variant.knows_squares else None


def selectable_tags(check: VaultCheck, tags: tuple[str, ...]) -> list[str]:
    game = game_of(check)
    flags = (game and game.flag_tags) or _FLAG_TAGS
    return [tag for tag in tags if tag not in flags and not tag.startswith(_FLAG_PREFIXES)]


def line_of(check: VaultCheck, *words: str) -> int:
    """Return the line of the first directive with one of these words, or else that of the name."""
    return next((line for word, _, line in written_header(check.vault.text) if word in words), 0)


@register_rule("no-depth", "error", "text", CRAWL, order=50)
def no_depth(check: VaultCheck) -> None:
    found = loaded(check)
    # With no game, the file may be only a source of vaults for floors, which need no depth.
    if not (found and game_of(check)):
        return
    if any(each.rule == "syntax" and each.severity == "error" for each in check.findings):
        return  # A line that could not be read may be the one that was meant to give it.
    has_level = any(values_of(found.header, "DEPTH", "PLACE")) or default_depth_of(check.vault)
    if not has_level and not selectable_tags(check, found.tags):
        cause = "the map has no DEPTH, no PLACE and no tag that it could be chosen by"
        check.report(0, 0, f"{cause}, and Crawl refuses that; add one, such as DEPTH: D:2-6")


@register_rule("size-mismatch", "error", "text", CRAWL, order=50)
def size_mismatch(check: VaultCheck) -> None:
    vault = check.vault
    if not vault.width:
        return
    found = loaded(check)
    size = found.variant.size if found else (vault.width, vault.height)
    orients = [found.orient] if found else values_of(written_header(vault.text), "ORIENT")
    if not found and vault.has_lua and len(orients) != 1:  # Lua often sets the orientation.
        sizes.check_limit(check, size, LEVEL_SIZE, "a level")
    elif any(orients):
        limit = _LIMITS.get(orients[-1], FLOATING_SIZE)
        sizes.check_limit(check, size, limit, f"ORIENT: {orients[-1]}")
    else:
        limit = FLOATING_SIZE if found else _OLD_MINIVAULT_SIZE
        sizes.check_limit(check, size, limit, "a minivault")
    if found and {"abyss", "abyss_rune"} & set(found.tags):
        sizes.check_limit(check, size, _ABYSS_SIZE, "one for the Abyss")
        if found.orient == "encompass":
            check.report(line_of(check, "ORIENT"), 0, "a map for the Abyss cannot be encompass")
    if found and "overwrite_floor_cell" in found.tags:
        sizes.check_limit(check, size, (1, 1), "one with overwrite_floor_cell")


def _planes(check: VaultCheck, variant: Variant) -> RollPlanes:
    rolls = min(_ROLLS, check.rolls) if variant.script.is_random(variant.rows) else 1
    return RollPlanes(check.vault, variant, range(1, rolls + 1), check.context)


@register_rule("no-exit", "error", "text", CRAWL, order=51)
def no_exit(check: VaultCheck) -> None:
    found = loaded(check)
    if not (found and check.vault.width and game_of(check)) or found.orient == "encompass":
        return
    if {"unrand", "dummy", "no_exits"} & set(found.tags):
        return
    rolls = _planes(check, found.variant)
    is_open = rolls.made_of(*WALKABLE, *GAPS) | rolls.holding("@+=")
    ways = (rolls.edge & is_open) | rolls.made_of(*STAIRS, T.PORTAL)
    count = len(rolls.batch.codes)
    shut = np.flatnonzero(np.unpackbits(rolls.anywhere(ways).ravel())[:count] == 0)
    if shut.size:
        rate = shut.size / count
        seed = int(shut[0]) + 1
        cause = f"the map has no exit{check.odds(rate, seed)}, and Crawl refuses that"
        advice = "put @, a door or floor on its edge, or add TAGS: no_exits"
        line, start, _ = check.vault.spans[0]
        check.report(line, start, f"{cause}; {advice}", rate=rate, seed=seed)


@register_rule("altar-count", "error", "text", CRAWL, order=52)
def altars(check: VaultCheck) -> None:
    found = loaded(check)
    if not found or not any("temple" in text.lower() for text in check.vault.text):
        return
    branches = roller_of(check.context).branches_of(check.vault)
    places = branches.ranges_in(",".join(values_of(found.header, "PLACE")))
    is_temple = allows(places, BranchLevel(1, branches.called("Temple")))
    overflow = [tag for tag in found.tags if tag.startswith("temple_overflow_")]
    generic = [tag for tag in overflow if tag.startswith("temple_overflow_generic_")]
    if not (generic or (is_temple and not overflow)):
        return
    counts = {0}
    if found.variant.rows:
        counts = set(_planes(check, found.variant).batch.holding("B").sum(axis=1).tolist())
    line = line_of(check, "TAGS", "PLACE")
    promised = [tag for tag in found.tags if re.fullmatch(r"temple_altars_\d+", tag)]
    names_altars = any("altar" in value for value in values_of(found.header, "KFEAT"))
    is_plain = not (check.vault.has_lua or names_altars)
    for count in sorted(counts):
        drawn = f"the map has {pluralise(count, 'altar')} (B)"
        if generic and count and f"temple_overflow_generic_{count}" not in generic:
            message = f"{drawn}, so Crawl demands the tag temple_overflow_generic_{count}"
            check.report(line, 0, message)
        elif not count:
            check.report(line, 0, f"{drawn}, and Crawl refuses a temple without one")
        elif promised and f"temple_altars_{count}" not in promised and is_plain:
            message = f"{drawn}, and is tagged {promised[0]}; correct one of them"
            check.report(line, 0, message, severity="warning")
        else:
            continue
        return
    if any(value.startswith("B") for value in values_of(found.header, "KFEAT")):
        check.report(line_of(check, "KFEAT"), 0, "Crawl refuses a KFEAT for B in a Temple")


declare_rule("in-game", *CRAWL)  # The real game reports it.
