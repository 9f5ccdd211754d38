"""Finds the next seed with a feud, and shows the moment before its first blow."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from delvewright.analysis.feuds import FEUD_SECONDS, USUAL_TRIES, Feud, find_feud, is_feud_blow
from delvewright.core.errors import InputError
from delvewright.sim.clock import stamp, steps
from delvewright.sim.state.world import Event
from delvewright.ui.widgets.dialogs import Prompter
from delvewright.workspace.live_dungeon import LiveDungeon

_STEPS_BEFORE_A_FEUD = steps(3)


def go_to_next_feud(
    dungeon: LiveDungeon, prompter: Prompter, on_found: Callable[[], object]
) -> None:
    playback = dungeon.playback
    number = dungeon.floor_number

    def build(outcome: Future[Feud | None]) -> None:
        if not (feud := outcome.result()):
            cause = f"None of the next {USUAL_TRIES} seeds has a feud here within {FEUD_SECONDS} s"
            raise InputError(f"{cause}. Try twoFactionRate = 1 and raidRate = 1.")
        on_found()
        dungeon.set_seed(feud.seed, then=partial(dungeon.control_play, hurry_to, feud))

    def hurry_to(feud: Feud) -> str:
        playback.go_to_next(is_first_blow, step_back_from)
        when = stamp(steps(feud.firstBlow))
        return f"Seed {feud.seed}: rivals here come to blows at {when}. Space plays."

    def is_first_blow(event: Event) -> bool:
        return event.floor == number and is_feud_blow(dungeon.world, event)

    def step_back_from(blow: Event) -> None:
        playback.go_to(blow.step - _STEPS_BEFORE_A_FEUD)
        dungeon.selected = blow.actor  # Until a blow falls, the camera would choose the party.

    dungeon.control_play(playback.pause)
    prompter.wait_for("Looking for a feud", partial(find_feud, dungeon.recipe, number), build)
