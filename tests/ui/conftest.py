import pytest
from textual.css.stylesheet import Stylesheet

from delvewright.workspace.workspace import Workspace
from tests.pilots import piloted

ANALYSIS_DELAY = 0.05
"""The app waits longer for a pause in the keys, since people type more slowly than tests."""
PARSED_RULES = {}


@pytest.fixture(autouse=True)
def styles_parsed_once(monkeypatch):
    """Every app would parse the same style sheets again."""
    parse = Stylesheet._parse_rules

    def parse_once(self, *arguments, **options):
        key = (*arguments, *options.items(), *self._variables.items())
        if key not in PARSED_RULES:
            PARSED_RULES[key] = parse(self, *arguments, **options)
        return PARSED_RULES[key]

    monkeypatch.setattr(Stylesheet, "_parse_rules", parse_once)


@pytest.fixture
def opened(monkeypatch):
    monkeypatch.setattr("delvewright.workspace.analyser._DELAY", ANALYSIS_DELAY)

    def opened(*paths, size=(80, 24)):
        return piloted(Workspace(paths), monkeypatch, size)

    return opened
