"""Runs a floor and watches for what must never happen."""

import math

from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.core import shipped
from delvewright.core.space import fits, is_clear
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.sheet.model import FloorPlan, PartyPlan, Sheet
from delvewright.sim.clock import stamp, steps
from delvewright.sim.roles.patrol import AWAITS_OTHERS
from delvewright.sim.step import step

STYLES = ("default", "halls", "warren", "temple", "fortress", "ruin")
PATIENCE = steps(12)


def crowded_floor(seed):
    """Return a world with two factions and a delving party. The seed picks style and depth."""
    file = shipped.DUNGEONS / f"{STYLES[seed % len(STYLES)]}.constants"
    settings = "twoFactionRate=1", "packsPerFloor=14", "patrolRate=1"
    vaults = [shipped.VAULTS / "keeps.vault.toml"] if seed % 4 == 0 else []
    recipe, _ = load_recipe(None, seed, file, settings, vaults)
    party = PartyPlan(
        Species("Party", health=(10**6, 10**6), pace=2.8), fights=seed % 3 == 0, orders="delve"
    )
    sheet = Sheet(seed=seed, party=party, floors=(FloorPlan(depth=1 + seed * 7 % 20),))
    return Recipe(sheet, recipe.constants, recipe.pool).create_world()


def faults(world, seconds):
    """Play on, and return a line for each fault that is seen."""
    found = {}
    last_change = {}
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
    if monster.why.cause == AWAITS_OTHERS:  # One that rejoins may have the whole route to go.
        march = monster.role.march
        return PATIENCE + 2 * march.route.length / march.stride
    if monster.target and _is_kept_off_by_the_rules(monster):
        return math.inf
    return PATIENCE


def _is_kept_off_by_the_rules(monster):
    """Return whether it sees its quarry across a ledge, water or too narrow a gap (M1, F3, W5)."""
    target = monster.target
    on_foot = is_clear(monster.ground, monster.at, target.at)
    return monster.has_line_to(target) and (not on_foot or monster.species.size > 1)
