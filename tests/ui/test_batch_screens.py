"""The sweep and balance screens draw what they state, and pass nothing off as a clean result."""

import re
import sys

import pytest

from delvewright.analysis.statistics import Estimate
from delvewright.core import shipped
from delvewright.ui.screens.charts import Axis, filled_bar, interval, scale
from tests.screens import Terminal, shown, until

F9 = "\x1b[20~"
SHIFT_TAB = "\x1b[Z"


async def test_a_win_bar_is_filled_to_its_rate(opened):
    async with opened(shipped.DUNGEONS / "feud.toml") as (app, pilot):
        await pilot.press("b", "shift+tab", *"60", "shift+tab", "4", "enter")
        await until(pilot, "Survivors of a win")
        bars = re.findall(r"(\d+)% \(\d+ to \d+\) +(\S+)", shown(app))
        assert len(bars) == 2
        for percent, bar in bars:
            filled = bar.count("█") + bar.count("▌") / 2
            assert filled == pytest.approx(len(bar) * int(percent) / 100, abs=0.3)


@pytest.mark.parametrize(
    ("share", "full"), [(0, ""), (0.001, "▌"), (0.5, "██"), (0.999, "███▌"), (1, "████")]
)
def test_only_none_is_empty_and_only_all_is_full(share, full):
    assert filled_bar(share, 4) == (full, "┄" * (4 - len(full)))


def test_an_interval_that_runs_off_its_axis_ends_in_an_arrow():
    assert "".join(interval(Estimate(2.5, -3, 4.5), Axis(0, 1, 7, 1))) == "←─●─┤┄┄"


def test_the_labels_of_a_scale_stand_under_their_values():
    axis = Axis.over([2, 4], 18)
    line = scale(axis, (2, "2"), (4, "4"))
    assert [line.index("2"), line.index("4")] == [axis.column_of(2), axis.column_of(4)]


async def swept(pilot):
    await pilot.press("f3", "f9", "backspace", "shift+tab", *"1-3", "enter")
    await until(pilot, "mean, with its 95% interval")


async def test_a_failed_sweep_leaves_no_earlier_result_on_show(opened, write, monkeypatch):
    async with opened(write("a.toml", "format = 1\n[[floor]]\nsize = [40, 30]\n")) as (app, pilot):
        await swept(pilot)
        monkeypatch.setattr("delvewright.ui.screens.sweep.run_sweep", lambda *_, **__: 1 / 0)
        await pilot.press("f9")
        await until(pilot, "ZeroDivisionError")
        await pilot.press("down", "tab", "down")
        assert "The run failed" in shown(app)
        assert "95% interval" not in shown(app)


async def test_a_sweep_shows_its_floors_warnings(opened, write):
    rows = ["#" * 70, "+" + "." * 68 + "#", "#" * 70]
    write("wide.vault.toml", f"format = 1\n[[vault]]\nname = 'wide'\nmap = {rows}\n")
    sheet = write("a.toml", "format = 1\nvaults = 'wide.vault.toml'\n[[floor]]\nsize = [40, 30]")
    async with opened(sheet) as (app, pilot):
        await swept(pilot)
        await until(pilot, "3 of 3 floors")
        assert "on 3 of 3 floors, such as seed 1" in " ".join(shown(app).split())


async def test_results_say_when_the_dungeon_has_changed_since(opened, write):
    async with opened(write("a.constants", "joinDist = 9\n")) as (app, pilot):
        await swept(pilot)
        await pilot.press("enter", "enter")  # Opening an outlier changes only the seed.
        await until(pilot, "joinDist = 9")
        await pilot.press("f9")
        await until(pilot, "mean, with its 95% interval")
        assert "from before" not in shown(app)
        await pilot.press("escape", "ctrl+up")
        await until(pilot, "joinDist = 10")
        await pilot.press("f9")
        await until(pilot, "from before your last changes")


def test_a_burst_of_keys_fills_each_field_of_the_form():
    with Terminal([sys.executable, "-m", "delvewright", shipped.DEFAULT_CONSTANTS]) as terminal:
        terminal.wait_for("joinDist")
        terminal.press(F9)
        terminal.wait_for("Seeds 1-200")
        terminal.press("roomProb=0,100", SHIFT_TAB, "1-4", "\t\t", "reach=1")
        terminal.wait_for("reach=1")
        assert re.search(r"Seeds 1-4 +Vary roomProb=0,100 +and reach=1 ", terminal.text)


@pytest.mark.parametrize(
    ("sheet", "words"), [("feud", "2 floors; mean"), ("guard", "No floor has")]
)
async def test_a_sweep_can_count_feuds(opened, sheet, words):
    async with opened(shipped.DUNGEONS / f"{sheet}.toml") as (_, pilot):
        await pilot.press("f3", "f9", "backspace", "f8", "shift+tab", *"1-2", "enter")
        await until(pilot, "Whether rivals trade blows")
        await pilot.press("down")
        await until(pilot, "Seconds until the first blow")
        await until(pilot, words)
