"""Mends the vault in the editor as its findings suggest."""

from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.vault import editing
from delvewright.vault.lint.findings import joined_repairs
from delvewright.workspace.editors.vault_editor import VaultEditor

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import VaultAnalysis


def fix_findings(editor: VaultEditor, analysis: "VaultAnalysis | None") -> str:
    """Make the repairs that the vault's findings offer, and say so. Raises InputError."""
    editor.ref.require_no_draft()
    if not analysis or analysis.vault.lines != editor.vault.lines:
        raise InputError("the last edit had not been checked yet: press F9 again")
    vault = analysis.vault
    lines = range(vault.line, vault.line + len(vault.lines))
    own = (placed.finding for placed in analysis.findings if placed.finding.line in lines)
    fixable, in_file = joined_repairs(own, lambda line: vault.text[line - vault.line])
    if not fixable:
        raise InputError("no finding here has a mechanical fix")
    texts = {line - vault.line: text for line, text in in_file.items()}
    editor.commit(editing.with_texts(editor.vault, texts))
    rules = ", ".join(dict.fromkeys(finding.rule for finding in fixable))
    return f"fixed {rules}; look at the result, and ctrl+z if it is wrong"
