"""Writes the key to the map: a line under it, and a section of the help."""

from collections.abc import Collection

from delvewright.core.text import capitalised
from delvewright.dungeon.roles import ROLES
from delvewright.sim.state.signs import LegendEntry
from delvewright.sim.state.world import Level
from delvewright.ui.map.overlays import all_overlays
from delvewright.ui.map.tokens import ARROWS, ASLEEP, BODY, FACINGS, HURT_FACINGS
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend
from delvewright.ui.widgets.labels import StyledText

_ALWAYS = {
    "@": "party",
    BODY: "dead",
    ASLEEP: "asleep",
    HURT_FACINGS[0]: "hurt",
    ARROWS[0]: "strikes",
}


def map_key() -> list[tuple[str, str]]:
    """Return the rows of the help, each as some signs and their meaning."""

    def row(entries: list[LegendEntry]) -> tuple[str, str]:
        meanings = "; ".join(entry.help for entry in entries if entry.help)
        glyphs = " ".join(entry.glyph for entry in entries if entry.help)
        return glyphs, capitalised(meanings)

    of_roles: list[LegendEntry] = []
    of_anyone: list[LegendEntry] = []
    for overlay, role in all_overlays():
        (of_roles if role and overlay.needs_role else of_anyone).extend(overlay.legend)
    letters = " ".join(role.letter.upper() for role in ROLES.values())
    roles = ", ".join(f"{'an' if name[0] in 'aeiou' else 'a'} {name}" for name in ROLES)
    return [
        (
            "g s",
            "Monsters, in their factions' colours. One faction is underlined, and none is slanted",
        ),
        (" ".join(FACINGS), "Which way it faces"),
        (" ".join(HURT_FACINGS), "The same, if it is hurt: green, yellow or red by its health"),
        (
            f"{ARROWS[0]} {ASLEEP} {BODY}",
            "It has just struck that way; it sleeps; a body, with a dot for its loot",
        ),
        (f"{letters} M F S", f"With role letters: {roles}; no role, a flyer, a simple mind"),
        ("@ ◎", "The party, and where it is bound. Its raised allies are white too"),
        row(of_roles[::-1]),
        row(of_anyone),
        (":: ++ ==", "An arch; a shut door; a locked door"),
        ("__ ≈≈ ▒▒", "A ledge; deep water, or in red lava; diggable wall"),
        ('♣♠ " ~', "Trees; grass; shallow water"),
        ("$ ^ k < >", "Treasure, a trap, a key, stairs up and down. A vault is violet"),
    ]


def key_line(
    level: Level, overlays: Collection[str], width: int, by_role: bool = False
) -> StyledText:
    """Return as many signs as fit the width, with their meanings."""
    pieces: list[tuple[str, str]] = []
    present = {pack.role for pack in level.floor.packs}
    lettered = (name for name in ROLES if by_role and name in present)
    roles = [LegendEntry(name, ROLES[name].letter.upper()) for name in lettered]
    legends = {}
    for overlay, role in all_overlays():
        if role is None or role in present or not overlay.needs_role:
            legends[overlay.name] = [_coloured(entry, level, role) for entry in overlay.legend]
    signs = [entry for name in reversed(list(overlays)) for entry in legends.get(name, ())]
    entries = [*signs, *roles] if len(signs) > 3 else [*roles, *signs]
    for entry in (*entries, *(LegendEntry(meaning, glyph) for glyph, meaning in _ALWAYS.items())):
        sign = entry.glyph, entry.colour or "bold"
        if not entry.glyph:
            sign = "██", blend(colours.ROOM, entry.colour or colours.FACTIONS[0], 0.4)
        if sum(len(text) for text, _ in pieces) + len(sign[0]) + len(entry.meaning) + 1 > width:
            break
        pieces += (sign, (f" {entry.meaning}  " if entry.meaning else "", colours.MUTED))
    return list(pieces)


def _coloured(entry: LegendEntry, level: Level, role: str | None) -> LegendEntry:
    """Give a swatch that has no colour that of the role's first monster."""
    if entry.glyph or entry.colour or role not in level.groups:
        return entry
    return entry._replace(colour=level.floor.colour_of(level.groups[role].monsters[0].faction))
