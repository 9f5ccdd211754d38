# TEMPORARY
from delvewright.sim.state.creature import Party as Party
