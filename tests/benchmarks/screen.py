"""Measures the app through a pseudo-terminal, beside other terminal programs."""

import random
import re
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from delvewright.core import shipped
from tests.benchmarks import peers
from tests.benchmarks.probe import Probe
from tests.benchmarks.scenes import APP, Line, crawl, crowd_text, ms

VAULT = shipped.VAULTS / "toll_house.txt"
FIRST_ROW = VAULT.read_text().split()[0]
BARE_TEXT_AREA = [sys.executable, peers.HERE / "text_area.py"]
STARTS = 21
TURNS = 20
"""The programs take turns, so that a slow spell of the machine falls on all alike."""
KEYS_A_TURN = 10
LONGEST_PAUSE = 0.3
WIDE = (200, 55)
TALL = (80, 40)
TEXT_TOOL = (10, 17)
"""Where textual-paint has it, on a screen tall enough to show it."""
FILTER_WORDS = ("priest", "lair_end", "zot_dec", "hangedm")
WALL_CONSTANTS = {
    "crawlers": "minCorrWidth = 2",
    "rooms": "roomMostSide = 13",
    "caves": "caveOpenProb = 52",
}
LARGE_SHEET = "format = 1\nconstants = 'a.constants'\n[party]\n[[floor]]\nsize = [540, 540]"
_pauses = random.Random(1)


def _textual_paint():
    return [peers.from_pypi("textual-paint==0.4.0") / "textual-paint"]


def beside(work, ours, peer, theirs, target):
    """Return a line of the table that compares two times, in seconds."""
    return Line(work, ms(ours), f"{peer}, {ms(theirs)}", ours / theirs, target)


def median_starts(commands):
    """Return each program's median seconds from its spawn to a drawn vault."""
    times = [[] for _ in commands]
    for _ in range(STARTS):
        for own_times, command in zip(times, commands, strict=True):
            with Probe([*command, VAULT]) as probe:
                own_times.append(probe.time_start(FIRST_ROW))
    return [median(own_times) for own_times in times]


def start():
    ours, paint, bare = median_starts([APP, _textual_paint(), BARE_TEXT_AREA])
    work = "Start to a drawn vault"
    yield beside(work, ours, "textual-paint", paint, target=0.47)
    yield beside(work, ours, "a bare TextArea", bare, target=1.8)


def _paced(keys):
    """Yield keys unevenly, so that they come before, during and after our check of the vault."""
    for key in keys:
        time.sleep(_pauses.uniform(0, LONGEST_PAUSE))
        yield key


def _typing(probe):
    """Time each key until there is one more of its glyph on the screen."""

    def has_more(glyph, count):
        return lambda probe: probe.text.count(glyph) > count

    for glyph in _paced(cycle("QZ")):
        probe.drain(quiet=0)
        yield probe.time_key(glyph, has_more(glyph, probe.text.count(glyph)))


@contextmanager
def crawl_open(command):
    """Yield the app with all of Crawl open, and its cursor inside one vault."""
    with Probe([*command, crawl()], TALL) as probe:
        probe.time_start("Legend")
        probe.press("ctrl+f", *"elf_legates", "enter", "down", "right", quiet=1)
        yield probe


def painting(probe):
    """Time each key until it has painted the square under the cursor."""
    before = probe.screen.display
    probe.press("w")
    square = next(
        (column, row)
        for row in range(3, 35)
        for column in range(30, 80)
        if probe.cell(column, row) == "w" and before[row][column] != "w"
    )
    for key in _paced(cycle("lw")):
        probe.drain(quiet=0)
        yield probe.time_key(key, lambda probe, key=key: probe.cell(*square) == key)


def _filtering(probe, word):
    probe.press("ctrl+u")
    for length, key in enumerate(word, 1):
        yield probe.time_key(key, lambda probe, typed=word[:length]: _has_filtered(probe, typed))


def _has_filtered(probe, typed):
    # The count beside the words is drawn with the list.
    return probe.screen.display[2].split()[0] == typed


def in_turns(*typists):
    """Return the times that each of some generators yields, taking a few from each in turn."""
    times = [[] for _ in typists]
    for _ in range(TURNS):
        for own_times, typist in zip(times, typists, strict=True):
            own_times += islice(typist, KEYS_A_TURN)
            time.sleep(1)  # For our check to end before another program's turn.
    return times


def _idle_share(probe):
    used = probe.processor_seconds()
    began = time.perf_counter()
    probe.read_chunks(quiet=5, longest=5)
    return (probe.processor_seconds() - used) / (time.perf_counter() - began)


def p95(times):
    return quantiles(times, n=20)[-1]


