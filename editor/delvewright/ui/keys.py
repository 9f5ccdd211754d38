"""Key bindings as data: the footer, the help and the palette all read the same ones."""

from textual import events
from textual.binding import Binding
from textual.dom import DOMNode
from textual.widget import Widget


def quiet(key: str, action: str, tooltip: str = "") -> Binding:
    """One that the footer leaves out."""
    return Binding(key, action, tooltip=tooltip, show=False)


def own_bindings(kind: type[DOMNode]) -> list[Binding]:
    """Those that a class declares for itself and explains."""
    declared = vars(kind).get("BINDINGS", ())
    return [binding for binding in declared if isinstance(binding, Binding) and binding.tooltip]


async def act_at_once(widget: Widget, event: events.Key) -> None:
    """Runs a key's binding now.

    Textual runs bindings later than it delivers typed characters, so over a slow link, where
    keys arrive in bursts, a glyph would overtake the arrow or the undo that came before it.
    """
    for node in widget.ancestors_with_self:
        # Not `active_bindings`: a later key of the burst may have moved the focus already.
        for binding in node._bindings.key_to_bindings.get(event.key, ()):
            if await widget.app.run_action(binding.action, node):
                event.stop()
                event.prevent_default()
                return
