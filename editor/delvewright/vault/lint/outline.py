"""Where a vault ends: exit-not-on-edge, hole and leak."""

import re
from collections.abc import Iterator

import numpy as np

from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.crawl.glyphs import MODERN
from delvewright.vault.lint.crawl_text import keys_of
from delvewright.vault.lint.roll_planes import Plane, RollPlanes, Violation, beside
from delvewright.vault.rolling.batch import SUBVAULT
from delvewright.vault.tiles import WALKABLE, T

_LUA_REPLACES_EXITS = re.compile(r"""(subst|kfeat|shuffle|clear)\s*+\(?\s*+["'][^\s=:]*@""")


def crawl_exits(survey: RollPlanes) -> Iterator[Violation]:
    vault = survey.vault
    if not any("@" in row for row in vault.rows) or survey.script.glyphs["@"] != MODERN["@"]:
        return
    if "@" in keys_of(survey.header, "SUBST", "NSUBST", "SHUFFLE", "CLEAR", "SUBVAULT", "KFEAT"):
        return
    if not survey.variant.is_complete and _LUA_REPLACES_EXITS.search(vault.source.text):
        return
    blanks = survey.drawn(" " + keys_of(survey.header, "CLEAR", "SUBVAULT")) | survey.blank
    inner = survey.drawn("@") & ~beside(blanks, diagonals=False, border=255)
    advice = "the game takes it for floor, so move it to the edge, or make it ."
    yield Violation("exit-not-on-edge", inner, "@ with the vault on all four sides", advice)


def crawl_holes(survey: RollPlanes) -> Iterator[Violation]:
    """In any other map, blanks are the usual way to let the level show through."""
    if survey.is_whole_level:
        blank = survey.blank & survey.drawn(" ")
        inner = blank & ~survey.outside
        lone = inner & ~_has_neighbour_in(blank)
        walk = survey.made_of(*WALKABLE) & ~survey.marked(SUBVAULT)
        advice = "the level's rock stays there, so draw floor or wall"
        yield Violation("hole", lone & beside(walk, diagonals=False), "lone blank", advice)


def _has_neighbour_in(plane: Plane) -> Plane:
    result = np.zeros_like(plane)
    result[1:] |= plane[:-1]
    result[:-1] |= plane[1:]
    result[:, 1:] |= plane[:, :-1]
    result[:, :-1] |= plane[:, 1:]
    return result


def angband_outline(survey: RollPlanes) -> Iterator[Violation]:
    vault, reader = survey.vault, survey.vault.source.reader
    if not (isinstance(reader, AngbandDialect) and reader.declared(vault.text).is_room):
        return
    may_open = [
        glyph
        for glyph in survey.batch.alphabet
        if glyph not in survey.script.glyphs
        or {*WALKABLE, T.SHALLOW_WATER, T.DEEP_WATER, T.LAVA}
        & set(survey.script.glyphs[glyph].terrains)
    ]
    opening = survey.holding(may_open)
    gaps = opening & beside(survey.outside, diagonals=False, border=255)
    yield Violation("leak", gaps, "open square that touches the outside", "wall it in")
    corners = opening & beside(survey.outside, diagonals=True) & ~beside(gaps, diagonals=True)
    advice = "monsters move diagonally, so wall the corner"
    yield Violation(
        "leak", corners, "open square whose corner touches the outside", advice, once=True
    )
    holes = survey.blank & ~survey.outside & beside(opening, diagonals=False)
    advice = "the level's rock stays there, so draw floor or wall"
    yield Violation("hole", holes, "enclosed blank next to an open square", advice)
