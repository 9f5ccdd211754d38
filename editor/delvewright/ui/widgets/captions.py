"""Small parts that every pane uses."""

from collections.abc import Sequence
from textwrap import wrap
from typing import ClassVar, TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.containers import Vertical
from textual.content import Content
from textual.dom import DOMNode
from textual.message import Message
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from delvewright.core.text import printable

T = TypeVar("T")
Pieces = list[str | tuple[str, str]]


def plain(*pieces: str | tuple[str, str]) -> Content:
    """Texts, each perhaps with a style. Never markup, and never a control code."""
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Content.assemble(
        *(("\n".join(map(printable, text.split("\n"))), style) for text, style in styled)
    )


def rows_of(pieces: Pieces, width: int) -> int:
    """How many they fill when they are wrapped."""
    text = "".join(piece if isinstance(piece, str) else piece[0] for piece in pieces)
    return sum(len(wrap(line, max(1, width))) for line in text.split("\n"))


class Caption(Static):
    """Text in a box of fixed size, redrawn only when it changes."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id, markup=False)
        self._shown: tuple[str | tuple[str, str], ...] = ()

    def say(self, *pieces: str | tuple[str, str], layout: bool = False) -> None:
        if pieces != self._shown:
            self._shown = pieces
            self.update(plain(*pieces), layout=layout)


class Chip(Caption):
    """A button one row high that leaves the focus where it is."""

    ALLOW_SELECT = False

    def __init__(self, label: str, action: str, tooltip: str = "", id: str | None = None) -> None:
        super().__init__(id)
        self._action = action
        self.tooltip = tooltip or None
        self.say(label)

    async def on_click(self, event: events.Click) -> None:
        event.stop()
        await self.app.run_action(self._action, self.actor)

    @property
    def actor(self) -> DOMNode | None:
        """The nearest of its ancestors that has its action."""
        name = self._action.removeprefix("app.").partition("(")[0]
        return next((node for node in self.ancestors if hasattr(node, f"action_{name}")), None)


class Dialog(ModalScreen[T]):
    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Only once. A second key or click of a burst would close the screen below it too."""
        is_on_top = self.app.screen_stack[-1:] == [self]
        return super().dismiss(result) if is_on_top else AwaitComplete()


class Pane(Vertical):
    """One of the three. Its id is its name in actions and in the style sheet."""

    GESTURES: ClassVar[Sequence[tuple[str, str]]] = ()
    """For the help: what it does that is no key binding."""
    heading = ""

    class Retitled(Message):
        pass

    @property
    def main(self) -> Widget:
        """What gets the keys when the pane is chosen."""
        raise NotImplementedError

    def set_heading(self, name: str, detail: str = "", unsaved: bool = False) -> None:
        # The mark comes first, since a small screen cuts the end off.
        heading = f"{'*' * unsaved}{name}{f' · {detail}' if detail else ''}{' (unsaved)' * unsaved}"
        if heading != self.heading:
            self.heading = heading
            self.border_title = plain(heading)
            self.post_message(self.Retitled())
