"""Lays out the statistics beside the plan, each with its change."""

from delvewright.analysis.variations import label_of
from delvewright.dungeon.measures import STATS, Measures
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText
from delvewright.workspace.rebuild import BuiltFloor

COLUMN_WIDTH = 19
_WHEN_TIGHT = ("vaults", "twoFactions", "treasure", "traps", "monsters", "lairs")
"""Left out, in this order, if there is no room for all."""


def table(now: Measures, before: Measures | None, width: int, height: int) -> StyledText:
    across = max(1, width // COLUMN_WIDTH)
    left_out = _WHEN_TIGHT[: max(0, len(STATS) - across * height)]
    names = [name for name in STATS if name not in left_out]
    down = -(-len(names) // across)
    pieces: StyledText = []
    for row in range(down):
        for name in names[row::down]:
            pieces += _figure(name, now, before, width // across)
        pieces.append("\n")
    return pieces[:-1]


def _figure(name: str, now: Measures, before: Measures | None, width: int) -> StyledText:
    stat = STATS[name]
    change = now[name] - before[name] if before else 0
    value = stat.format(now[name])
    moved = stat.format(change, signed=True) if change else ""
    if name == "twoFactions":
        value = "yes" if now[name] else "no"
        moved = ""
    tail = 6 if width < 24 else 8
    if stat.is_share and len(moved) >= tail:
        moved = f"{change:+.0%}"
    colour = colours.NEW_FLOOR if change > 0 else colours.NEW_WALL
    label = stat.label.ljust(min(width, 26) - tail - 1 - len(value))
    moved = f" {moved}".ljust(width - len(label) - len(value))
    return [(label, colours.MUTED), (value, "bold"), (moved, colour)]


def what_differs(pinned: BuiltFloor, other: BuiltFloor) -> str:
    """Say how the pinned floor was made, as far as the other was made differently."""
    parts = []
    if pinned.floor.seed != other.floor.seed:
        parts.append(f"seed {pinned.floor.seed}")
    if pinned.floor.number != other.floor.number:
        parts.append(f"floor {pinned.floor.number}")
    if values := pinned.recipe.constants.changes_from(other.recipe.constants):
        parts.append(f"{len(values)} constants differ" if len(values) > 3 else label_of(values))
    return ", ".join(parts) or "the same constants"
