"""The state of the party."""

from delvewright.sim.party.party import Party

__all__ = ["Party"]
