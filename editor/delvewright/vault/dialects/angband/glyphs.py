"""The glyph tables of the Angband family. The same glyph means other things in other games."""

import string
from functools import cache

from delvewright.vault.tiles import TRAP, Glyphs, Layer, T, Tile, glyph_table, item, monster, odds


def _named(glyphs: str, name: str, terrain: T = T.FEATURE) -> tuple[str, str, Tile]:
    return glyphs, name, Tile(terrain, name)


def _monsters(levels: dict[str, int]) -> list[tuple[str, str, Tile]]:
    return [(glyph, f"monster +{n}", monster(n)) for glyph, n in levels.items()]


def _guarded(monster_levels: int, quality: str, item_levels: int) -> tuple[str, Tile, Tile]:
    text = f"monster +{monster_levels}, {quality} item +{item_levels}"
    return text, monster(monster_levels), item(item_levels, f"{quality} item")


def _perhaps_both(monster_levels: int, item_levels: int) -> tuple[str, Layer, Layer]:
    text = f"monster +{monster_levels} and item +{item_levels}, 50% each"
    return text, odds((monster(monster_levels), 50)), odds((item(item_levels), 50))


def _letters(levels: int) -> list[tuple[str, str, Tile]]:
    letters = (letter for letter in string.ascii_letters if letter not in "xX")
    return [(g, "monster of this letter", monster(levels, f"symbol {g}")) for g in letters]


_PLAIN = glyph_table(
    (".", "floor"),
    ("#", "granite", T.WALL),
    ("%", "outer wall: corridors may pierce it", T.OUTER_WALL),
    (" ", "outside", T.OUTSIDE),
    ("+", "secret door", T.SECRET_DOOR),
    ("^", "trap", TRAP),
)
_STAIRS = [("<", "stairs up", T.STAIRS_UP), (">", "stairs down", T.STAIRS_DOWN)]
_KIND_OF_ITEM = {"]": "armour", "|": "weapon", "=": "ring", '"': "amulet", "!": "potion"}
_KIND_OF_ITEM |= {"?": "scroll", "_": "staff", "-": "wand or rod", ",": "food"}
_ITEM_CLASSES = [("$", "gold", item(0, "gold"))]
_ITEM_CLASSES += [(glyph, f"{kind} +3", item(3, kind)) for glyph, kind in _KIND_OF_ITEM.items()]
_ITEMS = [("3", "item +3", item(3)), ("5", "item +7", item(7)), ("7", "item +15", item(15))]
_ITEM_OR_TRAP = odds((item(), 50), (TRAP, 50))

CLASSIC = _PLAIN | glyph_table(
    ("X", "permanent wall", T.HARD_WALL),
    ("*", "item 75%, or trap", odds((item(), 75), (TRAP, 25))),
    *_monsters({"&": 5, "@": 11}),
    ("9", *_guarded(9, "good", 7)),
    ("8", *_guarded(40, "great", 20)),
    (",", *_perhaps_both(3, 7)),
)

_HENGBAND_AND_FROG = (
    ("$", "glass wall", T.GLASS),
    ("Y", "permanent glass", T.HARD_GLASS),
    _named("-", "secret glass door", T.SECRET_DOOR),
    _named("'", "curtain", T.DOOR),
    ("A", "great item +12", item(12, "great item")),
    _named("p", "start of the Pattern"),
    _named("abcd", "the Pattern"),
    _named("P", "end of the Pattern"),
    _named("B", "exit of the Pattern"),
)
_HAZARDS = {"f": "shallow acid", "F": "deep acid", "g": "shallow poison", "G": "deep poison"}
_HAZARDS |= {"h": "shallow cold", "H": "deep cold", "i": "shallow sparks", "I": "deep sparks"}
HENGBAND = CLASSIC | glyph_table(
    *_HENGBAND_AND_FROG,
    (":", "tree", T.TREE),
    ("[", "item", item()),
    _named("S", "black market"),
    ("~", "shallow water", T.SHALLOW_WATER),
    ("=", "deep water", T.DEEP_WATER),
    ("w", "deep lava", T.LAVA),
    _named("v", "shallow lava", T.LAVA),
    *(_named(glyph, hazard) for glyph, hazard in _HAZARDS.items()),
)

