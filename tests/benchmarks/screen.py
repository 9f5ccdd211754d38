"""The app through a pseudo-terminal, beside other terminal programs."""

import random
import re
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from delvewright.core import shipped
from tests.benchmarks import peers
from tests.benchmarks.probe import Probe
from tests.benchmarks.scenes import APP, Line, crawl, crowd_text, ms

VAULT = shipped.VAULTS / "toll_house.txt"
FIRST_ROW = VAULT.read_text().split()[0]
STARTS, LONGEST_PAUSE = 21, 0.3
TURNS, KEYS_A_TURN = 20, 10
"""The programs take turns, so that a slow spell of the machine falls on all alike."""
_pauses = random.Random(1)
WIDE, TALL = (200, 55), (80, 40)
TEXT_TOOL = (10, 17)
"""Where textual-paint has it, on a screen tall enough to show it."""
WORDS = ("priest", "lair_end", "zot_dec", "hangedm")


def _programs():
    paint = peers.from_pypi("textual-paint==0.4.0") / "textual-paint"
    return {
        "ours": APP,
        "textual-paint": [paint],
        "a bare TextArea": [sys.executable, peers.HERE / "text_area.py"],
    }


def start():
    times = {name: [] for name in _programs()}
    for _ in range(STARTS):
        for name, command in _programs().items():
            with Probe([*command, VAULT]) as probe:
                times[name].append(probe.start_up(FIRST_ROW))
    own = median(times["ours"])
    for name, target in (("textual-paint", 0.7), ("a bare TextArea", 1.8)):
        yield Line(
            "Start to a drawn vault",
            ms(own),
            f"{name}, {ms(median(times[name]))}",
            own / median(times[name]),
            target,
        )


def _paced(keys):
    """Unevenly, so that some come before our check of the vault, some during it and some after."""
    for key in keys:
        time.sleep(_pauses.uniform(0, LONGEST_PAUSE))
        yield key


def _typing(probe):
    """Each key is timed until there is one more of its glyph on the screen."""

    def more(glyph, count):
        return lambda probe: probe.text.count(glyph) > count

    for glyph in _paced(cycle("QZ")):
        probe.when(bool, probe.chunks(quiet=0))
        yield probe.echo(glyph, more(glyph, probe.text.count(glyph)))


def _painting(probe):
    """On one square."""
    before = probe.screen.display
    probe.press("w")
    changed = (
        (column, row)
        for row, (old, new) in enumerate(zip(before, probe.screen.display, strict=True))
        for column in range(30, 80)
        if 2 < row < 35 and old[column] != new[column] == "w"
    )
    square = next(changed)
    for key in _paced(cycle("lw")):
        probe.when(bool, probe.chunks(quiet=0))
        yield probe.echo(key, lambda probe, key=key: probe.cell(*square) == key)


def _filtering(probe, word):
    probe.press("\x15")
    for length, key in enumerate(word, 1):
        yield probe.echo(key, lambda probe, typed=word[:length]: _has_filtered(probe, typed))


def _has_filtered(probe, typed):
    """The count beside the words is drawn with the list."""
    return probe.screen.display[2].split()[0] == typed


def _in_turns(*typists):
    times = [[] for _ in typists]
    for _ in range(TURNS):
        for own, typist in zip(times, typists, strict=True):
            own += islice(typist, KEYS_A_TURN)
            time.sleep(1)  # For our check to end before another program's turn.
    return times


def _idle_share(probe):
    before, began = probe.processor_seconds(), time.perf_counter()
    probe.chunks(quiet=5, longest=5)
    return (probe.processor_seconds() - before) / (time.perf_counter() - began)


def _p95(times):
    return quantiles(times, n=20)[-1]


