"""Asks which stretch of play to record, and where to write it."""

import math
import re
from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.sim.clock import seconds, steps
from delvewright.sim.creation import create_world
from delvewright.sim.history.timeline import Timeline
from delvewright.ui.map.moment import MomentPainter
from delvewright.ui.prompts.saving import SavePrompts
from delvewright.ui.widgets.dialogs import Prompt, Prompter
from delvewright.workspace.workspace import Workspace

_USUAL_SECONDS = 20
_STRETCH = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*(?:-|\.\.|to)\s*(\d{1,6}(?:\.\d+)?)")


def ask_for_clip(workspace: Workspace, prompter: Prompter, shown_by: MomentPainter) -> None:
    # The app starts sooner without these.
    from delvewright.ui.clips.files import can_write_gif, clip_bytes
    from delvewright.ui.clips.frames import Take

    world = workspace.dungeon.world
    orders = dict(world.commands)
    is_with_party = world.party and world.party.level is workspace.dungeon.level
    floor = None if is_with_party else workspace.dungeon.floor_number
    painter = MomentPainter(shown_by.overlays)
    painter.by_role = shown_by.by_role

    def ask_path(typed: str) -> None:
        if not (ends := _STRETCH.fullmatch(typed)):
            raise InputError(f"expected two times in seconds, such as 5-25, not {typed[:40]!r}")

        def make(path: Path) -> list[tuple[Path, bytes]]:
            timeline = Timeline(create_world(world.dungeon, world.dice_seed))
            timeline.world.commands.update(orders)
            stretch = range(steps(float(ends[1])), steps(float(ends[2])) + 1)
            return [(path, clip_bytes(Take(timeline, stretch, painter, floor), path))]

        question = "Write the clip to a .gif, or to a .cast for asciinema:"
        suggestion = "clip.gif" if can_write_gif() else "clip.cast"
        SavePrompts(workspace, prompter).write_new(question, make, suggestion)

    # What has just been watched is what the user wants, unless nothing has.
    end = math.ceil(seconds(world.clock)) or _USUAL_SECONDS
    start = max(0, end - _USUAL_SECONDS)
    prompter.ask(Prompt("Record these seconds of play:", "Go on", f"{start}-{end}"), ask_path)
