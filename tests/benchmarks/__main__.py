"""Prints the tables of docs/performance.md. Each figure is measured beside its peer, in one run."""

import compileall
import os
import platform
import sys
from pathlib import Path

import delvewright
from tests.benchmarks import checking, engine, real_game, release, screen, soak, tuning

BENCHMARKS = {
    "start": screen.start,
    "keys": screen.keys,
    "floor": engine.floor,
    "steps": engine.steps,
    "play": screen.play,
    "seek": engine.seek,
    "growth": engine.growth,
    "check": checking.check,
    "tune": tuning.tune,
    "terrain": real_game.terrain,
}


def print_table(lines):
    print(f"CPython {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Work | Ours | Beside | Ratio | Target | Holds |\n|---|---|---|---|---|---|")
    for line in lines:
        print(line, flush=True)


def main(arguments):
    compileall.compile_dir(Path(delvewright.__file__).parent, quiet=1)  # As pip does for the peers.
    if "release" in arguments:
        if arguments[0] != "release" or len(arguments) > 2:
            sys.exit("bench: release runs alone, as ./dev bench release [REV]")
        with release.checked_out(*arguments[1:]) as checkout:
            print_table(release.compare_with(checkout))
        return 0
    known = [*BENCHMARKS, "soak"]
    names = arguments or known
    if unknown := set(names) - set(known):
        sys.exit(f"bench: there is no {min(unknown)}; there are {', '.join(known)} and release")
    if chosen := [benchmark for name, benchmark in BENCHMARKS.items() if name in names]:
        print_table(line for benchmark in chosen for line in benchmark())
    return soak.main() if "soak" in names else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
