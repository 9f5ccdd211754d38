"""Says whether the floor in view meets the user's wants."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from delvewright.analysis.wants import unmet
from delvewright.ui.theme.colours import DANGER, GOOD, MUTED
from delvewright.ui.widgets.labels import Chip, StyledText, TextLabel, set_shown
from delvewright.workspace import events
from delvewright.workspace.live_dungeon import LiveDungeon


class WantsBar(Vertical):
    def __init__(self, dungeon: LiveDungeon) -> None:
        super().__init__(id="wants-bar")
        self._dungeon = dungeon
        self._verdict = TextLabel("wants-verdict")
        self._next = Chip("Next that passes", "next_passing", "ctrl+f", "next-passing")

    def compose(self) -> ComposeResult:
        yield self._verdict
        with Horizontal(classes="bar"):
            yield Chip("Wants", "ask_wants", "Ask for a floor's figures: ctrl+b", "ask-wants")
            yield self._next
            yield Chip("Tune", "batch('Tune')", "Find constants that meet them: F11", "to-tune")

    def on_mount(self) -> None:
        dungeon = self._dungeon
        dungeon.events.subscribe(events.WantsJudged, lambda _: self._show_verdict())
        for kind in (
            events.FilesOpened,
            events.BuildFinished,
            events.FloorChosen,
            events.PlayChanged,
        ):
            dungeon.events.subscribe(kind, lambda _: dungeon.wants.follow(dungeon.built_floor))
        dungeon.wants.follow(dungeon.built_floor)

    def _show_verdict(self) -> None:
        has_wants = bool(self._dungeon.wants.wants)
        set_shown(self._next, has_wants)
        set_shown(self._verdict, has_wants)
        if has_wants:
            self._verdict.set_text(*self._describe())

    def _describe(self) -> StyledText:
        wanted = self._dungeon.wants
        if wanted.error:
            return [(f"✗ The wants could not be checked: {wanted.error}", DANGER)]
        if wanted.figures is None:
            return [("Playing the floor, to check the wants…", MUTED)]
        failed = unmet(wanted.wants, wanted.figures)
        parts: StyledText = [("✗ Fails: ", DANGER) if failed else ("✓ Passes: ", GOOD)]
        for want in failed or wanted.wants:
            value = wanted.figures[want.name]
            shown = "none" if value is None else want.figure.stat.format(value)
            parts += [f"{want.name} {shown}", (f" ({want.range_text}) ", MUTED)]
        return parts
