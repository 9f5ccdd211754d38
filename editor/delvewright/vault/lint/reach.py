"""Who can get where: closet, disconnected and unpaired-transporter."""

import re
from collections.abc import Iterator

import numpy as np

from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.crawl.program import LANDING, NO_TELEPORT, TRANSPORTER
from delvewright.vault.lint.roll_planes import (
    Plane,
    RollPlanes,
    Violation,
    anywhere,
    beside,
    first_square,
    flood,
)
from delvewright.vault.rolling.batch import SUBVAULT
from delvewright.vault.tiles import (
    DOORS,
    GAPS,
    GROUND,
    PERMANENT,
    STAIRS,
    WALKABLE,
    WAYS_OFF_THE_LEVEL,
    T,
)

Link = tuple[Plane, Plane]
_COMPUTED_NAME = re.compile(r"""transp_(?:dest_)?loc\s*\((?!\s*["'][^"']*["']\s*\))""")


def _names(survey: RollPlanes, kind: str) -> list[str]:
    return [name.removeprefix(kind) for name in survey.batch.marks if name.startswith(kind)]


def _links(survey: RollPlanes) -> list[Link]:
    """Each transporter, and where it lands."""
    names = _names(survey, TRANSPORTER)
    return [(survey.marked(TRANSPORTER + name), survey.marked(LANDING + name)) for name in names]


def _flood_by(start: Plane, within: Plane, links: list[Link]) -> Plane:
    """A flood that also leaps from the first plane of each link to its second."""
    reached = flood(start, within)
    while True:
        leapt = reached.copy()
        for source, target in links:
            leapt |= target & within & anywhere(source & reached)
        if np.array_equal(leapt, reached):
            return reached
        reached = flood(leapt, within)


def _crawl_ground(survey: RollPlanes) -> Plane:
    ground = survey.made_of(*WALKABLE) | survey.marked(SUBVAULT)
    for source, target in _links(survey):
        ground |= source | target
    return ground


def crawl_closets(survey: RollPlanes) -> Iterator[Violation]:
    excuses = {NO_TELEPORT, "no_rtele_into", "allow_tele_closets"} & set(survey.variant.facts.tags)
    # Nobody teleports in Sprint.
    is_sprint = any(tag.startswith("sprint") for tag in survey.variant.facts.tags)
    if excuses or is_sprint or not survey.variant.is_complete:
        return
    walk, gaps, subvaults = _crawl_ground(survey), survey.made_of(*GAPS), survey.marked(SUBVAULT)
    edge = survey.nowhere if survey.is_whole_level else survey.edge
    escapes = survey.made_of(*WAYS_OFF_THE_LEVEL)
    links = _links(survey)
    for source, target in links:  # It lands in another map.
        escapes |= source & ~anywhere(target)
    backward = [(target, source) for source, target in links]
    # With no way out at all, the level or the parent vault supplies one.
    judged = anywhere((edge & (walk | gaps)) | escapes)
    spared = survey.marked(NO_TELEPORT) | survey.masked("allow_tele_closets") | subvaults
    may_land = judged & ~spared
    if survey.is_whole_level:  # Its stairs may be in a subvault.
        escapes |= subvaults
    on_foot = survey.made_of(*GROUND) & may_land & ~_flood_by(edge | escapes, walk, backward)
    advice = "open a way out, or mark it with KPROP: no_tele_into before its glyph is replaced"
    yield Violation("closet", on_foot, "closet", advice)
    if gaps.any():
        flown = _flood_by(edge | escapes, walk | gaps, backward)
        pools = gaps & may_land & ~flown & ~flood(on_foot, walk | gaps)
        yield Violation("closet", pools, "closet for a flier", advice)


