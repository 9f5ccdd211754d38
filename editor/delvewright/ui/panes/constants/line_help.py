"""Words the help beside a line of the constants, and under the editor."""

import math
from collections.abc import Iterator, Sequence

from delvewright.core.constants.table import Constant, Constants, Stage, format_value
from delvewright.core.errors import Problem
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText

_EFFECTS = {Stage.STOCKING: " Moves no wall.", Stage.BEHAVIOUR: " Changes only play."}
_MOST_NAMES = 8


def margin_notes(constant: Constant, wide: bool) -> Iterator[str]:
    """Yield ever shorter notes of a constant's range. The short ones bracket its default."""
    default = format_value(constant.default)
    bracketed = f"({default.replace(' ', '')})"
    if isinstance(constant.default, bool | str):
        full = constant.range_text
        shorter = [bracketed]
    else:
        high = "+" if constant.high == math.inf else f"-{format_value(constant.high)}"
        span = format_value(constant.low) + high
        full = f"{span} {constant.unit}".strip().replace(" %", "%")
        shorter = [f"{full} {bracketed}", f"{span} {bracketed}", full, span]
    if wide:
        yield f"{full}, default {default}"
    yield from shorter


def about_line(
    constant: Constant | None, problem: Problem | None, constants: Constants
) -> StyledText:
    """Return the help for a line: its problem, the value in force, and its constant's meaning."""
    parts: StyledText = [(f"✗ {problem.message}\n", colours.DANGER)] if problem else []
    if not constant:
        hint = "Type a name, and tab completes it. ctrl+n lists those that are left out."
        return parts or [(f"{hint} ● marks a value that is not the default.", colours.MUTED)]
    if problem:
        in_force = format_value(getattr(constants, constant.name))
        parts.append((f"Using {in_force}. ", colours.FACTIONS[0]))
    parts.append((f"{constant.name}: ", f"bold {colours.TORCH}"))
    if constant.name == "corrWidth" and min(constants.corrWidth) < constants.minCorrWidth:
        parts.append((f"Raised to {constants.minCorrWidth}. ", colours.FACTIONS[0]))
    effect = _EFFECTS.get(constant.stage, "")
    facts = f"{constant.range_text}; default {format_value(constant.default)}.{effect}"
    return [*parts, f"{constant.meaning} ", (facts, colours.MUTED)]


def about_completions(found: Sequence[Constant]) -> StyledText:
    others = ", ".join(constant.name for constant in found[1:_MOST_NAMES])
    offer = f"Tab: {found[0].name}. ", f"bold {colours.TORCH}"
    return [offer, found[0].meaning, (f" Or {others}." if others else "", colours.MUTED)]
