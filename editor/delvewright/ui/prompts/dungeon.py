"""Choosing a seed, a constants file or a scene of the tour, and exporting the floor."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.analysis.projects import create_project
from delvewright.core import shipped
from delvewright.core.constants.table import COMMENT
from delvewright.core.errors import InputError
from delvewright.core.files import expand_home, read_bytes
from delvewright.core.text import decode
from delvewright.dungeon.sheet.reader import load_sheet
from delvewright.ui.prompts.saving import SavePrompts
from delvewright.ui.widgets.dialogs import MenuItem, Picker, Prompt, Prompter, Question, numbered
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.user_state import recent_files
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.workspace.live_dungeon import LiveDungeon


def ask_seed(dungeon: "LiveDungeon", prompter: Prompter) -> None:
    def set_seed(text: str) -> None:
        if not re.fullmatch(r"-?\d{1,18}", text):
            raise InputError(f"a seed is a whole number, not {text[:40]!r}")
        dungeon.set_seed(int(text))

    prompter.ask(Prompt("The seed:", "Go", str(dungeon.seed)), set_seed)


def ask_new_project(prompter: Prompter, then: Callable[[Path], object]) -> None:
    def create(typed: str) -> None:
        then(create_project(expand_home(typed)))

    names = (f"dungeon-{number}" if number > 1 else "dungeon" for number in count(1))
    suggestion = next(name for name in names if not os.path.lexists(name))
    question = "The new project's folder. It gets a small dungeon, with monsters of its own:"
    prompter.ask(Prompt(question, "Create", suggestion), create)


def choose_scene(prompter: Prompter, then: Callable[[Path], object]) -> None:
    sheets = {path: load_sheet(path) for path in shipped.SCENES}
    rows = ((sheet.name, partial(then, path), "", sheet.about) for path, sheet in sheets.items())
    prompter.choose("The tour", numbered(rows))


def choose_constants(
    workspace: Workspace, prompter: Prompter, then: Callable[[Path], object]
) -> None:
    """Offer the open constants files, those beside them, the shipped ones and the recent ones."""
    files = workspace.files
    documents = (files.constants_document, *files.documents)
    opened = [each.path for each in documents if type(each) is ConstantsDocument]
    near = (path.parent for path in (*opened, files.sheet_document.path))
    folders = dict.fromkeys((*near, Path(), shipped.DUNGEONS))
    beside = (path for folder in folders for path in sorted(folder.glob("*.constants")))
    recent = (path for path in recent_files() if path.suffix == ".constants")
    paths = {
        f"{each.path.stem:10}  The constants in {each.path.name} itself.": each.path
        for each in documents
        if isinstance(each, SheetConstants) and (each.is_dirty or not each.is_replaced)
    }
    for path in map(Path, dict.fromkeys(map(os.path.realpath, (*opened, *beside, *recent)))):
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

    workspace.dungeon.require_built()
    recipe = workspace.dungeon.build.recipe
    floor = workspace.dungeon.built_floor.floor
    floors = workspace.dungeon.world.dungeon.floors
    one = ExportInput(recipe.sheet, recipe.constants, floor, floor.warnings)

    def formats(source: ExportInput, what: str, stem: str) -> list[MenuItem]:
        make = partial(export_files, source)
        write = partial(SavePrompts(workspace, prompter).write_new, f"Write {what} to:", make)
        return numbered(
            (kind.label, partial(write, stem + end), end) for end, kind in FORMATS.items()
        )

    items = formats(one, "the floor", f"floor-{floor.seed}-{floor.number}")
    if len(floors) > 1:
        whole = formats(replace(one, all_floors=floors), "every floor", f"dungeon-{floor.seed}")
        items.append(
            MenuItem("a", "All the floors", partial(prompter.choose, "Export every floor", whole))
        )
    prompter.choose("Export the floor", items)


def save_scene(workspace: Workspace, prompter: Prompter) -> None:
    from delvewright.analysis.export import check_scene_path  # As above.
    from delvewright.sim.history.scenes import scene_text

    def make(path: Path) -> list[tuple[Path, bytes]]:
        check_scene_path(path)
        return [(path, scene_text(world).encode())]

    workspace.dungeon.require_built()
    workspace.dungeon.control_play(workspace.dungeon.playback.pause)
    world = workspace.dungeon.world
    question = "Save this moment, as a sheet that plays on from it:"
    SavePrompts(workspace, prompter).write_new(question, make, "scene.toml")


def ask_to_run_generators(workspace: Workspace, prompter: Prompter) -> None:
    if not (generators := workspace.untrusted):
        workspace.notify("No generator is waiting. To name one, type: generator = FILE.py:FUNCTION")
        return

    def obey(answer: str) -> None:
        if answer != "No":
            workspace.trust(generators)

    question = "These files name code, which can do all that you can. Run it?"
    details = [f"{generator}, in {generator.folder}" for generator in generators]
    prompter.ask(Question(question, "No", "Yes, run it", details=details), obey)
