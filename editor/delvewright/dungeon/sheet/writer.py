"""Writes finished floors as a drawn sheet."""

from collections.abc import Iterator, Sequence

from delvewright.core.constants.table import DEFAULTS, Constants
from delvewright.core.geometry import Square
from delvewright.core.toml.writer import assignment, joined, map_assignment, table
from delvewright.dungeon.bestiary import Species, built_in_bestiary, species_values
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.room_finding import read_drawn
from delvewright.dungeon.sheet.model import ROOM_MARKS, Order, PartyPlan, Sheet
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.reader import FORMAT
from delvewright.dungeon.sheet.scene import scene_tables


def sheet_text(sheet: Sheet, constants: Constants, floors: Sequence[Floor]) -> str:
    """With its own constants and monsters in it."""
    told = {"name": sheet.name, "about": sheet.about, "friends": sorted(map(sorted, sheet.friends))}
    top = {
        "format": FORMAT,
        **{key: each for key, each in told.items() if each},
        "seed": sheet.seed,
    }
    parts = ["\n".join(assignment(*pair) for pair in top.items())]
    if sheet.overlays != Sheet.overlays:
        parts[0] += f"\n{assignment('show', sheet.overlays)}"
    if changes := constants.changes_from(DEFAULTS):
        parts.append(table("[constants]", changes))
    members = (name for floor in floors for pack in floor.packs for name in pack.members)
    for species in map(sheet.bestiary.__getitem__, dict.fromkeys(members)):
        if not _is_built_in(species):
            parts.append(table("[[monster]]", species_values(species)))
    if sheet.party:
        parts.append(table("[party]", party_values(sheet.party)))
    for floor in floors:
        parts += floor_tables(floor)
    return joined([*parts, *(scene_tables(sheet.scene) if sheet.scene else ())])


def _is_built_in(species: Species) -> bool:
    return species.name in built_in_bestiary() and built_in_bestiary()[species.name] == species


def floor_tables(floor: Floor) -> Iterator[str]:
    yield "\n".join(["[[floor]]", *floor_assignments(floor)])
    for at, kind in room_marks(floor):
        yield table("[[floor.room]]", {"at": at, "kind": kind})
    yield from (table("[[floor.pack]]", pack_values(pack)) for pack in floor.packs)


def floor_assignments(floor: Floor) -> list[str]:
    locks = [{"door": door, "key": key} for door, key in floor.key_of_door.items()]
    told = [assignment("depth", floor.depth), map_assignment(floor.rows)]
    return [*told, assignment("locks", locks, by_line=True)] if locks else told


def room_marks(floor: Floor) -> Iterator[tuple[Square, str]]:
    """A drawn floor finds its rooms anew, and the smallest are none to it."""
    drawn = read_drawn(floor.seed, floor.number, floor.rows)
    for room in floor.rooms:
        at = next(filter(drawn.room_at, (room.middle, *sorted(room.squares))), None)
        for kind in room.kinds:
            if at and kind in ROOM_MARKS:
                yield at, kind


def party_values(party: PartyPlan) -> dict[str, object]:
    own = species_values(party.species, plain=None)
    values = {key: own[key] for key in ("health", "speed", "strength", "attackVerbs", "pace")}
    orders = party.orders if party.orders == "delve" else list(map(order_values, party.orders))
    where = {"floor": party.floor, **({"at": party.at} if party.at else {})}
    return {**where, **values, "fights": party.fights, "orders": orders}


def order_values(order: Order) -> dict[str, object]:
    value = order.word == "true" if order.verb == "fights" else order.word or order.square or True
    return {"t": order.t, order.verb: value}
