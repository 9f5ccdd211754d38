from contextlib import asynccontextmanager

import pytest

from delvewright.ui.app import WorkbenchApp
from delvewright.workspace.workspace import Workspace


@pytest.fixture
def opened():
    @asynccontextmanager
    async def opened(*paths, size=(80, 24)):
        workspace = Workspace(paths)
        app = WorkbenchApp(workspace)
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.press("ctrl+f24")  # Any key waits for all the panes to be mounted.
            yield app, pilot

    return opened
