"""Defines the screen of a batch that is run once for each combination of some values."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from delvewright.analysis.balance import BalanceGroup
from delvewright.analysis.difficulty import DifficultyGroup
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.sweep import SweepGroup
from delvewright.analysis.variations import (
    Combination,
    combinations,
    format_varied,
    labelled,
    parse_variation,
)
from delvewright.ui.screens.batch import BatchScreen, Fields
from delvewright.ui.widgets.text_box import TextBox

G = TypeVar("G", bound=SweepGroup | BalanceGroup | DifficultyGroup)


class VaryingScreen(BatchScreen[list[G]]):
    AUTO_FOCUS = "#vary"

    def __init__(self, fields: Fields, *other_rows: Fields) -> None:
        self._vary = TextBox(placeholder="name=1,2,3", compact=True, id="vary")
        self._vary_too = TextBox(placeholder="a second one", compact=True, id="vary-too")
        super().__init__((*fields, ("Vary", self._vary), ("and", self._vary_too)), *other_rows)
        self.suggestion = ""
        """What to offer to vary, when the screen is next shown."""
        self._filled_in = ""

    @property
    def groups(self) -> list[G]:
        return self.result or []

    def on_screen_resume(self) -> None:
        # Coming back from one of the runs must not wipe the form that the results belong to.
        is_same_name = self.suggestion.partition("=")[0] == self._filled_in.partition("=")[0]
        if self.suggestion and not (is_same_name and self.result):
            self._filled_in = self.suggestion
            self._vary.value = self.suggestion
            self._vary.select_all()

    def settings(self, runs_each: int) -> list[Combination]:
        """Return the combinations that the form asks for. Raises InputError."""
        typed = (field.value for field in (self._vary, self._vary_too) if field.value.strip())
        return combinations(
            (parse_variation(text, self.recipe.constants) for text in typed), runs_each
        )

    def warnings_of(self, result: list[G]) -> Iterable[str]:
        return (line for group in result for line in labelled(group.set, group.warnings))

    def basis_of(self, recipe: Recipe) -> object:
        """Leave out what opening one of the runs changes."""
        return replace(recipe, dice_seed=None).with_values(self.groups[0].set)


def setting_label(setting: Combination) -> str:
    """Return the words that end a line about one floor or run, such as " (0, 100)"."""
    return f" ({', '.join(map(format_varied, setting.values()))})" if setting else ""
