"""Opens the screens of the batches on the user's dungeon, and does what is chosen on them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from textual.app import App

from delvewright.analysis.figures import SURVIVES, WINS
from delvewright.core.errors import InputError
from delvewright.ui.panes.constants.pane import ConstantsPane
from delvewright.ui.panes.floor.pane import FloorPane
from delvewright.ui.screens import answers
from delvewright.ui.screens.balance import BalanceScreen
from delvewright.ui.screens.batch import BatchScreen
from delvewright.ui.screens.difficulty import DifficultyScreen
from delvewright.ui.screens.influence import InfluenceScreen
from delvewright.ui.screens.sweep import SweepScreen
from delvewright.ui.screens.tune import TuneScreen
from delvewright.ui.widgets.dialogs import Prompter
from delvewright.workspace.live_dungeon import LiveDungeon


class Batches:
    """Holds one screen for each kind of batch, so that each keeps its form and its results."""

    def __init__(
        self,
        dungeon: LiveDungeon,
        prompter: Prompter,
        constants: ConstantsPane,
        floor: FloorPane,
        go_to_pane: Callable[[str], object],
    ) -> None:
        self._dungeon = dungeon
        self._prompter = prompter
        self._constants = constants
        self._floor = floor
        self._go_to_pane = go_to_pane
        self._sweep = SweepScreen()
        self._balance = BalanceScreen()
        self._tune = TuneScreen()
        screens = self._sweep, InfluenceScreen(), self._tune, self._balance, DifficultyScreen()
        self._screens: dict[str, BatchScreen[Any]] = {screen.NAME: screen for screen in screens}
        self._swept_wants = ""
        self._tuned_wants = ""
        """The wants of the constants pane, as they were last put into each form."""
        self._last_usual = ""

    def install_in(self, app: App[Any]) -> None:
        for name, screen in self._screens.items():
            app.install_screen(screen, name)

    def open(self, name: str, wants: str = "", adjust: str = "") -> None:
        """Show the screen of that name. `wants` and `adjust` fill in the form of Tune."""
        dungeon = self._dungeon
        self._constants.flush()
        dungeon.control_play(dungeon.playback.pause)
        self._fill_in_forms(name, wants, adjust)
        sheet = dungeon.recipe.sheet
        floor = dungeon.built_floor.floor
        subject = f"{sheet.name or 'the floor'}, seed {sheet.seed}"
        if name in (SweepScreen.NAME, InfluenceScreen.NAME):
            file = dungeon.files.constants_document.path.name
            subject = f"{file}, floor {floor.number}, {floor.width}x{floor.height}"
        elif name == TuneScreen.NAME:
            subject = f"{sheet.name or 'the floor'}, floor {floor.number}"
        screen = self._screens[name]
        screen.prepare(dungeon.recipe, dungeon.floor_number, subject)
        self._prompter.ask(screen, self._act_on)

    def _fill_in_forms(self, name: str, wants: str, adjust: str) -> None:
        """Suggest what the cursor is on, and what the user has wanted so far."""
        document = self._dungeon.files.constants_document
        constant = self._constants.constant
        monsters = self._constants.monsters
        self._sweep.suggestion = document.suggest_variation(constant) if constant else ""
        self._balance.suggestion = monsters.suggest_variation() if monsters.has_focus_within else ""
        own = self._dungeon.wants.text
        if own != self._swept_wants:
            self._swept_wants = own
            self._sweep.suggest_wants(own)
        if name != TuneScreen.NAME:
            return
        if wants or (own and not self._floor.has_focus_within and own != self._tuned_wants):
            self._tuned_wants = own
            self._tune.suggest(wants or own, adjust, insists=True)
        else:
            usual = self._usual_want()
            is_new = usual not in ("", self._last_usual)
            self._last_usual = usual or self._last_usual
            self._tune.suggest(usual or self._sweep.typed_wants, "", insists=is_new)

    def _usual_want(self) -> str:
        """Return what someone who comes from the floor pane is likely to want."""
        if not self._floor.has_focus_within:
            return ""
        party = self._dungeon.recipe.sheet.party
        factions = self._dungeon.built_floor.floor.factions
        if party and party.orders == "delve":
            return f"{SURVIVES}=40..80%"
        return f"{factions[0]}{WINS}=45..55%" if len(factions) > 1 else ""

    def _act_on(self, answer: answers.Answer) -> None:
        dungeon = self._dungeon
        match answer:
            case answers.OpenBatch():
                self.open(*answer)
            case answers.ShowFloor(values, seed):
                dungeon.set_values(values, dungeon.floor_number)
                dungeon.set_seed(seed)
                self._go_to_pane("constants")
            case answers.WatchRun(values, dice_seed, delves, skipped_seconds):
                dungeon.set_values(values)
                self._watch(dice_seed, delves, skipped_seconds)
            case answers.VisitPlace(floor, square):
                self._go_to_pane("floor")
                dungeon.show_floor(floor)
                self._floor.edit_packs_at(square)
            case answers.EditConstant(name):
                self._floor.post_message(FloorPane.ConstantChosen(name))
            case answers.ProposeValues():
                self._propose(answer)

    def _watch(self, dice_seed: int, delves: bool, skipped_seconds: float = 0) -> None:
        self._go_to_pane("floor")
        self._floor.follow_the_action()
        self._dungeon.play_run(dice_seed, delves, skipped_seconds)

    def _propose(self, proposal: answers.ProposeValues) -> None:
        dungeon = self._dungeon
        dungeon.propose(proposal.values, proposal.floor, proposal.text)
        if proposal.wants:
            with suppress(InputError):  # A mean can be wanted that no single floor could have.
                dungeon.wants.set_text(proposal.wants)
            self._tuned_wants = dungeon.wants.text
        if proposal.is_accepted:
            dungeon.accept_proposal()
        if proposal.floor:
            self._go_to_pane("constants")
        elif proposal.place:
            self._act_on(proposal.place)
        elif not proposal.is_accepted:
            self._watch(1, proposal.delves)
