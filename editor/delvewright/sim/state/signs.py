# TEMPORARY
from delvewright.sim.state.role import LegendEntry as LegendEntry
from delvewright.sim.state.role import Overlay as Overlay
from delvewright.sim.state.role import RoomTint as RoomTint
from delvewright.sim.state.role import Sign as Sign
