"""The statistics beside the plan, with their change."""

from delvewright.analysis.variations import name_of
from delvewright.core.constants.table import differences
from delvewright.dungeon.measures import STATS, Measures
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Pieces
from delvewright.workspace.rebuild import BuiltFloor

COLUMN_WIDTH = 19
_WHEN_TIGHT = ("vaults", "twoFactions", "treasure", "traps", "monsters", "lairs")
"""Left out, in this order, if there is no room for all."""


def table(now: Measures, before: Measures | None, width: int, height: int) -> Pieces:
    across = max(1, width // COLUMN_WIDTH)
    left_out = _WHEN_TIGHT[: max(0, len(STATS) - across * height)]
    names = [name for name in STATS if name not in left_out]
    down = -(-len(names) // across)
    pieces: Pieces = []
    for row in range(down):
        for name in names[row::down]:
            pieces += _figure(name, now, before, width // across)
        pieces.append("\n")
    return pieces[:-1]


def _figure(name: str, now: Measures, before: Measures | None, width: int) -> Pieces:
    stat, change = STATS[name], now[name] - before[name] if before else 0
    value, moved = stat.format(now[name]), stat.format(change, signed=True) if change else ""
    if name == "twoFactions":
        value, moved = "yes" if now[name] else "no", ""
    tail = 6 if width < 24 else 8
    moved = moved if len(moved) < tail else f"{change:+.0%}" if stat.is_share else moved
    colour = colours.NEW_FLOOR if change > 0 else colours.NEW_WALL
    label = stat.label.ljust(min(width, 26) - tail - 1 - len(value))
    return [
        (label, colours.MUTED),
        (value, "bold"),
        (f" {moved}".ljust(width - len(label) - len(value)), colour),
    ]


def what_differs(pinned: BuiltFloor, other: BuiltFloor) -> str:
    """How the pinned floor was made, as far as the other was not."""
    old, new = pinned.floor, other.floor
    values = differences(pinned.recipe.constants, other.recipe.constants)
    told = [
        *[f"seed {old.seed}"] * (old.seed != new.seed),
        *[f"floor {old.number}"] * (old.number != new.number),
        f"{len(values)} constants differ" if len(values) > 3 else name_of(values),
    ]
    return ", ".join(filter(None, told)) or "the same constants"
