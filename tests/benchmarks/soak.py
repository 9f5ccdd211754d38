"""Plays five minutes on each of 200 floors, and fails if anyone enters a wall or is stuck."""

from collections import Counter

from delvewright.analysis.runners.processes import ProcessRunner
from tests.soak import crowded_floor, faults


def play(seed):
    world = crowded_floor(seed)
    found = faults(world, seconds=300)
    counts = Counter(event.details.get("state", event.kind) for event in world.events)
    counts["monsters"] = len(world.monsters)
    return [f"seed {seed}: {fault}" for fault in found], counts


def main(floors=200):
    results = ProcessRunner().map(play, range(1, int(floors) + 1), lambda _: None)
    found = [fault for own, _ in results for fault in own]
    counts = sum((own for _, own in results), Counter())
    totals = (
        f"{counts[key]:,} {key}" for key in ("monsters", "hunting", "feuding", "returning", "death")
    )
    print(*found, f"{floors} floors, {', '.join(totals)}: {len(found)} faults", sep="\n")
    return bool(found)
