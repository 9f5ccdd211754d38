"""Small parts that every pane uses."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.containers import Vertical
from textual.content import Content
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
        pane = next((node for node in self.ancestors if isinstance(node, Pane)), None)
        await self.app.run_action(self._action, pane or self.screen)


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
