from contextlib import asynccontextmanager

import pytest

from delvewright.sim.history.timeline import Timeline
from delvewright.ui.app import WorkbenchApp
from delvewright.workspace.documents.open_files import Desk


@pytest.fixture
def opened():
    @asynccontextmanager
    async def opened(*paths, size=(80, 24)):
        desk = Desk(paths)
        app = WorkbenchApp(desk, Timeline(desk.recipe.stage()))
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.press("ctrl+f24")  # Any key waits for all the panes to be mounted.
            yield app, pilot

    return opened
