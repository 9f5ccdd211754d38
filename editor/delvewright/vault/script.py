"""Holds a vault's randomness as data: steps that change glyphs, then what each glyph means."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from delvewright.core.geometry import Square
from delvewright.core.pickling import SafeToPickle
from delvewright.vault.tiles import Definition, Glyphs

Choices = tuple[tuple[str, int], ...]
"""Glyphs, with weights."""
# The names of marks. A transporter's or a landing's own name follows the space.
SUBVAULT = "subvault"
TRANSPORTER = "transporter "
LANDING = "landing "


class Replace(NamedTuple):
    keys: str
    choices: Choices
    together: bool = False
    """Whether one roll decides all the squares."""


class Share(NamedTuple):
    squares: int | None
    """None takes the rest."""
    choices: Choices
    together: bool = False


class Deal(NamedTuple):
    """Shuffles the squares of the keys, and deals them to each share in turn."""

    keys: str
    shares: tuple[Share, ...]


class Shuffle(NamedTuple):
    """Permutes blocks of glyphs, all of one length."""

    blocks: tuple[str, ...]


class Subvault(NamedTuple):
    keys: str
    tags: Choices


class Mark(NamedTuple):
    """Notes the squares that hold the keys at this moment. It rolls no dice."""

    keys: str
    name: str


class Paint(NamedTuple):
    """Puts a glyph on each of these squares, whatever is there. It rolls no dice."""

    squares: tuple[Square, ...]
    glyphs: str


Step = Replace | Deal | Shuffle | Subvault | Mark | Paint


def glyphs_read_by(step: Step) -> str:
    if isinstance(step, Paint):
        return ""
    return "".join(step.blocks) if isinstance(step, Shuffle) else step.keys


def glyphs_added_by(step: Step) -> str:
    match step:
        case Replace():
            return "".join(glyph for glyph, _ in step.choices)
        case Deal():
            return "".join(glyph for share in step.shares for glyph, _ in share.choices)
        case Paint():
            return step.glyphs
        case Shuffle():
            return "".join(step.blocks)
    return ""


def translated(step: Step, names: Mapping[str, str]) -> Step:
    """Return the same step over other glyphs."""

    def text(glyphs: str) -> str:
        return "".join(names[glyph] for glyph in glyphs)

    def choices(old: Choices) -> Choices:
        return tuple((names[glyph], weight) for glyph, weight in old)

    match step:
        case Replace():
            return Replace(text(step.keys), choices(step.choices), step.together)
        case Deal():
            shares = (share._replace(choices=choices(share.choices)) for share in step.shares)
            return Deal(text(step.keys), tuple(shares))
        case Shuffle():
            return Shuffle(tuple(map(text, step.blocks)))
        case Paint():
            return step._replace(glyphs=text(step.glyphs))
    return step._replace(keys=text(step.keys))


@dataclass(frozen=True)
class Script(SafeToPickle):
    glyphs: Glyphs
    """A glyph that is not here is floor."""
    steps: tuple[Step, ...] = ()
    skipped: tuple[str, ...] = ()
    """What the game would do too, and a roll cannot."""
    masks: Mapping[str, str] = field(default_factory=dict)
    """Flags, each with the final glyphs that have it."""
    deepest: int | None = None
    """The level that no monster exceeds."""

    @cached_property
    def passes(self) -> int:
        """Return how many times a roll goes over the map to change its glyphs."""
        return sum(len(step.shares) if isinstance(step, Deal) else 1 for step in self.steps)

    def definitions_used(self, rows: tuple[str, ...]) -> list[Definition]:
        """Return the definition of each glyph that is drawn, or that a step names."""
        return list(filter(None, map(self.glyphs.get, self.alphabet(rows))))

    def is_random(self, rows: tuple[str, ...]) -> bool:
        """Return whether the terrain or the glyphs of a map may differ from roll to roll."""
        has_random_terrain = any(len(each.terrains) > 1 for each in self.definitions_used(rows))
        return has_random_terrain or any(not isinstance(step, Mark) for step in self.steps)

    def alphabet(self, rows: tuple[str, ...]) -> str:
        """Return every glyph that is drawn, or that a step names."""
        named = "".join(glyphs_read_by(step) + glyphs_added_by(step) for step in self.steps)
        return "".join(dict.fromkeys("".join(rows) + named))
