"""Notices when other programs change the open files."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from delvewright.workspace.documents.document import Document

_FEW_FILES = 40
_POLLS_TO_SEE_ALL = 4
"""Of a checkout's hundreds of files, each poll looks at a share."""


class FileWatcher:
    def __init__(self) -> None:
        self._turns = cycle(range(_POLLS_TO_SEE_ALL))
        self._stamps: dict[Path, tuple[int, ...]] = {}

    def changed(self, documents: Sequence[Document[Any]]) -> Iterator[Document[Any]]:
        """Yield each document once for each outside change of its file."""
        if len(documents) > _FEW_FILES:
            documents = documents[next(self._turns) :: _POLLS_TO_SEE_ALL]
        for document in list(documents):
            has_moved = self._has_new_stamp(document.path)
            if has_moved and not document.is_contested and document.changed_on_disk():
                yield document

    def _has_new_stamp(self, path: Path) -> bool:
        """Tell whether the file's time or size has moved, which is quicker than reading it."""
        try:
            status = path.stat()
        except (OSError, ValueError):
            return False
        earlier = self._stamps.get(path)
        self._stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
        return earlier != self._stamps[path]
