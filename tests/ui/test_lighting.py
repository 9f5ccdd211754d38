"""Whatever the terminal's colours, text stands out from its ground, and floor from wall."""

import pytest
from rich.color import ColorType
from textual.color import Color, rgb_to_lab

from delvewright.core import shipped
from delvewright.ui import app as app_module
from delvewright.ui.theme.filters import SixteenColours

GATE = shipped.DUNGEONS / "toll_gate.toml"


def lightness(colour):
    return rgb_to_lab(Color(*colour.get_truecolor())).L


def words_on(app):
    strips = app.screen._compositor.render_strips()
    return [each for strip in strips for each in strip if any(map(str.isalpha, each.text))]


def ground_of(app, square):
    view = app.floor_pane.view
    style = app.screen.get_style_at(*(view.region.offset + view.zoom.cell_of(square) - view.origin))
    return style.bgcolor


@pytest.mark.parametrize("lighting", ["dark", "light", "no colour", "sixteen"])
async def test_words_and_walls_can_be_told(opened, monkeypatch, lighting):
    monkeypatch.delenv("NO_COLOR", raising=False)
    if lighting == "no colour":
        monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(
        app_module, "SixteenColours", lambda _: SixteenColours(lighting == "sixteen")
    )
    async with opened(GATE, size=(200, 55)) as (app, pilot):
        if lighting == "light":
            app.action_toggle_light()
        await pilot.press(*">" * 3, "n", "n")
        styles = {each.style for each in words_on(app)}
        contrasts = [abs(lightness(each.color) - lightness(each.bgcolor)) for each in styles]
        assert min(contrasts) > 14
        assert abs(lightness(ground_of(app, (0, 0))) - lightness(ground_of(app, (2, 1)))) > 10
        assert (lightness(ground_of(app, (0, 0))) > 70) == (lighting == "light")
        assert {each.color.type is ColorType.STANDARD for each in styles} == {lighting == "sixteen"}
        assert all(len(set(each.color.get_truecolor())) == 1 for each in styles) == (
            lighting == "no colour"
        )
