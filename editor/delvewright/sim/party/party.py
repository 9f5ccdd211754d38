# TEMPORARY
from delvewright.sim.state.party import Party

__all__ = ["Party"]
