"""Makes up constants for property tests, and checks what every floor must hold."""

from hypothesis import strategies as st

from delvewright.core import terrain
from delvewright.core.constants.table import DEFAULTS, Stage
from delvewright.core.grid import Mask
from delvewright.dungeon.layouts.registry import constants_for


def values_of(constant):
    if constant.choices:
        return st.sampled_from(list(constant.choices()))
    number = st.integers(int(constant.low), int(min(constant.high, 900)))
    if isinstance(constant.default, float):
        return st.floats(constant.low, constant.high)
    if isinstance(constant.default, tuple):
        return st.lists(number, min_size=1, max_size=4)
    return number


def any_constants(layout):
    """Return a strategy for any values in range of the constants that shape a layout's floors."""
    offered = constants_for(DEFAULTS.with_values({"layout": layout}))
    shaping = {each.name: values_of(each) for each in offered if each.stage != Stage.BEHAVIOUR}
    del shaping["layout"]
    return st.fixed_dictionaries({"layout": st.just(layout)}, optional=shaping)


def assert_all_can_be_reached(floor):
    """The party can reach every square, and every key with no other key."""
    up = floor.find(terrain.UP_STAIRS)
    reached = set(floor.passable.reachable_from(up))
    is_whole = len(reached) == floor.walkable.sum()
    assert is_whole or any("sealed" in text for text in floor.warnings)
    assert floor.find(terrain.DOWN_STAIRS) in reached
    assert all(room.squares <= reached for room in floor.rooms)
    unlocked = set(Mask(floor.rows, terrain.OPEN + terrain.DOOR).reachable_from(up))
    assert set(floor.key_of_door) == set(floor.find_all(terrain.LOCKED_DOOR))
    assert set(floor.key_of_door.values()) <= unlocked & set(floor.find_all(terrain.KEY))
