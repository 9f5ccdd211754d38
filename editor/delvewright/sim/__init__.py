"""Monsters in motion, with no screen in sight.

One `World` holds every floor. A step has four parts: the party obeys its orders; every monster
decides from where everyone stood when the step began; everyone moves; and all blows fall at once.
So nobody gains by coming first in a list. Each decision keeps its reason as data.
"""
