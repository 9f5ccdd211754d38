"""Finds near misses of the tags that Crawl acts on. Any other tag is the author's own."""

import re

from delvewright.core.errors import is_one_slip
from delvewright.vault.dialects.crawl.rules.reporting import CRAWL, game_of, report_fragment
from delvewright.vault.dialects.crawl.syntax import written_header
from delvewright.vault.lint.rule import VaultCheck, register_rule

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
    *("no_species_", "temple_overflow_", "temple_altars_"),
)
_SHORTEST_TAG = 5
"""Shorter words are too often one letter from another."""


@register_rule("unknown-tag", "warning", "text", CRAWL, order=32)
def unknown_tags(check: VaultCheck) -> None:
    # With a game, a wrong property or mask is an unknown name.
    words = ("TAGS", "FLAGS") if game_of(check) else ("TAGS", "FLAGS", "KPROP", "KMASK")
    for directive in written_header(check.vault.text):
        for tag in re.findall(r"[\w-]+", directive.value) if directive.word in words else ():
            if meant := _intended_tag(tag):
                message = f"the tag {tag} does nothing; did you mean {meant}?"
                report_fragment(check, directive, tag, message, meant)


def _intended_tag(tag: str) -> str | None:
    if tag in _TAGS or tag.startswith(_TAG_PREFIXES):
        return None
    for known in sorted(_TAGS):
        rest = tag.removeprefix(known)
        if len(known) >= _SHORTEST_TAG and is_one_slip(tag, known):
            return known
        if tag.startswith(known) and (rest in _TAGS or rest.startswith(_TAG_PREFIXES)):
            return f"{known} {rest}"
    for prefix in _TAG_PREFIXES:
        for length in (len(prefix), len(prefix) - 1, len(prefix) + 1):
            if tag[length - 1 : length] == "_" and is_one_slip(tag[:length], prefix):
                return prefix + tag[length:]
    return None
