# TEMPORARY
from delvewright.sim.state.world import Level as Level
