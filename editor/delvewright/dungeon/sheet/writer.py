"""Writes finished floors as a new drawn sheet, and edits the text of an existing one."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from delvewright.core.constants.generator import GENERATOR
from delvewright.core.constants.table import DEFAULTS, Constants, fold_name
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.text import printable
from delvewright.core.toml.editor import TomlEditor, Values
from delvewright.core.toml.reader import parse_toml
from delvewright.core.toml.sections import Keys, find_sections, outside_strings
from delvewright.core.toml.writer import assignment, joined, map_assignment, table
from delvewright.dungeon.bestiary import built_in_bestiary, default_factions, species_values
from delvewright.dungeon.chambers import CHAMBER
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.room_finding import read_drawn
from delvewright.dungeon.sheet.model import ROOM_MARKS, Order, PartyPlan, Sheet
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.reader import FORMAT
from delvewright.dungeon.sheet.scene import scene_tables

_CONSTANTS = ("constants",)
_NAMED_MONSTER = re.compile(r"""(\b(?:hit|strike|raise)["']?\s*=\s*["'])(\d{1,9})(?=\.\d)""")


def sheet_text(sheet: Sheet, constants: Constants, floors: Sequence[Floor]) -> str:
    """Return a drawn sheet of these floors, with its own constants and monsters in it."""
    friends = sorted(map(sorted, sheet.friends))
    given = {"format": FORMAT, "name": sheet.name, "about": sheet.about, "friends": friends}
    top = [assignment(key, value) for key, value in given.items() if value]
    top.append(assignment("seed", sheet.seed))
    if sheet.faction_colours or sheet.stocked_factions != default_factions():
        top.append(assignment("factions", sheet.stocked_factions))
        top.append(assignment("factionColours", sheet.colours()))
    if sheet.overlays != Sheet.overlays:
        top.append(assignment("show", sheet.overlays))
    parts = ["\n".join(top)]
    if changes := constants.with_generator(None).changes_from(DEFAULTS):
        parts.append(table("[constants]", changes))
    built_in = set(built_in_bestiary())
    members = (name for floor in floors for pack in floor.packs for name in pack.members)
    for species in map(sheet.bestiary.__getitem__, dict.fromkeys(members)):
        if species not in built_in:
            parts.append(table("[[monster]]", species_values(species)))
    if sheet.party:
        parts.append(table("[party]", _party_values(sheet.party)))
    for floor in floors:
        settings = sheet.floors[floor.number - 1].built_in_settings(constants)
        own = [assignment("constants", settings)] if settings else []
        parts.append("\n".join(["[[floor]]", *own, *floor_assignments(floor)]))
        parts += (table("[[floor.room]]", {"at": at, "kind": k}) for at, k in room_marks(floor))
        parts += (table("[[floor.pack]]", pack_values(pack)) for pack in floor.packs)
    if sheet.scene:
        parts += scene_tables(sheet.scene)
    return joined(parts)


def floor_assignments(floor: Floor) -> list[str]:
    locks = [{"door": door, "key": key} for door, key in floor.key_of_door.items()]
    lines = [assignment("depth", floor.depth), map_assignment(floor.rows)]
    if _has_chambers(floor):
        lines.insert(1, assignment("chambers", True))
    return [*lines, assignment("locks", locks, by_line=True)] if locks else lines


def _has_chambers(floor: Floor) -> bool:
    return any(CHAMBER in room.kinds for room in floor.rooms)


def room_marks(floor: Floor) -> Iterator[tuple[Square, str]]:
    """Yield the marks to write. A drawn floor finds its rooms anew, and misses the smallest."""
    drawn = read_drawn(floor.seed, floor.number, floor.rows, _has_chambers(floor))
    for room in floor.rooms:
        at = next(filter(drawn.room_at, (room.middle, *sorted(room.squares))), None)
        for kind in room.kinds:
            if at and kind in ROOM_MARKS:
                yield at, kind


def _party_values(party: PartyPlan) -> dict[str, object]:
    values = party.values()
    if not party.heals:
        del values["heals"]
    orders = party.orders if party.orders == "delve" else list(map(_order_values, party.orders))
    where = {"floor": party.floor, "at": party.at} if party.at else {"floor": party.floor}
    return {**where, **values, "orders": orders}


def _order_values(order: Order) -> dict[str, object]:
    value = order.word == "true" if order.verb == "fights" else order.word or order.square or True
    return {"t": order.t, order.verb: value}


def _spelt_as_in(written: Iterable[str], values: Values) -> Values:
    spellings = {fold_name(name): name for name in written}
    return {spellings.get(fold_name(name), name): value for name, value in values.items()}


class SheetText(TomlEditor):
    """Edits a sheet and keeps all else, comments too. Floors count from 1, their packs from 0."""

    def __init__(self, text: str) -> None:
        super().__init__(text.rstrip("\n") + "\n")

    def _floor(self, number: int) -> Keys:
        """Return a floor's keys. A sheet that has only its implied floor gets a header for it."""
        if not any(section.keys == ("floor", 0) for section in find_sections(self.lines)):
            if "floor" in parse_toml(str(self), None):
                raise InputError("its floors are written in braces: write them as [[floor]] tables")
            self.lines += ("\n", "[[floor]]\n")
        return "floor", number - 1

    def set_top(self, values: Values) -> None:
        self.update((), values)

    def set_constants(self, values: Values, comments: Sequence[str] = ()) -> None:
        """Set values in its own table of constants, under the names as it spells them."""
        written = parse_toml(str(self), None).values.get("constants", {})
        if not isinstance(written, dict):
            self.set_top({"constants": None})
            written = {}
        spelt = _spelt_as_in(written, values)
        self.update(_CONSTANTS, spelt)
        end = self._section_of(_CONSTANTS).end
        if not written and "".join(self.lines[end : end + 1]).strip():
            self._splice(end, end, "\n")
        self._add_comments(_CONSTANTS, comments)

    def set_floor_constants(self, number: int, values: Values) -> None:
        """Set or remove values in a floor's own table of constants, as it spells their names."""
        floor = self._floor(number)
        written = parse_toml(str(self), None).tables("floor")[number - 1].table("constants").values
        spelt = _spelt_as_in(written, values)
        if not written:
            self.update(floor, {"constants": spelt})
        elif any(value is not None for value in {**written, **spelt}.values()):
            self.update((*floor, "constants"), spelt)
        else:
            self.remove(floor, "constants")

    def set_generator(self, number: int | None, generator: str | None) -> None:
        """Name the generator of a floor, or with no number of the sheet, where it names one now."""
        top = parse_toml(str(self), None)
        keys = self._floor(number) if number else ()
        floors = top.tables("floor")
        holder = (floors[number - 1] if floors else None) if number else top
        constants = holder.values.get("constants") if holder else None
        if isinstance(constants, dict) and GENERATOR in constants:
            keys = (*keys, "constants")
        self.update(keys, {GENERATOR: generator})

    def rearrange_floors(self, order: Sequence[int]) -> None:
        """Rewrite the floors as those with these numbers, which may repeat or leave some out."""
        self._floor(1)
        self.rearrange(("floor",), [number - 1 for number in order])

    def add_floor(self, values: Values) -> None:
        self._floor(1)
        self.append(("floor",), values)

    def name_constants(self, file_name: str) -> None:
        """Name a constants file. If that replaces a table, each line with a comment becomes one."""
        before = self._commented_lines()
        for section in self._sections_within(_CONSTANTS):
            start = section.body - 1
            if not self.lines[start - 1].strip():
                start -= 1
            del self.lines[start : section.end]
        if isinstance(parse_toml(str(self), None).values.get("constants"), dict):
            self.set_top({"constants": None})
        lost = before - self._commented_lines()
        self.set_top({"constants": file_name})
        self._add_comments((), [line.removeprefix("#").strip() for line in lost.elements()])

    def _commented_lines(self) -> Counter[str]:
        lines = (line.strip() for _, line in outside_strings(self.lines))
        return Counter(line for line in lines if "#" in line)

    def _add_comments(self, table: Keys, comments: Sequence[str]) -> None:
        end = self._section_of(table).end
        self._splice(end, end, "".join(f"# {printable(comment)}\n" for comment in comments))

    def set_floor(self, number: int, values: Values, written: Sequence[str] = ()) -> None:
        """Set a floor's values, and then add the assignments that are already `written`."""
        floor = self._floor(number)
        self.update(floor, values)
        for text in written:
            self.put_assignment(floor, text)

    def set_party(self, values: Values) -> None:
        self.update(("party",), values)

    def add(self, number: int, key: str, values: Values) -> None:
        """Add a room or a pack to a floor."""
        self.append((*self._floor(number), key), values)

    def set_pack(self, number: int, index: int, values: Values) -> None:
        self.update((*self._floor(number), "pack", index), values)

    def remove_pack(self, number: int, index: int) -> None:
        self.remove((*self._floor(number), "pack"), index)

    def renumber_packs(self, first: int, by: int) -> None:
        """Shift the orders' pack numbers, from `first` up, so that they name the same monsters."""

        def shifted(found: re.Match[str]) -> str:
            pack = int(found[2])
            return f"{found[1]}{pack + by if pack >= first else pack}"

        for number, line in list(outside_strings(self.lines)):
            code, sign, comment = line.partition("#")
            self.lines[number - 1] = _NAMED_MONSTER.sub(shifted, code) + sign + comment
