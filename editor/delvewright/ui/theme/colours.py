"""Names the app's colours. None carries a meaning alone: a glyph or an underline does too."""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

NIGHT = "#0e0d12"
PANEL = "#17151d"
TEXT = "#ddd6c6"
MUTED = "#8f8a80"
TORCH = "#f0c05a"
DANGER = "#ff6b5e"
GOOD = "#8fd18a"

ROCK = NIGHT
WALL = "#59565d"
HALL = "#26262e"
ROOM = "#2e2924"
DUST = "#5f584d"
GRIT = "#7a7266"
WOOD = "#d9a066"
BLOOD = "#c22a1e"
POISON = "#c58cff"
GOLD = "#ffe066"
NEW_WALL = "#f0503c"
NEW_FLOOR = "#9cf5d0"
WATER = "#1f4f7a"

FACTIONS = ("#ffab1a", "#6cc4f5")
"""Orange and sky blue stay apart for every common kind of colour blindness."""
PARTY = "#ffffff"

THEME = Theme(
    name="delvewright",
    primary=TORCH,
    secondary=FACTIONS[1],
    accent=TORCH,
    foreground=TEXT,
    background=NIGHT,
    surface=PANEL,
    panel="#24212c",
    error=DANGER,
    warning=FACTIONS[0],
    success=GOOD,
    dark=True,
)


@cache
def text_style(colour: str | None = None, on: str | None = None, **attributes: bool) -> Style:
    """Return a style with the true attributes, such as `bold`, set. The others are left unset."""
    chosen = " ".join(name for name, is_set in attributes.items() if is_set)
    return Style(color=colour, bgcolor=on) + Style.parse(chosen)


BOLD_TEXT = text_style(bold=True)
MUTED_TEXT = text_style(MUTED)


@cache
def blend(base: str, tint: str, share: float) -> str:
    return Color.parse(base).blend(Color.parse(tint), share).hex
