"""Filters that fit the app's colours to a light theme, and to a terminal with 16 of them."""

import colorsys
from functools import cache

from rich.color import Color as RichColour
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, Lab, lab_to_rgb, rgb_to_lab
from textual.filter import LineFilter

_BLACK, _GREY, _WHITE, _BRIGHT = 0, 8, 7, 8
_HUES = (1, 3, 2, 6, 4, 5)
"""The terminal's numbers for red, yellow, green, cyan, blue and magenta."""
_BLOCKS = frozenset(" ▀▄█")


class _Recolouring(LineFilter):
    def restyled(self, style: Style, is_text: bool) -> Style:
        raise NotImplementedError

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(text, style and self.restyled(style, not _BLOCKS.issuperset(text)), control)
            for text, style, control in segments
        ]


class Daylight(_Recolouring):
    """Turns each lightness over and keeps each hue, so what stood out still does."""

    def restyled(self, style: Style, is_text: bool) -> Style:
        return style + Style.from_color(_by_day(style.color), _by_day(style.bgcolor))


@cache
def _by_day(colour: RichColour | None) -> RichColour | None:
    if colour is None or colour.is_default:
        return None
    lightness, a, b = rgb_to_lab(Color.from_rich_color(colour))
    return lab_to_rgb(Lab(101 - 0.82 * lightness, a, b)).clamped.rich_color


class SixteenColours(_Recolouring):
    """The nearest of 16 would make floor and wall one black, and most text the grey behind it."""

    def restyled(self, style: Style, is_text: bool) -> Style:
        return style + _of_sixteen(style.color, style.bgcolor, is_text)


@cache
def _of_sixteen(colour: RichColour | None, ground: RichColour | None, is_text: bool) -> Style:
    behind = _BLACK if ground is None else _number(ground, is_text=False)
    front = _WHITE if colour is None else _number(colour, is_text)
    if is_text and behind not in (_BLACK, _GREY):
        front = _WHITE + _BRIGHT if behind in (_HUES[0], _HUES[4]) else _BLACK
        front = _number(colour, is_text) if colour and behind % _BRIGHT == _WHITE else front
    if is_text and behind == _GREY and front % _BRIGHT in _HUES:
        behind = _BLACK
    if is_text and front == behind:
        front = _BLACK if behind % _BRIGHT == _WHITE else _WHITE
    return Style.from_color(RichColour.from_ansi(front), RichColour.from_ansi(behind))


def _number(colour: RichColour, is_text: bool) -> int:
    red, green, blue = colour.get_truecolor().normalized
    hue, _, value = colorsys.rgb_to_hsv(red, green, blue)
    if value - min(red, green, blue) > 0.2:
        number = _HUES[round(hue * 6 + 0.1) % 6]
        return number + _BRIGHT * (value > 0.75)
    if value > 0.8:
        return _WHITE + _BRIGHT
    return _WHITE if value > (0.45 if is_text else 0.62) else _GREY if value > 0.2 else _BLACK
