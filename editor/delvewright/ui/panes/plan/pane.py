"""The plan: the whole floor with its changes marked, its statistics, and a pinned one beside it."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.timer import Timer

from delvewright.ui.keys import quiet
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer, faction_colour
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import HALF_BLOCKS, SQUARES, Zoom
from delvewright.ui.panes.plan import figures
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Caption, Chip, Pane, Pieces
from delvewright.workspace.difference import are_comparable
from delvewright.workspace.rebuild import BuiltFloor

_FLASH_SECONDS = 0.7
_AFTERGLOW = 0.45
_ROOM_BESIDE = 108
_SMALLEST_WITH_PACKS = 2


class PlanPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p,f6", "pin", "Pin", tooltip="Pin this floor to compare with, or unpin"),
        Binding("f,f7", "flip", "Flip", tooltip="Flip between the pinned floor and this one"),
        Binding("b,f8", "watch_building", "Build", tooltip="Watch the crawlers build the floor"),
        Binding("s,f9", "app.errand('sweep')", "Sweep"),
        Binding("e", "app.errand('export')", "Export"),
        Binding("z", "zoom", "Zoom", tooltip="Zoom the plan"),
        Binding("right_square_bracket", "app.reseed(1)", "Seed", key_display="[ ]"),
        quiet("left_square_bracket", "app.reseed(-1)"),
        quiet("pagedown", "app.change_floor(1)"),
        quiet("pageup", "app.change_floor(-1)"),
        quiet("w", "app.warnings"),
        quiet("escape,tab", "app.go('constants')"),
        quiet("left", "pan(-8, 0)"),
        quiet("right", "pan(8, 0)"),
        quiet("up", "pan(0, -4)"),
        quiet("down", "pan(0, 4)"),
    ]
    GESTURES = (
        ("arrows, drag", "Pan"),
        ("[ ] s e w", "The previous and the next seed; sweep; export; list the warnings"),
        ("## ..", "Wall that is new, in red; floor that is new, in pale green"),
    )

    def __init__(self, specimen: BuiltFloor) -> None:
        super().__init__(id="plan")
        self.specimen = specimen
        self.previous: BuiltFloor | None = None
        self.pinned: BuiltFloor | None = None
        self.view, self._pinned_view = MapView(), MapView("pinned")
        self._pinned_view.can_focus = False
        self._is_flipped = False
        self._glow = _AFTERGLOW
        self._zoom: Zoom | None = None
        self._fading: Timer | None = None
        self._seed = Chip("", "app.errand('ask_seed')", "Type a seed", id="plan-seed")
        self._pin = Chip("Pin", "pin", "Compare with this floor, or stop: F6", id="pin")
        self._figures, self._told = Caption("figures"), Caption("plan-told")

    @property
    def main(self) -> MapView:
        return self.view

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("[", "app.reseed(-1)", "Previous seed: ctrl+left")
            yield self._seed
            yield Chip("]", "app.reseed(1)", "Next seed: ctrl+right", id="plan-next")
            yield self._pin
            yield Chip("Flip", "flip", "Show the other floor: F7", id="flip")
            yield Chip("Zoom", "zoom", id="plan-zoom")
            yield Chip("Build", "watch_building", "Watch the crawlers: F8", id="build")
            yield Chip("Sweep", "app.errand('sweep')", "Many seeds: F9", id="sweep")
            yield Chip("Export", "app.errand('export')", "Write the floor to a file", id="export")
        with Vertical(id="plan-body"):
            with Vertical(id="plan-maps"):
                yield self.view
                yield self._pinned_view
            with Vertical(id="plan-facts"):
                yield self._told
                yield self._figures

    def load(self, specimen: BuiltFloor, previous: BuiltFloor | None = None) -> None:
        self.previous = previous
        self.specimen, self._is_flipped, self._glow = specimen, False, 1.0
        if self._fading:
            self._fading.stop()
        self._fading = self.set_timer(_FLASH_SECONDS, self._fade)
        self.show_state()

    def _fade(self) -> None:
        self._glow = _AFTERGLOW
        self.show_state()

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _ROOM_BESIDE, "-wide")
        self.call_after_refresh(self.show_state)

    @on(MapView.Moved)
    def show_state(self) -> None:
        if not self.region.area:
            return
        floor, pinned = self.specimen.floor, self.pinned
        room = self.query_one("#plan-maps").size
        both = bool(pinned) and HALF_BLOCKS.shows_whole(
            (floor.width, floor.height), (room.width, room.height // 2)
        )
        self.update_classes({"-both": both, "-pinned": bool(pinned)})
        shown, other = self.specimen, pinned or self.previous
        if pinned and self._is_flipped:
            shown, other = pinned, shown
        self._draw(
            self.view, shown, other, "pinned" if shown is pinned else "now" if pinned else ""
        )
        if both and other:
            self._draw(self._pinned_view, other, None, "pinned" if other is pinned else "now")
        name = self.specimen.recipe.sheet.name or "Floor"
        self.set_heading(name, f"floor {floor.number}, {floor.width}x{floor.height}")
        self._seed.say(f"{'seed ' * (self.size.width > 60)}{floor.seed}", layout=True)
        self._told.say(*self._caption())
        size = self._figures.size
        self._figures.say(*figures.table(shown.measures, other.measures if other else None, *size))

    def _draw(self, view: MapView, shown: BuiltFloor, other: BuiltFloor | None, label: str) -> None:
        floor = shown.floor
        before = other.floor.rows if other and are_comparable(other.floor, floor) else None
        zoom = self._zoom or view.closest_whole(floor)
        marks = Marks(TerrainLayer(floor, before=before, glow=self._glow), zoom)
        for pack in floor.packs if zoom.shrink <= _SMALLEST_WITH_PACKS else ():
            colour = faction_colour(floor, pack.faction)
            marks.put(pack.at, f"{floor.letter_of(pack)} ", colour, colours.NIGHT, bold=True)
        view.middle = self.view.middle or (floor.width // 2, floor.height // 2)
        if label:
            left, top = view.scroll_offset
            marks.write((left, top), f" {label} ", colours.NIGHT, colours.TORCH, bold=True)
        view.draw(marks)
        if view is not self.view:
            view.centre_on(view.middle)

    def _caption(self) -> Pieces:
        warnings = self.specimen.floor.warnings
        told: Pieces = []
        if self.pinned:
            told.append(
                (f"Pinned: {figures.what_differs(self.pinned, self.specimen)}\n", colours.TORCH)
            )
        if warnings:
            told.append((f"! {len(warnings)}: " * (len(warnings) > 1) or "! ", colours.DANGER))
            told.append((warnings[0], colours.DANGER))
        elif (
            not self.pinned
            and self.previous
            and are_comparable(self.previous.floor, self.specimen.floor)
        ):
            told += (("██", colours.NEW_WALL), (" new wall  ", colours.MUTED))
            told += (("██", colours.NEW_FLOOR), (" new floor", colours.MUTED))
        return told

    def action_pin(self) -> None:
        self.pinned, self._is_flipped = None if self.pinned else self.specimen, False
        self.show_state()

    def action_flip(self) -> None:
        self._is_flipped = bool(self.pinned) and not self._is_flipped
        if not self.pinned:
            self.notify("Pin a floor first, with F6.", timeout=3)
        self.show_state()

    def action_zoom(self) -> None:
        closer = HALF_BLOCKS if self.view.zoom.shrink > 1 else SQUARES
        self._zoom = None if self.view.zoom == SQUARES else closer
        self.show_state()

    def action_pan(self, columns: int, rows: int) -> None:
        self.view.pan(columns, rows)

    def action_watch_building(self) -> None:
        recipe, number = self.specimen.recipe, self.specimen.floor.number
        if recipe.sheet.floors[number - 1].rows:
            self.notify("This floor is drawn, so no crawler built it.", timeout=4)
        else:
            from delvewright.ui.screens.building import BuildingScreen  # The app starts sooner.

            self.app.push_screen(BuildingScreen(recipe, number))
