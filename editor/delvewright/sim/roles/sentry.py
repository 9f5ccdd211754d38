"""A sentry holds a post, and raises an alarm when it sees a foe (rule N8).

It uses only the names that a plug-in has.
"""

import math
from collections.abc import Iterator

from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.sim.roles.homing import HomingRole
from delvewright.sim.roles.registry import register_role
from delvewright.sim.state.creature import Monster, State
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.state.role import RoleGroup
from delvewright.sim.state.signs import LegendEntry, Overlay, OverlayView, Sign
from delvewright.sim.state.world import World

# fmt: off
register_constants(Stage.BEHAVIOUR, "sentries",
    Constant("alarmRange", 30.0, 0, 1000, "m",
        "A sentry's alarm wakes and draws its faction from this far, walls or not."),
    order=45,
)
# fmt: on

ON_WATCH = Cause("keeps watch at its post, to rouse its faction within {alarmRange}")
RAISES_ALARM = Cause(
    "sees {0}, and raises an alarm that {1} hear within {alarmRange}", "alarm!", "alarm"
)
ANSWERS_ALARM = Cause("goes for {0}: {1} raised an alarm {2:.1f} m away, within {alarmRange}")
HOLDS_POST = Cause("holds its post, and leaves {0} to those within {alarmRange}")

_ALARM_EVERY = 600  # Steps between its alarms while a foe stays in sight.
_COLOUR = "#ff6b5e"


class Sentry(HomingRole):
    name = "sentry"
    home_name = "post"
    takes_stairs = False
    closes_in = False

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        self.alarm_step = -math.inf
        monster.why = Why(ON_WATCH)

    def idle_step(self, world: World) -> bool:
        if self.walk_home(world):
            return False
        self.monster.facing = self.home_facing
        world.set_state(self.monster, State.IDLE, Why(ON_WATCH))
        return True

    def why_not(self, world: World) -> Iterator[tuple[float, Why]]:
        if foe := self.monster.target:
            yield 0, Why(HOLDS_POST, (foe.label,))

    def raise_alarm(self, world: World) -> None:
        """Rouse its faction, if it has a foe in sight and has not just done so."""
        sentry = self.monster
        seen = (each for each in (sentry.feud, sentry.hunt) if each and each.in_sight)
        pursuit = next(seen, None)
        if not pursuit or world.clock < self.alarm_step + _ALARM_EVERY:
            return
        self.alarm_step = world.clock
        foe = pursuit.quarry
        reach = sentry.level.constants.alarmRange
        own = (other for other in sentry.level.living if other.faction == sentry.faction)
        hearers = [
            other for other in own if other is not sentry and other.distance_to(sentry) <= reach
        ]
        world.announce("alarm", sentry, foe, Why(RAISES_ALARM, (foe.label, len(hearers))))
        for hearer in hearers:
            facts = foe.label, sentry.label, hearer.distance_to(sentry)
            world.alert(hearer, foe, Why(ANSWERS_ALARM, facts))


class Sentries(RoleGroup):
    """Raises the alarms of a level's sentries."""

    def before_decisions(self, world: World) -> None:
        for monster in self.monsters:
            if isinstance(monster.role, Sentry) and monster.role.is_held:
                monster.role.raise_alarm(world)


def _alarms(view: OverlayView) -> Iterator[Sign]:
    """Yield each sentry's post and the reach of its alarm, which shows for a second when raised."""
    for monster in view.level.living:
        if isinstance(sentry := monster.role, Sentry):
            is_ringing = view.world.clock < sentry.alarm_step + 60
            if view.is_on or is_ringing or monster is view.watched:
                yield Sign(sentry.home, "∘", view.level.constants.alarmRange, _COLOUR)


_KEY = LegendEntry("alarmRange", "∘", _COLOUR, help="how far a sentry's alarm is heard")
_ALARMS = Overlay("alarms", "Alarms", (_KEY,), _alarms, order=65)
register_role(Sentry, _ALARMS, group=Sentries, letter="w", order=40)  # S is a simple mind.
