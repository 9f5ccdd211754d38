"""How a vault lies in a floor: turned and mirrored as its game allows, with its packs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.space import bearing
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.sheet.pack_tables import PackReader
from delvewright.vault.dialects.base import Facts
from delvewright.vault.dialects.common.dialect import Common, vault_table
from delvewright.vault.model import Vault
from delvewright.vault.turning import Grid, as_the_game_may, turned

_UNIT = (((0, 0), (1, 0)), ((0, 1), (1, 1)))


class Turn:
    """One of a rectangle's eight orientations, told by what it does to a 2x2 grid."""

    def __init__(self, upright: tuple[int, int], unit: Grid[Square], words: Sequence[str]) -> None:
        self.words = tuple(words)
        (x, y), (right_x, right_y), (below_x, below_y) = unit[0][0], unit[0][1], unit[1][0]
        self._origin = x * (upright[0] - 1), y * (upright[1] - 1)
        self._across, self._down = (right_x - x, right_y - y), (below_x - x, below_y - y)
        self.size = upright if self._across[0] else upright[::-1]

    def source_of(self, square: Square) -> Square:
        x, y = (
            origin + square[0] * across + square[1] * down
            for origin, across, down in zip(self._origin, self._across, self._down, strict=True)
        )
        return x, y

    def _vector(self, x: float, y: float) -> tuple[float, float]:
        return x * self._across[0] + y * self._across[1], x * self._down[0] + y * self._down[1]

    def square(self, source: Square) -> Square:
        column, row = self._vector(source[0] - self._origin[0], source[1] - self._origin[1])
        return int(column), int(row)

    def facing(self, degrees: float) -> float:
        angle = math.radians(degrees)
        return round(bearing(*self._vector(math.cos(angle), math.sin(angle))), 6) % 360

    def applied(self, rows: Sequence[str]) -> list[str]:
        width, height = self.size
        sources = ((self.source_of((c, r)) for c in range(width)) for r in range(height))
        return ["".join(rows[y][x] for x, y in row) for row in sources]


def turns_of(size: tuple[int, int], facts: Facts, identity: int) -> Iterator[Turn]:
    """The rolled one; then, in case that does not fit, the same a quarter round."""
    unit, words = as_the_game_may(_UNIT, facts, identity)
    yield Turn(size, unit, words)
    if facts.turns:
        yield (
            Turn(size, _UNIT, []) if "turned" in words else Turn(size, turned(_UNIT), ["turned"])
        )


def packs_of(vault: Vault, turn: Turn, warnings: list[str]) -> list[Pack]:
    if vault.dialect != Common.name:
        return []
    try:
        written = PackReader(None).packs(vault_table(vault.text))
    except InputError as error:
        warnings.append(f"vault {vault.name}: {error.problems[0].message}; its packs are left out")
        return []
    return [
        replace(
            pack,
            at=turn.square(pack.at),
            facing=turn.facing(pack.facing),
            route=tuple(map(turn.square, pack.route)),
        )
        for pack in (plan.pack for plan in written)
    ]
