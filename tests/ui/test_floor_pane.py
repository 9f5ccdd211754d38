import pytest

from delvewright.analysis.feuds import is_feud_blow
from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.sim import records
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.roles import guard, lair
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.step import run_to
from delvewright.ui.map.tokens import HURT_FACINGS
from delvewright.ui.map.zoom import CLOSE_UP, HALF_BLOCKS, SQUARES
from delvewright.ui.panes.floor.director import Director
from delvewright.ui.panes.floor.inspector import CreatureReport
from tests.screens import shown, until, wait_for, where

GATE, FEUD, GUARD, LAIR, DELVE = (
    shipped.DUNGEONS / f"{name}.toml" for name in ("toll_gate", "feud", "guard", "lair", "delve")
)
WIDE = (200, 55)


def the_map(app):
    view = app.floor_pane.view
    view.refresh()
    return view.render_lines(view.size.region)


def map_text(app):
    return "\n".join(line.text for line in the_map(app))


def go_to(app, wanted, later=0):
    app.workspace.dungeon.playback.timeline.seek(3000)
    step = next(
        event.step for event in app.workspace.dungeon.playback.timeline.log if wanted(event)
    )
    app.workspace.dungeon.control_play(app.workspace.dungeon.playback.go_to, step + later)


async def test_glyph_faction_facing_sleep_and_hurt_show_without_colour(opened):
    async with opened(GATE, size=(120, 36)) as (app, pilot):
        for token in ("p‹", "bˆ", "a›", "sᶻ", "@›"):  # noqa: RUF001
            assert token in map_text(app)
        segments = (segment for line in the_map(app) for segment in line)
        underlined = {segment.text for segment in segments if segment.style.underline}
        line = [each for each in app.workspace.dungeon.world.monsters if each.faction == "Line"]
        assert underlined == {monster.species.letter for monster in line}
        await pilot.press("g")
        assert "Lᶻ" in map_text(app)
        go_to(app, lambda event: event.damage, 45)
        assert set(HURT_FACINGS) & set(map_text(app))


async def test_it_opens_paused_then_steps_plays_and_pauses(opened):
    async with opened(GATE) as (app, pilot):
        await pilot.press(".", ".", ".", ",", ">", "}", "}", "{")
        await until(pilot, "0:11.03")
        await pilot.press(*"++++", "space")
        await until(pilot, "kills")
        await pilot.press("space")
        stopped = app.workspace.dungeon.world.clock
        await pilot.pause(0.2)
        assert app.workspace.dungeon.world.clock == stopped
        await pilot.press("r")
        assert app.workspace.dungeon.world.clock == 0
        await pilot.press("end")
        assert app.workspace.dungeon.world.clock >= stopped


async def test_the_controls_work_by_mouse_and_a_click_asks_why_and_why_not(opened):
    async with opened(GATE, size=(110, 30)) as (app, pilot):
        await pilot.click("#step")
        await pilot.click("#speed")
        await pilot.click(offset=where(app, "2 times"))
        await pilot.click("#step")
        assert app.workspace.dungeon.world.clock == 2
        assert app.workspace.dungeon.playback.speed == 2
        await pilot.click(offset=where(app, "sᶻ"))
        assert "Serpent 4.1" in shown(app)
        assert "lairWakeRange 15" in shown(app)
        await pilot.click("#why")
        assert "beyond feudSight 14" in shown(app)
        assert "strength" in shown(app)


@pytest.mark.parametrize("size", [(80, 24), WIDE, (30, 14)])
async def test_every_zoom_shows_the_chosen_creature(opened, size):
    async with opened(DELVE, size=size) as (app, pilot):
        await pilot.press("n")
        zooms = set()
        for _ in range(4):
            await pilot.press("z")
            await pilot.pause()
            zooms.add(app.floor_pane.view.zoom)
            assert "@" in map_text(app)
        assert {HALF_BLOCKS, SQUARES, CLOSE_UP} <= zooms
        farthest = min(zooms, key=lambda zoom: (zoom.rows, -zoom.shrink))
        floor = app.workspace.dungeon.level.floor
        assert farthest.shows_whole((floor.width, floor.height), app.floor_pane.view.size)


