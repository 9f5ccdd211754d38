"""Measures start-up and key echo in this tree and in a released commit, in turns."""

import compileall
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks import screen

ROOT = Path(__file__).parents[2]
LATEST_RELEASE = "5d728b8"
TARGET = 1.2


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

    commands = [command_for(ROOT), command_for(checkout)]
    yield line("Start to a drawn vault", *screen.median_starts(commands))
    with screen.crawl_open(commands[0]) as ours, screen.crawl_open(commands[1]) as released:
        echoes = screen.in_turns(screen.painting(ours), screen.painting(released))
    yield line("Key to painted square, all of Crawl open, median", *map(median, echoes))
    yield line("The same, p95", *map(screen.p95, echoes), target=None)


def command_for(tree):
    """Return the command that runs a tree's own code with this environment's libraries."""
    return ["env", f"PYTHONPATH={tree / 'editor'}", sys.executable, "-m", "delvewright"]


def _git(*arguments):
    result = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"bench: git {' '.join(map(str, arguments))}: {result.stderr.strip()}")
    return result.stdout.strip()
