"""Builds one floor for each of a dozen seeds, in the background."""

from collections.abc import Callable
from dataclasses import replace

from delvewright.analysis.recipe import Recipe
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Stage
from delvewright.core.errors import InputError
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.floor import Floor
from delvewright.workspace.background import Worker
from delvewright.workspace.events import EventBus, GalleryChanged

SEEDS = 12
_DELAY = 0.15  # Seconds. The next key may come sooner, and should not wait for a floor.


class SeedGallery:
    def __init__(
        self, worker: Worker, events: EventBus, on_error: Callable[[Exception], object]
    ) -> None:
        self._worker = worker
        self._events = events
        self._on_error = on_error
        self._wanted: object = None
        self.seeds = range(0)
        self.floors: dict[int, Floor | InputError] = {}
        """By seed. An earlier recipe's floor stays until the new one is built."""
        self.fresh: set[int] = set()
        """The seeds that have been built from the present recipe."""

    @property
    def is_busy(self) -> bool:
        return self._worker.is_busy

    def follow(self, recipe: Recipe, number: int) -> None:
        """Show the dozen that holds the recipe's seed, such as 1 to 12."""
        first = (recipe.sheet.seed - 1) // SEEDS * SEEDS + 1
        seeds = range(max(first, SEED_RANGE[0]), min(first + SEEDS, SEED_RANGE[1] + 1))
        number = min(number, len(recipe.sheet.floors))
        constants = recipe.constants.for_stages(Stage.WALLS, Stage.STOCKING)
        wanted = replace(recipe.with_seed(first), constants=constants, dice_seed=None), number
        if wanted == self._wanted:
            return
        self._wanted = wanted
        self.seeds = seeds
        self.floors = {seed: floor for seed, floor in self.floors.items() if seed in seeds}
        self.fresh = set()

        def build() -> None:
            for seed in seeds:
                raise_if_cancelled()
                try:
                    sheet = recipe.with_seed(seed).sheet
                    floor: Floor | InputError = build_floor(sheet, number, constants, recipe.pool)
                except InputError as error:
                    floor = error
                self._worker.report(self._receive, seed, floor)

        self._worker.submit(build, lambda _: None, self._on_error, _DELAY)
        self._events.publish(GalleryChanged())

    def _receive(self, seed: int, floor: Floor | InputError) -> None:
        self.floors[seed] = floor
        self.fresh.add(seed)
        self._events.publish(GalleryChanged())

    def close(self) -> None:
        self._worker.cancel()
        self._wanted = None
        self.floors = {}
