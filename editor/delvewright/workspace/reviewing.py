"""Compares the open vault files, saved or not, with a git revision."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.core.files import is_folder
from delvewright.vault.rolling.context import RollContext
from delvewright.workspace.documents.open_files import OpenFiles

if TYPE_CHECKING:
    from delvewright.analysis.changes import Comparison


def comparison_task(
    files: OpenFiles, context: RollContext, revision: str
) -> Callable[[], "Comparison"]:
    """Note the files as they stand, and return the slow work, which any thread may do."""
    documents = [each for each in files.listed if each.has_own_file and not each.is_untitled]
    folders = [path for path in files.paths if is_folder(path)]
    unsaved = [document.book for document in documents if document.is_dirty]
    paths = [*folders, *(document.path for document in documents)]

    def task() -> "Comparison":
        from delvewright.analysis.changes import compare  # The app starts without it.

        if not paths:
            raise InputError("no vault file of yours is open")
        return compare(revision, paths, context, files.dialect, files.encoding, unsaved)

    return task
