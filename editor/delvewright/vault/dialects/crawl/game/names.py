"""Judges the names that a value uses, and the ways in which it pairs them, by the user's game."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from delvewright.vault.dialects.crawl.game.des_index import PAIRS
from delvewright.vault.dialects.crawl.game.descriptions import plain_artefact
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.specs.monsters import parts_of
from delvewright.vault.dialects.crawl.specs.reading import Flaw, Kind, Pair, Pairing, Use
from delvewright.vault.rolling.context import Question

_TILES = (Kind.TERRAIN_TILE, Kind.ITEM_TILE, Kind.MONSTER_TILE)
_NEAR = 1200
"""In Debian's 0.28, every right name lies within so many pieces of text of two of its kind."""
_SIGNS = {
    "weapon": r"\b(weapon|sword|axe|mace|dagger)$",
    "armour": r"\b(armour|mail|robe|cloak|shield|buckler|helmet|gloves|boots)$",
}
_KIND_PAIRED = {Pairing.EGO: Kind.ITEM, Pairing.CASTING: Kind.SPELL}
_RIVALS = {Kind.PROPERTY: Kind.MASK, Kind.MASK: Kind.PROPERTY}
_ANY_OF_CLASS = {"any weapon": "weapon", "any armour": "armour", "any missile": "missile"}
_ANY_OF_CLASS |= dict.fromkeys(("any body armour", "any aux armour", "any shield"), "armour")
_WEARERS = ("dancing weapon", "spectral weapon", "armour echo", "haunted armour", "animated armour")
"""These use no items, but are made of one."""


class Wrong(NamedTuple):
    """Says that the game has no such name."""

    use: Use


class Doubt(NamedTuple):
    """Says what the game's files do not tell. Only the running game could."""

    question: str


Judgement = Wrong | Flaw | Doubt
ALL_NAMES = ("names",)
"""The question that is asked in search of the name that was meant."""


def question_about(note: Use | Pair) -> Question:
    return type(note).__name__, *map(str, note)


