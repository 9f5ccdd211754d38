"""Asks what a save should do with typed text that is not applied to its vault."""

from collections.abc import Callable
from typing import Any

from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.ui.widgets.dialogs import Prompter, Question
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.workspace import Workspace

_EDIT = "Edit it"
_AS_TYPED = "Write as typed"
_DISCARD = "Discard it"


class DraftChosen:
    """The user has asked to go on with the draft of the vault in the editor."""


def ask_about_drafts(
    workspace: Workspace, prompter: Prompter, document: Document[Any], then: Callable[[], object]
) -> bool:
    """Tell whether a document has drafts. If so, ask, and call `then` once it has none."""
    if not (isinstance(document, VaultDocument) and (refs := document.refs_with_drafts)):
        return False

    def obey(answer: str) -> None:
        if answer == _EDIT:
            workspace.show_new_vault(refs[0])
            workspace.events.publish(DraftChosen())
            return
        if answer == _AS_TYPED:
            document.apply_drafts()
        else:
            document.discard_drafts()
        workspace.edit_vault(workspace.editor.follow_document)
        then()

    answers = [_EDIT, _AS_TYPED, _DISCARD]
    try:
        outcome = _outcome_as_typed(document)
    except InputError as error:
        answers.remove(_AS_TYPED)
        outcome = f"It cannot be written as typed: {error.problems[0].message}."
    question = f"{document.path.name} is not saved yet: typed text is not applied. {outcome}"
    causes = [f"{ref.vault.name}: {ref.draft.cause}" for ref in refs if ref.draft]
    prompter.ask(Question(question, *answers, details=causes), obey)
    return True


def _outcome_as_typed(document: VaultDocument) -> str:
    """Say what the file would be with its drafts. Raises InputError."""
    old = document.book
    new = document.book_as_typed()
    outcome = f"As typed, the file would hold {pluralise(len(new.vaults), 'vault')}"
    if len(new.vaults) != len(old.vaults):
        outcome += f", not {len(old.vaults):,}"
    if new.problems:
        outcome += f", with {pluralise(len(new.problems), 'mistake')}"
    return f"{outcome}."
