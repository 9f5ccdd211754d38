"""Checks who can get where in a Crawl map: closets, entrances, stairs, holes and transporters."""

import re

from delvewright.vault.dialects.crawl.directives import NO_TELEPORT
from delvewright.vault.dialects.crawl.glyphs import MODERN, is_pad
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.drawing import full_header
from delvewright.vault.dialects.crawl.rules.header import keys_of
from delvewright.vault.dialects.crawl.rules.reporting import CRAWL
from delvewright.vault.dialects.crawl.syntax import values_of
from delvewright.vault.lint.roll_planes import Plane, RollPlanes
from delvewright.vault.lint.rule import register_rule
from delvewright.vault.script import LANDING, SUBVAULT, TRANSPORTER
from delvewright.vault.tiles import DOORS, GAPS, GROUND, STAIRS, WALKABLE, WAYS_OFF_THE_LEVEL, T

_SUBVAULT_TAGS = re.compile(r"(?:SUBVAULT:|subvault\()[^:\n]*:(.*)")
_LUA_REPLACES_EXITS = re.compile(r"""(subst|kfeat|shuffle|clear)\s*+\(?\s*+["'][^\s=:]*@""")
_COMPUTED_NAME = re.compile(r"""transp_(?:dest_)?loc\s*\((?!\s*["'][^"']*["']\s*\))""")


def _is_whole_level(rolls: RollPlanes) -> bool:
    variant = rolls.variant
    header = (isinstance(variant, LuaVariant) and variant.header) or full_header(rolls)
    if "encompass" not in values_of(header, "ORIENT"):
        return False
    # As a subvault it has an edge, whatever its orientation.
    wanted = " ".join(_SUBVAULT_TAGS.findall(rolls.vault.source.text))
    return set(re.findall(r"[\w-]+", wanted)).isdisjoint(variant.facts.tags)


def _masked(rolls: RollPlanes, flag: str) -> Plane:
    return rolls.holding(rolls.variant.script.masks.get(flag, ""))


@register_rule("closet", "warning", "map", CRAWL, order=20)
def closets(rolls: RollPlanes) -> None:
    tags = set(rolls.variant.facts.tags)
    is_exempt = tags & {NO_TELEPORT, "no_rtele_into", "allow_tele_closets"}
    is_sprint = any(tag.startswith("sprint") for tag in tags)  # Nobody teleports in Sprint.
    game = roller_of(rolls.context).game_of(rolls.vault.source)
    if game and game.catalogue.masks_closets and not rolls.context.finds_masked_closets:
        return
    if is_exempt or is_sprint or not rolls.variant.knows_squares:
        return
    gaps = rolls.made_of(*GAPS)
    flyable = rolls.walkable | gaps
    subvaults = rolls.marked(SUBVAULT)
    is_whole_level = _is_whole_level(rolls)
    edge = rolls.nowhere if is_whole_level else rolls.edge
    escapes = (edge & flyable) | rolls.made_of(*WAYS_OFF_THE_LEVEL)
    for source, target in rolls.links:  # It lands in another map.
        escapes |= source & ~rolls.anywhere(target)
    spared = rolls.marked(NO_TELEPORT) | _masked(rolls, "allow_tele_closets") | subvaults
    # With no way out at all, the level or the parent vault supplies one.
    may_land = rolls.anywhere(escapes) & ~spared
    if is_whole_level:  # Its stairs may be in a subvault.
        escapes |= subvaults
    backward = [(target, source) for source, target in rolls.links]
    walked = rolls.flood(escapes, rolls.walkable, diagonals=True, links=backward)
    on_foot = rolls.made_of(*GROUND) & may_land & ~walked
    advice = "open a way out, or mark it with KPROP: no_tele_into before its glyph is replaced"
    rolls.report(on_foot, "closet", advice)
    if gaps.any():
        flown = rolls.flood(escapes, flyable, diagonals=True, links=backward)
        pools = gaps & may_land & ~flown & ~rolls.flood(on_foot, flyable, diagonals=True)
        rolls.report(pools, "closet for a flier", advice)


@register_rule("disconnected", "warning", "map", CRAWL, order=30)
def blind_entrances(rolls: RollPlanes) -> None:
    if _is_whole_level(rolls):
        return
    entrances = rolls.edge & rolls.made_of(T.EXIT, *DOORS) & ~_masked(rolls, "opaque")
    inner = (rolls.walkable | rolls.made_of(*GAPS)) & ~entrances
    blind = entrances & ~rolls.flood(inner, inner | entrances, diagonals=True)
    blind &= rolls.anywhere(inner)
    for source, _ in rolls.links:
        blind &= ~source
    # An @ before glass or a statue brings a corridor to a view.
    blind &= ~rolls.beside(rolls.made_of(T.GLASS, T.HARD_GLASS, T.STATUE))
    # Doors and scattered @ that lead nowhere are ornaments, if there is another way in.
    blind &= rolls.drawn("@") | ~rolls.anywhere(rolls.edge & rolls.walkable & ~blind)
    rolls.report(blind, "entrance that leads nowhere", "open the wall behind it, or remove it")


