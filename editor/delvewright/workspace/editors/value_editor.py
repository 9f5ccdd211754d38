"""Writes constants, stats and pack sizes into whichever files hold them, as one edit."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from delvewright.analysis.settings import PARTY, StatName, is_stat
from delvewright.dungeon.build import Dungeon
from delvewright.workspace.documents.document import Document, joint_edit
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.editors.floor_editor import FloorEditor
from delvewright.workspace.editors.monster_editor import MonsterEditor
from delvewright.workspace.editors.sheet_packs import Edit, SheetPacks


class Proposal(NamedTuple):
    """An edit that the user has yet to accept or undo. A later edit or a save accepts it."""

    text: str
    edits: Mapping[Document[Any], int]
    """Each document that it changed, with that document's `last_done` just afterwards."""

    @property
    def is_pending(self) -> bool:
        return all(each.is_dirty and each.last_done == tick for each, tick in self.edits.items())

    def undo(self) -> None:
        next(iter(self.edits)).undo()


class ValueEditor:
    def __init__(self, files: OpenFiles, edit: Edit, build: Callable[[], Dungeon]) -> None:
        """`build` returns the dungeon of the files as they are when it is called."""
        self._files = files
        self._edit = edit
        self._build = build

    def set_values(
        self, values: Mapping[str, Any], floor: int | None = None
    ) -> list[Document[Any]]:
        """Put values in force on a floor, or on all. Return the documents that have changed.

        A constant goes into the constants file, except for a floor that sets it for itself.
        Raises InputError, and then changes nothing.
        """
        files = self._files
        documents = list(dict.fromkeys([files.constants_document, *files.dungeon_documents]))
        before = [document.last_done for document in documents]
        stats = {StatName.parse(name): value for name, value in values.items() if is_stat(name)}
        with joint_edit(documents):
            for name in (name for name in values if not is_stat(name)):
                self._set_constant(name, values[name], floor)
            # Packs come last, since the other values may stock the floors anew.
            for stat in sorted(stats, key=lambda stat: stat.pack_id or 0):
                self._set_stat(stat, stats[stat])
        pairs = zip(documents, before, strict=True)
        return [document for document, tick in pairs if document.last_done != tick]

    def propose(self, values: Mapping[str, Any], floor: int | None, text: str) -> Proposal | None:
        """Set the values, and return that edit if it changed anything. Raises InputError."""
        drawn = self._drawn_floors()
        changed = self.set_values(values, floor)
        frozen = sorted(self._drawn_floors() - drawn)
        text += "".join(f"; floor {number} is frozen into a drawn one" for number in frozen)
        return Proposal(text, {each: each.last_done for each in changed}) if changed else None

    def _drawn_floors(self) -> set[int]:
        plans = enumerate(self._files.sheet_document.sheet.floors, 1)
        return {number for number, plan in plans if plan.is_drawn}

    def _set_constant(self, name: str, value: Any, floor: int | None) -> None:
        shared = self._files.constants_document
        plans = dict(enumerate(self._files.sheet_document.sheet.floors, 1))
        owners = []
        for number in [floor] if floor else plans:
            in_force = plans[number].constants_over(shared.constants).find(name)
            is_own_parameter = in_force and in_force != shared.constants.find(name)
            if is_own_parameter or name in dict(plans[number].settings):
                owners.append(number)
        for number in owners:
            FloorEditor(self._files, self._edit).set_constant(number, name, value)
            self._files.sheet_document.reread()
        if shared.constants.find(name) and not (floor and owners):
            known = shared.constants
            shared.set_values(known.with_values({name: value}).changes_from(known))

    def _set_stat(self, stat: StatName, value: Any) -> None:
        if stat.pack_id is not None:
            self._set_pack_count(stat.pack_id, stat.checked(value))
        elif stat.owner == PARTY:
            MonsterEditor(self._files).set_party({stat.key.name: value})
        else:
            MonsterEditor(self._files).set_values(stat.owner, {stat.key.name: value})

    def _set_pack_count(self, id_: int, count: int) -> None:
        """Resize a pack. Only a written one can be, so a rolled pack's floor is frozen first."""
        dungeon = self._build()
        for floor in dungeon.floors:
            editor = SheetPacks(self._files.sheet_document, dungeon, floor.number, self._edit)
            for index, pack in enumerate(editor.packs):
                if pack.id == id_ and len(pack.members) != count:
                    if not editor.is_written(index):
                        editor.freeze()
                    editor.set_count(index, count)
