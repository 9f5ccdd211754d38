"""Prints the figures of docs/generator.md. Speeds are ratios measured in one run."""

import platform
import time
from collections import Counter
from statistics import mean, median

import delvewright as dw
from delvewright.core import shipped
from delvewright.workspace.recipe import load_recipe

SEEDS = range(1, 201)


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def main():
    floors, times = zip(*(timed(dw.generate, seed) for seed in SEEDS), strict=True)
    roles = Counter(pack.role for floor in floors for pack in floor.packs)
    locked = mean(sum("locked" in room.kinds for room in floor.rooms) for floor in floors)
    usual = median(times)
    large = median(timed(dw.generate, seed, (500, 500))[1] for seed in range(3))
    tour = load_recipe(shipped.TOUR)[0].stage()
    figures = {
        "Rooms a floor": f"{mean(len(floor.rooms) for floor in floors):.1f}",
        "Locked rooms a floor": f"{locked:.1f}",
        "Packs a floor": f"{roles.total() / len(floors):.1f}",
        "Guards, patrols, lairs": ", ".join(
            f"{roles[role] / roles.total():.0%}" for role in ("guard", "patrol", "lair")
        ),
        "Floors with two factions": f"{mean(len(floor.factions) == 2 for floor in floors):.0%}",
        "Time to build a floor, median": f"{usual * 1000:.0f} ms",
        "Time for 500x500, 62.5 times the area": f"{large / usual:.0f} times that",
        f"The tour's first minute, {len(tour.monsters)} monsters, no screen": (
            f"{60 / timed(tour.run_to, 3600)[1]:.0f} times real time"
        ),
    }
    print(f"CPython {platform.python_version()}, {platform.machine()}\n")
    print("| Figure | Value |\n|---|---|")
    for name, value in figures.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
