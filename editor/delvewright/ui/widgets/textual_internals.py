"""Holds every use of Textual's private names, any of which a new Textual may break."""

from collections.abc import Iterator, Sequence
from typing import IO

from textual import events
from textual._compositor import ChopsUpdate, Compositor, LayoutUpdate
from textual._xterm_parser import XTermParser as XTermParser
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.driver import Driver
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget


class QuietCrashApp(App[None]):
    """An app that keeps an unhandled exception in `fault`, where Textual prints a traceback."""

    fault: Exception | None = None

    def _handle_exception(self, error: Exception) -> None:
        self.fault = self.fault or error
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        self._exit_renderables.clear()

    def _fatal_error(self) -> None:
        self.panic()


class SparingRestyler(DOMNode):
    """Restyles, when its classes change, only the widgets that a rule about those could select.

    Textual restyles all that lies within a node, which for the app takes several frames.
    """

    _styled_classes: frozenset[str] = frozenset()

    def update_node_styles(self, animate: bool = True) -> None:
        changed = self.classes ^ self._styled_classes
        self._styled_classes = self.classes
        if not (changed and self.is_running):
            super().update_node_styles(animate)
            return
        stylesheet = self.app.stylesheet
        selected = set()
        for rule in stylesheet.rules:
            named = (each.name for choice in rule.selector_set for each in choice.selectors)
            if not changed.isdisjoint(named):
                selected |= rule.selector_names
        roots: list[DOMNode] = [*self.screen_stack] if isinstance(self, App) else [self]
        nodes = (node for root in roots for node in root.walk_children(DOMNode, with_self=True))
        affected = [node for node in nodes if node is self or selected & node._selector_names]
        stylesheet.update_nodes(affected, animate)


class _SparingCompositor(Compositor):
    _changed: Sequence[Region] = ()

    def render_partial_update(self) -> ChopsUpdate | None:
        self._changed = list(self._dirty_regions)
        try:
            return super().render_partial_update()
        finally:
            self._changed = ()

    def _get_renders(
        self, crop: Region | None = None
    ) -> Iterator[tuple[Region, Region, list[Strip]]]:
        """Draw widgets from the front to the back, until every change is covered."""
        if not (uncovered := self._changed):
            yield from super()._get_renders(crop)
            return
        for widget, (region, clip) in self.visible_widgets.items():
            seen = region.intersection(clip)
            if seen.area and any(map(seen.overlaps, uncovered)):
                yield region, clip, widget.render_lines(seen.translate(-region.offset))
                uncovered = [each for each in uncovered if not seen.contains_region(each)]


class SparingScreen(Screen[object]):
    """Draws, in a frame, only the widgets that can be seen where something has changed.

    Textual asks nearly every widget for its lines, which is half the cost of a small change.
    """

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._compositor = _SparingCompositor()


def release_terminal(app: App[None]) -> None:
    """Give the terminal back, which Textual leaves undone if the app is broken off."""
    if app._driver:
        app._driver.stop_application_mode()
        app._driver.close()


def send_output_to(driver: Driver, file: IO[str]) -> None:
    """Have a driver draw on another file. Call this before it starts."""
    driver._file = file  # type: ignore[attr-defined]


def bindings_for(node: DOMNode, key: str) -> list[Binding]:
    """Return a node's own bindings of a key. `active_bindings` knows only the focused ones."""
    return node._bindings.key_to_bindings.get(key, [])


def write_to_terminal(widget: Widget, crop: Region) -> None:
    """Draw a part of a widget now, in a quarter of the time that the next frame takes to come."""
    if crop.area and not widget.app._notifications:  # A toast may lie over it.
        lines = widget.render_lines(crop)
        update = LayoutUpdate([[line] for line in lines], crop.translate(widget.region.offset))
        widget.app._display(widget.screen, update)


def set_virtual_size(view: ScrollView, size: Size) -> None:
    """Resize a view's content without laying out the screen, which doubles the cost of a frame."""
    if view.size.area:
        view.set_reactive(ScrollView.virtual_size, size)
        view._scroll_update(size)
    else:
        view.virtual_size = size


async def act_at_once(widget: Widget, event: events.Key) -> None:
    """Run a key's binding now.

    Textual runs bindings later than it delivers typed characters, so over a slow link, where
    keys arrive in bursts, a glyph would overtake the arrow or the undo that came before it.
    """
    for node in widget.ancestors_with_self:
        for binding in bindings_for(node, event.key):
            if await widget.app.run_action(binding.action, node):
                event.stop()
                event.prevent_default()
                return
