"""Turns the world into plain data, with the fields that scripts rely on."""

from delvewright.sim.clock import seconds
from delvewright.sim.state.creature import Creature, Monster, Party
from delvewright.sim.state.world import Event, World

Record = dict[str, object]
_DECIMALS = 4


def routes(world: World) -> list[Record]:
    pack_routes = (each for level in world.levels for each in level.routes)
    return [{"pack": pack.id, "points": route.points} for pack, route in pack_routes]


def event(event: Event) -> Record:
    fields = ("kind", "actor", "target", "text", "floor")
    values = {field: getattr(event, field) for field in fields}
    return {"t": round(seconds(event.step), _DECIMALS), **values, **event.details}


def frame(world: World) -> Record:
    return {
        "t": round(seconds(world.clock), _DECIMALS),
        "party": world.party and _party(world.party),
        "monsters": [_monster(monster) for monster in world.monsters],
    }


def _body(creature: Creature) -> Record:
    x, y = (round(metres, _DECIMALS) for metres in creature.at)
    condition = {"health": creature.health, "poisoned": creature.poison is not None}
    return {"x": x, "y": y, "floor": creature.level.floor.number, **condition}


def _party(party: Party) -> Record:
    gains = {"xp": party.xp, "treasure": party.treasure, "loot": party.loot}
    return {**_body(party), **gains, "keys": party.level.keys_taken, "heals": party.heals}


def _monster(monster: Monster) -> Record:
    return {
        "id": monster.id,
        "name": monster.name,
        "faction": monster.faction,
        "role": monster.role.name,
        "ally": monster.is_ally,
        "state": monster.state,
        "target": monster.target and monster.target.id,
        **_body(monster),
        "facing": round(monster.facing, _DECIMALS) % 360,
        "why": monster.reason.record(monster.level.constants),
    }
