"""Why a monster does what it does: data first, and text only when someone looks."""

import re
from enum import Enum
from typing import NamedTuple

from delvewright.core.constants.table import Constants, format_value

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
    SENSES_PARTY = "closes in on the party, {0:.1f} squares away, within {simpleChaseRange}"
    WANDERS = "moves at random: the party is not within {simpleChaseRange}"
    FOLLOWS_TO_STAIRS = (
        "follows the party, which took the stairs {0:.1f} m away, within {followRange}"
    )
    CAME_BY_STAIRS = "hunts the party, which it followed by the stairs from within {followRange}"
    DOZES = "is frozen: it is idle, and the party is beyond {dozeRange}"
    RESUMED = "was away when this scene was saved"

    FOLLOWS_PARTY = "follows the party, which raised it"
    LOST_PARTY = "waits: the party that raised it is gone"
    DEFENDS = "fights {0}, which goes for {1}"
    HIT_BY_ALLY = "fights {0} before all else: that raised ally hit it"

    SEES_RIVAL = "feuds with {0}, seen at {1:.1f} m, within {feudSight}"
    HIT_BY_RIVAL = "feuds with {0}, who hit it"
    FOE_DEAD = "is done feuding: {0} is dead"
    FOE_GONE = "is done feuding: {0} has left the floor"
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
    POISONED = "died of poison, at a point each {poisonEvery} s"
    FOUND_DEAD = "was dead when this scene was saved"

    # Timers, as whole phrases.
    NEXT_ATTACK = "attacks again in {0:.1f} s ({attackEvery})"
    POISON_ENDS = "poisoned for {0:.1f} s more ({poisonSeconds}, {poisonEvery})"
    POISON_LASTS = "poisoned until it heals ({poisonEvery})"
    FORGETS_IN = "gives up in {0:.1f} s ({forgetAfter})"
    ARRIVES_IN = "reaches the other floor in {0:.1f} s"
    SETS_OUT_IN = "sets out in {0:.1f} s ({patrolStagger})"
    TURNS_IN = "turns round in {0:.1f} s ({patrolRest})"
    SLEEPS_IN = "sleeps again in {0:.1f} s ({lairSleepAfter})"

    # Why not, as whole sentences.
    OUT_OF_REACH = "the gap to {0} is {1:.1f} m, beyond {reach}"
    OUT_OF_RANGE = "{0} is {1:.1f} m away, beyond its range of {2:g} m"
    NO_LINE_TO_STRIKE = "something solid keeps it from attacking {0}"
    WITHIN_LEASH = "it is {0:.1f} m from its post, still within {guardLeash}"
    FEUD_OUTRANKS_LEASH = "{0:.1f} m out, a feud draws it past {guardLeash}, with {leashInFeud}"
    NOISE_TOO_FAR = "the noise of {0} is {1:.1f} m away, beyond {noiseRange}"
    FIGHT_TOO_FAR = "{0} fights {1:.1f} m away, beyond {lairWakeRange}"
    NO_BLOW_YET = "{0} is {1:.1f} m away, within {lairWakeRange}, but has not attacked there"
    NO_FACTION = "{0} is {1:.1f} m away, but with no faction it feuds with nobody"
    FRIENDS = "{0} is {1:.1f} m away, but the sheet makes their factions friends"
    RIVAL_TOO_FAR = "{0} is {1:.1f} m away, beyond {feudSight}"
    RIVAL_HIDDEN = "{0} is {1:.1f} m away, within {feudSight}, but behind something solid"
    SLEEPS_THROUGH = "{0} is in plain sight at {1:.1f} m, but asleep it notices nothing"
    NEXT_SCAN = "{0} is in sight at {1:.1f} m, but it looks only each {feudScanSteps}"
    HOMEWARD = "{0} is in sight at {1:.1f} m, but on its way home it pays no heed"
    PARTY_ELSEWHERE = "the party is on floor {0}"
    PARTY_OUTSIDE = "{0} is {1:.1f} m away, but has not set foot in its room"
    PARTY_TOO_FAR = "{0} is {1:.1f} m away, beyond its notice of {2:g} m"
    PARTY_BEYOND_SIMPLE = "the party is {0:.1f} squares away, beyond {simpleChaseRange}"
    PARTY_HIDDEN = "{0} is {1:.1f} m away, within its notice, but behind something solid"
    BUSY_FEUDING = "{0} is in sight at {1:.1f} m, but in a feud only a hit begins a hunt"
    FOE_NEARER = "it hunts {0} too, but at {1:.1f} m that is farther than its foe"


class Why(NamedTuple):
    cause: Cause
    facts: tuple[float | str, ...] = ()

    @property
    def constants(self) -> list[str]:
        return _CONSTANT.findall(self.cause.value)

    def text(self, constants: Constants) -> str:
        """For a state, a sentence without its subject."""
        named = {
            name: f"{name} {format_value(getattr(constants, name))}" for name in self.constants
        }
        return self.cause.value.format(*self.facts, **named)


SEES_PARTY = Cause.SEES_PARTY
SEES_RIVAL = Cause.SEES_RIVAL
FORGOT_PARTY = Cause.FORGOT_PARTY
KILLED = Cause.KILLED
