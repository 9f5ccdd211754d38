"""Whatever the terminal's colours, text stands out from its ground, and floor from wall."""

import pytest
from rich.color import ColorType
from textual.color import Color, rgb_to_lab

from delvewright.core import shipped
from delvewright.ui import app as app_module
from delvewright.ui.theme.filters import SixteenColourFilter
from tests.screens import strips_of

GATE = shipped.DUNGEONS / "toll_gate.toml"


def lightness(colour):
    return rgb_to_lab(Color(*colour.get_truecolor())).L


def styles_of_words(app):
    segments = (segment for strip in strips_of(app) for segment in strip)
    return {segment.style for segment in segments if any(map(str.isalpha, segment.text))}


def ground_of(app, square):
    view = app.floor_pane.view
    style = app.screen.get_style_at(*(view.region.offset + view.zoom.cell_of(square) - view.origin))
    return style.bgcolor


@pytest.mark.parametrize("lighting", ["dark", "light", "no colour", "sixteen"])
async def test_words_and_walls_stand_out(opened, monkeypatch, lighting):
    monkeypatch.delenv("NO_COLOR", raising=False)
    if lighting == "no colour":
        monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(
        app_module, "SixteenColourFilter", lambda _: SixteenColourFilter(lighting == "sixteen")
    )
    async with opened(GATE, size=(200, 55)) as (app, pilot):
        if lighting == "light":
            app.action_toggle_light()
        await pilot.press(*">" * 3, "n", "n")
        styles = styles_of_words(app)
        wall = lightness(ground_of(app, (0, 0)))
        floor = lightness(ground_of(app, (2, 1)))
    assert min(abs(lightness(style.color) - lightness(style.bgcolor)) for style in styles) > 14
    assert abs(wall - floor) > 10
    assert (wall > 60) == (lighting == "light")
    assert {style.color.type is ColorType.STANDARD for style in styles} == {lighting == "sixteen"}
    is_grey = all(len(set(style.color.get_truecolor())) == 1 for style in styles)
    assert is_grey == (lighting == "no colour")
