"""Reads the colours that a file gives its monsters and factions, and hands out the rest."""

import colorsys
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count

NO_FACTION = "#e3a6d0"
COLOURS = {
    "orange": "#ffab1a",
    "blue": "#6cc4f5",
    "green": "#7ddb6f",
    "purple": "#b99cff",
    "red": "#ff7a6b",
    "yellow": "#f5ec5a",
    "cyan": "#4fe3d3",
    "magenta": "#f578f0",
    "brown": "#c99a6b",
    "pink": "#ffb3c7",
    "lime": "#c3f25c",
    "teal": "#45b8ac",
    "violet": "#d49bf5",
    "gold": "#e8c547",
    "olive": "#b3b35a",
    "crimson": "#f2607e",
    "grey": "#b0b0b0",
    "gray": "#b0b0b0",
    "silver": "#d0d4dc",
    "white": "#f2f2f2",
    "black": "#85858f",
}
"""Each name's shade can be read on the dark map. Factions with no colour take them in turn."""
_HANDED_OUT = 9
_CODE = re.compile(r"#(?:[0-9a-f]{3}){1,2}")
_GOLDEN_RATIO = 0.618034


def is_colour(text: str) -> bool:
    return text in COLOURS or bool(_CODE.fullmatch(text))


def colour_code(colour: str) -> str:
    """Return a colour's name or code as `#rrggbb`."""
    code = COLOURS.get(colour, colour)
    return code if len(code) == len("#rrggbb") else "#" + "".join(2 * digit for digit in code[1:])


def distinct_colours(names: Iterable[str], given: Mapping[str, str]) -> dict[str, str]:
    """Return a code for each name: the one given, or else one that no other name has."""
    codes = {name: colour_code(colour) for name, colour in given.items()}
    offered = chain(list(COLOURS.values())[:_HANDED_OUT], _hues())
    free = (code for code in offered if code not in codes.values())
    return {name: codes.get(name) or next(free) for name in dict.fromkeys(names)}


def _hues() -> Iterator[str]:
    """Yield light colours without end, each far in hue from the last."""
    for number in count():
        shares = colorsys.hls_to_rgb(number * _GOLDEN_RATIO % 1, 0.7, 0.8)
        yield "#" + bytes(round(255 * share) for share in shares).hex()
