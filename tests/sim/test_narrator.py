"""The story is a small part of the log, and says how each feud ends."""

from delvewright.sim.history.narrator import as_told
from delvewright.sim.history.timeline import Timeline
from tests.scenes import hall, pack, run, scene, without_narration

KINDS = {"Giant": {"health": 90, "strength": 9}, "Rat": {"health": 6}}


def giants_and_rats(**rat):
    giants = pack([2, 2], "guard", "Big", ["Giant"] * 2)
    rats = pack([5, 2], "guard", "Small", ["Rat"] * 3)
    return scene(hall(40, 3), giants, rats, species=KINDS | {"Rat": KINDS["Rat"] | rat})


def story_of(world, seconds=40):
    timeline = Timeline(world)
    timeline.seek(60 * seconds)
    return [as_told(timeline.world, event) for event in timeline.log if event.is_news]


def test_the_story_tells_a_packs_sighting_once_then_each_kill_and_the_outcome():
    story = story_of(giants_and_rats())
    assert sum("feuds with" in line for line in story) == 2
    killed = sorted(line.partition(" kills ")[2] for line in story if " kills " in line)
    assert killed == ["Rat 2.1.", "Rat 2.2.", "Rat 2.3."]
    assert story[-1] == "Victory for Big. Left from this fight: Big 2 of 2, Small 0 of 3."
    assert len(story) == 6


def test_those_who_flee_have_lost():
    story = story_of(giants_and_rats(health=40, fleeBelow=0.9, pace=9))
    assert any("flees" in line for line in story)
    assert next(line for line in story if "Left from" in line).startswith("Victory for Big.")


def test_a_patrols_rounds_are_no_news():
    world = scene(hall(9), pack([1, 1], "patrol", route=[[8, 1]]))
    assert story_of(world) == []
    assert run(scene(hall(9), pack([1, 1], "patrol", route=[[8, 1]])), 40).events


def test_the_narrator_changes_no_history():
    timeline = Timeline(giants_and_rats())
    timeline.seek(60 * 20)
    assert without_narration(timeline.log) == run(giants_and_rats(), 20).events
