"""Shows a pop-up menu whose items each have a key."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import MUTED_TEXT, NORMAL_TEXT, text_style
from delvewright.ui.widgets.dialogs import Dialog
from delvewright.ui.widgets.labels import TextLabel, to_content
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList


class MenuItem(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]
    hint: str = ""
    """Its direct key, or its present setting."""
    about: str = ""


class Menu(Dialog[MenuItem | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    AUTO_FOCUS = "#menu"

    def __init__(self, title: str, items: Sequence[MenuItem]) -> None:
        super().__init__()
        self._items = items
        self._list = VirtualList(self._draw_item, "", id="menu")
        self._list.border_title = to_content(title)
        self._list.styles.height = len(items) + 2
        self._list.show(items, 0)
        self._about = TextLabel("menu-about")
        self._about.set_text(items[0].about)

    def compose(self) -> ComposeResult:
        yield self._list
        if self._items[0].about:
            yield self._about

    def _draw_item(self, item: MenuItem, width: int) -> Sequence[TextRun]:
        key = f" {item.key}  ", text_style(colours.TORCH, bold=True)
        label = item.label.ljust(width - len(item.hint) - 5)
        return key, (label, NORMAL_TEXT), (item.hint, MUTED_TEXT)

    def on_key(self, event: events.Key) -> None:
        if item := next((item for item in self._items if item.key == event.character), None):
            event.stop()
            self.dismiss(item)

    def on_click(self, event: events.Click) -> None:
        if not self._list.region.contains(*event.screen_offset):
            self.dismiss(None)

    @on(VirtualList.Picked)
    def _item_picked(self, event: VirtualList.Picked) -> None:
        self._about.set_text(event.item.about)
        if event.confirmed:
            self.dismiss(event.item)
