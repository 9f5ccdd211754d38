"""Glyphs that reach the final map with no meaning: undefined-glyph and undefined-slot."""

from collections.abc import Iterator

from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MODERN, MONSTER_SLOTS
from delvewright.vault.dialects.kharne.grid import Kharne
from delvewright.vault.lint.crawl_text import is_floor_alias, is_marked_floor, keys_of
from delvewright.vault.lint.damage import is_stray
from delvewright.vault.lint.roll_planes import RollPlanes, Violation


def undefined(survey: RollPlanes) -> Iterator[Violation]:
    vault, known = survey.vault, survey.script.glyphs
    is_crawl = isinstance(vault.source.reader, Crawl)
    # Kharne's reader has said so already, and Lua that did not run may define glyphs.
    if vault.dialect == Kharne.name or not survey.variant.is_complete:
        return
    subvaults = keys_of(survey.header, "SUBVAULT") if is_crawl else ""
    for glyph in survey.batch.alphabet:
        if glyph in subvaults or is_stray(glyph, vault):
            continue
        if is_crawl and glyph in MONSTER_SLOTS + ITEM_SLOTS and known[glyph] is MODERN[glyph]:
            if not (glyph in ITEM_SLOTS and is_marked_floor(survey.header, glyph)):
                yield _empty_slot(survey, glyph)
        elif glyph not in known and not (
            is_crawl and is_floor_alias(survey.header, vault.rows, glyph)
        ):
            how = "KFEAT, KMONS, KITEM or SUBST" if is_crawl else None
            how = how or {"common": "the legend", "frog": "an L: line"}.get(vault.dialect)
            advice = f"it becomes floor, so replace it{f', or define it with {how}' if how else ''}"
            what = f"{glyph!r}, which has no meaning,"
            yield Violation("undefined-glyph", survey.holding(glyph), what, advice, once=True)


def _empty_slot(survey: RollPlanes, glyph: str) -> Violation:
    word, slots, result = "MONS", MONSTER_SLOTS, "a random monster"
    if glyph in ITEM_SLOTS:
        word, slots, result = "ITEM", ITEM_SLOTS, "nothing"
    what = f"{glyph!r}, the empty {word} slot {slots.index(glyph) + 1},"
    advice = f"it gives {result}, so fill it; commas part slots, and slashes do not"
    return Violation("undefined-slot", survey.holding(glyph), what, advice, once=True)
