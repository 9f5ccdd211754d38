"""Keeps unsaved work when the app cannot go on."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from delvewright.core.files import write_atomically
from delvewright.core.problems import InputError
from delvewright.workspace.document import Document


def rescue(documents: Iterable[Document]) -> Iterator[str]:
    """Writes a copy of each, never over its own file, and says where."""
    for document in documents:
        try:
            copy = Path(tempfile.mkdtemp(prefix="delvewright-")) / document.path.name
            write_atomically(copy, document.to_bytes())
            yield f"{document.path}: your unsaved changes are in {copy}"
        except (InputError, OSError) as error:
            yield f"{document.path}: your unsaved changes could not be kept: {error}"
