"""Runs the app under a Pilot that waits only for as long as there is work.

Pilot's own way is to sleep, twice for each key, until the whole process has been idle for 20 ms,
and then to send a message to every widget.
"""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import partial

from delvewright.ui.app import WorkbenchApp
from delvewright.ui.widgets.dialogs import Waiting

MOST_SECONDS = 1
"""An app that plays may never come to rest, and a test may hold a thread back on purpose."""


async def handle_messages():
    """Return when the event loop has nothing to do but wait for timers and threads."""
    deadline = time.monotonic() + MOST_SECONDS
    await asyncio.sleep(0)
    while asyncio.get_running_loop()._ready and time.monotonic() < deadline:
        await asyncio.sleep(0)


def needs_a_frame(screen):
    is_stale = screen._layout_required or screen._scroll_required or screen._repaint_required
    return is_stale or screen._dirty_widgets or screen._callbacks


def is_at_work(workspace):
    """Tell whether a build or a jump is awaited, or a thread has begun on a vault's analysis."""
    is_analysing = workspace.analyser._worker._turn.locked()
    return workspace.dungeon.is_building or workspace.dungeon.playback.is_hurrying or is_analysing


async def come_to_rest(app, *_):
    """Wait for what a key has set going: its messages, its work on a thread, and a frame."""
    deadline = time.monotonic() + MOST_SECONDS
    while True:
        await handle_messages()
        if not app.screen_stack or time.monotonic() > deadline:
            return
        screen = app.screen
        if is_at_work(app.workspace) or isinstance(screen, Waiting):
            await asyncio.sleep(0.01)
        elif needs_a_frame(screen):
            screen._on_timer_update()
        else:
            return


@asynccontextmanager
async def piloted(workspace, monkeypatch, size=(80, 24)):
    """Yield the app and its Pilot."""
    app = WorkbenchApp(workspace)
    for module in ("app", "pilot"):
        monkeypatch.setattr(f"textual.{module}.wait_for_idle", partial(come_to_rest, app))
    async with app.run_test(size=size, notifications=True) as pilot:
        pilot._wait_for_screen = handle_messages
        await pilot.press("ctrl+f24")  # Any key waits for all the panes to be mounted.
        yield app, pilot
