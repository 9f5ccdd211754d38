"""The words round the map: its key, and who is doing what and why."""

from collections.abc import Sequence

from delvewright.core.text import counted
from delvewright.sim.creature import Creature, Monster
from delvewright.sim.level import Level
from delvewright.sim.party import Party
from delvewright.sim.world import World
from delvewright.ui import colours
from delvewright.ui.floor.tokens import colour_of, token_of
from delvewright.ui.map.terrain import faction_colour
from delvewright.ui.parts import Pieces

MAP_KEY = (
    ("G P L M", "A guard, a patrol, a lair, a monster with no role"),
    ("g p l m", "The same in the other faction, which is blue"),
    ("Ġ Ṗ Ŀ Ṁ", "The same in no faction"),
    ("G→ Lz", "Its facing, or z while it sleeps. Reversed, it hunts or feuds"),
    ("@ x", "The party; a body"),
    ("• □", "A patrol's route; the post of a guard, in the tint of its leash"),
    (":: ++ ==", "An arch; a shut door; a locked door"),
    ("__ ~~ ▒▒", "A ledge; deep water; diggable wall"),
    ("$ ^ k < >", "Treasure, a trap, a key, stairs up and down. A vault is violet"),
)


def key_line(level: Level, width: int) -> Pieces:
    """The living of each faction, and as many signs as fit."""
    pieces: list[tuple[str, str]] = []
    for faction in level.floor.factions:
        colour = faction_colour(level.floor, faction)
        name = faction.lower() if colour == colours.FACTIONS[1] else faction.upper()
        living = sum(monster.faction == faction for monster in level.living)
        pieces.append((f"{living} {name}  ", f"bold {colour}"))
    signs = {"G": "guard", "P": "patrol", "L": "lair", "→": "facing", "z": "asleep", "@": "party"}
    for sign, meaning in (signs | {"x": "dead", "•": "route", "□": "post"}).items():
        if sum(len(text) for text, _ in pieces) + len(meaning) + 2 > width:
            break
        pieces += ((sign, "bold"), (f" {meaning}  ", colours.MUTED))
    return list(pieces)


def about_creature(world: World, creature: Creature, headline: str | None) -> Pieces:
    colour = colour_of(creature)
    health = f"{creature.health}/{creature.full_health} health"
    token = (f"{token_of(creature) if creature.alive else 'x'} ", f"bold {colour}")
    if isinstance(creature, Party):
        doing = "is dead" if not creature.alive else "walks on" if creature.way else "stands"
        return [
            token,
            (f"The party {doing}", "bold"),
            (f"  {health}, {creature.xp} XP", colours.MUTED),
        ]
    assert isinstance(creature, Monster)
    why = headline.removeprefix(creature.label) if headline else f" {world.explain(creature)}."
    side = " ".join(filter(None, (creature.faction, creature.role.name))) or "no role"
    facts = f"  {side}, {creature.state}, {health}"
    return [token, (creature.label, f"bold {colour}"), (facts, colours.MUTED), f"\nIt{why}"]


def about_start(world: World, warnings: Sequence[str]) -> Pieces:
    about = world.dungeon.sheet.about or f"{counted(len(world.monsters), 'monster')} wait."
    pieces: Pieces = [("Space plays. ", f"bold {colours.TORCH}")]
    if warnings:
        more = f" (1 of {len(warnings)}; w lists them)" if len(warnings) > 1 else ""
        return [*pieces, (f"! {warnings[0]}{more}", colours.DANGER)]
    return [*pieces, about]