def keys():
    with (
        Probe([*APP, crawl()], TALL) as ours,
        Probe([*_programs()["textual-paint"], VAULT], TALL) as painter,
        Probe([*_programs()["a bare TextArea"], VAULT], TALL) as area,
    ):
        for probe, words in ((ours, "Legend"), (painter, FIRST_ROW), (area, FIRST_ROW)):
            probe.start_up(words)
        ours.press("ctrl+f", *"elf_legates", "\r", "down", "right", quiet=1)
        _take_text_tool(painter)
        painting, theirs, plain = _in_turns(_painting(ours), _typing(painter), _typing(area))
        ours.press("ctrl+f")
        filtering = [each for word in WORDS for each in _filtering(ours, word)]
        idle, megabytes = _idle_share(ours), ours.megabytes()
    own, paint, bare = median(painting), _p95(theirs), median(plain)
    work = "Key to painted square, all of Crawl open"
    yield Line(
        f"{work}, p95", ms(_p95(painting)), f"textual-paint, {ms(paint)}", _p95(painting) / paint, 1
    )
    yield Line("The same, median", ms(own), f"a bare TextArea, {ms(bare)}", own / bare, 1.5)
    echo = f"our key echo, {ms(own)}"
    yield Line(
        "Filter all of Crawl, a key", ms(median(filtering)), echo, median(filtering) / own, 4
    )
    tuning = median(_tuning())
    yield Line("Key in a constant to a redrawn 80x50 floor", ms(tuning), echo, tuning / own, 6)
    yield Line("Paused, all of Crawl open: processor", f"{idle:.2%}", "one core", idle, 0.01)
    yield Line("The same: most memory", f"{megabytes:.0f} MB", "250 MB", megabytes / 250, 1)


def _take_text_tool(probe):
    def mouse(button, column, row, end):
        probe.press(f"\x1b[<{button};{column + 1};{row + 1}{end}")

    for end in "Mm":
        mouse(0, *TEXT_TOOL, end)
    column, row = probe.find(FIRST_ROW)
    mouse(0, column, row, "M")
    mouse(32, column + 10, row + 8, "M")
    mouse(0, column + 10, row + 8, "m")


def _tuning():
    """Each value is new, so that every floor is built afresh, and differs from the one before."""

    def plan(probe):
        return [
            [cell.fg + cell.bg + cell.data for _, cell in sorted(probe.screen.buffer[row].items())][
                40:
            ]
            for row in range(2, 15)
        ]

    times = []
    with Probe([*APP, shipped.DEFAULT_CONSTANTS]) as probe:
        probe.start_up("joinDist")
        probe.press("down")
        for _ in range(12):
            probe.press("\x1b[1;5C", quiet=1)
            before = plan(probe)
            key = "\x1b[1;5A" if "minCorrWidth = 2" in probe.text else "\x1b[1;5B"
            times.append(
                probe.echo(key, lambda probe, before=before: plan(probe) != before, quiet=1)
            )
    return times


def play():
    with tempfile.TemporaryDirectory() as folder:
        (sheet := Path(folder, "crowd.toml")).write_text(crowd_text(300))
        for zooms, name in ((0, "in squares"), (2, "all in view")):
            with Probe([*APP, sheet], WIDE) as probe:
                probe.start_up("Space plays")
                probe.press(*"z" * zooms)
                probe.send(" ")
                chunks = probe.chunks(quiet=1, longest=10)
                frames = _frames(probe, chunks)
                rate = (len(frames) - 1) / (frames[-1] - frames[0])
                echoes = [
                    probe.echo(key, lambda probe, speed=speed: speed in probe.text, longest=0.3)
                    for key, speed in (("+", " 2x "), ("-", " 1x ")) * 5
                ]
            ours = f"{rate:.1f} a second; keys in {ms(median(echoes))}"
            yield Line(
                f"Playing 300 monsters at 200x55, {name}",
                ours,
                "30 a second",
                round(rate) / 30,
                1,
                is_least=True,
            )


def _frames(probe, chunks):
    """When the clock on the screen changed."""
    frames, shown, row = [], None, probe.find("|<")[1]
    for chunk in chunks:
        probe.when(bool, [chunk])
        if (
            clock := re.search(
                r" \d:\d\d\.\d+ ", "".join(probe.cell(column, row) for column in range(100, 140))
            )
        ) and clock[0] != shown:
            frames.append(chunk[1])
            shown = clock[0]
    return frames
