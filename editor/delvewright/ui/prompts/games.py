"""Names the user's own game, and takes the user into it at the vault that is in the editor."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack

from delvewright.core.errors import InputError
from delvewright.core.files import expand_home
from delvewright.ui.prompts.outside_editor import Suspend, lend_terminal
from delvewright.ui.widgets.dialogs import Prompt, Prompter
from delvewright.vault.games.finding import check_game
from delvewright.workspace.workspace import Workspace

Visit = tuple[ExitStack, Callable[[], None]]
_WHICH_GAME = "The checkout or install to take names and Lua from, such as /usr/share/crawl:"


def ask_for_game(workspace: Workspace, prompter: Prompter) -> None:
    def choose(typed: str) -> None:
        workspace.analyser.choose_game(check_game(expand_home(typed), "the game"))

    prompter.ask(Prompt(_WHICH_GAME, "Use it", str(workspace.analyser.game or "")), choose)


def play_vault(workspace: Workspace, prompter: Prompter, suspend: Suspend) -> None:
    """Start the real game on the vault as it stands, saved or not. Raises InputError."""
    ref = workspace.editor.ref
    ref.require_no_draft()
    book = ref.document.book
    vault = ref.vault
    context = workspace.analyser.context
    if not vault.width:
        raise InputError("this vault draws no map")

    def prepare() -> Visit:
        from delvewright.vault.games.programs import program_for  # The app starts without it.

        program = program_for(vault.source, context)
        clean_up = ExitStack()
        return clean_up, clean_up.enter_context(program.visit(book, vault))

    def play(outcome: Future[Visit]) -> str:
        clean_up, run = outcome.result()
        with clean_up:
            lend_terminal(workspace, suspend, "the game", run)
        return f"back from playing {vault.name}"

    prompter.wait_for("Starting the game, which takes longer the first time", prepare, play)