def crawl_links(survey: RollPlanes) -> Iterator[Violation]:
    variant, walk, links = survey.variant, _crawl_ground(survey), _links(survey)
    whole_level, split = survey.is_whole_level, survey.masked("opaque")
    if not whole_level:
        entrances = survey.edge & survey.made_of(T.EXIT, *DOORS) & ~split
        inner = (walk | survey.made_of(*GAPS)) & ~entrances
        blind = entrances & ~flood(inner, inner | entrances) & anywhere(inner)
        for source, _ in links:
            blind &= ~source
        # An @ before glass or a statue brings a corridor to a view.
        blind &= ~beside(survey.made_of(T.GLASS, T.HARD_GLASS, T.STATUE), diagonals=False)
        # Doors and scattered @ that lead nowhere are ornaments, if there is another way in.
        blind &= survey.drawn("@") | ~anywhere(survey.edge & walk & ~blind)
        advice = "open the wall behind it, or remove it"
        yield Violation("disconnected", blind, "entrance that leads nowhere", advice)
    stairs = survey.made_of(*STAIRS) & ~split & ~survey.marked(SUBVAULT)
    # Authors mark stairs that they know to be cut off in these ways too.
    unmasks = any("!opaque" in each.value for each in survey.header if each.word == "KMASK")
    if not variant.is_complete or not stairs.any() or unmasks or "no_descent" in variant.facts.tags:
        return
    doorstep = survey.nowhere if whole_level else survey.edge & walk
    start = doorstep | (first_square(stairs) & ~anywhere(doorstep))
    for source, target in links:  # It is entered from another map.
        start |= target & ~anywhere(source)
    both_ways = [*links, *((target, source) for source, target in links)]
    advice = "open a way on foot, or mark a deliberate split with KMASK: opaque"
    cut_off = stairs & ~_flood_by(start, walk, both_ways)
    yield Violation("disconnected", cut_off, "stairs that cannot be walked to", advice)


def transporters(survey: RollPlanes) -> Iterator[Violation]:
    rule = "unpaired-transporter"
    leaving, arriving = survey.nowhere.copy(), survey.nowhere.copy()
    for name in dict.fromkeys(_names(survey, TRANSPORTER) + _names(survey, LANDING)):
        source, target = survey.marked(TRANSPORTER + name), survey.marked(LANDING + name)
        leaving |= source
        arriving |= target
        twice = target & ~first_square(target)
        yield Violation(rule, twice, f"second landing of {name!r}", "keep one", once=True)
        if not _is_named_elsewhere(survey, name):
            advice = f'mark a square with MARKER: X = lua:transp_{{}}loc("{name}")'
            unlanded, unused = source & ~anywhere(target), target & ~anywhere(source)
            what = f"transporter {name!r} with no landing"
            yield Violation(rule, unlanded, what, advice.replace("{}", "dest_"), once=True)
            what = f"landing {name!r} with no transporter"
            yield Violation(rule, unused, what, advice.replace("{}", ""), once=True)
    advice = "one overwrites the other, so give each a square of its own"
    yield Violation(rule, leaving & arriving, "transporter and landing on one square", advice)
    pads = [
        glyph
        for glyph in survey.batch.alphabet
        if glyph in survey.script.glyphs
        if any(tile.feature == "transporter" for tile in survey.script.glyphs[glyph].tiles)
    ]
    if pads and survey.variant.is_complete:
        advice = 'add MARKER: X = lua:transp_loc("name")'
        yield Violation(rule, survey.holding(pads) & ~leaving, "transporter with no marker", advice)


def _is_named_elsewhere(survey: RollPlanes, name: str) -> bool:
    """Whether its partner may be in Lua, or in another map of the file."""
    vault = survey.vault
    unmarked = (line for line in vault.text if not line.lstrip().startswith(("MARKER", "#")))
    if not survey.variant.is_complete and any(
        re.search("transp|marker", line) for line in unmarked
    ):
        return True
    if _COMPUTED_NAME.search(vault.source.text):
        return True
    quoted = re.compile(f"[\"']{re.escape(name)}[\"']")
    return len(quoted.findall(vault.source.text)) > len(quoted.findall("".join(vault.lines)))


