"""Installs the manual's examples as real plug-ins, which only a test's subprocesses can see."""

from pathlib import Path

import pytest

from tests.plugins import PluginFolder


def example_source(seam):
    """Return the text of the example module for a dialect, role, layout or rule."""
    return Path(__file__).with_name(f"{seam}_example.py").read_text(encoding="utf-8")


@pytest.fixture
def plugin(tmp_path, tmp_path_factory):
    """Return a function that installs a seam's example. Its programs run in `tmp_path`."""
    folder = PluginFolder(tmp_path_factory.mktemp("plugins"), cwd=tmp_path)

    def install(seam):
        folder.install(f"{seam}_example", example_source(seam))
        return folder

    return install