FROG = {glyph: CLASSIC[glyph] for glyph in ".#% X+@"} | glyph_table(
    *_HENGBAND_AND_FROG,
    # The game's other files are often opened without `v_info.txt`, which defines the rest.
    ("*", "item +1, and trap 25%", item(1), odds((TRAP, 25))),
    ("^", "trap", TRAP),
    ("&", "monster +5", monster(5)),
    (",", *_perhaps_both(3, 7)),
    *_monsters({"1": 3, "2": 5, "3": 9, "4": 11}),
    ("5", "monster +0, item +1", monster(0), item(1)),
    ("6", "monster +5, item +5", monster(5), item(5)),
    ("7", "monster +9, item +7", monster(9), item(7)),
    ("8", "monster +10, item +5", monster(10), item(5, "ego item")),
    ("9", "monster +15, item +20", monster(15), item(20, "ego item")),
)


@cache
def modern(letter_levels: int, wilderness: bool) -> Glyphs:
    """Return the glyphs of Angband 4.2's vaults; with `wilderness`, those of FAangband's."""
    floors = [("/", "water, which Angband makes floor"), (";", "tree, which Angband makes floor")]
    scenery = [
        ("/", "water", T.SHALLOW_WATER),
        (";", "tree", T.TREE),
        _named("(", "sand dune"),
        _named("\\", "path off the level", T.PORTAL),
    ]
    mostly_monster = odds((monster(), 50), (item(), 25), (TRAP, 6.25))
    return _PLAIN | glyph_table(
        ("@", "permanent wall", T.HARD_WALL),
        ("*", "vein with treasure", T.VEIN),
        (":", "rubble, passable 50%", odds((Tile(T.RUBBLE), 50), (Tile(T.LOOSE_RUBBLE), 50))),
        ("`", "lava", T.LAVA),
        ("^", "trap, 25%", odds((TRAP, 25))),
        ("&", "item 75%, or trap 6%", odds((item(), 75), (TRAP, 6.25))),
        ("1", "monster 50%, item 25%, or trap 6%", mostly_monster),
        ("~", "chest +5", item(5, "chest")),
        *_STAIRS,
        *(scenery if wilderness else floors),
        *_monsters({"2": 5, "6": 11, "0": 20}),
        *_ITEMS,
        ("4", *_perhaps_both(3, 7)),
        ("9", *_guarded(9, "good", 7)),
        ("8", *_guarded(40, "great", 20)),
        *_ITEM_CLASSES,
        *_letters(letter_levels),
    )


@cache
def oangband(letter_levels: int, themed: bool = False) -> Glyphs:
    return _PLAIN | glyph_table(
        ("X%" if themed else "X", "permanent wall", T.HARD_WALL),
        ("*", "vein with treasure", T.VEIN),
        (":", "rubble", T.RUBBLE),
        ("@", "lava", T.LAVA),
        ("x", "water", T.SHALLOW_WATER),
        (";", "tree", T.TREE),
        ("1", "monster 50%, item or trap", odds((monster(), 50), (item(), 25), (TRAP, 25))),
        ("~", "chest +5", item(5, "chest")),
        ("&", "item or trap", _ITEM_OR_TRAP),
        *_STAIRS,
        *_monsters({"2": 3, "6": 7, "8": 20}),
        *_ITEMS,
        ("4", *_perhaps_both(4, 4)),
        ("9", *_guarded(15, "good", 5)),
        ("0", *_guarded(30, "great", 15)),
        *_ITEM_CLASSES,
        *_letters(letter_levels),
    )


UNANGBAND = {glyph: meaning for glyph, meaning in oangband(0).items() if glyph != "~"}
UNANGBAND |= glyph_table(
    ("'", "item or trap", _ITEM_OR_TRAP),
    ("&", "chest", item(0, "chest")),
    ("5", "item +6", item(6)),
    *_monsters({"6": 6, "8": 12}),
    ("9", *_guarded(10, "good", 5)),
    ("0", *_guarded(15, "great", 10)),
)

