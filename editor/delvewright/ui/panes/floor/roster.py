"""Lists who is in view, by faction, with their health and what each is doing."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import HESITATES
from delvewright.ui.map.tokens import (
    BODY,
    bar,
    colour_of,
    glyph_of,
    health_colour,
    ink_of,
    side_cue,
)
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import MUTED_TEXT, text_style
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList

_ROOM_FOR_IDS = 32
_DOING_WIDTH = 6
_URGENT = ("fights", "shoots", "flees", "hunts", "balks")
_DOING = {
    State.ASLEEP: "sleeps",
    State.PATROLLING: "walks",
    State.RESTING: "rests",
    State.HUNTING: "hunts",
    State.RETURNING: "leaves",
    State.FLEEING: "flees",
    State.FOLLOWING: "trails",
    State.DEAD: "dead",
}


class Heading(NamedTuple):
    name: str
    colour: str
    alive: int
    dead: int


class LeftOut(NamedTuple):
    """Stands for the members of a faction that there is no room to list."""

    members: int


Entry = Heading | LeftOut | Creature


def doing(creature: Creature) -> str:
    """Return what a creature is doing, in one short word."""
    if not creature.alive:
        return "dead"
    target = creature.target
    if not isinstance(creature, Monster):
        moving = "walks" if creature.way else "stands"
        return "fights" if target else moving
    if creature.why.cause == HESITATES:
        return "balks"
    if target and (creature.state is State.FEUDING or creature.distance_to(target) < 6):
        return "shoots" if creature.species.range else "fights"
    if creature.level.is_raiding(creature):
        return "raids"
    return _DOING.get(creature.state) or (
        "guards" if creature.role.home_name == "post" else "stands"
    )


def entries_of(
    creatures: Iterable[Creature], rows: int | None = None, selected: Creature | None = None
) -> list[Entry]:
    """Return the party and its allies, and then each faction under a heading, the living first.

    To fit in so many rows, the longest lists lose those who matter least to the story.
    """
    groups: dict[str, list[Creature]] = {}
    for creature in creatures:
        name = ""
        if isinstance(creature, Monster) and not creature.is_ally:
            name = creature.faction or "No faction"
        groups.setdefault(name, []).append(creature)
    most = max(map(len, groups.values()), default=0)
    while rows and most > 2 and _rows_for(groups, most) > rows:
        most -= 1
    entries: list[Entry] = []
    for name, members in sorted(groups.items()):
        alive = sum(member.alive for member in members)
        if name:
            entries.append(Heading(name, colour_of(members[0]), alive, len(members) - alive))
        members.sort(key=lambda member: (member is not selected, _quietness(member)))
        listed = members if len(members) <= most else members[: most - 1]
        entries += sorted(listed, key=lambda member: (not member.alive, _place_in_order(member)))
        if len(listed) < len(members):
            entries.append(LeftOut(len(members) - len(listed)))
    return entries


def _rows_for(groups: Mapping[str, Sequence[Creature]], most: int) -> int:
    return sum(bool(name) + min(most, len(members)) for name, members in groups.items())


def _quietness(creature: Creature) -> tuple[int, tuple[int, ...]]:
    """Rank fighters first, then the dead and the hurt, then walkers, and last the idle."""
    word = doing(creature)
    ranks = (word in _URGENT, creature.health < creature.full_health, word in ("raids", "walks"))
    return (*ranks, True).index(True), _place_in_order(creature)


def _place_in_order(creature: Creature) -> tuple[int, ...]:
    return tuple(map(int, creature.id.split("."))) if isinstance(creature, Monster) else ()


def draw_entry(entry: Entry, width: int, by_role: bool = False) -> Sequence[TextRun]:
    if isinstance(entry, LeftOut):
        return [(f"   and {entry.members} more", MUTED_TEXT)]
    if isinstance(entry, Heading):
        counts = f" {entry.alive} alive, {entry.dead} dead" if entry.dead else f" {entry.alive}"
        if len(entry.name) + len(counts) >= width:
            counts = f" {entry.alive}/{entry.alive + entry.dead}"
        name = f" {entry.name}"[: max(4, width - len(counts))]
        return (name, text_style(entry.colour, bold=True)), (counts, MUTED_TEXT)
    is_wide = width >= _ROOM_FOR_IDS
    bar_width = 5 if is_wide else 3
    id_ = f" {entry.id}" if is_wide and isinstance(entry, Monster) else ""
    room = width - len(id_) - bar_width - _DOING_WIDTH - 5
    name = entry.name
    if len(name) > room and " " in name:  # Its faction's name, which often comes first, is above.
        name = name.rpartition(" ")[2]
    name = name[:room]
    full, empty = bar(entry.health / entry.full_health, bar_width)
    glyph = glyph_of(entry, by_role) if entry.alive else BODY
    word = doing(entry)
    return (
        " ",
        (glyph, text_style(ink_of(entry), bold=entry.alive, **side_cue(entry))),
        (f" {name}", text_style(colours.TEXT if entry.alive else colours.MUTED)),
        (set_cell_size(id_, max(0, room + len(id_) - cell_len(name))) + " ", MUTED_TEXT),
        (full, text_style(health_colour(entry))),
        (empty, text_style(colours.GRIT)),
        (f" {word}", text_style(colours.TEXT if word in _URGENT else colours.MUTED)),
    )


class Roster(VirtualList[Entry]):
    def __init__(self) -> None:
        super().__init__(
            lambda entry, width: draw_entry(entry, width, self._by_role),
            " Nobody is in view.",
            "roster",
        )
        self._by_role = False

    def list_creatures(
        self, creatures: Iterable[Creature], selected: Creature | None, by_role: bool
    ) -> None:
        self._by_role = by_role
        # With the keys on it, it lists everyone, and scrolls.
        entries = entries_of(creatures, None if self.has_focus else self.size.height, selected)
        cursor = next((index for index, entry in enumerate(entries) if entry is selected), None)
        if cursor is None and self.has_focus and self.cursor is not None and entries:
            cursor = min(self.cursor, len(entries) - 1)
        self.show(entries, cursor)
