"""How a floor's rooms hang together: which are neighbours, and which have a choke nearby."""

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.grid import UNREACHED
from delvewright.dungeon.floor import Floor, Room


class RoomGraph:
    """The open squares outside every room, mouth and vault."""

    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.mask = floor.passable.blocks(1)
        for room in floor.rooms:
            for square in (*room.squares, *(at for mouth in room.mouths for at in mouth.squares)):
                self.mask.open[self.mask.index(square)] = 0
        for vault in floor.vaults:
            for square in vault.rect.squares():
                self.mask.open[self.mask.index(square)] = 0

    def links(self) -> dict[tuple[int, int], int]:
        """For each two rooms whose floods meet, by id: the walk from mouth to mouth."""
        mask = self.mask
        owners = [0] * len(mask.open)
        walked = [UNREACHED] * len(mask.open)
        queue = []
        for room in self.floor.rooms:
            for index in map(mask.index, _ways_in(room)):
                owners[index], walked[index] = room.id, 0
                queue.append(index)
        links: dict[tuple[int, int], int] = {}
        for index in queue:
            owner = owners[index]
            for beside in (index - mask.stride, index + 1, index + mask.stride, index - 1):
                if other := owners[beside]:
                    if other != owner:
                        pair = min(owner, other), max(owner, other)
                        length = walked[index] + walked[beside] + 1
                        links[pair] = min(length, links.get(pair, length))
                elif mask.open[beside]:
                    owners[beside], walked[beside] = owner, walked[index] + 1
                    queue.append(beside)
        return links

    def has_choke_near(self, room: Room, steps: int, narrow: int) -> bool:
        mask = self.mask
        frontier = set(map(mask.index, _ways_in(room)))
        seen, moves = set(frontier), mask.moves
        for _ in range(steps):
            frontier = {
                at + move for at in frontier for move in moves if mask.open[at + move]
            } - seen
            seen |= frontier
            if any(self._is_choke(at, along, narrow) for at in frontier for along in moves[1:3]):
                return True
        return False

    def _is_choke(self, index: int, along: int, narrow: int) -> bool:
        """Whether its row or column is open for at most `narrow`, with no column at either end."""
        passable, first, last = self.floor.passable, index - along, index + along
        while passable.open[first] and last - first <= (narrow + 1) * along:
            first -= along
        while passable.open[last] and last - first <= (narrow + 1) * along:
            last += along
        ends = (self.floor.glyph_at(passable.square(end)) for end in (first, last))
        return last - first <= (narrow + 1) * along and terrain.COLUMN not in ends


def _ways_in(room: Room) -> list[Square]:
    return [square for mouth in room.mouths if mouth.is_way_in for square in mouth.squares]
