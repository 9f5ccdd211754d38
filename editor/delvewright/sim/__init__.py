"""Monsters in motion, with no screen in sight.

One `World` holds every floor. A step has four parts: the party obeys its orders; monsters decide
from where everyone stood when the step began; everyone moves; and all blows fall at once. So
nobody gains by coming first in a list. Each decision keeps its reason as data.

A monster that would only decide the same again settles, and costs nothing until `rounds` finds
cause to rouse it.
"""
