"""Offers a new vault of each type that an Angband 4 file has already."""

from collections.abc import Mapping, Sequence

from delvewright.vault import editing
from delvewright.vault.guide import Guide
from delvewright.vault.model import Vault

_TYPE = "type:"


class Angband4Guide(Guide):
    def templates(self, after: Vault) -> Mapping[str, Sequence[str]]:
        dialect = after.source.dialect
        room = editing.new_record(dialect, "new", dialect.kind_of(after.text))
        lines = after.source.text.splitlines()
        types = dict.fromkeys(line.rstrip() for line in lines if line.startswith(_TYPE))
        return {
            own.removeprefix(_TYPE): [own if line.startswith(_TYPE) else line for line in room]
            for own in types
            if not own.removeprefix(_TYPE).isdecimal()  # A room template's type is a number.
        }
