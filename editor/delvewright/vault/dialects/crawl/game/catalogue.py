"""Defines what is read from a game's source or data files, in a form that can be cached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from delvewright.vault.dialects.crawl.places import Branch

STRICT_ABOUT_ITEMS = "Error parsing '%s':"
"""Only a loader that refuses any bad item of a slot has this message."""
LAND = "land"
WATER = "deep water"
SHALLOWS = "shallow water"
LAVA = "lava"
WALL = "wall"


class Monster(NamedTuple):
    """Holds the facts of a monster. An install gives only the first two."""

    name: str
    is_unique: bool = False
    habitat: tuple[str, ...] | None = None
    uses_items: bool | None = None
    can_be_placed: bool = True
    glyph: str | None = None
    colour: str | None = None
    hit_dice: int | None = None
    experience: int | None = None
    constant: str = ""
    """What the game's source calls it, without `MONS_`."""


Rank = Sequence[tuple[str, int]]
"""The monsters that one follower may be, with weights."""


class Followers(NamedTuple):
    least: int
    most: int
    ranks: Sequence[Rank]
    """One for each follower in turn. The last is for all the rest."""


class Band(NamedTuple):
    one_in: int = 1
    least_depth: int = 1
    choices: Sequence[Followers] = ()


@dataclass(frozen=True)
class Catalogue:
    names: Mapping[str, list[str]]
    """The names of each kind for which the files have a list."""
    monsters: Mapping[str, Monster]
    """By the name in lower case."""
    branches: list[Branch]
    words: str
    """The pieces of text in the game's loader or its program, one on each line, in their order."""
    functions: list[str] = field(default_factory=list)
    """What its program gives to Lua, such as `you.god`."""
    item_classes: Mapping[str, str] = field(default_factory=dict)
    """Whether each item that takes an ego is a "weapon", "armour" or a "missile"."""
    egos: Mapping[str, list[str]] = field(default_factory=dict)
    """The egos of each of those classes."""
    bands: Mapping[str, Band] = field(default_factory=dict)
    """By their leaders' names. The band of a monster that is not here is not known."""
    masks_closets: bool = False
    forgives_items: bool = False
    """Whether it loads a slot with a bad item, so long as the last choice is good."""

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Catalogue":
        """Make a catalogue of its own fields, as JSON gives them back."""
        monsters = {name: Monster(*_tupled(facts)) for name, facts in plain["monsters"].items()}
        branches = [Branch(*_tupled(branch)) for branch in plain["branches"]]
        bands = {
            leader: Band(one_in, least_depth, [Followers(*each) for each in choices])
            for leader, (one_in, least_depth, choices) in plain["bands"].items()
        }
        return replace(cls(**plain), monsters=monsters, branches=branches, bands=bands)


def _tupled(values: list[Any]) -> list[Any]:
    return [tuple(value) if isinstance(value, list) else value for value in values]