@pytest.mark.parametrize(
    ("sheet", "wanted", "later", "sign"),
    [
        (FEUD, lambda event: event.damage, 20, "-"),
        (FEUD, lambda event: event.kind == "death", 2, "╲"),
        (FEUD, lambda event: event.kind == "death", 900, "†"),
        (LAIR, lambda event: event.cause == lair.WOKEN_BY_PARTY, 10, "wakes!"),
        (GUARD, lambda event: event.cause == guard.LEASH, 10, "turns back"),
    ],
)
async def test_what_happens_is_shown_on_the_map(opened, sheet, wanted, later, sign):
    async with opened(sheet, size=WIDE) as (app, _):
        assert sign not in map_text(app)
        go_to(app, wanted, later)
        assert sign in map_text(app)


async def test_each_overlay_changes_the_map_and_has_its_key(opened):
    keys = ("leash", "route", "lair room", "territory", "feudSight", "noiseRange", "", "target")
    async with opened(GATE, size=WIDE) as (app, pilot):
        app.floor_pane.painter.overlays.clear()
        app.workspace.dungeon.selected = "2.3"
        go_to(app, lambda event: event.details.get("shot"), 40)
        plain = the_map(app)
        for number, key in enumerate(keys, 1):
            if not key:  # There is no sentry here to raise an alarm.
                continue
            await pilot.press("o", str(number))
            assert the_map(app) != plain, key
            assert f"{key}  " in shown(app).split("\n")[app.floor_pane.view.region.bottom]
            await pilot.press("o", str(number))
            assert the_map(app) == plain


async def test_the_log_is_filtered_and_events_and_lines_are_gone_to(opened):
    async with opened(FEUD, size=WIDE) as (app, pilot):
        log = app.floor_pane.log_lines
        await pilot.press("l", "5", "e")
        await until(pilot, " kills ")
        first = app.workspace.dungeon.world.clock
        await pilot.press("e")
        await until(pilot, "▶ Play")
        assert [line.event.kind for line in log.items] == ["death"] * 2
        await pilot.click(offset=where(app, " kills "))
        assert app.workspace.dungeon.world.clock == first
        await pilot.press("l", "2", "l", "c", "tab", "tab", "home")
        assert log.filter.creature == "1.1"
        assert all("1.1" in (line.event.actor, line.event.target) for line in log.items)
        assert app.workspace.dungeon.world.clock == log.items[log.cursor].step < first


async def test_the_log_keeps_up_with_a_jump(opened):
    async with opened(FEUD) as (app, pilot):
        await pilot.press("}", "}")
        await until(pilot, "0:20.00")
        await until(pilot, app.floor_pane.log_lines.items[-1].text[:60])


async def test_the_timeline_marks_deaths_and_a_click_on_one_goes_exactly_there(opened):
    async with opened(FEUD, size=WIDE) as (app, pilot):
        go_to(app, lambda event: True)
        await pilot.pause()
        column = app.query_one("Scrubber").render_line(0).text.index("†")
        await pilot.click("Scrubber", offset=(column, 0))
        assert "death" in {
            event.kind for event in app.workspace.dungeon.playback.timeline.recent(1)
        }


async def test_a_key_goes_to_the_constant_and_the_same_moment_is_played_again(opened):
    async with opened(GUARD) as (app, pilot):
        await pilot.press("}")
        await until(pilot, "0:10.00")
        await pilot.press("n", "n")
        await until(pilot, "gave up 12.0 m")
        await pilot.press("c", "backspace", "backspace", "6")
        await until(pilot, "Played again to 0:10.0")
        straight = load_recipe(GUARD, settings=["guardLeash=6"])[0].create_world()
        run_to(straight, 600)
        while app.workspace.dungeon.world.constants.guardLeash != 6:
            await pilot.pause(0.05)
        assert records.frame(app.workspace.dungeon.world) == records.frame(straight)
        assert app.workspace.dungeon.selected == "1.1"
        assert app.floor_pane.region.area


async def test_the_next_seed_is_another_floor_and_another_floor_can_be_seen(opened):
    async with opened(DELVE) as (app, pilot):
        before = app.workspace.dungeon.level.floor
        await pilot.press("]", "pagedown")
        await until(pilot, f"Seed {before.seed + 1} Floor 2 of 3")
        assert app.workspace.dungeon.world.dungeon.floors[0].rows != before.rows


