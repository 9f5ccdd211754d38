"""What is said beside a line of the constants, and under the editor."""

from collections.abc import Iterator, Sequence

from delvewright.core.constants.table import Constant, Constants, Stage, format_value
from delvewright.core.errors import Problem
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Pieces

_EFFECTS = {
    Stage.WALLS: "",
    Stage.STOCKING: " Moves no wall.",
    Stage.BEHAVIOUR: " Changes only play.",
}
_MOST_NAMES = 8


def beside_line(constant: Constant, wide: bool) -> Iterator[str]:
    """Ever shorter. The default is in brackets."""
    default = format_value(constant.default)
    if isinstance(constant.default, bool):
        yield from (f"true or false, default {default}", f"({default})")[not wide :]
        return
    high = "" if constant.high == float("inf") else f"-{format_value(constant.high)}"
    span = format_value(constant.low) + (high or "+")
    with_unit = f"{span} {constant.unit}".strip().replace(" %", "%")
    tight = default.replace(" ", "")
    if wide:
        yield f"{with_unit}, default {default}"
    yield from (f"{with_unit} ({tight})", f"{span} ({tight})", with_unit, span)


def about_line(constant: Constant | None, problem: Problem | None, constants: Constants) -> Pieces:
    told: Pieces = [(f"✗ {problem.message}\n", colours.DANGER)] if problem else []
    if constant and problem:
        told.append(
            (f"Using {format_value(getattr(constants, constant.name))}. ", colours.FACTIONS[0])
        )
    if constant:
        told += ((f"{constant.name}: ", f"bold {colours.TORCH}"), f"{constant.meaning} ")
        facts = (
            f"{constant.span}; default {format_value(constant.default)}.{_EFFECTS[constant.stage]}"
        )
        told.append((facts, colours.MUTED))
        if constant.name == "corrWidth" and min(constants.corrWidth) < constants.minCorrWidth:
            told.insert(-2, (f"Raised to {constants.minCorrWidth}. ", colours.FACTIONS[0]))
    elif not problem:
        hint = "Type a name, and tab completes it. ctrl+n lists those that are left out."
        told.append((f"{hint} ● marks a value that is not the default.", colours.MUTED))
    return told


def about_completions(found: Sequence[Constant]) -> Pieces:
    others = ", ".join(each.name for each in found[1:_MOST_NAMES])
    told: Pieces = [(f"Tab: {found[0].name}. ", f"bold {colours.TORCH}"), found[0].meaning]
    return [*told, (f" Or {others}." if others else "", colours.MUTED)]