def keys():
    with (
        crawl_open(APP) as ours,
        Probe([*_textual_paint(), VAULT], TALL) as paint,
        Probe([*BARE_TEXT_AREA, VAULT], TALL) as bare,
    ):
        paint.time_start(FIRST_ROW)
        bare.time_start(FIRST_ROW)
        _take_text_tool(paint)
        our_times, paint_times, bare_times = in_turns(painting(ours), _typing(paint), _typing(bare))
        ours.press("ctrl+f")
        filtering = median(seconds for word in FILTER_WORDS for seconds in _filtering(ours, word))
        idle = _idle_share(ours)
        megabytes = ours.peak_megabytes()
    echo = median(our_times)
    yield beside(
        "Key to painted square, all of Crawl open, p95",
        p95(our_times),
        "textual-paint",
        p95(paint_times),
        target=1,
    )
    yield beside("The same, median", echo, "a bare TextArea", median(bare_times), target=1.5)
    yield beside("Filter all of Crawl, a key", filtering, "our key echo", echo, target=4)
    for layout, line in WALL_CONSTANTS.items():
        work = f"Key in a constant to a redrawn 80x50 floor of `{layout}`"
        yield beside(work, median(_tuning(layout, line)), "our key echo", echo, target=6)
    for doing, times in _keys_beside_a_large_sheet().items():
        work = f"The slowest key while a 540x540 sheet of 3,000 monsters {doing}"
        yield beside(work, max(times), "our key echo", echo, target=20)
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


def _tuning(layout, line):
    """Time nudges of a constant. Each has a new seed, so that its floor is built afresh."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "a.constants")
        file.write_text(f"{line}\nlayout = {layout}\n")
        with Probe([*APP, file]) as probe:
            probe.time_start("packs")
            for key in ("ctrl+up", "ctrl+down") * 6:
                probe.press("ctrl+right", quiet=1)
                before = _plan(probe)
                yield probe.time_key(key, lambda probe, old=before: _plan(probe) != old, quiet=1)


def _keys_beside_a_large_sheet():
    """Return the times of the keys that are typed while it opens, rebuilds and plays."""

    def typing_until(words):
        while words not in probe.text:
            yield probe.time_key("Q", lambda probe: "#Q" in probe.text, **brief)
            yield probe.time_key("backspace", lambda probe: "#Q" not in probe.text, **brief)

    # Any sooner, and the time that reading the screen takes could be counted in a slow key's.
    brief = {"quiet": 0.1, "longest": 0.3}
    with tempfile.TemporaryDirectory() as folder:
        constants = Path(folder, "a.constants")
        constants.write_text("#\npacksPerFloor = 17\ntwoFactionRate = 1\n")
        sheet = Path(folder, "large.toml")
        sheet.write_text(LARGE_SHEET)
        with Probe([*APP, constants, sheet]) as probe:
            probe.time_start("packsPerFloor", longest=0.1)
            probe.press("up", "end", quiet=0.05)
            opens = list(typing_until("dead ends"))
            probe.send("ctrl+right")
            rebuilds = list(typing_until("Seed 2 "))
            probe.press("f4")
            probe.send(" ")
            plays = [seconds for _ in range(5) for seconds in _changing_speed(probe)]
    return {"opens": opens, "rebuilds": rebuilds, "plays": plays}


def _plan(probe):
    """Return the glyph and colours of each cell that shows the plan."""
    cells = (probe.screen.buffer[row][column] for row in range(2, 15) for column in range(40, 80))
    return [(cell.data, cell.fg, cell.bg) for cell in cells]


def play():
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder, "crowd.toml")
        sheet.write_text(crowd_text(300))
        for zooms, name in ((0, "in squares"), (2, "all in view")):
            with Probe([*APP, sheet], WIDE) as probe:
                probe.time_start("Space plays")
                probe.press(*"z" * zooms)
                probe.send(" ")
                frames = _frames(probe, probe.read_chunks(quiet=1, longest=10))
                echo = median(_changing_speed(probe))
            rate = (len(frames) - 1) / (frames[-1] - frames[0])
            work = f"Playing 300 monsters at 200x55, {name}"
            ours = f"{rate:.1f} a second; keys in {ms(echo)}"
            yield Line(work, ours, "30 a second", round(rate) / 30, 1, is_least=True)


def _changing_speed(probe):
    for key, speed in (("+", " 2x "), ("-", " 1x ")) * 5:
        yield probe.time_key(key, lambda probe, speed=speed: speed in probe.text, longest=0.3)


def _frames(probe, chunks):
    """Return the times at which the clock on the screen changed."""
    frames = []
    shown = None
    _, row = probe.find("Next event")
    for data, arrived in chunks:
        probe.feed(data)
        text = "".join(probe.cell(column, row) for column in range(100, 160))
        clock = re.search(r" \d:\d\d\.\d+ ", text)
        if clock and clock[0] != shown:
            frames.append(arrived)
            shown = clock[0]
    return frames
