"""Draws a heat map on its floor: where creatures walk, fight or die, over many runs."""

from collections import Counter
from collections.abc import Iterator
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from delvewright.analysis.heat import SHADES, HeatMaps, Layer, Who, shades
from delvewright.core.geometry import Square
from delvewright.core.text import pluralise
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import SQUARES
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend
from delvewright.ui.widgets.labels import Chip, StyledText, TextLabel

HEAT_KEYS = [
    Binding("f6", "heat('next_layer')", "Heat"),
    Binding("f7", "heat('next_who')", "Who"),
    Binding("f8", "heat('zoom')", "Zoom"),
]
"""For a screen that has a heat map, whose `action_heat` passes them on."""
_RAMP = (
    *("#4a2a9c", "#7429a8", "#a02a9e", "#c8357f", "#e64d5a"),
    *("#f9743a", "#fda02a", "#fbd040", "#fdfbb0"),
)
"""It grows lighter all the way, so that it can be read without telling hues apart."""
_COLD = 0.62
"""How far the squares where nothing happened are dimmed, when they are too small for digits."""
_NOUNS = {Layer.WALK: "Steps", Layer.FIGHT: "Attacks", Layer.DIE: "Deaths"}


class HeatView(Vertical):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "pan(-8, 0)", show=False),
        Binding("right", "pan(8, 0)", show=False),
        Binding("up", "pan(0, -4)", show=False),
        Binding("down", "pan(0, 4)", show=False),
    ]

    def __init__(self, layer: Layer, who: Who) -> None:
        super().__init__(id="heat")
        self._layer = layer
        self._who = who
        self._heat: HeatMaps | None = None
        self._number = 1
        self._marked: Square | None = None
        self._is_close = False
        self._view = MapView()
        self._layer_chip = Chip("", "next_layer", "Deaths, attacks or steps: F6", "heat-layer")
        self._who_chip = Chip("", "next_who", "Of the party, the monsters or both: F7", "heat-who")
        self._floor_chip = Chip("", "next_floor", "The next floor", "heat-floor")
        self._key = TextLabel("heat-key")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield self._layer_chip
            yield self._who_chip
            yield self._floor_chip
            yield Chip("Zoom", "zoom", "F8", "heat-zoom")
        yield self._view
        yield self._key

    def show(self, heat: HeatMaps, number: int, marked: Square | None = None) -> None:
        """Show one floor, with a cursor on a square."""
        self._heat = heat
        self._number = number
        self._marked = marked
        self._view.middle = marked
        self._draw()
        if marked:
            self._view.centre_on(marked)

    @on(MapView.Moved)
    def _draw(self) -> None:
        if not (self._heat and self._view.size.area):
            return
        floor = self._heat.floors[self._number - 1]
        counts = self._heat.counts(self._layer, self._number, self._who)
        zoom = SQUARES if self._is_close else self._view.closest_whole(floor)
        marks = Marks(TerrainLayer(floor), zoom)
        if zoom.rows:
            for square, shade in shades(counts).items():
                marks.put(square, f"{shade} ", _ink(shade), _RAMP[shade - 1], bold=True)
        else:
            counts = _by_block(counts, zoom.shrink)
            _mark_blocks(marks, shades(counts))
        if self._marked:
            marks.outline(self._marked)
        self._view.middle = self._view.middle or (floor.width // 2, floor.height // 2)
        self._view.draw(marks)
        self._layer_chip.set_text(_NOUNS[self._layer], layout=True)
        self._who_chip.set_text(f"of {self._who}", layout=True)
        self._floor_chip.set_text(f"on floor {self._number}", layout=True)
        self._key.set_text(*_key(counts, _NOUNS[self._layer].lower(), self._heat.runs))

    def action_next_layer(self) -> None:
        layers = list(Layer)
        self._layer = layers[layers.index(self._layer) - 1]
        self._draw()

    def action_next_who(self) -> None:
        choices = list(Who)
        self._who = choices[(choices.index(self._who) + 1) % len(choices)]
        self._draw()

    def action_next_floor(self) -> None:
        if self._heat:
            self.show(self._heat, self._number % len(self._heat.floors) + 1)

    def action_zoom(self) -> None:
        self._is_close = not self._is_close
        self._draw()

    def action_pan(self, columns: int, rows: int) -> None:
        self._view.pan(columns, rows)


def _by_block(counts: Counter[Square], side: int) -> Counter[Square]:
    """Add up the counts of each block of squares, at its top left one."""
    blocks: Counter[Square] = Counter()
    for (column, row), count in counts.items():
        blocks[column - column % side, row - row % side] += count
    return blocks


def _mark_blocks(marks: Marks, graded: dict[Square, int]) -> None:
    zoom = marks.zoom

    floor = marks.terrain.floor
    lefts = range(0, floor.width, zoom.shrink)

    def colours_along(top: int) -> Iterator[str]:
        for left, ground in zip(lefts, marks.terrain.from_afar.colours(top, lefts), strict=True):
            if (left, top) in graded:
                yield _RAMP[graded[left, top] - 1]
            else:
                yield blend(ground, colours.ROCK, _COLD) if ground else colours.ROCK

    for row, top in enumerate(range(0, floor.height, 2 * zoom.shrink)):
        halves = zip(colours_along(top), colours_along(top + zoom.shrink), strict=True)
        for column, (upper, lower) in enumerate(halves):
            marks.write((column, row), "▀", upper, lower)


def _ink(shade: int) -> str:
    return colours.NIGHT if shade > SHADES // 2 else colours.PARTY


def _key(counts: Counter[Square], noun: str, runs: int) -> StyledText:
    if not counts:
        return [(f"No {noun} in {runs:,} runs.", colours.MUTED)]
    ramp = ((str(shade), f"{_ink(shade)} on {colour}") for shade, colour in enumerate(_RAMP, 1))
    return [
        *ramp,
        (
            f" {SHADES} is {pluralise(max(counts.values()), noun[:-1])} in {runs:,} runs",
            colours.MUTED,
        ),
    ]
