# TEMPORARY
from delvewright.sim.history.timeline import Snapshot as Snapshot
