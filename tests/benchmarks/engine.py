"""Times the generator and the simulation, with no screen."""

import gc
import json
import os
import random
import subprocess
import tempfile
import tracemalloc
from functools import partial
from itertools import count
from pathlib import Path
from statistics import mean, median

import numpy
import tcod.bsp
import tcod.random

import delvewright as dw
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import ProcessRunner
from delvewright.analysis.sweep import run_sweep
from delvewright.core import shipped, terrain
from delvewright.core.constants.table import DEFAULTS
from delvewright.dungeon.sheet.model import Sheet
from delvewright.sim.history.snapshots import Snapshot
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.step import run_to
from tests.benchmarks import peers
from tests.benchmarks.scenes import Line, crowd, ms, timed

FRAME = 1 / 30
LAYOUTS = ("crawlers", "rooms", "caves")
FLOORS = 15
ROUNDS = 3
"""Each side's best round counts, since a shared machine changes speed from second to second."""


def _best_of_rounds(one_round):
    return map(min, zip(*(one_round() for _ in range(ROUNDS)), strict=True))


def floor():
    def bsp(seed):
        tree = tcod.bsp.BSP(0, 0, 200, 200)
        squares = numpy.zeros((200, 200), bool)
        tree.split_recursive(12, 8, 8, 1.5, 1.5, tcod.random.Random(seed=seed))
        for node in tree.pre_order():
            if node.children:
                (x0, y0), (x1, y1) = (
                    (n.x + n.width // 2, n.y + n.height // 2) for n in node.children
                )
                squares[y0 : y1 + 1, x0 : x1 + 1] = True
            else:
                squares[
                    node.y + 1 : node.y + node.height - 1, node.x + 1 : node.x + node.width - 1
                ] = True

    modules = {"NODE_PATH": str(peers.from_npm("rot-js@2.2.1"))}
    seeds = range(1, FLOORS + 1)

    def ours(layout):
        build = partial(dw.generate, size=(200, 200), constants={"layout": layout})
        return median(timed(build, seed) for seed in seeds)

    def theirs(method):
        command = ["node", peers.HERE / "rot_maps.js", method, "200", str(FLOORS)]
        return median(json.loads(subprocess.check_output(command, env=os.environ | modules)))

    def one_round():
        split = median(timed(bsp, seed) for seed in seeds)
        return theirs("digger"), theirs("cellular"), split, *map(ours, LAYOUTS)

    digger, cellular, split, *owns = _best_of_rounds(one_round)
    for layout, own in zip(LAYOUTS, owns, strict=True):
        name, peer = ("Cellular, connected", cellular) if layout == "caves" else ("Digger", digger)
        work = f"A stocked 200x200 floor of `{layout}`"
        yield Line(work, ms(own), f"rot-js {name}, {ms(peer)}", peer / own, 2, is_least=True)
    beside = f"tcod's BSP, bare rooms, {ms(split)}"
    yield Line("That of `crawlers`", ms(owns[0]), beside, split / owns[0])


def steps():
    python = peers.from_pypi("mesa==3.3.1") / "python"
    targets = {(300, False): 2, (3000, False): 3, (300, True): 3, (3000, True): 4}
    for (monsters, mingled), target in targets.items():
        world = crowd(monsters, mingled)
        length = 3600
        facts = {
            "open": [
                [glyph in terrain.OPEN for glyph in row] for row in world.levels[0].floor.rows
            ],
            "party": world.party.at,
            "monsters": [
                {
                    name: getattr(monster, name)
                    for name in ("at", "faction", "health", "speed", "strength")
                }
                | {name: getattr(monster.species, name) for name in ("notice", "range", "pace")}
                for monster in world.monsters
            ],
        }
        command = [python, peers.HERE / "mesa_model.py", str(length)]
        theirs, their_blows = json.loads(
            subprocess.check_output(command, input=json.dumps(facts), text=True)
        )
        own = length / timed(run_to, world, length)
        blows = sum(event.kind in ("hit", "evade") for event in world.events)
        yield Line(
            f"Steps a second, {monsters:,} monsters {'mingled' if mingled else 'as stocked'}",
            f"{own:,.0f} ({blows:,} blows)",
            f"Mesa, {theirs:,.0f} ({their_blows:,} blows)",
            own / theirs,
            target,
            is_least=True,
        )


def seek():
    timeline = Timeline(crowd(300))
    dice = random.Random(1)
    gc.collect()
    gc.freeze()  # As the app does once it is up.
    timeline.seek(36_000)
    # The first minute has most of the fighting, and so is the slowest to replay.
    moments = [dice.randrange(end) for end in (3600, 36_000) for _ in range(100)]
    worst = max(timed(timeline.seek, step) for step in dice.sample(moments, len(moments)))
    yield Line(
        "Seek in ten minutes of 300 monsters, worst of 200",
        ms(worst),
        f"a frame, {ms(FRAME)}",
        worst / FRAME,
        3,
    )


def growth():
    def area(layout, times):
        width = round(250 * times**0.5)
        size = width, round(250 * 250 * times / width)
        return lambda seed: partial(dw.generate, seed, size, {"layout": layout})

    def monsters(times):
        start = Snapshot.of(crowd(300 * times))
        return lambda _: partial(run_to, start.restored(), 600)

    def vaults(times):
        text = (shipped.VAULTS / "crawl_sample.des").read_text()
        path = Path(folder, f"{times}.des")
        path.write_text(text * 100 * times)
        return lambda _: lambda: [vault.rows for vault in dw.open_vaults(path).vaults]

    def seeds(times):
        recipe = Recipe(Sheet(), DEFAULTS)
        return lambda seed: partial(
            run_sweep,
            recipe,
            1,
            range(1000 * seed, 1000 * seed + 25 * times),
            [{}],
            ProcessRunner(1),
            bool,
        )

    seed = count(1)

    def one_round(small, large):
        """Time ten small runs beside one large, so that both sides meet as much noise."""
        return mean(timed(small(next(seed))) for _ in range(10)), timed(large(next(seed)))

    def megabytes(prepare):
        work = prepare(0)
        tracemalloc.start()
        work()
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most / 2**20

    with tempfile.TemporaryDirectory() as folder:
        makers = {f"area of `{layout}`": partial(area, layout) for layout in LAYOUTS}
        makers |= {make.__name__: make for make in (monsters, vaults, seeds)}
        for name, make in makers.items():
            sides = make(1), make(10)
            time, more_time = _best_of_rounds(partial(one_round, *sides))
            memory, more_memory = map(megabytes, sides)
            work = f"Ten times the {name}"
            yield Line(f"{work}: time", ms(more_time), f"once, {ms(time)}", more_time / time, 13)
            yield Line(
                f"{work}: memory",
                f"{more_memory:.1f} MB",
                f"once, {memory:.1f} MB",
                more_memory / memory,
                11,
            )
