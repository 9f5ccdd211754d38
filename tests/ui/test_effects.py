"""Where creatures, bodies and the words of effects are drawn."""

import random

import pytest

from delvewright.core.geometry import Rect
from delvewright.sim.history.timeline import Timeline
from delvewright.ui.map.effects import free_cell
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.moment import MomentPainter
from delvewright.ui.map.tokens import ARROWS, BODY, bar, eighth_toward, glyph_of
from delvewright.ui.map.zoom import CLOSE_UP, HALF_BLOCKS, SQUARES, Zoom
from tests.scenes import hall, pack, scene

MORTAL = {"Imp": {"health": 12, "strength": 4}, "Orc": {"health": 12, "strength": 4}}


def melee(each=5, room=(7, 3)):
    imps = pack([2, 2], "guard", "Red", ["Imp"] * each)
    orcs = pack([5, 2], "guard", "Blue", ["Orc"] * each)
    return Timeline(scene(hall(*room), imps, orcs, species=MORTAL))


def picture_at(timeline, step, zoom=SQUARES):
    timeline.seek(step)
    level = timeline.world.levels[0]
    painter = MomentPainter()
    marks = Marks(painter.terrain(level), zoom)
    return painter.paint(timeline, level, marks, Rect(0, 0, 99, 99), None)


@pytest.mark.parametrize(
    ("taken", "cell"),
    [([], (8, 4)), ([(12, 4)], (8, 3)), ([(13, 4)], (8, 4)), ([(8, 4), (10, 3)], None)],
)
def test_words_rise_past_creatures_but_stay_near_their_owner(taken, cell):
    assert free_cell(taken, (10, 5), len("feud!"), (1, 2)) == cell


def test_only_an_unhurt_creature_has_a_full_bar():
    assert bar(1, 3) == ("━━━", "")
    assert bar(0.9, 3) == ("━━╸", "")
    assert bar(0.35, 3) == ("━", "┄┄")


@pytest.mark.parametrize("zoom", [SQUARES, CLOSE_UP, HALF_BLOCKS, Zoom(0, 3)])
def test_no_creature_or_body_is_hidden_in_a_melee(zoom):
    timeline = melee()
    for step in range(0, 1500, 23):
        marks, tokens, _ = picture_at(timeline, step, zoom)
        monsters = timeline.world.monsters
        assert len({tokens.cell_of[monster] for monster in monsters}) == 10
        for monster in monsters:
            sign = glyph_of(monster) if monster.alive else BODY
            assert marks.cell(*tokens.cell_of[monster])[0] == sign
    assert not all(monster.alive for monster in timeline.world.monsters)


def test_each_attacker_in_a_melee_points_at_its_victim():
    timeline = melee()
    timeline.seek(900)
    blows = [event for event in timeline.log if event.kind in ("hit", "evade")]
    assert len(blows) > 30
    for blow in blows:
        marks, tokens, _ = picture_at(timeline, blow.step)
        attacker, victim = map(timeline.world.creature, (blow.actor, blow.target))
        column, row = tokens.cell_of[attacker]
        if attacker.alive:
            arrow = ARROWS[eighth_toward((column, row), tokens.cell_of[victim])]
            assert marks.cell(column + 1, row)[0] == arrow


def test_a_moment_looks_the_same_however_it_was_reached():
    steps = range(0, 1200, 37)
    forward = melee()
    pictures = {step: picture_at(forward, step) for step in steps}
    assert any(picture.banner for picture in pictures.values())
    for step in random.Random(1).sample(steps, len(steps)):
        again = picture_at(forward, step)
        assert again.marks.rows == pictures[step].marks.rows
        assert again.banner == pictures[step].banner
