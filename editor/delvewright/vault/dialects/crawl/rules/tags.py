"""Finds near misses of the tags that Crawl acts on. Any other tag is the author's own."""

from functools import lru_cache
from itertools import count

from delvewright.vault.dialects.crawl.rules.header import CRAWL, directives, report_fragment
from delvewright.vault.lint.findings import VaultCheck
from delvewright.vault.lint.rule import register_rule

_KNOWN = frozenset(
    """
    abyss abyss_exit abyss_rune allow_dup allow_tele_closets arrival bloody decor dummy entry extra
    generate_awake highlight mini_float no_automap no_cloud_gen no_descent no_dump no_exits
    no_hmirror no_item_gen no_jiyva no_monster_gen no_pool_fixup no_rotate no_rtele_into
    no_tele_into no_tide no_trap_gen no_vmirror no_wall_fixup overwritable overwrite_floor_cell
    opaque passable patrolling place_unique preserve_wall removed replace_portal ruin transparent
    uniq unrand water_ok
    """.split()  # noqa: SIM905 (a word list reads better as words)
)
_PREFIXES = (
    *("uniq_", "luniq_", "buniq_", "chance_", "layout_", "nolayout_"),
    *("no_species_", "temple_overflow_"),
)
_SHORTEST = 5
"""Shorter words are too often one letter from another."""


@register_rule("unknown-tag", "warning", "text", CRAWL, order=32)
def unknown_tags(check: VaultCheck) -> None:
    for directive in directives(check.vault, "TAGS", "FLAGS", "KPROP", "KMASK"):
        for tag in directive.value.replace("!", " ").split():
            if meant := _intended_tag(tag):
                message = f"the tag {tag} does nothing; did you mean {meant}?"
                report_fragment(check, directive, tag, message)


def _is_one_slip(written: str, meant: str) -> bool:
    """Return whether one letter was added, lost, changed, or swapped with the next."""
    if abs(len(written) - len(meant)) > 1 or written == meant:
        return False
    same = next(n for n in count() if written[n : n + 1] != meant[n : n + 1])
    left = written[same:]
    right = meant[same:]
    swapped = left[1::-1] + left[2:]
    return right in (left[1:], swapped) or right[1:] in (left, left[1:])


@lru_cache(maxsize=4096)
def _intended_tag(tag: str) -> str | None:
    if tag in _KNOWN or tag.startswith(_PREFIXES):
        return None
    for known in sorted(_KNOWN):
        rest = tag.removeprefix(known).removeprefix(",")
        if len(known) >= _SHORTEST and _is_one_slip(tag, known):
            return known
        if tag.startswith(known) and (rest in _KNOWN or rest.startswith(_PREFIXES)):
            return f"{known} {rest}"
    for prefix in _PREFIXES:
        for length in (len(prefix), len(prefix) - 1, len(prefix) + 1):
            if tag[length - 1 : length] == "_" and _is_one_slip(tag[:length], prefix):
                return prefix + tag[length:]
    return None
