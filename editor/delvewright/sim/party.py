"""Plays the party: it obeys orders, finds its way, and picks up what it walks over.

The orders are the sheet's, until a player gives one.
"""

from collections.abc import Callable
from itertools import pairwise, product

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.space import centre, fits, smoothed_path, square_at
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.ai.followers import follow_by_stairs, raise_body
from delvewright.sim.clock import steps
from delvewright.sim.combat import Attack, can_attack, kill, resolve
from delvewright.sim.movement import follow
from delvewright.sim.state.creature import Monster, Party
from delvewright.sim.state.reasons import HEALS, Stat, Why
from delvewright.sim.state.world import EventKind, Level, World

_STAIRS = {"up": (terrain.UP_STAIRS, -1), "down": (terrain.DOWN_STAIRS, 1)}
_FINDS = terrain.KEY + terrain.TREASURE + terrain.TRAP
_CHASE_EVERY = 20  # Steps between the ways that it finds to a quarry that moves.


def plan_step(world: World, party: Party) -> None:
    _pick_up(world, party)
    for order in world.commands.get(world.clock, ()):
        party.orders_obeyed = len(party.script)
        _obey(world, party, order)
    while party.orders_obeyed < len(party.script):
        order = party.script[party.orders_obeyed]
        if steps(order.t) > world.clock:
            break
        party.orders_obeyed += 1
        _obey(world, party, order)
    if party.on_arrival and not party.way:
        _arrive(world, party, party.on_arrival)
    if not party.alive:
        return
    if party.heals and (party.is_delving or party.has_delved):
        _heal_if_hurt(world, party)
    if party.is_delving and not party.way:
        _delve(world, party)
    if party.quarry:
        _chase(world, party, party.quarry)
    if party.way and not (party.target and party.target.alive and party.is_delving):
        follow(party, party.way, party.stride)
        _open_doors(world, party)


def choose_target(world: World, party: Party) -> None:
    party.target = None
    if party.quarry and can_attack(party, party.quarry):
        party.target = party.quarry
    elif party.fights:
        near = (monster for monster in party.level.near_party if not monster.is_ally)
        in_reach = [monster for monster in near if can_attack(party, monster)]
        party.target = min(in_reach, key=party.distance_to, default=None)
    if party.target and not party.way:
        party.face(party.target.at)


def _heal_if_hurt(world: World, party: Party) -> None:
    """Use one of its heals if it is badly hurt (rule N11)."""
    if party.health < party.level.constants.healBelow * party.full_health:
        party.heals -= 1
        facts = (
            party.health,
            party.full_health,
            party.heals,
            Stat("party", "heals", party.plan.heals),
        )
        party.heal()
        world.announce(EventKind.HEAL, party, None, Why(HEALS, facts))


def _obey(world: World, party: Party, order: Order) -> None:
    if not party.alive:
        return
    if order.verb not in ("heal", "hit", "fights") and (order.verb != "raise" or order.square):
        _stop(party)
    if order.square and not party.level.floor.passable.is_open(order.square):
        _give_up(world, party, "cannot stand on {},{}".format(*order.square))
        return
    match order.verb, order.square:
        case "go", tuple(square):
            _go(world, party, square)
        case "put", tuple(square):
            _appear(world, party, party.level, square)
        case "raise", tuple(square):
            party.on_arrival = order if _go(world, party, square) else None
        case "raise", _:
            _raise(world, party, world.by_id[order.word])
        case "stairs", _:
            _go_to_stairs(world, party, order)
        case "heal", _:
            party.heal()
            world.log(EventKind.HEAL, party, None, "The party heals.")
        case "hit", _ if (victim := world.by_id[order.word]).alive:
            resolve(world, [Attack(party, victim, 1)])
        case "strike", _:
            party.quarry = world.by_id[order.word]
        case "delve", _:
            party.is_delving = True
        case "fights", _:
            party.fights = order.word == "true"


def _stop(party: Party) -> None:
    party.way = []
    party.on_arrival = party.quarry = None
    party.is_delving = party.has_delved = False


def _give_up(world: World, party: Party, cause: str) -> None:
    _stop(party)
    world.log(EventKind.BLOCKED, party, None, f"The party {cause}.")


def _appear(world: World, party: Party, level: Level, square: Square) -> None:
    world.positions_invalidated = True
    party.level = level
    party.way = []
    party.at = party.next_at = centre(square)
    if level.is_shut(square):
        level.open_doors(square)
    _pick_up(world, party)


def _go(world: World, party: Party, goal: Square) -> bool:
    """Find a way to a square. With no other, try a locked door: its key may lie on the way."""
    if _find_way(party, goal.__eq__) or _find_way(party, goal.__eq__, past_locks=True):
        return True
    _give_up(world, party, "finds no way to {},{}".format(*goal))
    return False