_ONE_OR_BOTH = Layer(((monster(1), 1), (item(1), 1), (monster(1).under(item(1)), 1)))
_SIL_MONSTERS = {"a": "archer", "b": "flier", "c": "wolf", "d": "dragon", "r": "rauko"}
_SIL_MONSTERS |= {"v": "vampire", "M": "spider"}
_SIL_SYMBOLS = "@oOfFzZyYTWHACDGRUV"
SIL = glyph_table(
    (".", "floor"),
    ("#", "granite", T.WALL),
    ("$", "outer wall: corridors may pierce it", T.OUTER_WALL),
    (" ", "outside", T.OUTSIDE),
    ("%", "quartz", T.VEIN),
    (":", "rubble", T.RUBBLE),
    ("+", "closed door", T.DOOR),
    ("s", "secret door", T.SECRET_DOOR),
    ("^", "trap, 50%", odds((TRAP, 50))),
    ("7", "chasm", T.CHASM),
    _named("0", "forge"),
    _named(",", "sunlit floor"),
    _named(";", "warding glyph"),
    ("*", "item +1d4", odds(*((item(n), 25) for n in (1, 2, 3, 4)))),
    ("&", "good item +1d4", odds(*((item(n, "good item"), 25) for n in (1, 2, 3, 4)))),
    ("~", "chest +4", item(4, "chest")),
    ("S", "skeleton, 50%", odds((item(0, "skeleton"), 50))),
    ("?", "monster, item or both", _ONE_OR_BOTH),
    *((glyph, kind, monster(0, kind)) for glyph, kind in _SIL_MONSTERS.items()),
    *((glyph, "a particular monster", monster(0, f"symbol {glyph}")) for glyph in _SIL_SYMBOLS),
    *_STAIRS,
    *_monsters({"1": 1, "2": 2, "3": 3, "4": 4}),
)

_DOOR_ROLL = 1
_WALLS_ROLL = 2
_GRANITE = Tile(T.WALL, glyph="#")
_FLOOR = Tile(glyph=".")
_HIDDEN = Tile(T.SECRET_DOOR, glyph="+")


@cache
def template(doors: int, item_class: str, old: bool) -> Glyphs:
    """Return a room template's glyphs. It rolls which door is used, and whether walls stand."""

    def optional(on: Tile, off: Tile) -> Layer:
        return Layer(((on, 1), (off, 1)), _WALLS_ROLL)

    def door(number: int) -> Layer:
        weights = min(doors, number - 1), int(number <= doors), doors - number
        choices = zip((_GRANITE, _HIDDEN, _GRANITE), weights, strict=True)
        possible = tuple((tile, weight) for tile, weight in choices if weight > 0)
        return Layer(possible or ((_GRANITE, 1),), _DOOR_ROLL)

    when_on, when_off, prize, lair, special = "=-~!*" if old else "()89["
    fixed = {glyph: _PLAIN[glyph] for glyph in ".#% +"}
    if not old:
        fixed |= glyph_table(("+", "closed door", T.DOOR), ("^", "trap, 25%", odds((TRAP, 25))))
    numbers = range(1, 10 if old else 7)
    item_or_stairs = odds((item(), 80), (Tile(T.STAIRS_DOWN), 10), (Tile(T.STAIRS_UP), 10))
    wall_or_door = optional(_GRANITE, _HIDDEN)
    return fixed | glyph_table(
        *((str(n), f"secret door if door {n} is rolled, else granite", door(n)) for n in numbers),
        ("x", "optional wall", optional(_GRANITE, _FLOOR)),
        (when_on, "secret door with the optional walls, else floor", optional(_HIDDEN, _FLOOR)),
        (when_off, "granite with the optional walls, else secret door", wall_or_door),
        (prize, "guarded item 80%, or stairs", item_or_stairs, monster(2)),
        (lair, "monsters and items nearby", monster(), item()),
        (special, f"item of class {item_class}", item(0, item_class)),
    )
