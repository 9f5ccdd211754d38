"""Shows short pieces of styled text, as labels and as buttons."""

from dataclasses import dataclass
from textwrap import wrap
from typing import ClassVar

from textual import events
from textual.content import Content
from textual.dom import DOMNode
from textual.geometry import Region
from textual.message import Message
from textual.widgets import Static

from delvewright.core.text import printable

TextPart = str | tuple[str, str]
"""A text, or a text and its style."""
StyledText = list[TextPart]


def to_content(*parts: TextPart) -> Content:
    """Join texts for display. None is read as markup, and control codes are replaced."""
    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    return Content.assemble(
        *(("\n".join(map(printable, text.split("\n"))), style) for text, style in styled)
    )


def wrapped_height(parts: StyledText, width: int) -> int:
    """Return how many rows some texts fill when they are wrapped."""
    text = "".join(part if isinstance(part, str) else part[0] for part in parts)
    return sum(len(wrap(line, max(1, width))) for line in text.split("\n"))


def set_shown(node: DOMNode, is_shown: bool) -> None:
    """Show or hide a widget. Setting `display` has the screen laid out again, even to no change."""
    if node.display != is_shown:
        node.display = is_shown


class TextLabel(Static):
    """Shows text in a box of fixed size, and redraws it only when it changes."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, markup=False)
        self._parts: tuple[TextPart, ...] = ()

    def set_text(self, *parts: TextPart, layout: bool = False) -> None:
        if parts != self._parts:
            self._parts = parts
            self.update(to_content(*parts), layout=layout)


def choice(index: int, text: str, style: str = "") -> TextPart:
    """Return a text that can be clicked when a `ChoiceLabel` shows it."""
    return text, f"{style} choice={index}"


class ChoiceLabel(TextLabel):
    """Reports a click on a part that `choice` has made, and leaves the focus where it is."""

    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        index: int

    def on_click(self, event: events.Click) -> None:
        if "choice" in event.style.meta:
            self.post_message(self.Chosen(int(event.style.meta["choice"])))


class Chip(TextLabel):
    """Runs an action when clicked. It is one row high, and leaves the focus where it is."""

    ALLOW_SELECT = False
    being_clicked: ClassVar[Region | None] = None
    """Where the chip is whose action is running, so that a menu can open beside it."""

    def __init__(self, label: str, action: str, tooltip: str = "", id: str | None = None) -> None:
        super().__init__(id)
        self._action = action
        self.tooltip = tooltip or None
        self.set_text(label)

    async def on_click(self, event: events.Click) -> None:
        event.stop()
        Chip.being_clicked = self.region
        try:
            await self.app.run_action(self._action, self.owner)
        finally:
            Chip.being_clicked = None

    @property
    def owner(self) -> DOMNode | None:
        """Return the nearest ancestor that has its action."""
        name = self._action.removeprefix("app.").partition("(")[0]
        return next((node for node in self.ancestors if hasattr(node, f"action_{name}")), None)
