"""One way that a vault's header can come out. A vault with no Lua has only one."""

from typing import NamedTuple

from delvewright.vault.dialects.base import Facts
from delvewright.vault.dialects.crawl.syntax import Directive
from delvewright.vault.script import Script


class Fault(NamedTuple):
    """What stopped a map's Lua, or what it passed to the game in vain."""

    rule: str
    line: int
    """The vault's own, from 0."""
    message: str


class Variant(NamedTuple):
    rows: tuple[str, ...]
    script: Script
    facts: Facts
    header: tuple[Directive, ...] = ()
    """The directives that its Lua reached or called."""
    is_complete: bool = True
    """Whether all its Lua ran, and knew all that it asked."""
    unknown: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    asks: frozenset[str] = frozenset()
    """What its Lua depends on, of "dice" and "place"."""
    is_capped: bool = False


class Outcome(NamedTuple):
    seed: int
    variant: Variant
    script_seed: int
    """Another than the roll's, if `validate` refused the first tries."""
