"""Why a monster does what it does: data first, and text only when someone looks."""

import re
from enum import Enum
from typing import NamedTuple

from delvewright.core.constants import Constants, spelled

_CONSTANT = re.compile(r"\{([a-z]\w+)\}")


class Cause(Enum):
    """A numbered gap is a fact of the moment. A named gap is a constant that decided."""

    NOTHING_SEEN = "stands still: it has no role, and does not see the party"
    SEES_PARTY = "hunts the party, seen at {0:.1f} m, within its notice of {1:g} m"
    HIT_BY_PARTY = "hunts the party, which hit it"
    LOST_SIGHT = "hunts where it last saw the party, for up to {forgetAfter} s"
    PARTY_NEARER = "keeps hunting the party, which is nearer than its foe, {0}"
    FORGOT_PARTY = "gave up: no sight of the party for {forgetAfter} s"
    PARTY_DEAD = "has nothing to hunt: the party is dead"

    SEES_RIVAL = "feuds with {0}, seen at {1:.1f} m, within {feudSight}"
    HIT_BY_RIVAL = "feuds with {0}, who hit it"
    FOE_DEAD = "is done feuding: {0} is dead"
    FOE_TOO_FAR = "let {0} go at {1:.1f} m, beyond {feudKeep}"
    FORGOT_FOE = "let {0} go: out of sight for {forgetAfter} s"

    AT_POST = "stands at its post"
    HEARS_PARTY = "turns toward the party, unseen at {0:.1f} m, within its notice of {1:g} m"
    HEARS_FIGHT = "turns toward the noise of {0} at {1:.1f} m, within {noiseRange}"
    LEASH = "gave up {0:.1f} m from its post, at {guardLeash}"
    LEASH_IN_FEUD = "gave up the feud {0:.1f} m from its post, at {guardLeash}, with {leashInFeud}"

    AWAITS_TURN = "waits its turn to set out, {patrolStagger} s after the one before"
    WALKS_OUT = "walks its route outward at {patrolPace} of its slowest member's pace"
    WALKS_BACK = "walks its route back at {patrolPace} of its slowest member's pace"
    AWAITS_OTHERS = "waits at the end of its route for the others, {patrolGap} m apart"
    RESTS = "rests at the end of its route for {patrolRest} s"
    NO_ROUTE = "stands: its patrol has nowhere to go"

    SLEEPS = "sleeps until the party enters, or a blow falls within {lairWakeRange}"
    SLEEPS_AGAIN = "fell asleep again after {lairSleepAfter} s of quiet"
    WOKEN_BY_PARTY = "woke: the party set foot in its room"
    WOKEN_BY_BLOW = "woke: {0} attacked {1:.1f} m away, within {lairWakeRange}"
    WOKEN_BY_HIT = "woke: {0} hit it"
    AT_HOME = "is at home, and sleeps again after {lairSleepAfter} s of quiet"

    KILLED = "was killed by {0}"


class Why(NamedTuple):
    cause: Cause
    facts: tuple[float | str, ...] = ()

    @property
    def constants(self) -> list[str]:
        return _CONSTANT.findall(self.cause.value)

    def text(self, constants: Constants) -> str:
        """A sentence without its subject."""
        named = {name: f"{name} {spelled(getattr(constants, name))}" for name in self.constants}
        return self.cause.value.format(*self.facts, **named)
