"""Remakes screenshots/ by pressing keys in the real app."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

import resvg_py

from delvewright.core import shipped
from delvewright.sim.timeline import Timeline
from delvewright.ui.app import Workbench
from delvewright.workspace.desk import Desk

FOLDER = Path(__file__).resolve().parents[2] / "screenshots"
FONTS = ("DejaVu Sans Mono", "Menlo", "Consolas", "Liberation Mono")
WIDE, SMALL = (200, 55), (80, 24)
DRAWING = [
    "ctrl+l",
    "w",
    "ctrl+d",
    "h",
    "ctrl+d",
    "R",
    *["right", "down"] * 6,
    "enter",
    "down",
    "right",
    "x",
]
SHOTS = {
    "tour": (WIDE, [], ["f2", "pagedown", "pagedown", "pagedown", "f4", *">" * 12]),
    "vault": (SMALL, [shipped.VAULTS / "crawl_sample.des"], [*["right", "down"] * 3, "right", "l"]),
    "editor": (
        WIDE,
        [shipped.VAULTS / "crawl_sample.des"],
        ["ctrl+f", *"glass", "enter", "f5", *DRAWING],
    ),
    "constants": (SMALL, [], ["f3", "down", "end", "backspace", "1", "down", "end", "x"]),
    "floor": (SMALL, [shipped.DUNGEONS / "toll_gate.toml"], [*">" * 6, "n", "n"]),
}


def installed_font():
    """A font that is missing leaves the text out, with no error."""

    def drawn(text, font):
        svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">'
        svg += f'<text y="15" font-family="monospace">{text}</text></svg>'
        return resvg_py.svg_to_bytes(svg_string=svg, monospace_family=font)

    for font in FONTS:
        if drawn("ab", font) != drawn("", font):
            return font
    sys.exit(f"screenshots: install one of these fonts: {', '.join(FONTS)}")


async def capture(size, paths, keys):
    desk = Desk(paths)
    app = Workbench(desk, Timeline(desk.recipe.stage()))
    async with app.run_test(size=size) as pilot:
        await pilot.press(*keys)
        await pilot.pause(1)
        return app.export_screenshot()


def with_rows_touching(svg):
    """Rich leaves more between rows than a terminal does, which stripes the block glyphs."""
    return re.sub(
        r'<text ([^>]* y="([\d.]+)"[^>]*?) clip-path="[^"]*">((?:[▀-▟]|&#160;)+)</text>',
        lambda text: (
            f'<text {text[1]} transform="translate(0 {-0.08 * (float(text[2]) - 7):.2f})'
            f' scale(1 1.08)">{text[3]}</text>'
        ),
        svg,
    )


def main():
    os.environ.pop("NO_COLOR", None)
    font = installed_font()
    FOLDER.mkdir(exist_ok=True)
    for name, shot in SHOTS.items():
        with tempfile.TemporaryDirectory() as state:  # Or each would recover the last one's edits.
            os.environ["XDG_STATE_HOME"] = state
            svg = with_rows_touching(asyncio.run(capture(*shot)))
        png = resvg_py.svg_to_bytes(svg_string=svg, monospace_family=font)
        (FOLDER / f"{name}.png").write_bytes(png)
        print(f"screenshots/{name}.png")


if __name__ == "__main__":
    main()
