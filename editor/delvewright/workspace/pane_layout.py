"""Says which panes share the screen and how, for each job, and remembers that between runs."""

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from delvewright.workspace.user_state import DAMAGE, recall, store

PANES = ("vault", "constants", "floor")
_LEAST_SHARE = 15
_MOST_SHARE = 85


class Job(StrEnum):
    """Names what the user has opened."""

    TOUR = "tour"
    DUNGEON = "dungeon"
    VAULTS = "vaults"
    CONSTANTS = "constants"


@dataclass(frozen=True)
class PaneLayout:
    hidden: frozenset[str] = frozenset()
    """The panes that show only while they have the keys."""
    width: int = 34
    """The percentage of the screen's width that the editors have, beside the floor."""
    height: int = 50
    """The percentage of the editors' height that the vault has, above the constants."""

    def resized(self, width: int, height: int) -> "PaneLayout":
        width, height = (max(_LEAST_SHARE, min(_MOST_SHARE, share)) for share in (width, height))
        return replace(self, width=width, height=height)

    def toggled(self, pane: str) -> "PaneLayout":
        return replace(self, hidden=self.hidden ^ {pane})


USUAL_LAYOUTS = {
    Job.TOUR: PaneLayout(width=30),
    Job.DUNGEON: PaneLayout(),
    Job.VAULTS: PaneLayout(frozenset({"constants", "floor"}), width=50, height=60),
    Job.CONSTANTS: PaneLayout(frozenset({"vault"}), height=30),
}


def remembered_layout(job: Job) -> PaneLayout:
    with suppress(*DAMAGE, OverflowError):
        saved = recall("layouts", job)
        hidden = frozenset(PANES).intersection(saved["hidden"])
        return PaneLayout(hidden).resized(int(saved["width"]), int(saved["height"]))
    return USUAL_LAYOUTS[job]


def remember_layout(job: Job, layout: PaneLayout) -> None:
    store(
        "layouts",
        job,
        {"hidden": sorted(layout.hidden), "width": layout.width, "height": layout.height},
    )
