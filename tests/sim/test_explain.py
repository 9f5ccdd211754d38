"""Why a monster does not act, and what it waits for."""

import pytest

from delvewright.core.constants.table import CONSTANT_TABLE, DEFAULTS
from delvewright.sim import explain
from delvewright.sim.explain import timers, why_not
from delvewright.sim.roles import guard, lair, patrol
from delvewright.sim.state import reasons
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.step import step
from tests.scenes import hall, pack, party, run, scene

WALLED = "#######\n#..#..#\n#######"
MEAT = pack((1, 1), None, "Meat")
LINE = pack((5, 1), None, "Line")


def why_not_texts(world):
    return [why.text(world.constants) for why in why_not(world, run(world, 0.5).monsters[0])]


@pytest.mark.parametrize(
    ("world", "expected"),
    [
        (
            scene(hall(9), MEAT, pack((6, 1), None, "Line")),
            "Dummy 2.1 is 15.0 m away, beyond feudSight 14",
        ),
        (scene(WALLED, MEAT, LINE), "12.0 m away, within feudSight 14, but behind something solid"),
        (scene(hall(9), MEAT, LINE, friends=[["Meat", "Line"]]), "makes their factions friends"),
        (scene(hall(9), pack((1, 1)), LINE), "with no faction it feuds with nobody"),
        (scene(hall(9), pack((1, 1), "lair", "Meat"), LINE), "asleep it notices nothing"),
        (scene(hall(9), MEAT, party=party((9, 1))), "24.0 m away, beyond its notice of 20 m"),
        (scene(WALLED, MEAT, party=party((5, 1))), "within its notice, but behind something solid"),
        (scene(hall(9), pack((1, 1), "lair"), party=party((2, 1))), "has not set foot in its room"),
        (scene(hall(9), MEAT, LINE, party=party((2, 1))), "in a feud only a hit begins a hunt"),
        (scene(hall(9), MEAT, LINE), "the gap to Dummy 2.1 is 7.5 m, beyond reach 1"),
        (
            scene(hall(9), pack((1, 1), "guard"), party=party((6, 1))),
            "1.5 m from its post, still within guardLeash 12",
        ),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_it_says_why_not_with_the_real_numbers(world, expected):
    assert any(expected in text for text in why_not_texts(world))


def test_a_timer_counts_down_to_what_then_happens():
    world = run(scene(hall(3), pack((1, 1), "patrol", route=[(2, 1)])), 4)
    monster = world.monsters[0]
    [timer] = timers(world, monster)
    assert timer.constants == ["patrolRest"]
    assert run(world, 4 + timer.facts[0] - 1 / 60).monsters[0].state == "resting"
    step(world)
    assert monster.state == "patrolling"


@pytest.mark.parametrize("module", [explain, guard, lair, patrol, reasons])
def test_every_cause_names_only_real_constants(module):
    causes = [value for value in vars(module).values() if isinstance(value, Cause)]
    named = {name for cause in causes for name in Why(cause).constants}
    assert named
    assert named <= CONSTANT_TABLE.keys()


def test_a_fact_that_reads_like_a_constant_is_not_taken_for_one():
    why = Why(reasons.SEES_RIVAL, ("reach 2.1", 3))
    assert [name for _, name in why.parts(DEFAULTS) if name] == ["feudSight"]
