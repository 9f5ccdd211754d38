"""Remembers which vault the user was on, for the next time that the same paths are opened."""

import os

from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.vault import VaultRef
from delvewright.workspace.user_state import recall, store

_TABLE = "last-vaults"


def remember_vault(files: OpenFiles, ref: VaultRef) -> None:
    if files.paths and ref.exists:
        store(_TABLE, files.state_key, [os.path.realpath(ref.document.path), ref.vault.name])


def last_vault(files: OpenFiles) -> VaultRef | None:
    match recall(_TABLE, files.state_key):
        case [str(path), str(name)]:
            documents = (each for each in files.listed if os.path.realpath(each.path) == path)
            return next(
                (ref for each in documents for ref in each.refs if ref.vault.name == name), None
            )
    return None
