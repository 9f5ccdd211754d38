"""Fills a floor with packs, treasure and traps, as these constants decide."""

from delvewright.core.constants.table import Constant, Stage, register_constants

# fmt: off
register_constants(Stage.STOCKING, "stocking",
    Constant("packsPerFloor", 6.0, 0, 100, "packs",
        "Packs on an 80x50 floor, and in proportion on others. A room holds two at most."),
    Constant("secondPackRate", 0.55, 0, 1, "",
        "The chance that a room with a pack gets a second one."),
    Constant("twoFactionRate", 0.35, 0, 1, "",
        "The chance that a dungeon has two factions, not one."),
    Constant("patrolRate", 0.5, 0, 1, "",
        "The chance that a pack patrols, in a room with two or more ways out."),
    Constant("raidRate", 0.0, 0, 1, "",
        "The chance that a patrol raids the rival's ground, on a floor with two factions."),
    Constant("raidRange", 50, 10, 200, "squares",
        "If no raid is this short, the pack nearest the border starts this near its prey."),
    Constant("chokeRange", 6, 0, 20, "squares",
        "In the crawlers' halls, a narrow passage this near a room makes its packs guards."),
    Constant("treasureRate", 0.4, 0, 1, "",
        "The chance of treasure in a room. Above 0, a boss, goal or locked room always has some."),
    Constant("trapsPerFloor", 6.0, 0, 100, "traps",
        "Traps tried on an 80x50 floor, and in proportion on others. One in rock is lost."),
    order=10,
)
# fmt: on
