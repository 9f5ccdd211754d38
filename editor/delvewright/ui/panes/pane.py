"""What the panes have in common."""

from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from delvewright.ui.widgets.labels import to_content
from delvewright.workspace.workspace import Workspace


class Pane(Vertical):
    """Shows a part of the workspace. Its id is its name in the commands and in the style sheet."""

    heading = ""
    main: Widget
    """What gets the keys when the pane is chosen."""

    class Retitled(Message):
        pass

    def __init__(self, workspace: Workspace, id: str) -> None:
        super().__init__(id=id)
        self.workspace = workspace

    def set_heading(self, name: str, detail: str = "", is_dirty: bool = False) -> None:
        heading = f"{name} · {detail}" if detail else name
        if is_dirty:  # The mark comes first, since a small screen cuts the end off.
            heading = f"*{heading} (unsaved)"
        if heading != self.heading:
            self.heading = heading
            self.border_title = to_content(heading)
            self.post_message(self.Retitled())
