"""The floor as a drawn sheet that needs no other file."""

from dataclasses import replace

from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.sheet.model import PartyPlan
from delvewright.dungeon.sheet.writer import sheet_text


def write(subject: ExportInput) -> bytes:
    name = subject.sheet.name or subject.title
    sheet = replace(subject.sheet, name=name, party=_party(subject), scene=None)
    return sheet_text(sheet, subject.constants, [subject.floor]).encode()


def _party(subject: ExportInput) -> PartyPlan | None:
    """Its orders name monsters and squares of a whole dungeon, so they may not outlast that."""
    party, number = subject.sheet.party, subject.floor.number
    if party is None or party.floor != number:
        return None
    keeps_orders = party.orders == "delve" or len(subject.sheet.floors) == 1
    return replace(party, floor=1, orders=party.orders if keeps_orders else ())
