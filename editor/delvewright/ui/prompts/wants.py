"""Asks what the user wants of a floor, and finds the next seed that gives it."""

from concurrent.futures import Future
from functools import partial

from delvewright.analysis.figures import floor_figures
from delvewright.analysis.wants import SEEDS_TO_TRY, next_seed_that_passes
from delvewright.core.errors import InputError
from delvewright.ui.widgets.dialogs import Prompt, Prompter
from delvewright.workspace.live_dungeon import LiveDungeon

_NONE = "none"


def ask_wants(dungeon: LiveDungeon, prompter: Prompter, typed: str = "", error: str = "") -> None:
    """Ask for the wants. After a mistake, ask again with what was typed."""

    def use(text: str) -> None:
        try:
            dungeon.wants.set_text("" if text.casefold() == _NONE else text)
        except InputError as refusal:
            ask_wants(dungeon, prompter, text, f"✗ {refusal}")

    names = ", ".join(figure.name for figure in floor_figures() if not figure.stat.layout)
    question = "What do you want of a floor? Such as rooms=14..16 deadEnds=..3."
    prompt = Prompt(
        f"{question}\n{error or f'The figures: {names}. Type {_NONE} to drop the wants.'}",
        "Want",
        typed or dungeon.wants.text,
    )
    prompt.input.select_on_focus = not error
    prompter.ask(prompt, use)


def go_to_next_passing(dungeon: LiveDungeon, prompter: Prompter) -> None:
    def show(outcome: Future[int | None]) -> None:
        if (seed := outcome.result()) is None:
            cause = f"None of the next {SEEDS_TO_TRY} seeds meets the wants"
            raise InputError(f"{cause}. Tune (F11) looks for constants that do.")
        dungeon.set_seed(seed)

    if wants := dungeon.wants.wants:
        search = partial(next_seed_that_passes, dungeon.recipe, dungeon.floor_number, wants)
        prompter.wait_for("Looking for a floor that meets the wants", search, show)
    else:
        ask_wants(dungeon, prompter)
