"""The plan: the whole floor with its changes marked, its statistics, and a pinned one beside it."""

from collections.abc import Sequence
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.timer import Timer

from delvewright.analysis.variations import label_of
from delvewright.core import terrain
from delvewright.dungeon.measures import STATS, Measures
from delvewright.ui.commands import bindings
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import HALF_BLOCKS, Zoom
from delvewright.ui.panes.pane import Pane
from delvewright.ui.panes.plan.gallery import GalleryView
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import Chip, StyledText, TextLabel
from delvewright.workspace import events
from delvewright.workspace.rebuild import BuiltFloor, are_comparable
from delvewright.workspace.workspace import Workspace

_FADING = ((1, 0.7), (0.55, 0.9), (0.25, 0.9), (0, 0))
"""How bright the marks of a change are, and for how many seconds."""
_PINNED_GLOW = 0.45
_ROOM_BESIDE = 108
_ROOM_FOR_WORDS = 60
_SMALLEST_WITH_PACKS = 2
_COLUMN_WIDTH = 19
_STAIRS_COLOURS = {terrain.UP_STAIRS: "#9fd8ff", terrain.DOWN_STAIRS: "#ffe9a8"}
_WHEN_TIGHT = ("vaults", "twoFactions", "treasure", "traps", "monsters", "lairs")
"""The statistics that are left out, in this order, if there is no room for all."""


