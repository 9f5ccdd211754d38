"""Keeps the dialects, roles, layouts, lint rules and constants that modules have registered.

A registry is filled when it is first read: it imports every module of its built-in packages, then
every installed plug-in. Each of those registers what it defines as it is imported.
"""

import inspect
import pkgutil
import sys
import threading
import traceback
from bisect import insort
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from types import FrameType
from typing import Any, TypeVar

from delvewright.core.errors import InputError

T = TypeVar("T")
ENTRY_POINT_GROUP = "delvewright.plugins"

_registries: list["Registry[Any]"] = []
_change_lock = threading.Lock()
"""Never held during an import, since the thread that is importing that module may need it too."""


class Registry(Mapping[str, T]):
    """Maps names to the registered things of one kind."""

    def __init__(
        self,
        kind: str,
        *packages: str,
        sort_key: Callable[[T], Any],
        normalise: Callable[[str], str] = str,
        names_can_clash: bool = True,
    ) -> None:
        """Name the built-in packages. `sort_key` makes the order independent of the imports'.

        Two names clash if `normalise` makes them equal. If a plug-in's never can, adding it need
        not import the built-in packages.
        """
        self._kind = kind
        self._packages = packages
        self._sort_key = sort_key
        self._normalise = normalise
        self._names_can_clash = names_can_clash
        # Replaced and never changed, so that one thread may read it while another adds.
        self._items: dict[str, T] = {}
        self._added_by: dict[str, str] = {}  # The top-level package that registered each name.
        self._spellings: dict[str, str] = {}  # Each name, by its normalised form.
        self._is_loaded = False
        _registries.append(self)

    def add(self, name: str, item: T) -> None:
        """Register an item. Raises InputError if its name is taken."""
        package = _package_being_imported()
        if self._names_can_clash and package != "delvewright":
            self._import_built_ins()  # So that a clash is never blamed on a built-in module.
        with _change_lock:
            if taken := self._spelling_of(name):
                raise InputError(f"there is already a {self._kind} called {taken!r}")
            self._added_by[name] = package
            self._spellings[self._normalise(name)] = name
            items = list(self._items.items())
            insort(items, (name, item), key=lambda pair: self._sort_key(pair[1]))
            self._items = dict(items)

    def find(self, name: str) -> T | None:
        """Return the item whose name is this one once both are normalised, if there is one."""
        return self.get(name) if name in self else self.get(self._spelling_of(name))

    def _spelling_of(self, name: str) -> str:
        spelling = self._spellings.get(self._normalise(name), "")
        return spelling if spelling in self._items else ""

    def _import_built_ins(self) -> None:
        for package in self._packages:
            for module in pkgutil.iter_modules(import_module(package).__path__):
                import_module(f"{package}.{module.name}")

    def _remove_package(self, package: str) -> None:
        with _change_lock:
            items = self._items.items()
            self._items = {name: item for name, item in items if self._added_by[name] != package}

    def _loaded(self) -> dict[str, T]:
        if not self._is_loaded:
            self._import_built_ins()
            self._is_loaded = PLUGINS.load()
        return self._items

    def __getitem__(self, name: str) -> T:
        return self._loaded()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded())

    def __len__(self) -> int:
        return len(self._loaded())


def _package_being_imported() -> str:
    """Return the top-level package of the innermost module whose body is running."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return _package_of(frame) if frame else ""


def _package_of(frame: FrameType) -> str:
    """Return the top-level package whose code a frame runs."""
    return str(frame.f_globals.get("__name__", "")).partition(".")[0]


class _Plugins:
    """Imports the installed plug-ins once. A package with a module that fails is left out whole."""

    def __init__(self) -> None:
        self.warnings: list[str] = []
        """Why each was left out. They are also printed to stderr."""
        self._names: dict[str, str] = {}
        """The name of each plug-in, by its top-level package."""
        self._lock = threading.RLock()
        self._is_started = False
        self._is_finished = False

    def load(self) -> bool:
        """Return whether all are loaded, which is false only for a plug-in that reads a registry.

        Any other thread waits here until they are.
        """
        with self._lock:
            if not self._is_started:
                self._is_started = True
                try:
                    self._import_all()
                    self._is_finished = True
                finally:  # After Ctrl+C, the next read starts again.
                    self._is_started = self._is_finished
            return self._is_finished

    def culprit(self, error: Exception) -> str:
        """Name the plug-in in whose code an error arose, or else delvewright."""
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if name := self._names.get(_package_of(frame)):
                return f"the plug-in {name!r}"
        return "delvewright"

    def _import_all(self) -> None:
        from importlib.metadata import entry_points  # Slow to load.

        try:
            points = sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.value)
        except Exception as error:  # Any installed package may have damaged metadata.
            self._warn("no plug-in is loaded, since the entry points cannot be read", error)
            return
        failed = set()
        for point in points:
            package = point.value.partition(":")[0].partition(".")[0]
            self._names[package] = point.name
            try:
                if package not in failed:
                    point.load()
            except (Exception, SystemExit) as error:
                failed.add(package)
                for registry in _registries:
                    registry._remove_package(package)
                self._warn(f"the plug-in {point.name!r} ({point.value}) is left out", error)

    def _warn(self, message: str, error: BaseException) -> None:
        from multiprocessing import parent_process  # Slow to load.

        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        self.warnings.append(f"{message}: {cause}")
        if not parent_process():  # Or each worker of a batch would repeat it.
            print(f"delvewright: warning: {self.warnings[-1]}", file=sys.stderr)


PLUGINS = _Plugins()
