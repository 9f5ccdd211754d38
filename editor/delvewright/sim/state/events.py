# TEMPORARY
from delvewright.sim.state.world import Event as Event
from delvewright.sim.state.world import EventKind as EventKind
