"""Lists the vaults that take the one in the editor as a subvault, and shows it inside one."""

from collections.abc import Sequence
from dataclasses import replace

from delvewright.core.errors import InputError
from delvewright.ui.panes.vault.gallery import RollGallery
from delvewright.ui.widgets.dialogs import Picker, Prompter
from delvewright.vault.guide import guide_for
from delvewright.vault.model import Vault
from delvewright.workspace.workspace import Workspace


def show_parents(workspace: Workspace, prompter: Prompter) -> None:
    vault = workspace.editor.vault
    context = workspace.analyser.context

    def offer(parents: Sequence[Vault]) -> None:
        if not parents:
            raise InputError(f"no vault asks for a subvault with the tags of {vault.name}")
        labelled = {_label(parent): parent for parent in parents}
        picker = Picker(f"These may hold {vault.name}. See it inside which?", list(labelled))
        prompter.ask(picker, lambda label: preview(labelled[label]))

    def preview(parent: Vault) -> None:
        prompter.ask(RollGallery(parent, replace(context, favourite=vault)), lambda _: None)

    prompter.wait_for(
        "Looking for its parents",
        lambda: guide_for(vault, context).parents_of(vault),
        lambda outcome: offer(outcome.result()),
    )


def _label(vault: Vault) -> str:
    return f"{vault.name}  {vault.source.path.name if vault.source.path else ''}:{vault.line}"
