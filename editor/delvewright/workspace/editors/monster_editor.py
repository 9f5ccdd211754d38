"""Edits a dungeon's monsters, factions and party, in whichever files hold them.

Each edit is one step to undo, and raises InputError with nothing changed if it is refused.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from delvewright.core.errors import InputError
from delvewright.core.toml.editor import TomlEditor, Values
from delvewright.core.toml.reader import parse_toml
from delvewright.dungeon.bestiary import Species, built_in_bestiary, folded, species_values
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.keys import MONSTER_KEYS, PARTY_KEYS
from delvewright.dungeon.sheet.model import PartyPlan, Sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.vault.dialects.common.packs import DrawnPack, packs_of, with_pack_fields
from delvewright.workspace.documents.bestiary import BestiaryDocument
from delvewright.workspace.documents.document import joint_edit
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.vault import VaultDocument

_MONSTERS = ("monster",)
_COLOURS = "factionColours"
Holder = BestiaryDocument | SheetDocument
"""A document that may have [[monster]] tables."""


def _tables_in(document: Holder) -> list[Values]:
    return [table.values for table in parse_toml(document.source, None).tables("monster")]


def _is_named(value: object, name: str) -> bool:
    return isinstance(value, str) and folded(value) == folded(name)


def _replaced(names: Sequence[str], old: str, new: str) -> list[str]:
    return [new if _is_named(name, old) else name for name in names]


class MonsterEditor:
    def __init__(self, files: OpenFiles) -> None:
        self._files = files
        self._sheet_document = files.sheet_document
        bestiaries = [each for each in files.sheets_parts if isinstance(each, BestiaryDocument)]
        self._holders: list[Holder] = [*bestiaries, files.sheet_document]

    @property
    def sheet(self) -> Sheet:
        return self._sheet_document.sheet

    @property
    def _vault_files(self) -> list[VaultDocument]:
        listed = (each for each in self._files.listed if each is not self._files.floor_maps)
        return [each for each in listed if self._files.bestiary_for(each)]

    @contextmanager
    def _one_edit(self) -> Iterator[None]:
        """Make edits of several files one step, and refuse them if the sheet is then unreadable."""
        with joint_edit([*self._holders, *self._vault_files]):
            yield
            self._sheet_document.reread()

    # Monsters

    def _table_of(self, name: str) -> tuple[Holder, int] | None:
        """Return the document and the index of the table that has the last word on a monster."""
        for document in reversed(self._holders):
            for index, table in reversed(list(enumerate(_tables_in(document)))):
                if _is_named(table["name"], name):
                    return document, index
        return None

    def _own_table_of(self, name: str, verb: str) -> tuple[Holder, int]:
        is_built_in = name in built_in_bestiary() and not self.sheet.bestiary_path
        if is_built_in or not (found := self._table_of(name)):
            advice = "copy it, or give it a rarity of 0"
            raise InputError(f"{name} is built in, and cannot be {verb}: {advice}")
        return found

    def set_values(self, name: str, values: Values) -> None:
        """Set keys of a monster, or with None remove them. The sheet copies a built-in one."""
        species = self.sheet.bestiary[name]
        given = {key: value for key, value in values.items() if value is not None}
        species.with_values(given)  # So that an error names no line that nobody wrote.
        with self._one_edit():
            if found := self._table_of(name):
                document, index = found
                document.edit(lambda text: text.update((*_MONSTERS, index), values))
            else:
                whole = species_values(species) | dict(values)
                kept = {key: value for key, value in whole.items() if value is not None}
                self._sheet_document.edit(lambda text: text.append(_MONSTERS, kept))

    def _check_is_new(self, name: str) -> str:
        name = " ".join(name.split())
        if name in self.sheet.bestiary:
            raise InputError(f"there is a monster called {self.sheet.bestiary[name].name} already")
        if "," in name or folded(name) == "party":
            raise InputError('a monster\'s name has no comma, and is not "party"')
        return name

    def add(self, name: str, like: Species) -> str:
        """Add a monster with another's stats and a glyph of its own. Return its name as written."""
        values = species_values(like) | {"name": self._check_is_new(name)}
        values.pop("glyph", None)
        with self._one_edit():
            self._holders[0].edit(lambda text: text.append(_MONSTERS, values))
        return str(values["name"])

    def remove(self, name: str) -> None:
        document, index = self._own_table_of(name, "removed")
        if user := next(self._users_of(name), None):
            raise InputError(f"{name} is in a pack of {user}: take it out of that first")
        if len(list(self.sheet.bestiary)) == 1:
            raise InputError("a bestiary needs one monster at least")
        with self._one_edit():
            document.edit(lambda text: text.remove(_MONSTERS, index))

    def _users_of(self, name: str) -> Iterator[str]:
        for number, plan in enumerate(self.sheet.floors, 1):
            if any(name in each.pack.members for each in plan.packs):
                yield f"floor {number}"
        for vault in (vault for each in self._vault_files for vault in each.book.vaults):
            if any(_is_named(member, name) for pack in packs_of(vault) for member in pack.members):
                yield f"the vault {vault.name}"

    def rename(self, old: str, new: str) -> str:
        """Rename a monster, in every pack too. Return its name as written."""
        self._own_table_of(old, "renamed")
        new = " ".join(new.split()) if _is_named(new, old) else self._check_is_new(new)

        def in_pack(pack: Pack | DrawnPack) -> Values:
            renamed = tuple(_replaced(pack.members, old, new))
            return {} if renamed == pack.members else {"members": renamed}

        self._rewrite("name", old, new, in_pack)
        return new

    def _rewrite(
        self,
        key: str,
        old: str,
        new: str,
        in_pack: Callable[[Pack | DrawnPack], Values],
        in_sheet: Callable[[SheetText], object] = lambda _: None,
    ) -> None:
        """Replace one value of a monster's key wherever it stands, and change each pack to suit."""
        plans = self.sheet.floors

        def in_tables(document: Holder, text: TomlEditor) -> None:
            for index, table in enumerate(_tables_in(document)):
                if _is_named(table.get(key), old):
                    text.update((*_MONSTERS, index), {key: new})

        def in_whole_sheet(text: SheetText) -> None:
            in_tables(self._sheet_document, text)
            in_sheet(text)
            for number, plan in enumerate(plans, 1):
                for index, written in enumerate(plan.packs):
                    if values := in_pack(written.pack):
                        text.set_pack(number, index, values)

        with self._one_edit():
            for bestiary in self._holders[:-1]:
                bestiary.edit(partial(in_tables, bestiary))
            self._sheet_document.edit(in_whole_sheet)
            for document in self._vault_files:
                for ref in document.refs:
                    changes = {
                        index: in_pack(pack) for index, pack in enumerate(packs_of(ref.vault))
                    }
                    if changes := {index: values for index, values in changes.items() if values}:
                        document.replace(with_pack_fields(ref.vault, changes))

    # Factions

    @property
    def factions(self) -> list[str]:
        return list(dict.fromkeys((*self.sheet.stocked_factions, *self.sheet.colours())))

    def _check_is_new_faction(self, name: str) -> None:
        if any(_is_named(other, name) for other in self.factions):
            raise InputError(f"there is a faction called {name} already")

    def add_faction(self, name: str) -> None:
        self._check_is_new_faction(name)
        self._set_factions([*self.sheet.stocked_factions, name])

    def remove_faction(self, name: str) -> None:
        """Stock a faction no more. Its monsters stay in the bestiary."""
        if name not in self.sheet.stocked_factions:
            raise InputError(f"only packs name {name}: give those another faction")
        self._set_factions([other for other in self.sheet.stocked_factions if other != name])

    def _set_factions(self, names: Sequence[str]) -> None:
        def change(text: SheetText) -> None:
            text.set_top({"factions": names})
            for written in self._written_colours():
                if not any(_is_named(name, written) for name in kept):
                    text.update((_COLOURS,), {written: None})

        kept = {*names, *self.sheet.bestiary.factions}
        self._sheet_document.edit(change)

    def _written_colours(self) -> Values:
        return parse_toml(self._sheet_document.source, None).table(_COLOURS).values

    def set_colour(self, faction: str, colour: object) -> None:
        """Give a faction a colour, or with None let it be given one."""
        if colour is not None:
            colour = MONSTER_KEYS["colour"].checked(colour)
        self._sheet_document.edit(lambda text: self._put_colour(text, faction, faction, colour))

    def _put_colour(self, text: SheetText, old: str, new: str, colour: object) -> None:
        written = self._written_colours()
        values = dict.fromkeys(name for name in written if _is_named(name, old)) | {new: colour}
        if written:
            text.update((_COLOURS,), values)
        elif colour:
            text.set_top({_COLOURS: {new: colour}})

    def rename_faction(self, old: str, new: str) -> None:
        """Rename a faction in the sheet, in its monsters and in every pack."""
        if not _is_named(new, old):
            self._check_is_new_faction(new)
        members = (kind.name for kind in self.sheet.bestiary if kind.faction == old)
        if not self.sheet.bestiary_path and any(name in built_in_bestiary() for name in members):
            advice = "add a faction of your own, or start a new project"
            raise InputError(f"{old} is built in, and cannot be renamed: {advice}")
        top = parse_toml(self._sheet_document.source, None).values
        colour = dict(self.sheet.faction_colours).get(old)

        def in_sheet(text: SheetText) -> None:
            if "factions" in top:
                text.set_top({"factions": _replaced(top["factions"], old, new)})
            if "friends" in top:
                text.set_top({"friends": [_replaced(group, old, new) for group in top["friends"]]})
            self._put_colour(text, old, new, colour)

        def in_pack(pack: Pack | DrawnPack) -> Values:
            keys = ("faction", "raids")
            return {key: new for key in keys if _is_named(getattr(pack, key, None), old)}

        self._rewrite("faction", old, new, in_pack, in_sheet)

    # The party

    def set_party(self, values: Values) -> None:
        """Set keys of the party, or with None remove them. A sheet with no party gets one."""
        given = {
            key: value for key, value in values.items() if key in PARTY_KEYS and value is not None
        }
        PartyPlan().with_values(given)
        self._sheet_document.edit(lambda text: text.set_party(values))

    def remove_party(self) -> None:
        self._sheet_document.edit(lambda text: text.remove((), "party"))
