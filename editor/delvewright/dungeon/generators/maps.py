"""Turns what a generator prints into the rows of a floor, and says what is odd about them."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.constants.generator import Generator
from delvewright.core.constants.table import Constants
from delvewright.core.dice import key
from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.grid import Mask
from delvewright.core.text import bare_lines, decode
from delvewright.dungeon.floor import MAX_SIZE
from delvewright.dungeon.generators.process import ask

Rows = Sequence[Sequence[str]]
_MEANINGS = {name.replace(" ", "-"): glyph for glyph, name in terrain.NAMES.items()} | {
    "wall": terrain.WALL,
    "door": terrain.DOOR,
    "water": terrain.WATER,
    "shallows": terrain.SHALLOWS,
    "up": terrain.UP_STAIRS,
    "down": terrain.DOWN_STAIRS,
}
_NUMBERS = {"0": terrain.FLOOR, "1": terrain.WALL}
_UNSTEADY = "one seed gave it two different maps: make all its dice depend on the seed"
_is_steady: dict[Generator, bool] = {}
"""Whether each generator gave the same map twice, the first time that it was run."""


class GeneratedMap(NamedTuple):
    rows: list[str]
    warnings: list[str]


def generate_map(
    constants: Constants, seed: int, number: int, size: tuple[int, int]
) -> GeneratedMap:
    """Run the constants' generator for one floor. Raises InputError, which names the seed."""
    generator = constants.generator
    assert generator
    if number > 1:
        seed = key(seed, "floor", number) >> 33
    request = {"seed": seed, "width": size[0], "height": size[1], "constants": constants.arguments}
    legend = parse_legend(constants.generatorLegend)
    try:
        made = _run(generator, constants, request)
        rows = _floor_rows(made, legend)
        if generator not in _is_steady:
            _is_steady[generator] = _run(generator, constants, request) == made
    except InputError as error:
        cause, *own_words = error.problems
        failure = f"failed on seed {seed}" if generator.is_trusted else "is not run"
        message = f"the generator {generator} {failure}: {cause.message}"
        problem = Problem(message, cause.path, cause.line, rule="generator")
        raise InputError(problem, *own_words) from None
    warnings = [] if _is_steady[generator] else [f"the generator {generator}: {_UNSTEADY}"]
    if Mask(rows, terrain.PASSABLE).count_areas() > 1:
        warnings.append(
            "the generator's map is in pieces: only the piece with the stairs is stocked"
        )
    return GeneratedMap(rows, warnings)


def _run(generator: Generator, constants: Constants, request: Mapping[str, object]) -> Rows:
    stays_alive = bool(generator.function) or constants.generatorStaysAlive
    printed = ask(generator, request, stays_alive, constants.generatorTimeout)
    if not generator.function:
        return _lines(_text_of(printed))
    answer = json.loads(printed)
    if "error" in answer:
        raise InputError(answer["error"][:500], answer["path"], answer["line"])
    made: str | Rows = answer["map"]
    return _lines(made) if isinstance(made, str) else made


def _text_of(printed: bytes) -> str:
    try:
        return decode(printed)[0]
    except InputError:  # Its advice is for a file.
        raise InputError("its output is binary, or has far too many lines for a map") from None


def _lines(text: str) -> list[str]:
    """Return the rows of a map. A row of spaces is one only if it is as long as the others."""
    lines = bare_lines(text.strip("\r\n"))
    width = max(map(len, lines), default=0)
    return [line for line in lines if line.strip() or len(line) == width]


def parse_legend(text: str) -> dict[str, str]:
    """Read entries such as `X:wall` into the glyph of a floor that each stands for."""
    legend = {}
    for entry in text.split():
        own, _, meaning = entry.rpartition(":")
        meaning = meaning.removesuffix(",") or meaning
        glyph = _MEANINGS.get(meaning.lower(), meaning)
        if not own or glyph not in terrain.NAMES:
            cause = f"has {entry[:30]!r}, and needs a glyph and its meaning, such as X:wall"
            raise InputError(f"generatorLegend {cause}{did_you_mean(meaning, _MEANINGS)}")
        legend[" " if own == "space" else own] = glyph
    return legend


def _floor_rows(made: Rows, legend: Mapping[str, str]) -> list[str]:
    if not made or not made[0]:
        raise InputError("its map is empty")
    width = len(made[0])
    if width > MAX_SIZE[0] or len(made) > MAX_SIZE[1]:
        raise InputError("its map is over the limit of {}x{} squares".format(*MAX_SIZE))
    for number, row in enumerate(made):
        if len(row) != width:
            cause = f"row {number} has {len(row)} squares, and row 0 has {width}"
            raise InputError(f"its rows are ragged: {cause}. Only the map may be printed")
    used = set().union(*made)
    glyphs = {glyph: glyph for glyph in terrain.NAMES}
    if all(own.lstrip("-").isdecimal() for own in used):
        glyphs = dict(_NUMBERS)
    glyphs |= legend
    if strays := used - glyphs.keys():
        stray = min(strays)
        y = next(number for number, row in enumerate(made) if stray in row)
        where = f"{stray[:20]!r} at square {made[y].index(stray)},{y}"
        raise InputError(
            f"{where} has no meaning: give it one in generatorLegend, as {stray[:20]}:wall"
        )
    rows = ["".join(map(glyphs.__getitem__, row)) for row in made]
    if not any(glyph in terrain.OPEN for own in used for glyph in glyphs[own]):
        raise InputError("its map has no floor")
    return rows
