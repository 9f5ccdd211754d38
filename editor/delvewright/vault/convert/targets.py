"""Writes a redrawn vault as each game wants it: a header that fits, and a way in."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace

from delvewright.core.geometry import HEADINGS, Square, ahead
from delvewright.core.text import pluralise
from delvewright.vault.convert.matching import Palette
from delvewright.vault.dialects.angband.angband4 import VAULT_TYPES, Angband4
from delvewright.vault.dialects.angband.fields import AngbandDialect, Size
from delvewright.vault.dialects.angband.nxd import Nxd
from delvewright.vault.dialects.base import Dialect, Facts
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MONSTER_SLOTS
from delvewright.vault.dialects.crawl.grammar import USUAL_WEIGHT
from delvewright.vault.lint.sizes import CRAWL_FLOATING, CRAWL_LEVEL
from delvewright.vault.script import Choices, Deal, Replace, Shuffle, Step
from delvewright.vault.tiles import (
    PERMANENT,
    WALKABLE,
    WAYS_OFF_THE_LEVEL,
    Definition,
    T,
    Terrain,
    define,
)

_NAME_OF_FACT = {
    "shallowest": "least depth",
    "deepest": "greatest depth",
    **dict.fromkeys(("turns", "mirrors_across", "mirrors_down"), "how it may be turned"),
}


@dataclass
class Draft:
    name: str
    rows: list[list[str]]
    facts: Facts
    steps: Sequence[Step] = field(default_factory=tuple)
    keyed: Sequence[str] = ()
    """Crawl's lines that define glyphs."""

    @property
    def size(self) -> Size:
        return len(self.rows[0]), len(self.rows)


class Target:
    """By itself, Kharne's grid: rows, and nothing else."""

    head = ""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.palette = Palette(dialect.script(()).glyphs)
        self._names: set[str] = set()

    def unique(self, name: str) -> str:
        """One word that no earlier vault has."""
        stem = word = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_") or "vault"
        number = 1
        while word.casefold() in self._names:
            word = f"{stem}_{(number := number + 1)}"
        self._names.add(word.casefold())
        return word

    def note(self, record: str) -> None:
        """Every record written, by whatever way."""

    def write(self, draft: Draft, lost: list[str]) -> str:
        lines = list(self.lines(draft, lost))
        kept = self.dialect.facts(lines)
        missing = (
            each.name
            for each in fields(Facts)
            if getattr(kept, each.name) != getattr(draft.facts, each.name) != each.default
        )
        if draft.facts.tags and set(draft.facts.tags) <= set(kept.tags):
            missing = (name for name in missing if name != "tags")
        if names := dict.fromkeys(_NAME_OF_FACT.get(name, name) for name in missing):
            lost.append(f"not carried over: {', '.join(names)}")
        return "".join(f"{line}\n" for line in lines)

    def lines(self, draft: Draft, lost: list[str]) -> Iterator[str]:
        return map("".join, draft.rows)

    def _terrain(self, draft: Draft, square: Square) -> Terrain:
        (width, height), (column, row) = draft.size, square
        if not (0 <= column < width and 0 <= row < height):
            return T.OUTSIDE
        glyph = draft.rows[row][column]
        for step in draft.steps:  # A placeholder is taken for the first thing that it can become.
            if isinstance(step, Replace) and glyph in step.keys:
                glyph = step.choices[0][0]
        known = self.palette.glyphs.get(glyph)
        return known.terrains[0] if known else T.FLOOR

    def _edge(self, draft: Draft) -> dict[Square, tuple[Terrain, set[Terrain]]]:
        """Each square of the outline, with its terrain and that of its four neighbours."""
        squares = ((column, row) for row in range(draft.size[1]) for column in range(draft.size[0]))
        terrains = {square: self._terrain(draft, square) for square in squares}
        around = {
            at: {terrains.get(ahead(at, way), T.OUTSIDE) for way in HEADINGS} for at in terrains
        }
        return {
            at: (terrain, around[at])
            for at, terrain in terrains.items()
            if terrain is not T.OUTSIDE and T.OUTSIDE in around[at]
        }


def _fits(size: Size, limit: Size | None) -> bool:
    return limit is None or (size[0] <= limit[0] and size[1] <= limit[1])


def _too_big(draft: Draft, limit: Size) -> str:
    return "at {}x{} it is over the game's limit of {}x{}: shrink it".format(*draft.size, *limit)


