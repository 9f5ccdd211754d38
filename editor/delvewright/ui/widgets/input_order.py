"""Gives the app one key at a time, so that each goes where the keys before it have led.

Each widget has a queue of its own, and Textual hands every key of a burst to whichever has the
focus then. Over a slow link, text would land in the box, the dialog or the vault that an earlier
key was about to leave.
"""

import asyncio
from collections import deque

from textual import events
from textual.message_pump import MessagePump
from textual.widget import Widget

from delvewright.ui.widgets.textual_internals import QuietCrashApp

_MOST_SECONDS = 5
"""A key that is still being handled by then holds up the others no longer."""
_MOST_ROUNDS = 8


async def _catch_up(pump: MessagePump) -> None:
    """Wait until a widget has handled the messages that it has now, or has been removed."""
    reached = asyncio.get_running_loop().create_future()
    if pump.call_later(reached.set_result, None):
        either = [reached, pump.task] if isinstance(pump, Widget) else [reached]
        await asyncio.wait(either, timeout=_MOST_SECONDS, return_when=asyncio.FIRST_COMPLETED)


class OrderedInputApp(QuietCrashApp):
    """Holds back input while an earlier key is still on its way through the widgets."""

    def __init__(self) -> None:
        super().__init__()
        self._held: deque[events.Event] = deque()
        self._releasing: asyncio.Task[None] | None = None

    async def on_event(self, event: events.Event) -> None:
        if not self._must_wait(event):
            await super().on_event(event)
            return
        self._held.append(event)
        if not self._releasing or self._releasing.done():
            self._releasing = asyncio.create_task(self._release_in_turn())

    def _must_wait(self, event: events.Event) -> bool:
        is_new = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        if not is_new or self.is_headless:  # Pilot waits after each key by itself.
            return False
        if self._held or isinstance(event, events.MouseEvent):
            return bool(self._held)
        return any(pump.message_queue_size for pump in self._route())

    async def _release_in_turn(self) -> None:
        await self._wait_for_widgets()
        while self._held and self.call_later(self._release):
            await self._wait_for_widgets()

    async def _release(self) -> None:
        """Hand out the next key. Characters for one box go together, and are drawn once."""
        while self._held:
            event = self._held.popleft()
            is_typed = self._is_typed(event)
            await super().on_event(event)
            if not (is_typed and self._held and self._is_typed(self._held[0])):
                return

    def _is_typed(self, event: events.Event) -> bool:
        if not (isinstance(event, events.Key) and event.is_printable and self.focused):
            return False
        return self.focused.check_consume_key(event.key, event.character)

    def _route(self) -> list[MessagePump]:
        """Return the widgets that a key passes through, from the focused one up to the app."""
        screens = self.screen_stack
        return list((screens[-1].focused or screens[-1]).ancestors_with_self) if screens else []

    async def _wait_for_widgets(self) -> None:
        """Wait until the last key, and any dialog or change of focus that it caused, is handled."""
        for _ in range(_MOST_ROUNDS):
            route = self._route()
            for pump in (self, *route):
                await _catch_up(pump)
            if route == self._route() and not any(pump.message_queue_size for pump in route):
                return