def dug_through(survey: RollPlanes) -> Iterator[Violation]:
    """For games in which all but permanent rock can be dug or crossed."""
    vault, reader = survey.vault, survey.vault.source.reader
    is_angband = isinstance(reader, AngbandDialect)
    if isinstance(reader, AngbandDialect) and not reader.declared(vault.text).is_room:
        return
    soft = ~(survey.made_of(*PERMANENT) | survey.blank)
    outer, stairs = survey.made_of(T.OUTER_WALL), survey.made_of(*STAIRS)
    if is_angband:
        glyph = next(
            (g for g, each in survey.script.glyphs.items() if T.OUTER_WALL in each.terrains), "%"
        )
        advice = f"no corridor can join it, so put {glyph} on its outline"
        unjoined = first_square(~survey.blank) & ~anywhere(outer)
        yield Violation("disconnected", unjoined, "no outer wall on the vault", advice, once=True)
        ways = stairs | (outer & beside(survey.made_of(*WALKABLE), diagonals=True))
        parted = ways & ~flood(first_square(ways), soft)
        what, advice = (
            "outer wall or stairs parted from the rest",
            "make a gap in the permanent rock",
        )
        yield Violation("disconnected", parted, what, advice, once=True)
    if not vault.source.image and not survey.made_of(*PERMANENT).any():
        return
    sealed = survey.made_of(*GROUND) & ~flood(survey.edge | outer, soft, diagonals=is_angband)
    yield Violation("closet", sealed, "closet", "make a gap in the permanent rock round it")


def walked_four_ways(survey: RollPlanes) -> Iterator[Violation]:
    """For vaults that go into this project's own floors, where nobody digs."""
    walk = survey.made_of(*WALKABLE) | survey.marked(SUBVAULT)
    entrances = (survey.edge & walk) | survey.made_of(T.OUTER_WALL)
    stairs, escapes = survey.made_of(*STAIRS), survey.made_of(*WAYS_OFF_THE_LEVEL)
    has_way_in = anywhere(entrances | escapes)
    advice = "put a door or floor on its edge"
    shut = first_square(walk) & ~has_way_in
    yield Violation("disconnected", shut, "no way in to the floor", advice, once=True)
    inner = walk & ~survey.edge
    blind = (
        survey.edge & survey.made_of(*DOORS, T.ARCH, T.EXIT) & ~flood(inner, walk, diagonals=False)
    )
    advice = "open the wall behind it, or remove it"
    yield Violation("disconnected", blind & anywhere(inner), "entrance that leads nowhere", advice)
    start = entrances | (first_square(stairs) & ~anywhere(entrances))
    cut_off = stairs & ~flood(start, walk | entrances, diagonals=False)
    advice = "open a way there; a diagonal gap is none"
    yield Violation("disconnected", cut_off, "stairs that cannot be walked to", advice)
    reached = flood(entrances | escapes, walk | entrances, diagonals=False)
    yield Violation("closet", survey.made_of(*GROUND) & ~reached & has_way_in, "closet", advice)


def reached_on_foot(survey: RollPlanes) -> Plane:
    """From the entrances; or from the stairs, if it has none."""
    reader, stairs = survey.vault.source.reader, survey.made_of(*WAYS_OFF_THE_LEVEL)
    walk, outer = _crawl_ground(survey), survey.made_of(T.OUTER_WALL)
    if survey.vault.source.image:
        outer = survey.edge | survey.made_of(T.WALL) & beside(survey.holding(" "), diagonals=False)
    entrances = walk & (survey.edge | beside(outer, diagonals=False))
    start = entrances | (stairs & ~anywhere(entrances))
    if reader.name == "crawl" or isinstance(reader, AngbandDialect):
        return _flood_by(start, walk, _links(survey))
    return flood(start, walk, diagonals=False)
