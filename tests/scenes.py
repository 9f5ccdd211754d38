"""Builds and plays small drawn scenes, for tests of behaviour."""

import json
import math
from textwrap import dedent

from delvewright.analysis.recipe import Recipe
from delvewright.core.constants.table import DEFAULTS
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.sim.clock import seconds, steps
from delvewright.sim.history.narrator import OUTCOME
from delvewright.sim.step import run_to, step

DUMMY = {"health": 1000, "speed": 10, "strength": 1, "pace": 3.0}
SPECIES = {
    "Dummy": {},
    "Slow": {"pace": 2.0},
    "Post": {"pace": 0},
    "Frail": {"health": 1, "speed": 0, "pace": 0, "level": 7},
    "Big": {"size": 2},
    "Archer": {"range": 12.0},
    "Bat": {"mind": "flyer"},
    "Ooze": {"mind": "simple"},
}


def hall(width, height=1):
    """Return a map that is open from 1,1 to width,height."""
    return "\n".join(["#" * (width + 2), *[f"#{'.' * width}#"] * height, "#" * (width + 2)])


def pack(at, role=None, faction=None, members=("Dummy",), **more):
    given = {"at": at, "role": role, "faction": faction, "members": members, **more}
    return {key: value for key, value in given.items() if value is not None}


def party(at, *orders, **more):
    """Return a party's table. Each order is (t, verb, object)."""
    tables = [{"t": t, verb: what} for t, verb, what in orders]
    return {"at": at, "health": 10_000, "fights": False, "orders": tables, **more}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def scene(drawn, *packs, party=None, species=None, friends=(), below=(), dice=1, **constants):
    kinds = SPECIES | (species or {})
    sheet = {
        "format": 1,
        "friends": friends,
        "monster": [{"name": name} | DUMMY | traits for name, traits in kinds.items()],
        "floor": [{"map": dedent(drawn), "pack": packs}, *({"map": rows} for rows in below)],
    } | ({"party": party} if party else {})
    text = "\n".join(f"{key} = {toml(value)}" for key, value in sheet.items())
    return Recipe(parse_sheet(text), DEFAULTS.with_values(constants)).create_world(dice)


def run(world, until):
    run_to(world, steps(until))
    return world


def watch(world, until, look):
    """Play on, and return what `look` gives after each step."""
    seen = []
    while world.clock < steps(until):
        step(world)
        seen.append(look())
    return seen


def changes(world, id_="1.1"):
    """Return each change of state, as (seconds, state)."""
    own = (event for event in world.events if event.kind == "state" and event.actor == id_)
    return [(seconds(event.step), event.details["state"]) for event in own]


def states(world, id_="1.1"):
    return [state for _, state in changes(world, id_)]


def first(world, state, id_="1.1"):
    return next(t for t, entered in changes(world, id_) if entered == state)


def attacks(world, id_="1.1"):
    return [
        event for event in world.events if event.kind in ("hit", "evade") and event.actor == id_
    ]


def distance(creature, point):
    return math.dist(creature.at, point)


def without_narration(log):
    """Return a timeline's events as a world with no narrator has them."""
    return [event._replace(is_news=False) for event in log if event.kind != OUTCOME]
