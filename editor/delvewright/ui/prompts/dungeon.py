"""Choosing a seed, a constants file or a scene of the tour, and exporting the floor."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from delvewright.core import shipped
from delvewright.core.constants.file import COMMENT
from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.core.text import decode
from delvewright.dungeon.sheet.reader import load_sheet
from delvewright.ui.prompts.prompter import Prompter
from delvewright.ui.prompts.saving import SavePrompts
from delvewright.ui.widgets.dialogs import Prompt
from delvewright.ui.widgets.menu import MenuItem
from delvewright.ui.widgets.pickers import Picker
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.recent_files import constants_files_near
from delvewright.workspace.workspace import Workspace


def ask_seed(workspace: Workspace, prompter: Prompter) -> None:
    def set_seed(text: str) -> None:
        if not re.fullmatch(r"-?\d{1,18}", text):
            raise InputError(f"a seed is a whole number, not {text[:40]!r}")
        workspace.set_seed(int(text))

    prompter.ask(Prompt("The seed:", "Go", str(workspace.seed)), set_seed)


def choose_scene(prompter: Prompter, then: Callable[[Path], object]) -> None:
    sheets = {path: load_sheet(path) for path in shipped.SCENES}
    items = [
        MenuItem(str(key), sheet.name, partial(then, path), about=sheet.about)
        for key, (path, sheet) in enumerate(sheets.items(), 1)
    ]
    prompter.choose("The tour", items)


def choose_constants(
    workspace: Workspace, prompter: Prompter, then: Callable[[Path], object]
) -> None:
    """Offer constants files by their names and first comments."""
    documents = (workspace.files.constants_document, *workspace.files.documents)
    opened = [each.path for each in documents if isinstance(each, ConstantsDocument)]
    paths: dict[str, Path] = {}
    for path in constants_files_near(opened):
        comment = _first_comment(path)
        label = f"{path.stem:10}  {comment}"
        paths[f"{path}  {comment}" if label in paths else label] = path
    picker = Picker("Switch to these constants:", list(paths), "Switch")
    prompter.ask(picker, lambda label: then(paths[label]))


def _first_comment(path: Path) -> str:
    with suppress(InputError):
        text, _ = decode(read_bytes(path), path)
        lines = (line.strip() for line in text.splitlines())
        return next((line.lstrip("#;/ ") for line in lines if COMMENT.match(line)), "")
    return ""


def export_floor(workspace: Workspace, prompter: Prompter) -> None:
    # The writers are imported when they are first wanted, so that the app starts sooner.
    from delvewright.dungeon.exports import FORMATS, export_files
    from delvewright.dungeon.exports.export_input import ExportInput

    recipe = workspace.built_floor.recipe
    floor = workspace.built_floor.floor
    make = partial(export_files, ExportInput(recipe.sheet, recipe.constants, floor, floor.warnings))
    write = partial(SavePrompts(workspace, prompter).write_new, "Write the floor to:", make)
    stem = f"floor-{floor.seed}-{floor.number}"
    items = [
        MenuItem(str(key), export.label, partial(write, stem + suffix), suffix)
        for key, (suffix, export) in enumerate(FORMATS.items(), 1)
    ]
    prompter.choose("Export the floor", items)


def save_scene(workspace: Workspace, prompter: Prompter) -> None:
    from delvewright.sim.history.scenes import scene_text  # As above.

    workspace.control_play(workspace.playback.pause)
    world = workspace.world
    SavePrompts(workspace, prompter).write_new(
        "Save this moment, as a sheet that plays on from it:",
        lambda path: [(path, scene_text(world).encode())],
        "scene.toml",
    )
