"""Answers an author's questions about a vault: what it names, where it may lie, and what to type.

`Guide` answers from a vault's script alone. A game that knows more has a subclass, which its
dialect names.
"""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from pkgutil import resolve_name
from typing import ClassVar, NamedTuple

from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import MAX_DEPTH, RollContext
from delvewright.vault.rolling.roll import Level, Variant
from delvewright.vault.script import Subvault
from delvewright.vault.tiles import ANY, T, Tile


class Topic(StrEnum):
    """Each value is what a message calls such a thing."""

    TAG = "tag"
    MONSTER = "monster"
    ITEM = "item"
    FEATURE = "feature"
    SUBVAULT = "subvault"


class Mention(NamedTuple):
    topic: Topic
    text: str
    helper: str = ""
    """The Lua helper that adds it, if the vault's own text does not."""

    def __str__(self) -> str:
        return f"{self.topic} {self.text}" + (f", from {self.helper}" if self.helper else "")


class MonsterFacts(NamedTuple):
    """Holds what the game's files say of a monster. All but its name may be unknown."""

    name: str
    glyph: str | None = None
    colour: str | None = None
    hit_dice: int | None = None
    experience: int | None = None
    remarks: tuple[str, ...] = ()

    def __str__(self) -> str:
        look = " ".join(filter(None, (self.colour, self.glyph)))
        hit_dice = "" if self.hit_dice is None else f"{self.hit_dice} hit dice"
        experience = "" if self.experience is None else f"{self.experience:,} xp"
        facts = ", ".join(filter(None, (look, hit_dice, experience, *self.remarks)))
        return f"{self.name}: {facts}" if facts else self.name


class Frequency(NamedTuple):
    """Says how often the game picks a vault on a level: by its chance if it has one."""

    place: str
    weight: int
    chance: float | None = None

    def __str__(self) -> str:
        odds = f"weight {self.weight}" if self.chance is None else f"chance {self.chance * 100:g}%"
        return f"{odds} on {self.place}"


class Whereabouts(NamedTuple):
    """Says where a helper or a subvault is written."""

    name: str
    path: Path
    line: int


class Completion(NamedTuple):
    typed: str = ""
    """The end of the line that each of the names would replace."""
    names: Sequence[str] = ()


class Causes(NamedTuple):
    """Holds the vault's own lines, from 0, that lie behind a square. Any may be unknown."""

    of_steps: Mapping[int, int]
    """The line of each step of the script, by its index."""
    of_meaning: Sequence[int] = ()
    """The lines that define the square's last glyph."""


class Guide:
    sight: ClassVar[int] = 20
    """How many squares the player sees."""

    def __init__(self, context: RollContext) -> None:
        self.context = context

    def mentions(self, vault: Vault) -> Sequence[Mention]:
        """List all that a vault can place or is tagged with, under every arm of its Lua."""
        return _mentions_in_script(vault)

    def helpers_of(self, vault: Vault) -> Mapping[str, str]:
        """Return the text of each thing outside a vault that decides what it becomes, by name."""
        return {}

    def monster(self, vault: Vault, text: str) -> MonsterFacts | None:
        """Return the facts of a monster as a tile names it, or None if the game picks one."""
        return None if text == ANY else MonsterFacts(text)

    def item_name(self, text: str) -> str:
        """Return the name of an item as a tile names it, without what only adorns it."""
        return text

    def levels_of(self, vault: Vault) -> Sequence[Level]:
        """List the levels that a vault allows and the user has not ruled out, its own first."""
        if self.context.depth is not None:
            return [Level(self.context.depth)]
        first = max(1, vault.facts.shallowest or 1)
        last = vault.facts.deepest or vault.script.deepest or MAX_DEPTH
        return [Level(depth) for depth in range(first, max(first, min(last, MAX_DEPTH)) + 1)]

    def frequency(self, vault: Vault, level: str) -> Frequency | None:
        """Return how often a vault is picked on a level as a search names it, if it may be."""
        facts = vault.facts
        if not (level.isascii() and level.isdecimal() and len(level) < 10):
            return None
        is_allowed = (facts.shallowest or 0) <= int(level) <= (facts.deepest or int(level))
        return Frequency(f"level {level}", facts.weight) if is_allowed else None

    def causes(self, vault: Vault, variant: Variant, glyph: str) -> Causes:
        """Find the lines behind a variant's steps, and behind the meaning of one glyph."""
        return Causes({})

    def complete(self, vault: Vault, before_cursor: str) -> Completion:
        """List the game's names that could go on from what has been typed on a line."""
        return Completion()

    def monster_in_line(self, vault: Vault, line: str, column: int) -> MonsterFacts | None:
        """Return the facts of the monster whose name is at a column of a line, if one is."""
        return None

    def definitions(self, vault: Vault, line: str, column: int) -> Sequence[Whereabouts]:
        """Find the helper or the subvaults that the word at a column of a line stands for."""
        return []

    def templates(self, after: Vault) -> Mapping[str, Sequence[str]]:
        """Return the lines of the usual kinds of new vault, to follow that one in its file."""
        return {}

    def neighbours(self, vault: Vault) -> Sequence[Vault]:
        """List the vaults that could be this one's parents or subvaults."""
        books = (book for book in self.context.books or () if book.dialect == vault.dialect)
        return [other for book in books for other in book.vaults]

    def parents_of(self, vault: Vault) -> list[Vault]:
        """List the vaults that ask for a subvault with this one's tags."""
        return [other for other in self.neighbours(vault) if self.may_hold(other, vault)]

    def may_hold(self, parent: Vault, child: Vault) -> bool:
        wanted = [each.text for each in self.mentions(parent) if each.topic is Topic.SUBVAULT]
        return bool(wanted) and any(map(self.tags_of(child).issuperset, map(str.split, wanted)))

    def tags_of(self, vault: Vault) -> set[str]:
        return {each.text for each in self.mentions(vault) if each.topic is Topic.TAG}


def guide_for(vault: Vault, context: RollContext) -> Guide:
    return _guide(vault.source.dialect.guide_class, context, id(context))


@lru_cache(maxsize=8)
def _guide(class_name: str, context: RollContext, identity: int) -> Guide:
    """Keep one for each context. An equal one may be of a game whose files have changed since."""
    guide: Guide = resolve_name(class_name)(context)
    return guide


def feature_of(tile: Tile) -> str | None:
    """Name what a tile holds that is neither floor, monster nor item."""
    if tile.feature or tile.trap:
        return tile.feature or "trap"
    return None if tile.terrain in (T.FLOOR, T.OUTSIDE) else str(tile.terrain)


@lru_cache(maxsize=16_384)
def _mentions_in_script(vault: Vault) -> list[Mention]:
    script = vault.script
    found = [Mention(Topic.TAG, tag) for tag in vault.facts.tags]
    for definition in script.definitions_used(vault.rows):
        for tile in definition.tiles:
            if tile.monster:
                name = definition.text if tile.monster == ANY else tile.monster
                found.append(Mention(Topic.MONSTER, name))
            found += (Mention(Topic.ITEM, definition.text if n == ANY else n) for n in tile.items)
            if feature := feature_of(tile):
                found.append(Mention(Topic.FEATURE, feature))
    steps = (step for step in script.steps if isinstance(step, Subvault))
    found += (Mention(Topic.SUBVAULT, tag) for step in steps for tag, _ in step.tags)
    return list(dict.fromkeys(found))
