"""Measures start-up, key echo and some slow commands, in this tree and in a released commit."""

import compileall
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks import screen
from tests.benchmarks.scenes import Line, ms, timed

ROOT = Path(__file__).parents[2]
LATEST_RELEASE = "5d728b8"
TARGET = 1.2
HALL = ["#" * 200, *["#" + "." * 198 + "#"] * 198, "#" * 200]
PATROL = "[[floor.pack]]\nmembers = ['Meat Beast']\nrole = 'patrol'\nat = [{}, {}]\n"
PATROLS = f"format = 1\n[[floor]]\nmap = {HALL}\n" + "".join(
    PATROL.format(2 + 3 * (index % 60), 2 + 3 * (index // 60)) for index in range(100)
)
FEUD = "format = 1\n[[floor]]\n[constants]\ntwoFactionRate = 1\n"
FAR_SIGHT = FEUD.replace("]]", "]]\nsize = [200, 200]") + (
    "packsPerFloor = 100\nfeudSight = 1000\nfeudScanSteps = 1"
)
NOTHING = "format = 1\n[[floor]]\nsize = [20, 15]", "simulate --seconds 0"
BALANCE = "balance --runs 60 --jobs 1"
BALANCE_SEEDS = range(2, 10)
"""The release puts only one faction on the floor of seed 1, and so refuses it."""
COMMANDS = {
    "Routes of 100 patrols in one hall": (PATROLS, "simulate --seconds 0", NOTHING, 10),
    "Six steps of 645 monsters with a far `feudSight`": (
        FAR_SIGHT,
        "simulate --seconds 0.1",
        (FAR_SIGHT, "simulate --seconds 0"),
        10,
    ),
}
"""For each: a sheet, a command, the sheet and the command whose time is taken off, and a target."""


@contextmanager
def checked_out(revision=LATEST_RELEASE):
    """Yield a temporary folder that holds the files of a commit, and is named after it."""
    commit = _git("rev-parse", "--short", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    with tempfile.TemporaryDirectory() as folder:
        archive = Path(folder, "release.zip")
        checkout = Path(folder, commit)
        _git("archive", "--output", archive, commit)
        shutil.unpack_archive(archive, checkout)
        if not (checkout / "editor" / "delvewright").is_dir():
            sys.exit(f"bench: {revision} has no editor/delvewright")
        compileall.compile_dir(checkout / "editor", quiet=1)
        yield checkout


def compare_with(checkout):
    def line(work, ours, released, target=TARGET):
        return screen.beside(work, ours, checkout.name, released, target)

    def gain(work, ours, released, target):
        peer = f"{checkout.name}, {ms(released)}"
        return Line(work, ms(ours), peer, released / ours, target, is_least=True)

    commands = [command_for(ROOT), command_for(checkout)]
    yield line("Start to a drawn vault", *screen.median_starts(commands))
    with screen.crawl_open(commands[0]) as ours, screen.crawl_open(commands[1]) as released:
        echoes = screen.in_turns(screen.painting(ours), screen.painting(released))
    yield line("Key to painted square, all of Crawl open, median", *map(median, echoes))
    yield line("The same, p95", *map(screen.p95, echoes), target=None)
    for work, (sheet, words, idle_words, target) in COMMANDS.items():
        ours, released = _seconds_of_work(commands, sheet, words, idle_words)
        yield gain(work, ours, released, target)
    floors = [
        _seconds_of_work(commands, FEUD, f"{BALANCE} --seed {seed}", NOTHING)
        for seed in BALANCE_SEEDS
    ]
    totals = map(sum, zip(*floors, strict=True))
    yield gain(f"`balance` on {len(floors)} generated floors", *totals, target=2)
    least = max(floors, key=lambda times: times[0] / times[1])
    yield gain("The same, on the floor that gains least", *least, target=None)


def _seconds_of_work(commands, sheet, words, idle_words):
    """Return each program's best time for a command, less its time for one that does nothing."""

    def best(text, words):
        path.write_text(text)
        verb, *flags = words.split()
        times = [
            [timed(_run, [*command, verb, path, *flags]) for command in commands] for _ in range(3)
        ]
        return map(min, zip(*times, strict=True))

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.toml")
        return [a - b for a, b in zip(best(sheet, words), best(*idle_words), strict=True)]


def _run(command):
    subprocess.run(command, check=True, capture_output=True)


def command_for(tree):
    """Return the command that runs a tree's own code with this environment's libraries."""
    return ["env", f"PYTHONPATH={tree / 'editor'}", sys.executable, "-m", "delvewright"]


def _git(*arguments):
    result = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"bench: git {' '.join(map(str, arguments))}: {result.stderr.strip()}")
    return result.stdout.strip()
