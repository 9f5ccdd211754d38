"""The key to the map."""

from collections.abc import Collection

from delvewright.sim.state.level import Level
from delvewright.ui.map.overlays import LAIR_TINT, NOISE, SIGHT_TINT
from delvewright.ui.map.terrain import faction_colour
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend
from delvewright.ui.widgets.captions import Pieces

MAP_KEY = (
    ("G P L", "A guard, a patrol, a lair, of the orange faction"),
    ("M F S", "A monster with no role, a flyer, a simple mind"),
    ("g p l Ġ Ṗ Ŀ", "The same in the blue faction, and in none"),
    ("G→ Lz G▃", "Its facing; asleep; its health. Reversed, it hunts or feuds"),
    ("@ ◎ & x$", "The party, and where it is bound; a raised ally; a body with its loot"),
    ("• □", "A patrol's route; the post of a guard, in the tint of its leash"),
    ("∘ ╌", "How far a fight is heard; who goes for whom"),
    (":: ++ ==", "An arch; a shut door; a locked door"),
    ("__ ~~ ▒▒", "A ledge; deep water; diggable wall"),
    ("$ ^ k < >", "Treasure, a trap, a key, stairs up and down. A vault is violet"),
)


def map_key() -> list[tuple[str, str]]:
    return list(MAP_KEY)


def _swatch(tint: str) -> tuple[str, str]:
    return "██", blend(colours.ROOM, tint, 0.4)


_LEASH = _swatch(colours.FACTIONS[0])
_OF_OVERLAY = {
    "posts": [(("□", "bold"), "post"), (_LEASH, "leash")],
    "routes": [(("•", "bold"), "route")],
    "lairs": [(_swatch(LAIR_TINT), "lair room")],
    "territory": [(_swatch(colours.FACTIONS[0]), ""), (_swatch(colours.FACTIONS[1]), "territory")],
    "sight": [(_swatch(SIGHT_TINT), "notice"), (_swatch(colours.DANGER), "feudSight")],
    "noise": [(("∘", NOISE), "noiseRange")],
    "targets": [(("╌", "bold"), "target")],
}
_OF_ROLE = {"guard": "G", "patrol": "P", "lair": "L"}
_ALWAYS = {"@": "party", "→": "facing", "z": "asleep", "▃": "health", "x$": "body, loot"}


def key_line(level: Level, overlays: Collection[str], width: int) -> Pieces:
    """The living of each faction, and as many signs as fit."""
    floor, pieces = level.floor, []
    for faction in floor.factions:
        name = faction.lower() if floor.side_of(faction) == 1 else faction.upper()
        living = sum(monster.faction == faction for monster in level.living)
        pieces.append((f"{living} {name}  ", f"bold {faction_colour(floor, faction)}"))
    roles = {pack.role for pack in floor.packs}
    absent = {"posts": "guard", "routes": "patrol", "lairs": "lair"}
    of_roles = [((sign, "bold"), role) for role, sign in _OF_ROLE.items() if role in roles]
    of_overlays = [
        entry
        for name in reversed(list(overlays))
        if name not in absent or absent[name] in roles
        for entry in _OF_OVERLAY[name]
    ]
    others = [((sign, "bold"), meaning) for sign, meaning in _ALWAYS.items()]
    is_tight = len(of_overlays) > 3
    for sign, meaning in (
        [*of_overlays, *of_roles, *others] if is_tight else [*of_roles, *of_overlays, *others]
    ):
        if sum(len(text) for text, _ in pieces) + len(sign[0]) + len(meaning) + 1 > width:
            break
        if sign is _LEASH and level.guards:
            sign = _swatch(faction_colour(floor, level.guards[0].monster.faction))
        pieces += (sign, (f" {meaning}  " if meaning else "", colours.MUTED))
    return list(pieces)
