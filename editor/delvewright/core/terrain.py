"""Names the glyphs of a floor, and says what each lets through."""

WALL = "#"
DIGGABLE = "%"
FLOOR = "."
DOOR = "+"
LOCKED_DOOR = "="
KEY = "k"
ARCH = ":"
LEDGE = "_"
WATER = "~"
COLUMN = "o"
TREE = "T"
LAVA = "L"
SHALLOWS = "w"
GRASS = ";"
TREASURE = ","
TRAP = "^"
TREASURE_OR_TRAP = "*"
UP_STAIRS = "<"
DOWN_STAIRS = ">"
OUTSIDE = " "
UNDRAWN = "?"
"""In a sheet's map, it marks a square that the layout fills. No finished floor holds one."""
DIGITS = "0123456789"

NAMES = {
    WALL: "hard wall",
    DIGGABLE: "diggable wall",
    DOOR: "shut door",
    FLOOR: "floor",
    TREASURE: "treasure",
    TRAP: "trap",
    TREASURE_OR_TRAP: "treasure or trap",
    LOCKED_DOOR: "locked door",
    KEY: "key",
    ARCH: "arch",
    LEDGE: "ledge",
    WATER: "deep water",
    COLUMN: "column",
    UP_STAIRS: "stairs up",
    DOWN_STAIRS: "stairs down",
    TREE: "tree",
    LAVA: "lava",
    SHALLOWS: "shallow water",
    GRASS: "grass",
    OUTSIDE: "outside",
} | {digit: f"monster +{digit} levels" for digit in DIGITS}

DOORS = DOOR + LOCKED_DOOR
GROUND = FLOOR + GRASS + SHALLOWS
"""Open squares with nothing on them."""
OPEN = GROUND + TREASURE + TRAP + TREASURE_OR_TRAP + KEY + ARCH + UP_STAIRS + DOWN_STAIRS + DIGITS
"""Where a monster can walk."""
PASSABLE = OPEN + DOORS
"""Where the party can walk, given the keys."""
GAPS = PASSABLE + LEDGE
"""What can stand in the mouth of a room."""
CLEAR = OPEN + LEDGE + WATER + LAVA
"""What can be seen, shot and flown across."""
DRAWN_GLYPHS = [glyph for glyph in NAMES if glyph not in DIGITS + OUTSIDE]