def test_left_alone_the_camera_is_there_for_every_kill_of_the_tour():
    timeline = Timeline(load_recipe(shipped.TOUR)[0].create_world())
    director = Director()
    states = set()
    kills = 0
    for step in range(1, 20 * 60):
        timeline.seek(step)
        subject = director.subject(timeline, timeline.world.levels[0])
        states.add(getattr(subject, "state", None))
        for event in timeline.recent(1):
            if event.kind == "death":
                kills += 1
                assert subject.distance_to(timeline.world.creature(event.actor)) < 15
    assert kills >= 3
    assert {"hunting", "feuding"} <= states


async def test_panning_frees_the_camera_until_follow_is_clicked(opened):
    async with opened() as (app, pilot):
        await pilot.press("z", *["up"] * 3)
        assert "@" not in map_text(app)
        await pilot.click(offset=where(app, "Follow"))
        assert "@" in map_text(app)


async def test_the_tour_is_chosen_from_a_menu_that_says_what_to_watch_for(opened):
    async with opened() as (app, pilot):
        await pilot.press("t", "down", "down")
        assert "Sleepers notice nothing" in shown(app)
        await pilot.press("enter")
        await until(pilot, "sleeps")


async def test_a_moment_is_saved_as_a_scene_that_opens_there(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened(FEUD) as (app, pilot):
        go_to(app, lambda event: event.kind == "death")
        now = app.workspace.dungeon.world.clock
        await pilot.press("S", "enter")
    async with opened(tmp_path / "scene.toml") as (app, pilot):
        await pilot.press(".", "r")
        assert app.workspace.dungeon.world.clock == now
        assert len(app.workspace.dungeon.level.living) == 8


async def test_balance_tells_the_rates_and_opens_a_run_by_its_dice_seed(opened):
    async with opened(FEUD) as (app, pilot):
        await pilot.press("plus", "plus", "b", *"reach=1,2", "shift+tab", "shift+tab", "6", "enter")
        await until(pilot, "reach=2  6 runs")
        assert "Survivors of a win" in shown(app)
        await pilot.press("end")
        last = app.screen._list.items[-1].run
        await pilot.press("enter")
        await until(pilot, "Pause")
        assert " 1x " in shown(app)
        assert f"dice seed {last.dice_seed}" in shown(app)
        app.workspace.dungeon.playback.timeline.seek(3000)
        world = app.workspace.dungeon.world
        assert world.dice_seed == last.dice_seed
        assert world.constants.reach == 2
        assert {last.winner: len(app.workspace.dungeon.level.living)} == last.survivors


@pytest.mark.parametrize("mode", ["1", "2"], ids=["watching", "playing the party"])
async def test_the_next_feud_is_in_view_though_the_party_is_far_off(opened, mode):
    async with opened() as (app, pilot):
        workspace = app.workspace
        await pilot.press(mode, "f")
        await wait_for(pilot, lambda: workspace.dungeon.selected)
        await until(pilot, "rivals here come to blows at")
        log = workspace.dungeon.playback.timeline.log
        blow = next(event for event in log if is_feud_blow(workspace.dungeon.world, event))
        assert workspace.dungeon.world.clock == blow.step - 180
        in_view = {creature.id for creature in app.floor_pane.painter.tokens.cell_of}
        assert blow.actor in in_view
        assert "party" not in in_view


async def test_a_menu_opens_under_the_button_that_was_clicked(opened):
    async with opened(size=(200, 55)) as (app, pilot):
        await pilot.click("#overlays")
        await until(pilot, "Show on the floor")
        button = app.floor_pane.query_one("#overlays").region
        assert app.screen.query_one("#menu").region.offset == (button.x, button.bottom)
        assert shown(app).startswith(" F2 Vault")


def test_a_report_has_the_value_of_each_number_that_it_names():
    world = load_recipe(GUARD)[0].create_world()
    guard = world.monsters[0]
    guard.why = Why(Cause("sees within its {} and {guardLeash} m"), (guard.stat("notice"),))
    numbers = CreatureReport(world, guard).numbers
    assert float(numbers[f"{guard.name}.notice"]) == guard.species.notice
    assert float(numbers["guardLeash"]) == world.constants.guardLeash
