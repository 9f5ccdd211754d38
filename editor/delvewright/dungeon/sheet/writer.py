"""Writes finished floors as a drawn sheet."""

from collections.abc import Iterator, Sequence

from delvewright.core.constants.table import DEFAULTS, Constants
from delvewright.core.geometry import Square
from delvewright.core.toml.writer import assignment, joined, map_assignment, table
from delvewright.dungeon.bestiary import built_in_bestiary, species_values
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.room_finding import read_drawn
from delvewright.dungeon.sheet.model import ROOM_MARKS, Order, PartyPlan, Sheet
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.reader import FORMAT
from delvewright.dungeon.sheet.scene import scene_tables


def sheet_text(sheet: Sheet, constants: Constants, floors: Sequence[Floor]) -> str:
    """Return a drawn sheet of these floors, with its own constants and monsters in it."""
    friends = sorted(map(sorted, sheet.friends))
    given = {"format": FORMAT, "name": sheet.name, "about": sheet.about, "friends": friends}
    top = [assignment(key, value) for key, value in given.items() if value]
    top.append(assignment("seed", sheet.seed))
    if sheet.overlays != Sheet.overlays:
        top.append(assignment("show", sheet.overlays))
    parts = ["\n".join(top)]
    if changes := constants.changes_from(DEFAULTS):
        parts.append(table("[constants]", changes))
    built_in = set(built_in_bestiary())
    members = (name for floor in floors for pack in floor.packs for name in pack.members)
    for species in map(sheet.bestiary.__getitem__, dict.fromkeys(members)):
        if species not in built_in:
            parts.append(table("[[monster]]", species_values(species)))
    if sheet.party:
        parts.append(table("[party]", _party_values(sheet.party)))
    for floor in floors:
        parts.append("\n".join(["[[floor]]", *floor_assignments(floor)]))
        parts += (table("[[floor.room]]", {"at": at, "kind": k}) for at, k in room_marks(floor))
        parts += (table("[[floor.pack]]", pack_values(pack)) for pack in floor.packs)
    if sheet.scene:
        parts += scene_tables(sheet.scene)
    return joined(parts)


def floor_assignments(floor: Floor) -> list[str]:
    locks = [{"door": door, "key": key} for door, key in floor.key_of_door.items()]
    lines = [assignment("depth", floor.depth), map_assignment(floor.rows)]
    return [*lines, assignment("locks", locks, by_line=True)] if locks else lines


def room_marks(floor: Floor) -> Iterator[tuple[Square, str]]:
    """Yield the marks to write. A drawn floor finds its rooms anew, and misses the smallest."""
    drawn = read_drawn(floor.seed, floor.number, floor.rows)
    for room in floor.rooms:
        at = next(filter(drawn.room_at, (room.middle, *sorted(room.squares))), None)
        for kind in room.kinds:
            if at and kind in ROOM_MARKS:
                yield at, kind


def _party_values(party: PartyPlan) -> dict[str, object]:
    own = species_values(party.species, plain=None)
    values = {key: own[key] for key in ("health", "speed", "strength", "attackVerbs", "pace")}
    orders = party.orders if party.orders == "delve" else list(map(_order_values, party.orders))
    where = {"floor": party.floor, "at": party.at} if party.at else {"floor": party.floor}
    return {**where, **values, "fights": party.fights, "orders": orders}


def _order_values(order: Order) -> dict[str, object]:
    value = order.word == "true" if order.verb == "fights" else order.word or order.square or True
    return {"t": order.t, order.verb: value}
