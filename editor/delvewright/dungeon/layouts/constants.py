"""The constants that every layout shares."""

from delvewright.core.constants.table import Constant, Stage, register_constants

# fmt: off
register_constants(Stage.WALLS, "floor",
    Constant("bossProb", 60, 0, 100, "%",
        "The chance that a large, deep room is the boss's."),
    Constant("lockProb", 40, 0, 100, "%",
        "The chance that a room with only doors is locked. Such a goal room always is."),
    Constant("vaultsPerFloor", 3, 0, 50, "vaults",
        "Drawn from the sheet's vaults, if it has any, for each 80x50. None is drawn twice."),
    order=20,
)
# fmt: on
