"""Draws the frames of a clip as the pictures of a GIF, with Pillow."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.style import Style
from textual.strip import Strip

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError
from delvewright.ui.clips.frames import FRAMES_PER_SECOND, Frame

_CELL = (9, 18)
_FONT_SIZE = 15
_FONTS = (
    ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"),
    ("Menlo.ttc", "Menlo.ttc"),
    ("consola.ttf", "consolab.ttf"),
    ("LiberationMono-Regular.ttf", "LiberationMono-Bold.ttf"),
)
_BLOCKS = {
    "█": (0, 0, 1, 1),
    "▀": (0, 0, 1, 0.5),
    "▄": (0, 0.5, 1, 1),
    "▌": (0, 0, 0.5, 1),
    "▐": (0.5, 0, 1, 1),
}
"""These are drawn as rectangles, since a font's own would leave gaps between the rows."""
_LAST_FRAME_MILLISECONDS = 2000


@cache
def _font(is_bold: bool) -> ImageFont.FreeTypeFont:
    for names in _FONTS:
        with suppress(OSError):
            return ImageFont.truetype(names[is_bold], _FONT_SIZE)
    raise InputError("a GIF needs a monospaced font: install DejaVu Sans Mono, or write a .cast")


def _colours(style: Style) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Return a style's ink and its ground."""
    ink, ground = (
        tuple(each.get_truecolor()) if each else (0, 0, 0) for each in (style.color, style.bgcolor)
    )
    return (ground, ink) if style.reverse else (ink, ground)


@cache
def _tile(char: str, style: Style) -> Image.Image:
    ink, ground = _colours(style)
    width = _CELL[0] * max(1, cell_len(char))
    height = _CELL[1]
    tile = Image.new("RGB", (width, height), ground)
    draw = ImageDraw.Draw(tile)
    if char in _BLOCKS:
        left, top, right, bottom = _BLOCKS[char]
        draw.rectangle((left * width, top * height, right * width - 1, bottom * height - 1), ink)
    else:
        draw.text((0, 0), char, ink, _font(bool(style.bold)))
    if style.underline:
        draw.line((0, height - 1, width, height - 1), ink)
    return tile


def _cells(strip: Strip) -> Iterator[tuple[str, Style]]:
    return ((char, style) for text, style, _ in strip if style for char in text)


def _palette(frames: Sequence[Frame]) -> Image.Image:
    """Choose one palette for all, so that a frame holds only what has changed."""
    styles = {style for frame in frames for strip in frame for _, style, _ in strip if style}
    # Each colour counts once. By area, the grounds would crowd out the few pixels of the text.
    wanted = {
        tuple(round(share * a + (1 - share) * b) for a, b in zip(*_colours(style), strict=True))
        for style in styles
        for share in (0, 0.5, 1)
    }
    sample = Image.frombytes("RGB", (len(wanted), 1), bytes(chain.from_iterable(sorted(wanted))))
    return sample.quantize(256, Image.Quantize.MAXCOVERAGE)


def _pictures(frames: Sequence[Frame]) -> Iterator[Image.Image]:
    palette = _palette(frames)
    picture = Image.new("RGB", (frames[0][0].cell_length * _CELL[0], len(frames[0]) * _CELL[1]))
    shown: Frame = []
    for frame in frames:
        raise_if_cancelled()
        for row, strip in enumerate(frame):
            if shown[row : row + 1] != [strip]:
                left = 0
                for cell in _cells(strip):
                    picture.paste(tile := _tile(*cell), (left, row * _CELL[1]))
                    left += tile.width
        shown = frame
        yield picture.quantize(palette=palette, dither=Image.Dither.NONE)


def gif_of(frames: Iterable[Frame]) -> bytes:
    listed = list(frames)
    pictures = _pictures(listed)
    durations = [1000 // FRAMES_PER_SECOND] * (len(listed) - 1) + [_LAST_FRAME_MILLISECONDS]
    saved = io.BytesIO()
    next(pictures).save(
        saved, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0
    )
    return saved.getvalue()
