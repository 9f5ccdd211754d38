"""Does to a rolled map what Crawl does as it places the monsters, or says what it cannot do.

The game places a unique once, adds bands, and changes the ground under a monster that could not
live there.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from delvewright.core.dice import Dice
from delvewright.core.geometry import Square, line
from delvewright.vault.dialects.crawl.game import catalogue
from delvewright.vault.dialects.crawl.game.catalogue import Band, Catalogue
from delvewright.vault.dialects.crawl.places import BranchLevel
from delvewright.vault.dialects.crawl.specs.monsters import name_in, parts_of
from delvewright.vault.rolling.roll import Outcome, Placement, RolledSquare
from delvewright.vault.tiles import GAPS, GROUND, Definition, T, Tile

_MEDIUM_OF = {
    **dict.fromkeys(GROUND, catalogue.LAND),
    **dict.fromkeys((T.WALL, T.GLASS, T.STATUE), catalogue.WALL),
    T.SHALLOW_WATER: catalogue.SHALLOWS,
    T.DEEP_WATER: catalogue.WATER,
    T.LAVA: catalogue.LAVA,
}
_PREFERRED = {catalogue.LAND: T.FLOOR, catalogue.LAVA: T.LAVA, catalogue.WATER: T.DEEP_WATER}
_SOUNDS_AQUATIC = re.compile(r"\b(eel|kraken|shark|lava|wellspring)\b|fish\b")
"""With no data on a monster, these words are the sign that it may not live on dry land."""
_RANDOM_MONSTERS = ("0", "8", "9")
"""The game lets these bring a band whether or not the map asks, so the word changes nothing."""
_BAND_REACH = 3
_BAND = re.compile(r"(?<!\S)band(?!\S)")


def place(
    cells: list[list[RolledSquare]], outcome: Outcome, level: BranchLevel, game: Catalogue | None
) -> Placement:
    placer = _Placer(game, level, Dice(outcome.script_seed, "monsters"))
    placed = [[placer.settle(cell) for cell in row] for row in cells]
    placer.add_bands(placed)
    tags = outcome.variant.facts.tags
    if "ruin" in tags or f"ruin_{level.branch.code.lower()}" in tags:
        placer.skipped.append("the game knocks out some walls of a ruin")
    if not all(map(str.isascii, outcome.variant.rows)):
        placer.skipped.append("the game makes several squares of a character that is not ASCII")
    return Placement(placed, tuple(placer.skipped))


@lru_cache(maxsize=4096)
def _kind_of(choice: str) -> tuple[str | None, bool, bool]:
    """Return a monster's name, whether it is written with a capital, and if it brings a band."""
    name = name_in(choice)
    is_capitalised = bool(name) and f" {str(name).split()[0].capitalize()}" in f" {choice}"
    return name, is_capitalised, bool(_BAND.search(choice.partition(";")[0]))


def _squares_in_view(tiles: dict[Square, Tile], leader: Square) -> Iterator[Square]:
    """Yield the squares within a band's reach that no solid square parts from its leader."""
    steps = range(-_BAND_REACH, _BAND_REACH + 1)
    for square in ((leader[0] + x, leader[1] + y) for y in steps for x in steps):
        way = (tiles.get(each) for each in line(leader, square))
        if all(tile and tile.terrain in GROUND | GAPS for tile in way):
            yield square


class _Placer:
    def __init__(self, game: Catalogue | None, level: BranchLevel, dice: Dice) -> None:
        self._monsters = game.monsters if game else {}
        self._bands = game.bands if game else {}
        self._level = level
        self._dice = dice
        self._uniques: set[str] = set()
        self.skipped: list[str] = []

    def settle(self, cell: RolledSquare) -> RolledSquare:
        glyph, tile, definition = cell
        if not (tile.monster or definition.fallbacks):
            return cell
        tile = self._with_monster_that_can_be(tile, definition)
        name, _, _ = _kind_of(tile.monster or "")
        if glyph == " ":
            self.skipped.append("a key that holds a space puts monsters outside the map")
        return glyph, self._on_its_own_ground(tile, name) if name else tile, definition

    def add_bands(self, cells: list[list[RolledSquare]]) -> None:
        """Put followers on the free squares near each monster that brings a band."""
        tiles = {(x, y): tile for y, row in enumerate(cells) for x, (_, tile, _) in enumerate(row)}
        for at, tile in list(tiles.items()):
            name, _, has_band = _kind_of(tile.monster or "")
            if not has_band or (tile.monster or "").split()[0] in _RANDOM_MONSTERS:
                continue
            if not (band := self._bands.get(name or "")):
                self.skipped.append(f"the band of {name or 'a monster'} is not known")
                continue
            near = self._dice.shuffled(_squares_in_view(tiles, at))
            for follower in self._followers(band):
                habitat = self._habitat_of(follower) or ()
                free = (square for square in near if not tiles[square].monster)
                homes = (each for each in free if _MEDIUM_OF.get(tiles[each].terrain) in habitat)
                if (square := next(homes, None)) and self._claim(follower):
                    tiles[square] = tiles[square]._replace(monster=self._monsters[follower].name)
                    glyph, _, definition = cells[square[1]][square[0]]
                    cells[square[1]][square[0]] = glyph, tiles[square], definition

    def _followers(self, band: Band) -> Iterator[str]:
        if not band.choices or self._level.absolute_depth < band.least_depth:
            return
        if self._dice.below(band.one_in) == 0:
            least, most, ranks = self._dice.pick(band.choices)
            for number in range(self._dice.between(least, most)):
                yield self._dice.weighted(ranks[min(number, len(ranks) - 1)])

    def _with_monster_that_can_be(self, tile: Tile, definition: Definition) -> Tile:
        fallbacks = iter(definition.fallbacks)
        monster = tile.monster
        while not (monster and self._claim(monster)):
            if (layer := next(fallbacks, None)) is None:
                return tile._replace(monster=None)
            monster = self._dice.weighted(layer.choices).monster
        return tile._replace(monster=monster)

    def _claim(self, choice: str) -> bool:
        """Return whether a monster can be placed, as any can but a unique that has been."""
        name, is_capitalised, _ = _kind_of(choice)
        facts = self._monsters.get(name or "")
        if not name or not (facts.is_unique if facts else is_capitalised and not self._monsters):
            return True
        is_first = name not in self._uniques
        self._uniques.add(name)
        return is_first

    def _on_its_own_ground(self, tile: Tile, name: str) -> Tile:
        medium = _MEDIUM_OF.get(tile.terrain)
        habitat = self._habitat_of(name)
        if habitat is None:
            is_aquatic = bool(_SOUNDS_AQUATIC.search(name))
            at_home = (catalogue.LAVA,) if "lava" in name else (catalogue.SHALLOWS, catalogue.WATER)
            if medium not in (at_home if is_aquatic else (catalogue.LAND, catalogue.SHALLOWS)):
                self.skipped.append(
                    f"the game changes the {tile.terrain} if {name} cannot live there"
                )
            return tile
        if medium in habitat:
            return tile
        ground = next((_PREFERRED[each] for each in _PREFERRED if each in habitat), T.FLOOR)
        return tile._replace(terrain=ground, feature=None, trap=False)

    def _habitat_of(self, name: str) -> tuple[str, ...] | None:
        if facts := self._monsters.get(name):
            return facts.habitat
        parts = parts_of(name)
        is_made_new = name.startswith("spectral ") or "-shaped" in name
        return self._habitat_of(parts[0].name) if parts and not is_made_new else None
