"""The constants of the rules that every monster follows, whatever its role."""

from delvewright.core.constants.table import Constant, Stage, register_constants

# fmt: off
register_constants(Stage.BEHAVIOUR, "chase",
    Constant("forgetAfter", 5.0, 0, 3600, "s",
        "How long a monster keeps after a quarry that it cannot see."),
    Constant("simpleChaseRange", 10, 0, 1000, "squares",
        "A simple mind closes in on a party this near, walls or not."),
    Constant("followRange", 9.0, 0, 1000, "m",
        "A hunter this near follows the party when it takes stairs. A guard never does."),
    Constant("dozeRange", 0.0, 0, 10000, "m",
        "An idle monster farther than this from the party is frozen. 0 is off."),
    Constant("packAlertRange", 0.0, 0, 1000, "m",
        "An awake monster joins the hunt or feud of a pack mate this near. 0 is off."),
    order=10,
)
register_constants(Stage.BEHAVIOUR, "feuds",
    Constant("feudScanSteps", 15, 1, 3600, "steps",
        "How often a monster looks for a rival. A second is 60 steps."),
    Constant("feudSight", 14.0, 0, 1000, "m",
        "How far off a monster sees a rival and starts a feud."),
    Constant("feudKeep", 22.0, 0, 1000, "m",
        "A foe farther than this is let go."),
    order=50,
)
register_constants(Stage.BEHAVIOUR, "combat",
    Constant("attackEvery", 1.0, 0.01, 600, "s",
        "The time between one creature's attacks."),
    Constant("reach", 1.0, 0, 100, "m",
        "The widest gap between two bodies that a blow crosses."),
    Constant("attackerAdvantage", 2, -1000, 1000, "",
        "Added to the attacker's roll to hit, unless its bestiary entry has its own."),
    Constant("poisonEvery", 3.0, 0.01, 600, "s",
        "The time in which poison costs a point of health."),
    Constant("poisonSeconds", 15.0, 0, 3600, "s",
        "How long poison lasts in a monster. In the party it lasts until it heals."),
    Constant("trapDamage", 6, 0, 1000, "",
        "The most that a trap costs the party at depth 1. Each depth adds one. 0 is harmless."),
    Constant("healBelow", 0.4, 0, 1, "",
        "A delving party uses one of its heals when it has less than this share of its health."),
    order=60,
)
# fmt: on
