"""Sweeps report feuds, and the next seed with a feud has one when it is played."""

import pytest

import delvewright as dw
from delvewright.core import shipped
from delvewright.core.cancellation import Cancelled, is_wanted

FEUD = shipped.DUNGEONS / "feud.toml"
CROWDED = {"twoFactionRate": 1, "packsPerFloor": 60, "feudSight": 30, "raidRate": 1}


def first_blow(dungeon, seconds):
    simulation = dw.Simulation(dungeon)
    simulation.run(seconds)
    blows = (event for event in simulation.events if event.kind in ("hit", "evade"))
    return next((event.t for event in blows if "party" not in (event.actor, event.target)), None)


def small(seed=1, **constants):
    return dw.open_dungeon(seed=seed, size=(40, 30), constants=CROWDED | constants)


def test_a_sweep_counts_the_feuds_that_play_shows():
    [group] = dw.sweep(small(), range(1, 7), feuds=True, seconds=20)
    times = {seed: first_blow(small(seed), 20) for seed in range(1, 7)}
    with_feud = {seed: time for seed, time in times.items() if time is not None}
    assert 0 < len(with_feud) < 6
    assert group.stats["feuds"].mean == len(with_feud) / 6
    assert group.samples("firstBlow") == with_feud


def test_a_sweep_plays_nothing_unless_it_is_asked_to():
    assert "feuds" not in dw.sweep(small(), [1])[0].stats


def test_the_partys_fights_are_no_feud():
    [group] = dw.sweep(dw.open_dungeon(shipped.DUNGEONS / "guard.toml"), [1], feuds=True)
    assert group.stats["feuds"].mean == 0
    assert "firstBlow" not in group.stats


def test_a_deeper_floor_is_played_by_itself(write):
    hall = FEUD.read_text().partition("[[floor]]")[2]
    sheet = write("two.toml", f'format = 1\n[[floor]]\nmap = "#<.>#"\n[[floor]]{hall}')
    dungeon = dw.open_dungeon(sheet)
    assert dw.sweep(dungeon, [1], feuds=True)[0].stats["feuds"].mean == 0
    [group] = dw.sweep(dungeon, [1], floor=2, feuds=True)
    assert group.stats["firstBlow"].mean == first_blow(dungeon, 30)


def test_the_next_feud_is_the_first_after_this_seed():
    feud = dw.next_feud(small(2), seconds=5)
    assert first_blow(small(feud.seed), 5) == feud.firstBlow
    assert feud.seed > 2
    assert all(first_blow(small(seed), 5) is None for seed in range(3, feud.seed))


def test_with_one_faction_no_feud_is_found():
    shares = []
    assert dw.next_feud(small(twoFactionRate=0), tries=2, progress=shares.append) is None
    assert shares == [0.5, 1]


def test_the_search_stops_when_it_is_cancelled():
    dungeon = small()
    token = is_wanted.set(lambda: False)
    with pytest.raises(Cancelled):
        dw.next_feud(dungeon)
    is_wanted.reset(token)
