"""Simulates the monsters and the party, with no screen.

`state` holds the data, and knows none of the systems that act on it: `ai`, `roles`, `party`,
`movement` and `combat`. `creation` makes a world, and `step` calls the systems in turn.
"""
