"""Runs a floor and watches for what must never happen."""

import math
from dataclasses import replace
from itertools import combinations

from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.core import shipped
from delvewright.core.space import fits, is_clear
from delvewright.dungeon.bestiary import Bestiary, Species
from delvewright.dungeon.sheet.model import FloorPlan, PartyPlan, Sheet
from delvewright.sim.clock import stamp, steps
from delvewright.sim.creation import create_world
from delvewright.sim.roles.patrol import AWAITS_OTHERS, AWAITS_TURN, GIVES_WAY
from delvewright.sim.step import step

STYLES = ("default", "halls", "warren", "temple", "fortress", "ruin")
STYLES += ("passages", "mausoleum", "village", "cavern", "flooded_cave", "volcano", "wood")
PATIENCE = steps(12)


def crowded_floor(seed, style=None):
    """Return a world with two factions and a delving party. The seed picks style and depth.

    Odd seeds have raids, pack alerts, cowards, timid monsters, sentries and heals too.
    """
    style = style or STYLES[seed // 2 % len(STYLES)]
    file = shipped.DUNGEONS / f"{style}.constants"
    has_all_rules = seed % 2
    settings = ["twoFactionRate=1", "packsPerFloor=14", "patrolRate=1"]
    settings += [f"raidRate={has_all_rules}", f"packAlertRange={15 * has_all_rules}"]
    vaults = [shipped.VAULTS / "keeps.vault.toml"] if seed % 4 < 2 and seed % 3 == 1 else []
    recipe, _ = load_recipe(None, seed, file, settings, vaults)
    species = Species("Party", health=(10**6, 10**6), pace=2.8)
    party = PartyPlan(species, fights=seed % 3 == 0, orders="delve", heals=has_all_rules)
    sheet = Sheet(seed=seed, party=party, floors=(FloorPlan(depth=1 + seed * 7 % 20),))
    if not has_all_rules:
        return Recipe(sheet, recipe.constants, recipe.pool).create_world()
    nervous = (
        replace(kind, flee_below=0.25 * (number % 3), aggression=1 - 0.3 * (number % 2))
        for number, kind in enumerate(sheet.bestiary)
    )
    sheet = replace(sheet, bestiary=Bestiary(nervous))
    dungeon = Recipe(sheet, recipe.constants, recipe.pool).build()
    (floor,) = dungeon.floors
    packs = tuple(
        replace(pack, role="sentry") if pack.role == "guard" and pack.id % 3 == 0 else pack
        for pack in floor.packs
    )
    return create_world(replace(dungeon, floors=(replace(floor, packs=packs),)))


def resting_on_each_other(world):
    """Yield the pairs of monsters that are at rest with their bodies overlapping."""
    for level in world.levels:
        resting = [
            monster
            for monster in level.living
            if monster.state in ("idle", "asleep", "resting") and not monster.is_simple
        ]
        for one, other in combinations(resting, 2):
            if one.distance_to(other) < one.radius + other.radius - 0.01 and not _is_packed(one):
                yield one, other


def _is_packed(monster):
    """Return whether it is in a room that has too few squares for those in it."""
    room = monster.level.floor.room_at(monster.square)
    inside = (other for other in monster.level.living if room and other.square in room.squares)
    return bool(room) and sum(other.size**2 for other in inside) > len(room.squares)


def faults(world, seconds):
    """Play on, and return a line for each fault that is seen."""
    found = {}
    last_change = {}
    stacked = set()
    for _ in range(steps(seconds)):
        before = [monster.at for monster in world.monsters]
        step(world)
        for monster, was in zip(world.monsters, before, strict=True):
            if was == monster.at:
                continue
            if not fits(monster.ground, *monster.at, monster.radius):
                found.setdefault((monster.id, "is in a wall"), world.clock)
            if math.dist(was, monster.at) > monster.stride + 1e-6:
                found.setdefault((monster.id, "outruns its pace"), world.clock)
        if world.clock % 30:
            continue
        were_stacked = stacked
        stacked = {
            (one.id, other.id, one.at, other.at) for one, other in resting_on_each_other(world)
        }
        for one, other, *_ in stacked & were_stacked:
            found.setdefault((one, f"rests on {other}"), world.clock)
        for monster in world.monsters:
            at, doing, since = last_change.get(monster, (monster.at, None, 0))
            now = monster.why.cause, monster.target, monster.ready_step
            if now != doing or math.dist(at, monster.at) > 1:
                last_change[monster] = monster.at, now, world.clock
            elif world.clock - since > _patience_with(world, monster):
                found.setdefault((monster.id, f"is stuck {monster.state}"), world.clock)
    return [f"{id_} {fault} at {stamp(clock)}" for (id_, fault), clock in found.items()]


def _patience_with(world, monster):
    """Return for how many steps it may neither move nor attack."""
    if monster.state in ("idle", "asleep", "dead"):
        return math.inf
    if monster.why.cause in (AWAITS_OTHERS, AWAITS_TURN, GIVES_WAY):
        # One that rejoins, or another patrol, may have the whole route to go.
        march = monster.role.march
        return PATIENCE + 2 * march.route.length / march.stride
    if monster.state == "fleeing" or (monster.target and not monster.role.closes_in):
        return math.inf  # It may cower in a corner, or hold its post, while its foe is in sight.
    if monster.target and _is_kept_off_by_the_rules(monster):
        return math.inf
    return PATIENCE


def _is_kept_off_by_the_rules(monster):
    """Return whether it sees its quarry across a ledge, water or too narrow a gap (M1, F3, W5)."""
    target = monster.target
    on_foot = is_clear(monster.ground, monster.at, target.at)
    return monster.has_line_to(target) and (not on_foot or monster.species.size > 1)
