"""Keeps the dialects, roles, layouts, lint rules and constants that modules have registered.

A registry is filled when it is first read: it imports every module of its built-in packages, then
every installed plug-in. Each of those registers what it defines as it is imported.
"""

import pkgutil
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from delvewright.core.errors import InputError

T = TypeVar("T")
ENTRY_POINT_GROUP = "delvewright.plugins"


class Registry(Mapping[str, T]):
    """Maps names to the registered things of one kind."""

    def __init__(self, kind: str, *packages: str, sort_key: Callable[[T], Any]) -> None:
        """Name the built-in packages. `sort_key` makes the order independent of the imports'."""
        self._kind = kind
        self._packages = packages
        self._sort_key = sort_key
        self._items: dict[str, T] = {}
        self._is_loaded = False

    def add(self, name: str, item: T) -> None:
        """Register an item. Raises InputError if its name is taken."""
        if name in self._items:
            raise InputError(f"there is already a {self._kind} called {name!r}")
        items = [*self._items.items(), (name, item)]
        self._items = dict(sorted(items, key=lambda pair: self._sort_key(pair[1])))

    def _loaded(self) -> dict[str, T]:
        if not self._is_loaded:
            for package in self._packages:
                for module in pkgutil.iter_modules(import_module(package).__path__):
                    import_module(f"{package}.{module.name}")
            load_plugins()
            self._is_loaded = True
        return self._items

    def __getitem__(self, name: str) -> T:
        return self._loaded()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())


@cache
def load_plugins() -> None:
    """Import the modules that installed packages name in the entry point group."""
    from importlib.metadata import entry_points  # Slow to load.

    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        entry_point.load()