@register_rule("disconnected", "warning", "map", CRAWL, order=31)
def cut_off_stairs(rolls: RollPlanes) -> None:
    stairs = rolls.made_of(*STAIRS) & ~_masked(rolls, "opaque") & ~rolls.marked(SUBVAULT)
    if not rolls.variant.knows_squares or not stairs.any():
        return
    # Authors mark stairs that they know to be cut off in these ways too.
    unmasks = any("!opaque" in value for value in values_of(full_header(rolls), "KMASK"))
    if unmasks or "no_descent" in rolls.variant.facts.tags:
        return
    doorstep = rolls.nowhere if _is_whole_level(rolls) else rolls.edge & rolls.walkable
    start = doorstep | (rolls.first_square(stairs) & ~rolls.anywhere(doorstep))
    for source, target in rolls.links:  # It is entered from another map.
        start |= target & ~rolls.anywhere(source)
    both_ways = [*rolls.links, *((target, source) for source, target in rolls.links)]
    reached = rolls.flood(start, rolls.walkable, diagonals=True, links=both_ways)
    advice = "open a way on foot, or mark a deliberate split with KMASK: opaque"
    rolls.report(stairs & ~reached, "stairs that cannot be walked to", advice)


@register_rule("exit-not-on-edge", "warning", "map", CRAWL, order=40)
def inner_exits(rolls: RollPlanes) -> None:
    if "@" not in "".join(rolls.vault.rows) or rolls.variant.script.glyphs["@"] != MODERN["@"]:
        return
    header = full_header(rolls)
    if "@" in keys_of(header, "SUBST", "NSUBST", "SHUFFLE", "CLEAR", "SUBVAULT", "KFEAT"):
        return
    if not rolls.variant.knows_squares and _LUA_REPLACES_EXITS.search(rolls.vault.source.text):
        return
    blanks = rolls.drawn(" " + keys_of(header, "CLEAR", "SUBVAULT")) | rolls.blank
    inner = rolls.drawn("@") & ~rolls.beside(blanks, border=True)
    advice = "the game takes it for floor, so move it to the edge, or make it ."
    rolls.report(inner, "@ with the vault on all four sides", advice)


@register_rule("hole", "warning", "map", CRAWL, order=50)
def holes(rolls: RollPlanes) -> None:
    if _is_whole_level(rolls):  # In any other map, blanks let the level show through.
        blank = rolls.blank & rolls.drawn(" ")
        next_to_floor = rolls.beside(rolls.made_of(*WALKABLE) & ~rolls.marked(SUBVAULT))
        lone = blank & ~rolls.outside & ~rolls.next_to(blank) & next_to_floor
        rolls.report(lone, "lone blank", "the level's rock stays there, so draw floor or wall")


@register_rule("unpaired-transporter", "error", "map", CRAWL, order=60)
def transporters(rolls: RollPlanes) -> None:
    sources = rolls.nowhere.copy()
    targets = rolls.nowhere.copy()
    for name in dict.fromkeys(rolls.mark_names(TRANSPORTER) + rolls.mark_names(LANDING)):
        source = rolls.marked(TRANSPORTER + name)
        target = rolls.marked(LANDING + name)
        sources |= source
        targets |= target
        extra = target & ~rolls.first_square(target)
        rolls.report(extra, f"second landing of {name!r}", "keep one", once=True)
        if _may_be_named_elsewhere(rolls, name):
            continue
        for end, partner, what, function in (
            (source, target, f"transporter {name!r} with no landing", "transp_dest_loc"),
            (target, source, f"landing {name!r} with no transporter", "transp_loc"),
        ):
            advice = f'mark a square with MARKER: X = lua:{function}("{name}")'
            rolls.report(end & ~rolls.anywhere(partner), what, advice, once=True)
    advice = "one overwrites the other, so give each a square of its own"
    rolls.report(sources & targets, "transporter and landing on one square", advice)
    if rolls.variant.knows_squares:
        pads = (glyph for glyph in rolls.batch.alphabet if is_pad(rolls.variant.script, glyph))
        advice = 'add MARKER: X = lua:transp_loc("name")'
        rolls.report(rolls.holding(pads) & ~sources, "transporter with no marker", advice)


def _may_be_named_elsewhere(rolls: RollPlanes, name: str) -> bool:
    """Return whether a transporter's partner may be in Lua, in a helper, or in another map."""
    vault = rolls.vault
    others = "\n".join(line for line in vault.text if not line.lstrip().startswith(("MARKER", "#")))
    if not rolls.variant.knows_squares and re.search("transp|marker", others):
        return True
    if _COMPUTED_NAME.search(vault.source.text):
        return True
    quoted = re.compile(f"[\"']{re.escape(name)}[\"']")
    own = len(quoted.findall("".join(vault.lines)))
    return not own or len(quoted.findall(vault.source.text)) > own