class CrawlTarget(Target):
    def __init__(self, dialect: Crawl) -> None:
        super().__init__(dialect)
        slots = MONSTER_SLOTS + ITEM_SLOTS
        self.palette = Palette({g: each for g, each in dialect.defaults.items() if g not in slots})

    def note(self, record: str) -> None:
        self._names.update(
            name.casefold() for name in re.findall(r"^\s*NAME:\s*(\S+)", record, re.M)
        )

    def lines(self, draft: Draft, lost: list[str]) -> Iterator[str]:
        facts, old = draft.facts, self.dialect.variant == "0.4"
        if (name := self.unique(draft.name)) != draft.name:
            lost.append(f"renamed {name}: a Crawl name is one word, and unique")
        self._add_exit(draft, lost)
        if not _fits(draft.size, CRAWL_LEVEL):
            lost.append(_too_big(draft, CRAWL_LEVEL))
        yield f"NAME:    {name}"
        fixed = {
            "no_rotate": facts.turns,
            "no_hmirror": facts.mirrors_across,
            "no_vmirror": facts.mirrors_down,
        }
        tags = [tag for tag in facts.tags if re.fullmatch(r"[\w-]+", tag, re.ASCII)]
        if tags := list(
            dict.fromkeys([*tags, *(tag for tag, allowed in fixed.items() if not allowed)])
        ):
            yield f"TAGS:    {' '.join(tags)}"
        # A depth beyond the Dungeon's last level would keep the map out of the game.
        last = 27 if old else 15
        least, most = (n if n and n <= last else None for n in (facts.shallowest, facts.deepest))
        levels = f":{least or 1}-{most or ''}" if least or most else ""
        yield f"DEPTH:   D{levels}"
        yield f"ORIENT:  {'float' if _fits(draft.size, CRAWL_FLOATING) else 'encompass'}"
        if facts.weight != USUAL_WEIGHT:
            yield f"{'CHANCE' if old else 'WEIGHT'}:  {facts.weight}"
        yield from map(_directive, draft.steps)
        yield from draft.keyed
        rows = ["".join(row).rstrip() for row in draft.rows]
        if not all(rows) or max(map(len, rows)) < draft.size[0]:
            lost.append("blank rows and trailing blank columns are dropped")
        yield from ("MAP", *filter(None, rows), "ENDMAP", "")

    def _add_exit(self, draft: Draft, lost: list[str]) -> None:
        edge = self._edge(draft)
        used = set("".join(map("".join, draft.rows)))
        terrains = {self.palette.glyphs[g].terrains[0] for g in used if g in self.palette.glyphs}
        if terrains & WAYS_OFF_THE_LEVEL or any(
            terrain in WALKABLE for terrain, _ in edge.values()
        ):
            return
        walls = [at for at, (terrain, around) in edge.items() if around & WALKABLE]
        if walls := [at for at in walls if edge[at][0] is T.WALL] or walls:
            column, row = walls[len(walls) // 2]
            draft.rows[row][column] = "@"
            lost.append(
                f"1 square of wall, at {column},{row}, became an exit (@), since it had no way in"
            )
        else:
            lost.append("it has no way in, and no wall to make one in: add an exit (@)")


def _glyph_list(choices: Choices) -> str:
    return (
        choices[0][0] if len(choices) == 1 else " ".join(f"{g}:{weight}" for g, weight in choices)
    )


def _directive(step: Step) -> str:
    match step:
        case Replace(keys, ((" ", _),)):
            return f"CLEAR:   {keys}"
        case Replace():
            return (
                f"SUBST:   {step.keys} {':' if step.together else '='} {_glyph_list(step.choices)}"
            )
        case Deal():
            parts = (
                f"{n or '*'} {':' if as_one else '='} {_glyph_list(c)}"
                for n, c, as_one in step.shares
            )
            return f"NSUBST:  {step.keys} = {' / '.join(parts)}"
        case Shuffle():
            return f"SHUFFLE: {('/' if len(step.blocks[0]) > 1 else '').join(step.blocks)}"
    raise ValueError(f"{step} has no directive")


class AngbandTarget(Target):
    dialect: AngbandDialect

    def __init__(self, dialect: AngbandDialect) -> None:
        super().__init__(dialect)
        self._serial = 0
        if isinstance(dialect, Nxd) and dialect.game.version:
            self.head = f"V:{dialect.game.version}\n\n"

    def note(self, record: str) -> None:
        self._serial = max([self._serial, *map(int, re.findall(r"^N:(\d{1,9}):", record, re.M))])

    def lines(self, draft: Draft, lost: list[str]) -> Iterator[str]:
        self._add_outer_wall(draft, lost)
        draft = replace(draft, name=" ".join(draft.name.split()) or "vault")
        if isinstance(self.dialect, Angband4):
            yield from self._angband4(draft, lost)
        elif isinstance(self.dialect, Nxd):
            yield from self._nxd(draft, self.dialect, lost)
        else:
            yield from self._frog(draft)
        yield from (f"{self.dialect.row_key}:{''.join(row)}" for row in draft.rows)
        yield ""

    def _add_outer_wall(self, draft: Draft, lost: list[str]) -> None:
        """Corridors enter only there. Diggable wall loses least by becoming it."""
        edge = self._edge(draft)
        if leaks := sum(terrain in WALKABLE for terrain, _ in edge.values()):
            lost.append(f"{pluralise(leaks, 'open square')} on its edge will leak: wall them in")
        if any(terrain is T.OUTER_WALL for terrain, _ in edge.values()):
            return
        walls = [at for at, (terrain, _) in edge.items() if terrain is T.WALL]
        if not any(edge[at][1] & WALKABLE for at in walls):
            walls += self._hard_walls_to_pierce(draft, edge)
        for column, row in walls:
            draft.rows[row][column] = self.palette.glyph_of(T.OUTER_WALL)
        joins = f"{pluralise(len(walls), 'square')} of wall on its edge became outer wall"
        lost.append(
            f"{joins}, for corridors to enter by"
            if walls
            else "it has no outer wall for corridors to enter by"
        )

    def _hard_walls_to_pierce(
        self, draft: Draft, edge: dict[Square, tuple[Terrain, set[Terrain]]]
    ) -> list[Square]:
        """Those with floor behind them; and of them, those by the author's own way in."""
        hard = [
            at
            for at, (terrain, _) in edge.items()
            for behind in (ahead(at, way) for way in HEADINGS)
            if terrain in PERMANENT
            and behind not in edge
            and self._terrain(draft, behind) in WALKABLE
        ]
        openings = [at for at, (terrain, _) in edge.items() if terrain in WALKABLE]
        by_opening = [
            at for at in hard if any(math.dist(at, opening) < 1.5 for opening in openings)
        ]
        return list(dict.fromkeys(by_opening or hard))

    def _type(self, draft: Draft, limits: dict[str, Size | None], lost: list[str]) -> str:
        fitting = next((kind for kind, limit in limits.items() if _fits(draft.size, limit)), None)
        if fitting is None:
            fitting = max(limits, key=lambda kind: limits[kind] or (0, 0))
            lost.append(_too_big(draft, limits[fitting] or draft.size))
        return fitting

    def _angband4(self, draft: Draft, lost: list[str]) -> Iterator[str]:
        facts = draft.facts
        yield f"name:{draft.name}"
        yield f"type:{self._type(draft, dict(VAULT_TYPES), lost)}"
        yield from ("rating:5", f"rows:{draft.size[1]}", f"columns:{draft.size[0]}")
        yield from (f"min-depth:{facts.shallowest or 0}", f"max-depth:{facts.deepest or 0}")
        if "FEW_ENTRANCES" in facts.tags:
            yield "flags:FEW_ENTRANCES"

    def _nxd(self, draft: Draft, dialect: Nxd, lost: list[str]) -> Iterator[str]:
        facts, game = draft.facts, dialect.game
        kind = self._type(
            draft, {str(n): game.types[n] or usual for n, usual in game.vault_types}, lost
        )
        numbers = {
            "type": kind,
            "rating": 1 if dialect.variant == "templates" else 5,
            "rows": draft.size[1],
            "columns": draft.size[0],
            "doors": 1,
            "tval": 0,
            "min": facts.shallowest or 0,
            "max": facts.deepest or 0,
            "rarity": _rarity(facts) or 1,
        }
        yield f"N:{self._serial + 1}:{draft.name}"
        yield f"X:{':'.join(str(numbers[name]) for name in game.numbers)}"
        if dialect.variant == "sil-q" and not facts.turns:
            yield "F:NO_ROTATION"

    def _frog(self, draft: Draft) -> Iterator[str]:
        facts = draft.facts
        yield f"N:{draft.name}"
        rank = "LESSER" if _fits(draft.size, (33, 22)) else "GREATER"
        yield f"T:VAULT:{rank}{'' if facts.turns else ':NO_ROTATE'}"
        yield f"W:{facts.shallowest or 0}:{facts.deepest or '*'}:{_rarity(facts)}"
        used = set("".join(map("".join, draft.rows)))
        yield from (f"L:{glyph}:{name}" for glyph, name in _FROG_TERRAIN.items() if glyph in used)


_FROG_TERRAIN = {
    "/": "CLOSED_DOOR",
    "=": "DEEP_WATER",
    "~": "SHALLOW_WATER",
    "w": "DEEP_LAVA",
    ":": "TREE",
    ";": "RUBBLE",
    "_": "DARK_PIT",
    "<": "UP_STAIR",
    ">": "DOWN_STAIR",
    "[": "OBJ(*)",
    "0": "MON(*)",
}
"""What Frogcomposband has no glyph for, but can be told."""


def _rarity(facts: Facts) -> int:
    return max(1, round(USUAL_WEIGHT / facts.weight)) if facts.weight else 0


def target_named(dialect: Dialect) -> Target:
    if isinstance(dialect, Crawl):
        return CrawlTarget(dialect)
    if not isinstance(dialect, AngbandDialect):
        return Target(dialect)
    target = AngbandTarget(dialect)
    if dialect.name == "frog":
        told = [f"L:{glyph}:{name}" for glyph, name in _FROG_TERRAIN.items()]
        glyphs = dialect.script(told).glyphs
        target.palette = Palette(
            {g: _unnamed(each) if g in _FROG_TERRAIN else each for g, each in glyphs.items()}
        )
    return target


def _unnamed(definition: Definition) -> Definition:
    return define(definition.text, *(tile._replace(feature=None) for tile in definition.tiles))