def _find_way(party: Party, is_goal: Callable[[Square], bool], past_locks: bool = False) -> bool:
    """Set out on the shortest way through the doors that it can open. Return False with none."""
    level = party.level
    ground = level.floor.passable
    if not past_locks:
        shut = filter(level.is_shut, level.floor.find_all(terrain.LOCKED_DOOR))
        ground = ground.closed(door for door in shut if not level.is_unlocked(door))
    if not (walk := ground.path(party.square, is_goal)):
        return False
    # The walk is pulled straight from key to key, so that no short cut passes one by.
    keys = [index for index, square in enumerate(walk) if level.lying_at(square) == terrain.KEY]
    ground = level.open.opened(walk)
    way = [party.at]
    for first, last in pairwise((0, *keys, len(walk) - 1)):
        points = [way[-1], *map(centre, walk[first : last + 1])]
        way += smoothed_path(ground, points, party.radius)[1:]
    party.way = way[1:]
    return True


def _chase(world: World, party: Party, quarry: Monster) -> None:
    if not quarry.alive or quarry.level is not party.level:
        _stop(party)
    elif can_attack(party, quarry):
        party.way = []
    elif not party.way or world.clock % _CHASE_EVERY == 0:
        _go(world, party, quarry.square)


def _raise(world: World, party: Party, body: Monster) -> None:
    if body.alive or body.level is not party.level:
        cause = "is alive" if body.alive else "lies on another floor"
        text = f"The party cannot raise {body.label}, which {cause}."
        world.log(EventKind.BLOCKED, party, body, text)
    else:
        raise_body(world, party, body)


def _go_to_stairs(world: World, party: Party, order: Order) -> None:
    glyph, change = _STAIRS[direction := order.word]
    floor = party.level.floor
    if not (stairs := floor.find(glyph)):
        _give_up(world, party, f"finds no stairs {direction}")
    elif not 1 <= floor.number + change <= len(world.levels):
        _give_up(world, party, f"cannot go {direction}: there is no floor {floor.number + change}")
    elif _go(world, party, party.square if floor.glyph_at(party.square) == glyph else stairs):
        party.on_arrival = order


def _arrive(world: World, party: Party, order: Order) -> None:
    party.on_arrival = None
    if order.verb == "raise":
        _raise(world, party, world.by_id[order.word])
        return
    change = _STAIRS[order.word][1]
    level = world.levels[party.level.floor.number + change - 1]
    glyph = terrain.UP_STAIRS if change > 0 else terrain.DOWN_STAIRS
    if landing := level.floor.find(glyph) or level.floor.find(terrain.FLOOR):
        follow_by_stairs(world, party, level, landing)
        _appear(world, party, level, landing)
        text = f"The party goes {order.word} to floor {level.floor.number}."
        world.log(EventKind.STAIRS, party, None, text)
    else:
        _give_up(world, party, f"finds nowhere to stand on floor {level.floor.number}")


def _delve(world: World, party: Party) -> None:
    """Go down all the stairs and then to the goal room, fetching the keys that it needs."""
    floor = party.level.floor
    stairs = floor.find(terrain.DOWN_STAIRS)
    room = floor.room_of_kind("goal")
    descends = stairs is not None and floor.number < len(world.levels)
    goal = room.middle if room and not descends else stairs
    if goal is None:
        _give_up(world, party, "has no goal room or stairs down to make for")
    elif party.square == goal and not descends:
        party.is_delving = False
        party.has_delved = True
    elif _find_way(party, goal.__eq__):
        party.on_arrival = Order(0, "stairs", word="down") if descends else None
    elif not _find_way(party, lambda square: party.level.lying_at(square) == terrain.KEY):
        _give_up(world, party, "finds no way to the goal")


def _open_doors(world: World, party: Party) -> None:
    """Open the doors that its next step touches, or stop at one that it cannot."""
    x, y = party.next_at
    level = party.level
    if fits(level.open, x, y, party.radius):
        return
    for across, down in product((-party.radius, party.radius), repeat=2):
        if not level.is_shut(door := square_at(x + across, y + down)):
            continue
        if not level.is_unlocked(door):
            party.next_at = party.at
            _give_up(world, party, "has no key to the door at {},{}".format(*door))
            return
        level.open_doors(door)
        world.log(EventKind.DOOR, party, None, "The party opens a door.", at=list(door))


def _pick_up(world: World, party: Party) -> None:
    """Take the loot, key or treasure on its square, or spring the trap (rule C6)."""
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
        most = level.constants.trapDamage
        damage = party.dice.between(1, most + level.floor.depth - 1) if most else 0
        party.health = max(0, party.health - damage)
        world.log(EventKind.TRAP, party, None, "The party springs a trap!", damage=damage)
        if not party.alive:
            kill(world, party, None)
