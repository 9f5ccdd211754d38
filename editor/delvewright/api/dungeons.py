"""The calls that make, open, play and export a dungeon."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from delvewright.analysis.arena import arena_recipe
from delvewright.analysis.export import check_scene_path, prepare_export, write_export
from delvewright.analysis.projects import create_project
from delvewright.analysis.recipe import load_recipe
from delvewright.api.arguments import (
    AnyPath,
    as_encoding,
    as_path,
    as_seconds,
    as_seed,
    as_text,
    each_of,
    optional,
    recipe_of,
)
from delvewright.core.arguments import whole
from delvewright.core.backups import WrittenFile, write_file
from delvewright.dungeon.build import Dungeon, constants_argument, size_argument
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.sim import clock, records
from delvewright.sim.creation import create_world
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.step import run_to


def new_project(folder: AnyPath) -> Path:
    """Write a small playable project into a folder, and return its sheet. It overwrites nothing."""
    return create_project(as_path("folder", folder))


def open_dungeon(
    path: AnyPath | None = None,
    seed: int | None = None,
    constants: Mapping[str, object] | None = None,
    *,
    constants_file: AnyPath | None = None,
    vaults: AnyPath | Iterable[AnyPath] = (),
    size: tuple[int, int] | None = None,
    run_lua: bool = True,
    encoding: str | None = None,
    generator: str | None = None,
    trust: bool = False,
) -> Dungeon:
    """Read a sheet or a project's folder, and build its floors. With none, generate one floor.

    `generator` is `FILE.py:FUNCTION` or a command. One that a file names runs only with `trust`.
    """
    values = constants_argument(constants)
    sheet = optional(as_path, "path", path)
    file = optional(as_path, "constants_file", constants_file)
    seed = optional(as_seed, "seed", seed)
    pool = each_of(as_path, "vaults", vaults)
    recipe, _ = load_recipe(
        sheet,
        seed,
        file,
        (),
        pool,
        run_lua=run_lua,
        encoding=as_encoding(encoding),
        generator=optional(as_text, "generator", generator),
        trust=trust is True,
    )
    if file:  # So that no export replaces it.
        recipe = replace(recipe, sheet=replace(recipe.sheet, constants=file))
    if size is not None:
        recipe = recipe.with_size(size_argument(size))
    return recipe.with_values(values).build()


class Simulation:
    """Plays a dungeon with no screen. What it reports has the fields of `simulate --json`."""

    def __init__(self, dungeon: Dungeon, dice_seed: int | None = None) -> None:
        self._recipe = recipe_of(dungeon)
        self._events: list[SimpleNamespace] = []
        self.world = create_world(dungeon, optional(as_seed, "dice_seed", dice_seed))
        self.warnings = [*dungeon.warnings, *self.world.warnings]

    def run(self, seconds: float) -> None:
        """Play on for that many game seconds."""
        run_to(self.world, self.world.clock + clock.steps(as_seconds(seconds)))

    def save(self, path: AnyPath) -> WrittenFile:
        """Write this moment as a sheet that plays on from it."""
        out = as_path("path", path)
        if not self._recipe.sheet.scene:
            self._recipe.check_not_an_input(out)
        check_scene_path(out)
        return write_file(out, scene_text(self.world).encode())

    @property
    def events(self) -> list[SimpleNamespace]:
        new = self.world.events[len(self._events) :]
        self._events += (_with_attributes(records.event(event)) for event in new)
        return self._events[:]

    @property
    def frame(self) -> Any:
        """Return the present moment: `t`, `party` and `monsters`."""
        return _with_attributes(records.frame(self.world))

    @property
    def monsters(self) -> list[SimpleNamespace]:
        return list(self.frame.monsters)

    @property
    def routes(self) -> list[SimpleNamespace]:
        return [_with_attributes(route) for route in records.routes(self.world)]


def export(dungeon: Dungeon, out: AnyPath, floor: int | None = 1) -> list[WrittenFile]:
    """Write one floor, or with None all, in the format that the suffix of `out` names."""
    floor = None if floor is None else whole("floor", floor, 1, MAX_LEVEL)
    recipe = recipe_of(dungeon).with_floor(floor or 1)
    out = as_path("out", out)
    recipe.check_not_an_input(out)
    return write_export(prepare_export(recipe, floor), out)


def arena(
    first: str,
    second: str,
    bestiary: AnyPath | None = None,
    constants: Mapping[str, object] | None = None,
    *,
    encoding: str | None = None,
) -> Dungeon:
    """Set two packs, such as "3 Goblin", against each other in a plain hall, for `balance`."""
    sides = as_text("first", first), as_text("second", second)
    recipe = arena_recipe(
        sides, optional(as_path, "bestiary", bestiary), encoding=as_encoding(encoding)
    )
    return recipe.with_values(constants_argument(constants)).build()


def _with_attributes(data: object) -> Any:
    """Turn plain data into what its JSON holds, but with attributes in place of keys."""
    if isinstance(data, dict):
        return SimpleNamespace(**{key: _with_attributes(value) for key, value in data.items()})
    return list(map(_with_attributes, data)) if isinstance(data, list | tuple) else data