@lru_cache(maxsize=4)
def _files_using(game: CrawlGame) -> dict[str, Counter[str]]:
    """Count, for each kind and name, the game's own files that use it."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for file in game.des_files.values():
        for kind, names in file.used.items():
            counts[kind].update(names)
    return counts


@lru_cache(maxsize=2)
def _places_of_words(game: CrawlGame) -> dict[str, list[int]]:
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, word in enumerate(game.catalogue.words.split("\n")):
        places[word].append(place)
    return places


@lru_cache(maxsize=2)
def _gear_classes(game: CrawlGame) -> tuple[dict[str, str], dict[str, set[str]]]:
    """Tell an install's weapons from its armour, by the egos that its own vaults give them.

    Return the class of each item, and the classes that each ego has been seen on.
    """
    pattern = re.compile(Pairing.EGO.format(name="(.+)", partner="(?!none)(.+)"))
    found = filter(None, map(pattern.fullmatch, _files_using(game)[PAIRS]))
    pairs = [(pair[1], pair[2]) for pair in found]
    classes = {item: kind for item, _ in pairs for kind in _SIGNS if re.search(_SIGNS[kind], item)}
    seen_on: defaultdict[str, set[str]] = defaultdict(set)
    for item, ego in pairs:
        if item in classes:
            seen_on[ego].add(classes[item])
    votes: defaultdict[str, set[str]] = defaultdict(set)
    for item, ego in pairs:
        if len(seen_on[ego]) == 1:
            votes[item] |= seen_on[ego]
    return {item: min(kinds) for item, kinds in votes.items() if len(kinds) == 1} | classes, seen_on


@lru_cache(maxsize=256)
def names_for(game: CrawlGame, path: Path | None) -> "Names":
    return Names(game, path)


class Names:
    """Judges the names of one file. The game's other files load, so what they use is right."""

    def __init__(self, game: CrawlGame, path: Path | None) -> None:
        self._game = game
        self._catalogue = game.catalogue
        own = game.des_files.get(os.path.realpath(path)) if path else None
        self._own_uses = own.used if own else {}
        self._known: dict[Kind, Collection[str]] = {}

    def _used_elsewhere(self, kind: str) -> set[str]:
        counts = _files_using(self._game)[kind]
        return {*(counts - Counter(self._own_uses.get(kind, ())))}

    def known(self, kind: Kind) -> Collection[str]:
        """Return the names of a kind that are surely right."""
        if kind not in self._known:
            names = set(self._listed(kind))
            if not (self._game.is_checkout and names) and kind is not Kind.BRANCH:
                names |= self._used_elsewhere(kind)
            if kind is Kind.COLOUR:
                names.update(new for file in self._game.des_files.values() for new in file.colours)
            self._known[kind] = names
        return self._known[kind]

    def _listed(self, kind: Kind) -> Collection[str]:
        branches = self._game.branches
        if kind is Kind.MONSTER:
            monsters = self._catalogue.monsters
            placed = [name for name, monster in monsters.items() if monster.can_be_placed]
            return [*placed, *self._catalogue.names.get(kind, ())]
        if kind is Kind.BRANCH:
            return [branch.code for branch in branches]
        if kind is Kind.BRANCH_TITLE:
            return [name.lower() for branch in branches for name in branch.names]
        return self._catalogue.names.get(kind, ())

    def choices(self, kind: Kind) -> list[str]:
        """List the names that could be written where one of this kind is."""
        if kind is Kind.BRANCH and self._game.is_checkout:  # It lists removed ones, with no depth.
            return sorted(branch.code for branch in self._game.branches if branch.depth)
        artefacts = self.known(Kind.ARTEFACT) if kind is Kind.ITEM else ()
        return sorted({*self.known(kind), *artefacts})

    def spelt_like(self, name: str, use: Use) -> str:
        """Return a known name as it is to be written in place of a wrong one."""
        if use.kind is Kind.TRAP:
            return f"{name} trap"
        if use.kind is Kind.BRANCH_TITLE:
            return self._game.branches.called(name).code
        if use.kind is Kind.MONSTER and name in self._catalogue.monsters:
            return self._catalogue.monsters[name].name
        return name.replace(" ", "_") if use.kind in (Kind.SPELL, Kind.GOD) else name

    def branch_titled(self, title: str) -> str | None:
        """Return the code that a depth needs in place of a branch's title."""
        branch = self._game.branches.called(title)
        return branch.code if branch in self._game.branches else None

    @cached_property
    def _known_pairs(self) -> set[str]:
        return self._used_elsewhere(PAIRS)

    def judge(self, note: Use | Pair) -> list[Judgement]:
        """Return what is wrong or unsure about a name or a pair. If it is right, return nothing."""
        return list(self._judge_use(note) if isinstance(note, Use) else self._judge_pair(note))

    def answer(self, question: Question) -> object:
        """Answer a question of `question_about`, or ALL_NAMES."""
        if question == ALL_NAMES:
            return [sorted(self.known(kind)) for kind in Kind]
        subject, kind, *words = question
        note = Use(Kind(kind), *words) if subject == Use.__name__ else Pair(Pairing(kind), *words)
        return self.judge(note)

    def _judge_use(self, use: Use) -> Iterator[Judgement]:
        kind, name, _ = use
        if self._is_known(kind, name):
            return
        if kind is Kind.MONSTER and (parts := parts_of(name)):
            for part in parts:
                yield from self.judge(part)
        elif self._may_be(kind, name):
            yield Doubt(f"there is such a name as the {kind} {name.strip()}")
        else:
            yield Wrong(use)

    def _is_known(self, kind: Kind, name: str) -> bool:
        known = self.known(kind)
        if kind is Kind.KEYWORD:  # A compiler may store a short text as the end of a longer one.
            is_in_program = not self._game.is_checkout and f"{name}\n" in self._catalogue.words
            is_learnt = not self._game.is_checkout and name in known
            return self._game.mentions(name) or is_in_program or is_learnt
        if kind is Kind.SCHOOL:
            return any(name in school for school in known)
        if kind is Kind.FEATURE and name.startswith("trap_") and self._names_traps_in_words:
            return False  # It loads, and then crashes the game.
        return name in known or (kind is Kind.ITEM and self._is_artefact(name))

    def _is_artefact(self, name: str) -> bool:
        return plain_artefact(name) in self.known(Kind.ARTEFACT)

    @cached_property
    def _names_traps_in_words(self) -> bool:
        return len(self.known(Kind.TRAP)) > 1

    def _may_be(self, kind: Kind, name: str) -> bool:
        """Return whether a name that is not known may still be right."""
        game = self._game
        if kind is Kind.BRANCH_TITLE:
            return not game.is_checkout and name.startswith("the ") and game.mentions(name)
        if kind is Kind.MONSTER and not game.is_checkout and game.mentions(name):
            # A monster of several forms is described once for each, with a word after its name.
            has_forms = any(each.startswith(name) for each in self.known(kind))
            return name.startswith("the ") and has_forms
        if self._listed(kind) or (game.is_checkout and kind is Kind.KEYWORD):
            return False
        if game.is_checkout or not self._catalogue.words:
            return True
        if kind in _RIVALS and name in self.known(_RIVALS[kind]):
            return False
        if kind is Kind.FEATURE and ("_" not in name or name.startswith("trap_")):
            return False
        is_plain_word = "_" not in name and kind not in _TILES  # It may be there for any reason.
        return game.mentions(name) and (not is_plain_word or self._lies_near_its_kind(kind, name))

    def _lies_near_its_kind(self, kind: Kind, name: str) -> bool:
        """Return whether the program holds a name near the known ones, as it does a table's."""
        places = _places_of_words(self._game)
        kin = [place for known in self.known(kind) for place in places.get(known, ())]
        near = (place for place in kin for own in places[name] if abs(place - own) <= _NEAR)
        return len(kin) < 2 or len(list(islice(near, 2))) == 2

    def _judge_pair(self, pair: Pair) -> Iterator[Judgement]:
        kind = _KIND_PAIRED.get(pair.pairing, Kind.MONSTER)
        if self._is_wrong(kind, pair.name) and not pair.name.startswith("any "):
            return  # That has a finding of its own.
        is_known = str(pair) in self._known_pairs
        facts = self._catalogue.monsters.get(pair.name)
        if pair.pairing is Pairing.EGO:
            is_no_ego = pair.partner != "none" and self._is_wrong(Kind.EGO, pair.partner)
            if is_known or is_no_ego or self._is_artefact(pair.name):
                return
            yield self._wrong_ego(pair.name, pair.partner) or Doubt(str(pair))
        elif pair.pairing is Pairing.EQUIPMENT and facts and facts.uses_items is not None:
            if not facts.uses_items and pair.name not in _WEARERS:
                yield Flaw(f"{pair.name} cannot use items; remove the semicolon and its items", ";")
        elif not is_known:
            yield Doubt(str(pair))

    def _is_wrong(self, kind: Kind, name: str) -> bool:
        return any(isinstance(each, Wrong) for each in self._judge_use(Use(kind, name, name)))

    def _wrong_ego(self, item: str, ego: str) -> Flaw | None:
        if not self._catalogue.item_classes:
            learnt, seen_on = _gear_classes(self._game)
            if item in learnt and seen_on.get(ego) and learnt[item] not in seen_on[ego]:
                return Flaw(f"{item} cannot have the ego {ego}, which suits no {learnt[item]}", ego)
            return None
        classes = {**self._catalogue.item_classes, **_ANY_OF_CLASS}
        item_class = classes.get(item.removeprefix("pair of "))
        if item_class is None:
            return Flaw(f"{item} takes no ego: only weapons, armour and missiles do", ego)
        egos = self._catalogue.egos.get(item_class)
        if egos and ego not in egos and ego in self.known(Kind.EGO):
            return Flaw(f"{item} cannot have the ego {ego}, which suits no {item_class}", ego)
        return None
