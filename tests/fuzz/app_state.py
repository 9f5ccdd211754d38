"""Fuzzes the files that the app keeps for itself."""

import json
import os
from pathlib import Path

from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.events import EventBus
from delvewright.workspace.last_vault import last_vault
from delvewright.workspace.pane_layout import Job, remember_layout, remembered_layout
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.restoring import restore
from delvewright.workspace.user_state import recent_files
from delvewright.workspace.wants import FloorWants
from tests.fuzz.harness import (
    EXAMPLES,
    Target,
    examples,
    names_only_its_own_files,
    never_refused,
    write_file,
)

_STATE_TABLES = ("wants", "last-vaults", "layouts")


def recovery(data):
    write_file("delvewright/recent.json", data)
    write_file("delvewright/recovery/run/work.json", data)
    assert all(path.exists() for path in recent_files())
    for file in list(recovery_files()):
        if file.path.parent == Path() and names_only_its_own_files(file.data):
            restore(OpenFiles([Path("mill.constants")]), file).to_bytes()


def state_files(data):
    """Take the same bytes for each table that the app keeps, with HERE for this folder."""
    files = OpenFiles([Path("mill.vault.toml")])
    here = json.dumps(os.path.realpath(".") + os.sep)[1:-1].encode()
    for name in _STATE_TABLES:
        write_file(f"delvewright/{name}.json", data.replace(b"HERE/", here))
    floor_wants = FloorWants(Worker(lambda callback: None), EventBus())
    with never_refused():
        floor_wants.open(files)
        ref = last_vault(files)
        layout = remembered_layout(Job.VAULTS)
        floor_wants.set_text(floor_wants.text)
        remember_layout(Job.VAULTS, layout)
    assert ref is None or ref.exists
    assert remembered_layout(Job.VAULTS) == layout


TARGETS = {
    "recovery": Target(recovery, [path.read_bytes() for path in sorted(EXAMPLES.glob("*.json"))]),
    "state": Target(state_files, examples(*(f"state/{name}.json" for name in _STATE_TABLES))),
}
