"""Answers an author's questions about a Crawl map, from its text and the user's game."""

import os
import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from delvewright.vault.dialects.crawl import places, syntax
from delvewright.vault.dialects.crawl.directives import ScriptBuilder
from delvewright.vault.dialects.crawl.game import catalogue
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.game.names import names_for
from delvewright.vault.dialects.crawl.guide import completion, helpers, templates
from delvewright.vault.dialects.crawl.guide.helpers import Helper
from delvewright.vault.dialects.crawl.lua.chunks import default_depth_of, prelude_of
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant, dialect_of
from delvewright.vault.dialects.crawl.places import BranchLevel
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.specs.items import item_in
from delvewright.vault.dialects.crawl.specs.monsters import name_in, parts_of
from delvewright.vault.dialects.crawl.specs.reading import Kind
from delvewright.vault.excerpts import body_length
from delvewright.vault.games.game import UnreadableGameFile
from delvewright.vault.guide import (
    Causes,
    Completion,
    Frequency,
    Guide,
    Mention,
    MonsterFacts,
    Topic,
    Whereabouts,
    feature_of,
)
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roll import Level, Variant
from delvewright.vault.script import Paint

_SETS_DEPTH = {"depth", "place", "dgn.depth", "dgn.place"}


class CrawlGuide(Guide):
    sight = 7

    def __init__(self, context: RollContext) -> None:
        super().__init__(context)
        self._roller = roller_of(context)
        self._shared: dict[CrawlGame | None, dict[str, Helper]] = {}
        self._mentions: dict[Vault, list[Mention]] = {}

    def _game(self, vault: Vault) -> CrawlGame | None:
        return self._roller.game_of(vault.source)

    def _helpers(self, vault: Vault) -> Mapping[str, Helper]:
        """Return the helpers that a map may call. Those of its own file come first."""
        game = self._game(vault)
        if game not in self._shared:
            libraries = game.library_texts.items() if game else ()
            texts = [(str(game.root / "dat" / name), text) for name, text in libraries if game]
            preludes = self._roller.surroundings_of(vault.source).helpers
            texts += ((prelude.path, prelude.text) for prelude in reversed(preludes))
            found = (helpers.helpers_in(*pair).items() for pair in texts)
            self._shared[game] = {name: helper for each in found for name, helper in each}
        own = prelude_of(vault.source)
        return ChainMap(helpers.helpers_in(own.path, own.text) if own else {}, self._shared[game])

    def _reached(self, vault: Vault) -> list[Helper]:
        reading = helpers.read_map(vault.text)
        return helpers.reached_from(reading, self._helpers(vault)) if reading.names else []

    def mentions(self, vault: Vault) -> Sequence[Mention]:
        if vault not in self._mentions:
            found = helpers.mentions_of(helpers.read_map(vault.text), self._reached(vault))
            self._mentions[vault] = found + _drawn_features(vault)
        return self._mentions[vault]

    def helpers_of(self, vault: Vault) -> Mapping[str, str]:
        found = {helper.name: " ".join(helper.text.split()) for helper in self._reached(vault)}
        if not syntax.values_of(syntax.written_header(vault.text), "DEPTH"):
            found["default-depth"] = default_depth_of(vault)
        return found

    def monster(self, vault: Vault, text: str) -> MonsterFacts | None:
        if not (name := name_in(text)):
            return None
        game = self._game(vault)
        monsters = game.catalogue.monsters if game else {}
        if not (found := monsters.get(name)):
            parts = parts_of(name)  # A zombie's numbers are not those of what it was.
            base = monsters.get(parts[0].name) if parts else None
            is_undead = bool(re.search("zombie|skeleton|simulacrum|spectr|draugr", name))
            return MonsterFacts(name, "Z" if is_undead else base and base.glyph)
        hit_dice = re.search(r"\bhd:(\d{1,9})", text)
        return MonsterFacts(
            found.name,
            found.glyph,
            found.colour,
            int(hit_dice[1]) if hit_dice else found.hit_dice,
            found.experience,
            _remarks_on(found),
        )

    def item_name(self, text: str) -> str:
        return item_in(text)

    def levels_of(self, vault: Vault) -> Sequence[Level]:
        return self._roller.levels_of(vault)

    def frequency(self, vault: Vault, level: str) -> Frequency | None:
        levels = self._levels_called(vault, level)
        listing = self._roller.listing(vault, may_run_lua=False)
        if not levels:
            return None
        is_allowed = any(places.allows(listing.ranges, each) for each in levels)
        if is_allowed or self._may_set_depth(vault):
            listing = self._roller.listing(vault, may_run_lua=True)
        at = next((each for each in levels if places.allows(listing.ranges, each)), None)
        return Frequency(at.name, listing.weight_on(at), listing.chance_on(at)) if at else None

    def _levels_called(self, vault: Vault, text: str) -> list[BranchLevel]:
        branches = self._roller.branches_of(vault)
        ranges = branches.ranges_in(f"{branches[0].code}:{text}" if text[:1].isdigit() else text)
        named = dict.fromkeys(span.branch for span in ranges if span.branch)
        return [level for level in places.levels_of(named) if places.allows(ranges, level)]

    def _may_set_depth(self, vault: Vault) -> bool:
        readings = [helpers.read_lua(helper.text) for helper in self._reached(vault)]
        readings.append(helpers.read_map(vault.text))
        return any(not _SETS_DEPTH.isdisjoint(reading.names) for reading in readings)

    def causes(self, vault: Vault, variant: Variant, glyph: str) -> Causes:
        header = syntax.first_arm_header(vault.text)
        if isinstance(variant, LuaVariant):
            header = variant.header
        builder = ScriptBuilder(dialect_of(vault).defaults)
        step_lines: list[int] = []
        meaning_lines = []
        meaning = builder.build(()).glyphs.get(glyph)
        for directive in header:
            script = builder.build([directive])
            step_lines += [directive.line] * (len(script.steps) - len(step_lines))
            if script.glyphs.get(glyph) != meaning:
                meaning = script.glyphs.get(glyph)
                meaning_lines.append(directive.line)
        steps = enumerate(variant.script.steps)
        indexes = (index for index, step in steps if not isinstance(step, Paint))
        return Causes(dict(zip(indexes, step_lines, strict=False)), meaning_lines)

    def complete(self, vault: Vault, before_cursor: str) -> Completion:
        try:
            return self._complete(vault, before_cursor)
        except UnreadableGameFile:  # The check says so.
            return Completion()

    def _complete(self, vault: Vault, before_cursor: str) -> Completion:
        game = self._game(vault)
        if word := re.fullmatch(r"[A-Z]{2,}", before_cursor):
            known = game.header_words if game else syntax.WORDS - syntax.OLD_WORDS
            words = (f"{each}: " for each in sorted(known) if each.startswith(word[0]))
            return completion.completion_from(word[0], words)
        if call := re.fullmatch(r":\s*(?:[^\"']*[\s(])?([A-Za-z_][\w.]{2,})", before_cursor):
            names = (name for name in self._helpers(vault) if name.startswith(call[1]))
            return completion.completion_from(call[1], names)
        if not game:
            return Completion()
        return completion.complete_name(before_cursor, names_for(game, vault.source.path))

    def monster_in_line(self, vault: Vault, line: str, column: int) -> MonsterFacts | None:
        rest = re.split(r"""[/,;"']""", line[column:])[0]
        wanted = completion.wanted_at(line[:column] + rest)
        if not (wanted and wanted[0] is Kind.MONSTER):
            return None
        facts = self.monster(vault, wanted[1])
        game = self._game(vault)
        return facts if facts and game and facts.name.lower() in game.catalogue.monsters else None

    def definitions(self, vault: Vault, line: str, column: int) -> Sequence[Whereabouts]:
        words = [each for each in re.finditer(r"[\w.]+", line) if each.end() >= column]
        known = self._helpers(vault)
        # The cursor's word is tried first, and then the rest of its line.
        for word in (each[0] for each in (*words, *re.finditer(r"[\w.]+", line))):
            if helper := known.get(word):
                return [Whereabouts(word, Path(helper.path), helper.line)]
            if "subvault" in line.lower() and len(word) > 1 and word.lower() != "subvault":
                tagged = (each for each in self.neighbours(vault) if word in self.tags_of(each))
                paths = ((each, each.source.path) for each in tagged)
                if found := [Whereabouts(each.name, at, each.line) for each, at in paths if at]:
                    return found
        return []

    def templates(self, after: Vault) -> Mapping[str, Sequence[str]]:
        end_of_record = after.moved_by(body_length(after))
        path = after.source.path
        branches = self._roller.branches_of(after)
        branch = branches.called(path.stem if path else "")
        code = branch.code if branch in branches[1:] else None
        depth = None if default_depth_of(end_of_record) else code or "D:2-"
        return templates.templates(depth, (code or "Lair").lower(), "trog")

    def neighbours(self, vault: Vault) -> Sequence[Vault]:
        opened = super().neighbours(vault)
        paths = {os.path.realpath(book.path or "") for book in self.context.books or ()}
        game = self._game(vault)
        others = game.books_except(paths) if game else ()
        return [*opened, *(other for book in others for other in book.vaults)]


def _remarks_on(monster: catalogue.Monster) -> tuple[str, ...]:
    habitat = monster.habitat or (catalogue.LAND,)
    remarks = {
        "unique": monster.is_unique,
        "uses items": monster.uses_items,
        f"lives in {' or '.join(habitat)}": catalogue.LAND not in habitat,
        "cannot be placed": not monster.can_be_placed,
    }
    return tuple(remark for remark, holds in remarks.items() if holds)


@lru_cache(maxsize=16_384)
def _drawn_features(vault: Vault) -> list[Mention]:
    """Name the features of the game's own glyphs, where the map does not define them anew."""
    dialect = dialect_of(vault)
    defaults = dialect.defaults
    # The vault would keep its own script, and those of a whole game take much memory.
    glyphs = dialect.script(vault.text).glyphs
    drawn = sorted(set("".join(vault.drawn)) & defaults.keys())
    kept = (defaults[glyph] for glyph in drawn if glyphs[glyph] is defaults[glyph])
    features = (each.text for each in kept if any(map(feature_of, each.tiles)))
    return [helpers.shared_mention(Topic.FEATURE, text) for text in features]
