"""An ambusher lies in wait, and lets the party come close before it hunts."""

import delvewright as dw

RANGE = dw.Constant("ambushRange", 6.0, 0, 100, "m", "How near an ambusher lets the party come.")
dw.register_constants(dw.Stage.BEHAVIOUR, "ambushers", RANGE)

LURKS = dw.Cause("lies in wait until the party is within {ambushRange}", cry="hides")


class Ambusher(dw.HomingRole):
    name = "ambusher"
    home_name = "hiding place"
    ignoring_party = dw.Cause("{0} is {1:.1f} m away, beyond {ambushRange}")

    def __init__(self, monster):
        super().__init__(monster)
        self.notices_party = False
        monster.why = dw.Why(LURKS)

    def idle_step(self, world):
        if world.party:
            distance = self.monster.distance_to(world.party)
            self.notices_party = distance <= world.constants.ambushRange
        if self.walk_home(world):
            return False
        world.set_state(self.monster, dw.State.IDLE, dw.Why(LURKS))
        return True


def ambushes(view):
    for monster in view.level.living:
        if view.is_on and isinstance(monster.role, Ambusher):
            yield dw.Sign(monster.role.home, "◊", colour="#ff6b5e")
            yield dw.Sign(monster.role.home, "", view.world.constants.ambushRange, "#ff6b5e")


KEY = dw.LegendEntry("ambush", "◊", "#ff6b5e", help="where an ambusher hides")
dw.register_role(Ambusher, dw.Overlay("ambushes", "Ambushes", (KEY,), ambushes))
