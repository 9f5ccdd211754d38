"""Installs the manual's examples as real plug-ins, which only a test's subprocesses can see."""

from pathlib import Path

import pytest

from tests.plugins import PluginFolder

MANUAL = Path(__file__).parents[2] / "docs/extending.md"


def example_source(seam):
    """Return the text of the example module for a dialect, role, layout or rule."""
    sections = MANUAL.read_text(encoding="utf-8").split("\n## ")
    (section,) = (each for each in sections if each.partition("\n")[0].endswith(seam))
    return section.partition("```python\n")[2].partition("```")[0]


@pytest.fixture
def plugin(tmp_path, tmp_path_factory):
    """Return a function that installs a seam's example. Its programs run in `tmp_path`."""
    folder = PluginFolder(tmp_path_factory.mktemp("plugins"), cwd=tmp_path)

    def install(seam):
        folder.install(f"{seam}_example", example_source(seam))
        return folder

    return install
