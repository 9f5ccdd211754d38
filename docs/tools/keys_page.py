"""Prints docs/keys.md from what F1 shows."""

from delvewright.sim.history.timeline import Timeline
from delvewright.ui import palette
from delvewright.ui.app import WorkbenchApp
from delvewright.workspace.documents.open_files import Desk


def page():
    desk = Desk()
    app = WorkbenchApp(desk, Timeline(desk.recipe.stage()))
    app.pane = app.vault_pane
    lines = ["# Keys", "", "`./dev docs` makes this page from what F1 shows.", ""]
    for title, entries in palette.help_sections(app).items():
        lines += [f"## {title}", "", "| Key | Does |", "|---|---|"]
        lines += [f"| `{key}` | {meaning} |" for key, meaning in entries]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    print(page(), end="")