class PlanPane(Pane):
    BINDINGS = bindings("plan")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "plan")
        self._dungeon = workspace.dungeon
        self.shown = self._dungeon.built_floor
        self.previous: BuiltFloor | None = None
        self.pinned: BuiltFloor | None = None
        self.main = self.view = MapView()
        self._pinned_view = MapView("pinned")
        self._pinned_view.can_focus = False
        self.gallery = GalleryView(self._dungeon)
        self._is_flipped = False
        self._glow = 0.0
        self._zoom: Zoom | None = None
        self._fading: Timer | None = None
        self._seed = Chip("", "app.ask_seed", "Type a seed", id="plan-seed")
        self._figures = TextLabel("figures")
        self._remarks = TextLabel("plan-remarks")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield self._seed
            yield Chip("Next", "app.reseed(1)", "The next seed: ctrl+right", id="plan-next")
            yield Chip("Pin", "pin", "Compare with this floor, or stop: F6", id="pin")
            yield Chip("Flip", "flip", "Show the other floor: F7", id="flip")
            yield Chip("Zoom", "zoom", id="plan-zoom").add_class("if-wide")
            yield Chip("Build", "watch_building", "Watch the floor being built: F8", id="build")
            yield Chip("Gallery", "gallery", "A dozen seeds at once: F10", id="to-gallery")
            yield Chip("Sweep", "app.batch('Sweep')", "Many seeds: F9", id="sweep")
            export = Chip("Export", "app.export", "Write the floor to a file", id="export")
            yield export.add_class("if-wide")
        yield self.gallery
        with Vertical(id="plan-body"):
            with Vertical(id="plan-maps"):
                yield self.view
                yield self._pinned_view
            with Vertical(id="plan-facts"):
                yield self._remarks
                yield self._figures

    def on_mount(self) -> None:
        for kind in (events.FilesOpened, events.BuildStarted, events.FloorChosen):
            self.workspace.events.subscribe(kind, lambda _: self._follow_with_gallery())
        self.workspace.events.subscribe(events.GalleryChanged, lambda _: self.gallery.redraw())
        self.shown = self._dungeon.built_floor
        self.workspace.events.subscribe(events.FloorBuilt, self._show_map_early)
        self.workspace.events.subscribe(events.BuildFinished, self._show_build)
        for outcome in (events.BuildFailed, events.EditTakenBack):  # Its map may have been drawn.
            self.workspace.events.subscribe(outcome, lambda _: self.flash(None))

    def _show_map_early(self, event: events.FloorBuilt) -> None:
        if self.view.region.area and not self._is_flipped:
            self._stop_fading()
            self._glow = _FADING[0][0]
            self._draw(self.view, event.built, self.pinned or event.previous)
            self.view.show_at_once()

    def _show_build(self, _: events.BuildFinished) -> None:
        previous = self._dungeon.build.previous
        is_same_floor = previous and previous.floor.number == self._dungeon.floor_number
        self.flash(previous if is_same_floor else None)

    def follow_floor(self) -> None:
        if self.shown is not self._dungeon.built_floor:
            self.flash(None)

    def flash(self, previous: BuiltFloor | None) -> None:
        """Show the floor in view, with its changes from the previous one bright for a moment."""
        self.shown = self._dungeon.built_floor
        self.previous = previous
        self._is_flipped = False
        self._stop_fading()
        self._fade(_FADING)

    def _stop_fading(self) -> None:
        if self._fading:
            self._fading.stop()

    def _fade(self, stages: Sequence[tuple[float, float]]) -> None:
        """Show the marks at the first stage's brightness, and go on to the next after its time."""
        self._glow, seconds = stages[0]
        if stages[1:]:
            self._fading = self.set_timer(seconds, partial(self._fade, stages[1:]))
        self._show_state()

    def on_resize(self) -> None:
        self.set_class(self.size.width >= _ROOM_BESIDE, "-wide")
        self.call_after_refresh(self._show_state)

    @on(MapView.Moved)
    def _show_state(self) -> None:
        if not self.region.area:
            return
        floor = self.shown.floor
        width, height = self.query_one("#plan-maps").size
        fits_twice = HALF_BLOCKS.shows_whole((floor.width, floor.height), (width, height // 2))
        shows_both = bool(self.pinned) and fits_twice
        self.update_classes({"-both": shows_both, "-pinned": bool(self.pinned)})
        upper = self.shown
        other = self.pinned or self.previous
        if self.pinned and self._is_flipped:
            upper = self.pinned
            other = self.shown
        self._draw(self.view, upper, other)
        if shows_both and other:
            self._draw(self._pinned_view, other, None)
        name = self.shown.recipe.sheet.name or "Floor"
        self.set_heading(name, f"floor {floor.number}, {floor.width}x{floor.height}")
        self._seed.set_text(f"Seed {floor.seed}", layout=True)
        self.set_class(self.size.width < _ROOM_FOR_WORDS, "-narrow")
        self._remarks.set_text(*self._remark())
        earlier = other.measures if other else None
        self._figures.set_text(*_figures(upper.measures, earlier, *self._figures.size))

    def _draw(self, view: MapView, built: BuiltFloor, other: BuiltFloor | None) -> None:
        floor = built.floor
        glow = max(self._glow, _PINNED_GLOW) if self.pinned else self._glow
        before = other.floor.rows if glow and other and are_comparable(other.floor, floor) else None
        glow = glow if before else 0
        zoom = self._zoom or view.closest_whole(floor)
        layer = view.terrain
        if not (layer and layer.floor is floor and (layer.before, layer.glow) == (before, glow)):
            layer = TerrainLayer(floor, before=before, glow=glow)
        marks = Marks(layer, zoom)
        if zoom.shrink <= _SMALLEST_WITH_PACKS:
            for pack in floor.packs:
                colour = floor.colour_of(pack.faction)
                leader = built.recipe.sheet.bestiary[pack.members[0]]
                is_second = floor.side_of(pack.faction) == 1
                marks.put(
                    pack.at, leader.letter, colour, colours.NIGHT, bold=True, underline=is_second
                )
        for glyph in (terrain.UP_STAIRS, terrain.DOWN_STAIRS):
            if stairs := floor.find(glyph):
                marks.put(stairs, glyph, colours.NIGHT, _STAIRS_COLOURS[glyph], bold=True)
        view.middle = self.view.middle or (floor.width // 2, floor.height // 2)
        if self.pinned:
            label = " pinned " if built is self.pinned else " now "
            marks.write(view.scroll_offset, label, colours.NIGHT, colours.TORCH, bold=True)
        view.draw(marks)
        if view is not self.view:
            view.centre_on(view.middle)

    def _remark(self) -> StyledText:
        warnings = self.shown.floor.warnings
        pieces: StyledText = []
        if self.pinned:
            difference = _what_differs(self.pinned, self.shown)
            pieces.append((f"Pinned: {difference}\n", colours.TORCH))
        if warnings:
            count = f"{len(warnings)}: " if len(warnings) > 1 else ""
            pieces.append((f"! {count}{warnings[0]}", colours.DANGER))
        elif not pieces and self._has_changed and not self._glow:
            pieces.append(("F7 marks the last change again.", colours.MUTED))
        elif not pieces and self._has_changed:
            pieces += (("██", colours.NEW_WALL), (" new wall  ", colours.MUTED))
            pieces += (("██", colours.NEW_FLOOR), (" new floor", colours.MUTED))
        return pieces

    @property
    def _has_changed(self) -> bool:
        old = self.previous and self.previous.floor
        return bool(
            old and are_comparable(old, self.shown.floor) and old.rows != self.shown.floor.rows
        )

    def action_gallery(self) -> None:
        had_keys = self.has_focus_within
        self.toggle_class("-gallery")
        if had_keys:
            self.screen.set_focus(self.gallery if self.has_class("-gallery") else self.view)
        if not self.has_class("-gallery"):
            self._dungeon.gallery.close()
        self._follow_with_gallery()

    def _follow_with_gallery(self) -> None:
        if self.has_class("-gallery"):
            self._dungeon.gallery.follow(self._dungeon.recipe, self._dungeon.floor_number)
            self.gallery.redraw()

    @on(GalleryView.Opened)
    def _open_seed(self, event: GalleryView.Opened) -> None:
        self._dungeon.set_seed(event.seed)
        self.action_gallery()

    def action_pin(self) -> None:
        self.pinned = None if self.pinned else self.shown
        self._is_flipped = False
        self._show_state()

    def action_flip(self) -> None:
        if self.pinned:
            self._is_flipped = not self._is_flipped
            self._show_state()
        elif self._has_changed:
            self.flash(self.previous)
        else:
            self.workspace.notify("No wall has changed. To compare two floors, pin one with F6.")

    def action_zoom(self) -> None:
        self._zoom = self.view.zoom.closer()
        self._show_state()

    def action_pan(self, columns: int, rows: int) -> None:
        self.view.pan(columns, rows)

    def action_watch_building(self) -> None:
        from delvewright.ui.screens.building import BuildingScreen  # The app starts sooner.

        recipe = self.shown.recipe
        number = self.shown.floor.number
        if recipe.sheet.floors[number - 1].is_drawn:
            self.workspace.notify("This floor is drawn, so no layout built it.")
        else:
            self.app.push_screen(BuildingScreen(recipe, number))


def _figures(now: Measures, before: Measures | None, width: int, height: int) -> StyledText:
    across = max(1, width // _COLUMN_WIDTH)
    names = [name for name in STATS if now[name] or (before and before[name])]
    spare = [name for name in _WHEN_TIGHT if name in names]
    left_out = spare[: max(0, len(names) - across * height)]
    names = [name for name in names if name not in left_out]
    down = -(-len(names) // across)
    pieces: StyledText = []
    for row in range(down):
        for name in names[row::down]:
            pieces += _figure(name, now, before, width // across)
        pieces.append("\n")
    return pieces[:-1]


def _figure(name: str, now: Measures, before: Measures | None, width: int) -> StyledText:
    stat = STATS[name]
    change = now[name] - before[name] if before else 0
    label = stat.label
    value = stat.format(now[name])
    moved = stat.format(change, signed=True) if change else ""
    if name == "twoFactions":
        label = "factions"
        value = "2" if now[name] else "1"
        moved = ""
    tail = 6 if width < 24 else 8
    if stat.is_share and len(moved) >= tail:
        moved = f"{change:+.0%}"
    colour = colours.NEW_FLOOR if change > 0 else colours.NEW_WALL
    label = f"{label} ".ljust(min(width, 26) - tail - 1 - len(value))
    moved = f" {moved}".ljust(width - len(label) - len(value))
    return [(label, colours.MUTED), (value, "bold"), (moved, colour)]


def _what_differs(pinned: BuiltFloor, other: BuiltFloor) -> str:
    """Say how the pinned floor was made, as far as the other was made differently."""
    parts = []
    if pinned.floor.seed != other.floor.seed:
        parts.append(f"seed {pinned.floor.seed}")
    if pinned.floor.number != other.floor.number:
        parts.append(f"floor {pinned.floor.number}")
    if values := pinned.recipe.constants.changes_from(other.recipe.constants):
        parts.append(f"{len(values)} constants differ" if len(values) > 3 else label_of(values))
    return ", ".join(parts) or "the same constants"
