"""Times `check` on all of Crawl: the first time, and again after one vault is edited."""

import os
import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

import delvewright as dw
from tests.benchmarks.scenes import APP, Line, crawl, timed

EDITS = 5


def _edit_one_vault(maps, dice):
    """Turn a wall of a random vault into floor."""
    vaults = [
        vault for file in sorted(maps.rglob("*.des")) for vault in dw.open_vaults(file).vaults
    ]
    vault = dice.choice([each for each in vaults if any("x" in row for row in each.rows)])
    line = vault.line + next(span.line for span in vault.spans if "x" in vault.lines[span.line])
    lines = vault.source.path.read_bytes().split(b"\n")
    lines[line - 1] = lines[line - 1].replace(b"x", b".", 1)
    vault.source.path.write_bytes(b"\n".join(lines))


def check():
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        maps = Path(shutil.copytree(crawl(), Path(folder, "des"), copy_function=shutil.copyfile))
        variables = os.environ | {"XDG_CACHE_HOME": str(Path(folder, "cache"))}

        def run():
            result = subprocess.run([*APP, "check", maps], env=variables, capture_output=True)
            assert b" vaults in " in result.stderr, result.stderr[-500:]

        first = timed(run)
        later = []
        for _ in range(EDITS):
            _edit_one_vault(maps, dice)
            later.append(timed(run))
    again = median(later)
    work = "`check` on all of Crawl, after one vault is edited"
    ours = f"{again:.1f} s, at worst {max(later):.1f}"
    yield Line(work, ours, f"the first check, {first:.0f} s", first / again, 10, is_least=True)
