"""The state of a simulation. It imports none of the systems that act on it."""
