"""The events that a workspace publishes, and the bus that carries them to the widgets."""

from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from delvewright.core.errors import format_error
from delvewright.workspace.documents.document import Document

if TYPE_CHECKING:
    from delvewright.sim.state.world import Event
    from delvewright.workspace.rebuild import BuiltFloor

E = TypeVar("E")
Severity = Literal["information", "warning", "error"]


class EventBus:
    """Calls the subscribers of an event at once, in the order in which they subscribed."""

    def __init__(self) -> None:
        self._handlers: defaultdict[type, list[Callable[[Any], object]]] = defaultdict(list)

    def subscribe(self, kind: type[E], handler: Callable[[E], object]) -> None:
        self._handlers[kind].append(handler)

    def publish(self, event: object) -> None:
        for handler in self._handlers[type(event)]:
            handler(event)

    def notify(self, text: str, severity: Severity = "information") -> None:
        self.publish(Notice(text, severity))

    def report(self, error: Exception) -> None:
        self.notify(format_error(error), "error")


class Notice(NamedTuple):
    """The user should be told something."""

    text: str
    severity: Severity = "information"


class FilesOpened:
    """Other files have taken the place of all that were open."""


class DocumentsChanged:
    """A file was opened, saved, reloaded, recovered or lost, or other constants came into use."""


class FileConflict(NamedTuple):
    """Another program has changed a file that has unsaved changes here."""

    document: Document[Any]


class VaultEditorChanged(NamedTuple):
    """The vault in the editor, the cursor or the tool may have changed."""

    note: str = ""
    error: str = ""


class VaultAnalysed:
    """The analysis of the vault in the editor has arrived, or has failed."""


class SearchChanged(NamedTuple):
    """The list of vaults that match the search has changed."""

    is_cleared: bool = False


class BuildStarted(NamedTuple):
    """The dungeon is being built again, and perhaps played up to the same moment."""

    is_replay: bool


class FloorBuilt(NamedTuple):
    """The floor in view can be drawn. Its monsters and its figures come with `BuildFinished`."""

    built: "BuiltFloor"
    previous: "BuiltFloor | None"


class BuildFinished:
    """The workspace has a new dungeon, and a new timeline for it."""


class BuildFailed:
    """The dungeon could not be built, so the last good one stays."""


class EditTakenBack(NamedTuple):
    """An edit of the sheet has been undone, since its dungeon could not be built."""

    cause: str


class PlayChanged(NamedTuple):
    """The moment, the speed, the selected creature or the floor in view may have changed."""

    note: str = ""
    error: str = ""


class EventChosen(NamedTuple):
    """The user has gone to an event, whose place should come into view."""

    event: "Event"


class GalleryChanged:
    """One of the gallery's floors has been built, or all are to be."""


class FloorChosen:
    """The user has asked to see another floor."""


class WantsJudged:
    """The wants, or the figures of the floor in view that they are about, have changed."""


class ProposalAccepted:
    """The user has chosen to keep the edit that was proposed."""
