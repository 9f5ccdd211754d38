"""Remakes screenshots/ by pressing keys in the real app."""

import asyncio
import io
import os
import re
import subprocess
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import resvg_py
from rich.console import Console
from rich.text import Text

from delvewright import open_dungeon
from delvewright.core import shipped
from delvewright.ui.app import WorkbenchApp
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import HALF_BLOCKS
from delvewright.ui.theme.colours import NIGHT
from delvewright.workspace.workspace import Workspace

FOLDER = Path(__file__).resolve().parents[2] / "screenshots"
FONTS = ("DejaVu Sans Mono", "Menlo", "Consolas", "Liberation Mono")
WIDE = (200, 55)
MIDDLING = (122, 35)
SMALL = (80, 24)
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
SAMPLE = shipped.VAULTS / "crawl_sample.des"
FEUD = shipped.DUNGEONS / "feud.toml"
TO_JOIN_DIST = [*["down"] * 5, "f6", "end", "backspace", "backspace", "4", "0"]
PASSAGES = shipped.DUNGEONS / "passages.constants"
WAIT = None
"""Among the keys, this waits for a batch to finish."""
SWEEP_WITH_WANTS = ["ctrl+b", *"pathLength=130.. deadEnds=..3", "enter", "f9", "backspace", "enter"]
SHOTS = {
    "tour": (WIDE, [], ["f2", *["pagedown"] * 3, "f4", *">" * 10]),
    "monsters": (MIDDLING, [shipped.TEMPLATE], [*">" * 14, "m", "right"]),
    "vault": (SMALL, [SAMPLE], [*["right", "down"] * 3, "right", "l"]),
    "editor": (WIDE, [SAMPLE], ["ctrl+f", *"glass", "enter", "f5", *DRAWING, "f7"]),
    "constants": (
        SMALL,
        [shipped.DEFAULT_CONSTANTS],
        [*["down"] * 9, "end", "x", *["down"] * 3, "ctrl+up"],
    ),
    "tuning": (WIDE, [shipped.DEFAULT_CONSTANTS], TO_JOIN_DIST),
    "gallery": (WIDE, [shipped.DUNGEONS / "flooded_cave.constants"], ["f10"]),
    "sweep": (SMALL, [shipped.DEFAULT_CONSTANTS], [*TO_JOIN_DIST, "f9", "enter"]),
    "floor": (SMALL, [shipped.DUNGEONS / "guard.toml"], [*">" * 9, "n", "n"]),
    "feud": (MIDDLING, [FEUD], [*">" * 16, *"." * 8, "z"]),
    "balance": (SMALL, [FEUD], ["b", *"attackerAdvantage=0,6", "enter"]),
    "scatter": (
        SMALL,
        [PASSAGES],
        [*SWEEP_WITH_WANTS, WAIT, *["down"] * 5, "f7", *"dead", "enter"],
    ),
    "tune": (
        SMALL,
        [PASSAGES],
        ["f11", *"rooms=14..16 deadEnds=..3", "tab", *"roomCount, corridorLoopProb", "enter"],
    ),
    "difficulty": (MIDDLING, [shipped.TEMPLATE], ["D", "enter"]),
}
STYLES = ("mausoleum", "passages", "village", "cavern", "flooded_cave", "wood")
FILM = ["simulate", shipped.TOUR, "--from", "3", "--seconds", "18"]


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


@asynccontextmanager
async def running(size, paths):
    with tempfile.TemporaryDirectory() as state:  # Or each would recover the last one's edits.
        os.environ["XDG_STATE_HOME"] = state
        workspace = Workspace(paths)
        async with WorkbenchApp(workspace).run_test(size=size) as pilot:
            yield pilot


def picture(app, font):
    svg = with_rows_touching(app.export_screenshot())
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, monospace_family=font))


async def still(font, size, paths, keys):
    async with running(size, paths) as pilot:
        for key in [*keys, WAIT]:
            await (wait_until_idle(pilot) if key is WAIT else pilot.press(key))
        return picture(pilot.app, font)


async def wait_until_idle(pilot):
    await pilot.pause(1)
    gallery = pilot.app.workspace.dungeon.gallery
    while getattr(pilot.app.screen, "is_busy", False) or gallery.is_busy:
        await pilot.pause(1)


def styles(font):
    """Draw one floor of each of some shipped styles, as the plan shows it."""
    console = Console(width=3 * 82, record=True, file=io.StringIO(), color_system="truecolor")
    for first in range(0, len(STYLES), 3):
        names = STYLES[first : first + 3]
        console.print("".join(name.ljust(82) for name in names), style=f"bold on {NIGHT}")
        paths = (shipped.DUNGEONS / f"{name}.constants" for name in names)
        layers = [
            TerrainLayer(open_dungeon(constants_file=path, seed=3).floors[0]) for path in paths
        ]
        for row in range(25):
            cells = (layer.cell(HALF_BLOCKS, x, row) for layer in layers for x in range(82))
            console.print(Text.assemble(*cells))
    svg = with_rows_touching(console.export_svg(title="delvewright"))
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, monospace_family=font, width=1500))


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


def main(*wanted):
    os.environ.pop("NO_COLOR", None)
    font = installed_font()
    for name, shot in SHOTS.items():
        if not wanted or f"{name}.png" in wanted:
            (FOLDER / f"{name}.png").write_bytes(asyncio.run(still(font, *shot)))
            print(f"screenshots/{name}.png")
    if not wanted or "styles.png" in wanted:
        (FOLDER / "styles.png").write_bytes(styles(font))
    if not wanted or "feud.gif" in wanted:
        (FOLDER / "feud.gif").unlink(missing_ok=True)  # Or a copy of it would be kept.
        command = [sys.executable, "-m", "delvewright", *FILM, "--record", FOLDER / "feud.gif"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main(*sys.argv[1:])
