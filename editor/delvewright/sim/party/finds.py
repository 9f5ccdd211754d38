"""What the party comes upon by walking over it (rule C6)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.core import terrain
from delvewright.sim.combat import kill
from delvewright.sim.state.events import EventKind

if TYPE_CHECKING:
    from delvewright.sim.party.party import Party
    from delvewright.sim.state.world import World

_FINDS = terrain.KEY + terrain.TREASURE + terrain.TRAP


def touch(world: World, party: Party) -> None:
    level, square = party.level, party.square
    for body in level.loot.pop(square, ()):
        party.loot += 1
        world.report(EventKind.LOOT, party, body, f"The party loots {body.label}.")
    if (glyph := level.lying_at(square)) not in _FINDS:
        return
    level.taken |= {square}
    if glyph == terrain.KEY:
        world.report(EventKind.KEY, party, None, "The party picks up a key.")
    elif glyph == terrain.TREASURE:
        party.treasure += 1
        world.report(EventKind.TREASURE, party, None, "The party picks up treasure.")
    else:
        most = world.constants.trapDamage
        damage = party.dice.between(1, most + level.floor.depth - 1) if most else 0
        party.health = max(0, party.health - damage)
        world.report(EventKind.TRAP, party, None, "The party springs a trap!", damage=damage)
        if not party.alive:
            kill(world, party, None)
