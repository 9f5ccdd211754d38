"""Every use of Textual's private names. A new Textual may break these, and their tests tell."""

from textual._compositor import LayoutUpdate
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.geometry import Region
from textual.widget import Widget


class QuietCrashApp(App[None]):
    """An app that keeps an unhandled exception in `fault`, where Textual prints a traceback."""

    fault: Exception | None = None

    def _fatal_error(self) -> None:
        self.fault = self._exception
        self.panic()


def bindings_for(node: DOMNode, key: str) -> list[Binding]:
    """Return a node's own bindings of a key. `active_bindings` knows only the focused ones."""
    return node._bindings.key_to_bindings.get(key, [])


def write_to_terminal(widget: Widget, crop: Region) -> None:
    """Draw a part of a widget now, without waiting for Textual's next frame."""
    if crop.area and not widget.app._notifications:  # A toast may lie over it.
        lines = widget.render_lines(crop)
        update = LayoutUpdate([[line] for line in lines], crop.translate(widget.region.offset))
        widget.app._display(widget.screen, update)
