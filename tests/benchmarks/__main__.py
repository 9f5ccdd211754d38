"""Prints the table of docs/performance.md. Each figure is measured beside its peer, in one run."""

import compileall
import os
import platform
import sys
from pathlib import Path

import delvewright
from tests.benchmarks import engine, screen, soak

BENCHMARKS = {
    work.__name__: work
    for work in (
        screen.start,
        screen.keys,
        engine.floor,
        engine.steps,
        screen.play,
        engine.seek,
        engine.growth,
    )
}


def main(names):
    if unknown := set(names) - {*BENCHMARKS, "soak"}:
        sys.exit(f"bench: there is no {min(unknown)}; there are {', '.join(BENCHMARKS)} and soak")
    compileall.compile_dir(Path(delvewright.__file__).parent, quiet=1)  # As pip does for the peers.
    print(f"CPython {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    if wanted := [work for name, work in BENCHMARKS.items() if name in names or not names]:
        print("| Work | Ours | Beside | Ratio | Target | Holds |\n|---|---|---|---|---|---|")
    for line in (line for work in wanted for line in work()):
        print(line, flush=True)
    return soak.main() if "soak" in names or not names else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
