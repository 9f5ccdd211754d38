import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests.games import make_checkout

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.register_profile("searching", database=None, deadline=None, max_examples=500)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Keep the garbage collector from going through every test and module, time after time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def corpus():
    shared = os.environ.get("DELVEWRIGHT_SHARED")
    if not shared:
        pytest.skip("the games' own files are not ours to ship: set DELVEWRIGHT_SHARED")
    return Path(shared, "corpus")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def checkout(tmp_path):
    """The `source` folder of a tiny made-up game."""
    return make_checkout(tmp_path / "game")


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Recent files and recovery copies stay out of the developer's own."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(folder))
    return folder
