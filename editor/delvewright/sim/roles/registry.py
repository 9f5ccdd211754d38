"""Keeps the roles that modules have registered."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.registry import Registry
from delvewright.dungeon import roles
from delvewright.sim.state.role import Role, RoleGroup
from delvewright.sim.state.signs import Overlay


class RoleEntry(NamedTuple):
    role: type[Role]
    group: type[RoleGroup]
    overlays: Sequence[Overlay]
    order: int


ROLE_ENTRIES: Registry[RoleEntry] = Registry(
    "role", "delvewright.sim.roles", sort_key=lambda entry: (entry.order, entry.role.name)
)


def register_role(
    role: type[Role],
    *overlays: Overlay,
    group: type[RoleGroup] = RoleGroup,
    letter: str | None = None,
    walks_route: bool = False,
    order: int = 100,
) -> None:
    """Add a role, which sheets can then name. Its letter is the first of its name by default."""
    name = getattr(role, "name", None)
    if not (isinstance(name, str) and issubclass(role, Role)) or name in ("", "none"):
        raise InputError(f"a role must be a subclass of Role with a name of its own, not {role!r}")
    letter = letter or name[0]
    if not re.fullmatch("[a-z]", letter):
        raise InputError(f"the letter of the role {name} must be one of a to z, not {letter!r}")
    orders = {overlay.name: overlay.order for overlay in overlays}
    roles.ROLES.add(name, roles.RoleTraits(name, letter, walks_route, order, orders))
    ROLE_ENTRIES.add(name, RoleEntry(role, group, overlays, order))
