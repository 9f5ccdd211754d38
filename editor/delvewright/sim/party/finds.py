"""Gives the party what it walks over: loot, keys, treasure and traps (rule C6)."""

from delvewright.core import terrain
from delvewright.sim.combat import kill
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.party import Party
from delvewright.sim.state.world import World

_FINDS = terrain.KEY + terrain.TREASURE + terrain.TRAP


def pick_up(world: World, party: Party) -> None:
    level = party.level
    square = party.square
    for body in level.loot.pop(square, ()):
        party.loot += 1
        world.log(EventKind.LOOT, party, body, f"The party loots {body.label}.")
    if (glyph := level.lying_at(square)) not in _FINDS:
        return
    level.taken |= {square}
    if glyph == terrain.KEY:
        world.log(EventKind.KEY, party, None, "The party picks up a key.")
    elif glyph == terrain.TREASURE:
        party.treasure += 1
        world.log(EventKind.TREASURE, party, None, "The party picks up treasure.")
    else:
        most = world.constants.trapDamage
        damage = party.dice.between(1, most + level.floor.depth - 1) if most else 0
        party.health = max(0, party.health - damage)
        world.log(EventKind.TRAP, party, None, "The party springs a trap!", damage=damage)
        if not party.alive:
            kill(world, party, None)
