"""What sheets and floors need to know of each role. `sim.roles` holds the roles themselves."""

from collections.abc import Mapping
from typing import NamedTuple

from delvewright.core.registry import Registry

_OVERLAYS_OF_NO_ROLE = {"territory": 40, "sight": 50, "targets": 70}


class RoleTraits(NamedTuple):
    name: str
    letter: str
    walks_route: bool
    order: int
    overlays: Mapping[str, int]
    """The overlays that it draws, each with a number that orders it among all overlays."""


ROLES: Registry[RoleTraits] = Registry(
    "role", "delvewright.sim.roles", sort_key=lambda role: (role.order, role.name)
)


def walks_route(role: str | None) -> bool:
    return role is not None and role in ROLES and ROLES[role].walks_route


def overlay_names() -> list[str]:
    """Return the overlays that a sheet may ask for, in the order of their menu."""
    order = dict(_OVERLAYS_OF_NO_ROLE)
    for role in ROLES.values():
        order.update(role.overlays)
    return sorted(order, key=order.__getitem__)
