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
        self._released: events.Event | None = None
        self._releasing: asyncio.Task[None] | None = None

    async def on_event(self, event: events.Event) -> None:
        is_new = isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded
        # Pilot, which drives a headless app, waits after each key by itself.
        if is_new and event is not self._released and not self.is_headless:
            if self._releasing and not self._releasing.done():
                self._held.append(event)
                return
            if not isinstance(event, events.MouseEvent):
                self._releasing = asyncio.create_task(self._release_in_turn())
        await super().on_event(event)

    async def _release_in_turn(self) -> None:
        await self._wait_for_widgets()
        while self._held:
            self._released = self._held.popleft()
            self.post_message(self._released)
            await self._wait_for_widgets()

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
