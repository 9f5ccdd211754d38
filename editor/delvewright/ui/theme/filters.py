"""Fits the app's colours to a light theme, and to a terminal with 16 of them."""

import colorsys
from functools import cache

from rich.color import Color as RichColour
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, Lab, lab_to_rgb, rgb_to_lab
from textual.filter import LineFilter

_BLACK, _RED, _GREEN, _YELLOW, _BLUE, _MAGENTA, _CYAN, _WHITE, _GREY = range(9)
_BRIGHT = 8
"""Added to the terminal's number for a colour, it gives the bright form."""
_HUES = (_RED, _YELLOW, _GREEN, _CYAN, _BLUE, _MAGENTA)
_BLOCKS = frozenset(" ▀▄█")


class _Recolouring(LineFilter):
    def restyle(self, style: Style, is_text: bool) -> Style:
        raise NotImplementedError

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [
            Segment(text, style and self.restyle(style, not _BLOCKS.issuperset(text)), control)
            for text, style, control in segments
        ]


class LightThemeFilter(_Recolouring):
    """Inverts each lightness and keeps each hue, so what stood out still does."""

    def restyle(self, style: Style, is_text: bool) -> Style:
        return style + Style.from_color(_inverted(style.color), _inverted(style.bgcolor))


@cache
def _inverted(colour: RichColour | None) -> RichColour | None:
    if colour is None or colour.is_default:
        return None
    lightness, a, b = rgb_to_lab(Color.from_rich_color(colour))
    return lab_to_rgb(Lab(101 - 0.82 * lightness, a, b)).clamped.rich_color


class SixteenColourFilter(_Recolouring):
    """Picks by hue. The nearest colour would make floor and wall one black, and hide most text."""

    def restyle(self, style: Style, is_text: bool) -> Style:
        return style + _ansi_style(style.color, style.bgcolor, is_text)


@cache
def _ansi_style(colour: RichColour | None, ground: RichColour | None, is_text: bool) -> Style:
    behind = _BLACK if ground is None else _ansi_number(ground, is_text=False)
    front = _WHITE if colour is None else _ansi_number(colour, is_text)
    is_on_white = behind % _BRIGHT == _WHITE
    if is_text and behind not in (_BLACK, _GREY) and not (colour and is_on_white):
        front = _WHITE + _BRIGHT if behind in (_RED, _BLUE) else _BLACK
    if is_text and behind == _GREY and front % _BRIGHT in _HUES:
        behind = _BLACK
    if is_text and front == behind:
        front = _BLACK if is_on_white else _WHITE
    return Style.from_color(RichColour.from_ansi(front), RichColour.from_ansi(behind))


def _ansi_number(colour: RichColour, is_text: bool) -> int:
    red, green, blue = colour.get_truecolor().normalized
    hue, _, value = colorsys.rgb_to_hsv(red, green, blue)
    if value - min(red, green, blue) > 0.2:
        number = _HUES[round(hue * 6 + 0.1) % 6]
        return number + _BRIGHT if value > 0.75 else number
    if value > 0.8:
        return _WHITE + _BRIGHT
    if value > (0.45 if is_text else 0.62):
        return _WHITE
    # A tinted floor stays black, or it would look like a wall.
    return _GREY if value > (0.2 if is_text else 0.3) else _BLACK
