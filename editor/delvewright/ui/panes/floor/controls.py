"""The row of buttons above the floor. Some show only for a dungeon that has a use for them."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from delvewright.core import shipped
from delvewright.ui.widgets.labels import Chip, set_shown
from delvewright.workspace.live_dungeon import LiveDungeon

_MODE_TIPS = {"watch": "Watch, and ask why", "party": "Play the party", "packs": "Design the packs"}


class Controls(Horizontal):
    def __init__(self, dungeon: LiveDungeon) -> None:
        super().__init__(classes="bar", id="controls")
        self._dungeon = dungeon
        self._seed = Chip("", "choose_seed", "Another seed: ] and [", id="seed")
        self._floor = Chip("", "choose_floor", "Another floor: page down, page up", id="next-floor")
        self._balance = Chip(
            "Balance", "app.batch('Balance')", "Many runs of the feud: b", id="balance"
        )
        self._difficulty = Chip(
            "Difficulty", "app.batch('Difficulty')", "Many runs of the party: D", id="difficulty"
        )
        self._tour = Chip("Tour", "app.tour", "Choose a scene: t", id="tour")

    def compose(self) -> ComposeResult:
        for key, name in enumerate(_MODE_TIPS, 1):
            yield Chip(
                name.title(), f"mode({name!r})", f"{_MODE_TIPS[name]}: {key}", f"mode-{name}"
            )
        yield Chip("Zoom", "zoom", "z", id="zoom")
        yield Chip("Show", "overlays", "Overlays, role letters and the roster: o", id="overlays")
        yield Chip("Log", "filter_log", "Filter or enlarge the log: l", id="filter-log")
        yield Chip("Cause", "cause", "Go to the number behind the reason: c", id="cause")
        yield self._balance
        yield self._difficulty
        yield self._tour
        yield self._seed
        yield Chip("Next seed", "app.reseed(1)", "] and [", id="next-seed").add_class("if-wide")
        yield self._floor

    def redraw(self, is_narrow: bool) -> None:
        dungeon = self._dungeon
        levels = dungeon.world.levels
        sheet = dungeon.world.dungeon.sheet
        self._seed.set_text(f"Seed {sheet.seed}", layout=True)
        self._floor.set_text(f"Floor {dungeon.floor_number} of {len(levels)}", layout=True)
        is_example = dungeon.files.sheet_document.path in shipped.SCENES
        has_feud = any(len(each.floor.factions) > 1 for each in levels)
        delves = bool(sheet.party and sheet.party.orders == "delve")
        set_shown(self._difficulty, delves)
        set_shown(self._balance, has_feud and not (delves and is_narrow))
        set_shown(self._tour, is_example and not is_narrow)
        set_shown(self._floor, len(levels) > 1)
