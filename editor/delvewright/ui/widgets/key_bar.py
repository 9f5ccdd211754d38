"""Shows keys and their labels in a row that can be clicked, such as the footer."""

from collections.abc import Callable, Sequence
from functools import partial

from textual import events
from textual.screen import Screen

from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import MenuItem
from delvewright.ui.widgets.labels import StyledText, TextLabel

_SHORT_KEYS = {"enter": "⏎", "escape": "esc", "ctrl+z": "^z"}


class KeyBar(TextLabel):
    """Shows the items that have a label, and hands a clicked one's `run` to `execute`."""

    ALLOW_SELECT = False

    def __init__(self, execute: Callable[[Callable[[], object]], object], id: str) -> None:
        super().__init__(id)
        self._execute = execute
        self._item_at: list[MenuItem] = []

    def show(self, items: Sequence[MenuItem]) -> None:
        parts: StyledText = []
        self._item_at = []
        for item in items:
            if item.label:
                key = _SHORT_KEYS.get(item.key, item.key)
                parts += [(key, f"bold {colours.TORCH}"), f" {item.label}  "]
                self._item_at += [item] * (len(key) + len(item.label) + 3)
        self.set_text(*parts)

    def on_click(self, event: events.Click) -> None:
        if 0 <= (column := event.screen_x - self.content_region.x) < len(self._item_at):
            self._execute(self._item_at[column].run)


class Footer(KeyBar):
    """Shows the active keys. Textual's own footer mounts a widget for each at every change."""

    def __init__(self) -> None:
        super().__init__(lambda press: press(), "footer")

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._show_bindings)
        self._show_bindings(self.screen)

    def _show_bindings(self, screen: Screen[object]) -> None:
        items: dict[str, MenuItem] = {}
        for _, binding, *_ in screen.active_bindings.values():
            if binding.show or binding.key == self.app.COMMAND_PALETTE_BINDING:
                key = self.app.get_key_display(binding)
                press = partial(self.app.simulate_key, binding.key)
                items.setdefault(binding.action, MenuItem(key, binding.description, press))
        self.show(list(items.values()))
