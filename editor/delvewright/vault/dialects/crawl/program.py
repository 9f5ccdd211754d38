"""Turns a map's directives into a script."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from delvewright.vault.dialects.crawl import grammar
from delvewright.vault.dialects.crawl.glyphs import (
    ITEM_SLOTS,
    MODERN,
    MONSTER_SLOTS,
    OLD,
    feature_named,
)
from delvewright.vault.dialects.crawl.grammar import Refused, alternatives, entries, keyed
from delvewright.vault.dialects.crawl.syntax import Call, Directive, Lua, Token
from delvewright.vault.script import Mark, Paint, Replace, Script, Step, Subvault
from delvewright.vault.tiles import BARE, Definition, Glyphs, Layer, Tile, item, monster

NO_TELEPORT, TRANSPORTER, LANDING = "no_tele_into", "transporter ", "landing "
SUBSTITUTIONS: dict[str, Callable[[str], Step]] = {
    "SUBST": grammar.subst,
    "NSUBST": grammar.nsubst,
    "SHUFFLE": grammar.shuffle,
}
TRANSPORT = re.compile(r"""transp_(dest_)?loc\s*+\(?\s*+["']([^"']*)["']\s*+\)?\s*+$""")
_DEFINITIONS = ("KFEAT", "KMONS", "KITEM")
_MIMIC = re.compile(r"(?<!\s)\s++(no_)?mimic(:\d+)?\b|\b(no_)?mimic(:\d+)?\s+")
_FIXED = re.compile(r"(?:(?<!\s)\s++)?\bfix_slot\b\s*")
_BRANCHING = re.compile(r"\b(if|elseif|else|end|do|function)\b")
_NOT_CODE = re.compile(r"""--.*|"[^"]*"|'[^']*'""")
_LONGEST_QUOTE = 60


def one_way_through(tokens: Iterable[Token]) -> Iterator[Directive]:
    """The directives that run if every Lua `if` holds: both arms at once would be no real roll."""
    passed_over: list[bool] = []
    for token in tokens:
        if isinstance(token, Directive) and not any(passed_over):
            yield token
        elif isinstance(token, Lua) and not token.is_block:
            for word in _BRANCHING.findall(_NOT_CODE.sub("", token.text)):
                if word in ("if", "do", "function"):
                    passed_over.append(False)
                elif passed_over:
                    passed_over[-1:] = [] if word == "end" else [True]


def script_of(tokens: Sequence[Token], defaults: Glyphs) -> Script:
    """With no Lua run."""
    script = script_from(one_way_through(tokens), defaults)
    lua = (" ".join(token.text.split()) for token in tokens if isinstance(token, Lua))
    quoted = (text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…" for text in lua)
    skipped = [f"Lua: {text}" for text in quoted if text not in ("else", "end")]
    if not skipped and any(isinstance(token, Lua) for token in tokens):
        skipped = ["Lua"]
    return replace(script, skipped=(*skipped, *script.skipped))


def script_from(header: Iterable[Directive | Paint], defaults: Glyphs) -> Script:
    program = _Program(defaults)
    for each in header:
        if isinstance(each, Paint):
            program.steps.append(each)
        else:
            program.take(each)
    masks = {flag: "".join(sorted(glyphs)) for flag, glyphs in program.masks.items()}
    return Script(program.glyphs(), tuple(program.steps), tuple(program.refused), masks)


class _Program:
    def __init__(self, defaults: Glyphs) -> None:
        self._defaults = defaults
        self.steps: list[Step] = []
        self.refused: list[str] = []
        self.masks: defaultdict[str, set[str]] = defaultdict(set)
        self._slots: Glyphs = {}
        self._free = {"MONS": iter(MONSTER_SLOTS), "ITEM": iter(ITEM_SLOTS)}
        self._keyed: defaultdict[str, dict[str, Definition]] = defaultdict(dict)
        self._groups = 0

    def take(self, directive: Directive) -> None:
        word, value = directive.word, directive.value
        several = (word in SUBSTITUTIONS or word in self._free) and not isinstance(directive, Call)
        for entry in entries(value) if several else filter(None, [value]):
            try:
                self._entry(word, entry)
            except Refused:
                self.refused.append(f"{word}: {entry}, which the game refuses")

    def glyphs(self) -> Glyphs:
        table = self._defaults | self._slots
        for glyph, parts in self._keyed.items():
            own = [parts[word] for word in _DEFINITIONS if word in parts]
            layers = tuple(layer for part in own for layer in part.layers)
            table[glyph] = Definition("; ".join(part.text for part in own), layers)
        return table

    def _entry(self, word: str, entry: str) -> None:
        if word in SUBSTITUTIONS:
            self.steps.append(SUBSTITUTIONS[word](entry))
        elif word in self._free:
            if glyph := next(self._free[word], None):
                layer = self._layer(word, _FIXED.sub(" ", entry), bool(_FIXED.search(entry)))
                self._slots[glyph] = Definition(entry, (layer,))
        elif word in _DEFINITIONS:
            keys, together, value = keyed(entry)
            # Commas part a monster's fallbacks, but items that are all placed.
            parts = [value] if word == "KFEAT" else entries(value)[: 1 if word == "KMONS" else None]
            definition = Definition(
                value, tuple(self._layer(word, part, together) for part in parts)
            )
            for glyph in keys:
                self._keyed[glyph][word] = definition
        elif word == "CLEAR":
            self.steps.append(Replace("".join(entry.split()), ((" ", 1),)))
        elif word in ("SUBVAULT", "KPROP", "KMASK", "MARKER"):
            self._attach(word, keyed(entry))

    def _attach(self, word: str, entry: grammar.Keyed) -> None:
        keys, _, value = entry
        choices = alternatives(value, bare_weights=True)
        if word == "SUBVAULT" and choices:
            self.steps.append(Subvault(keys, tuple(choices)))
        elif word == "KPROP" and all(re.search("no_r?tele_into", name) for name, _ in choices):
            self.steps.append(Mark(keys, NO_TELEPORT))
        elif word == "MARKER" and (found := TRANSPORT.search(value)):
            self.steps.append(Mark(keys, (LANDING if found[1] else TRANSPORTER) + found[2]))
        elif word == "KMASK":
            for flag in value.split():
                glyphs = self.masks[flag.removeprefix("!")]
                (glyphs.difference_update if flag.startswith("!") else glyphs.update)(keys)

    def _layer(self, word: str, text: str, together: bool) -> Layer:
        self._groups += together
        choices = _tiles(word, text, self._defaults is OLD)
        return Layer(choices, self._groups if together else None)


@lru_cache(maxsize=1024)
def _tiles(word: str, text: str, is_old: bool) -> tuple[tuple[Tile, int], ...]:
    """Remembered, since the variants of one map repeat most of their definitions."""
    defaults = OLD if is_old else MODERN
    choices = tuple((_tile(word, name, defaults), weight) for name, weight in alternatives(text))
    return choices or ((BARE, 1),)


def _tile(word: str, name: str, defaults: Glyphs) -> Tile:
    if word == "KFEAT":
        if "mimic" in name.split():  # It is gone once it is touched.
            return Tile(feature=name)
        name = _MIMIC.sub("", name)
    if name in defaults:
        return next(iter(defaults[name].tiles), BARE)
    if word == "KFEAT":
        return feature_named(name) if len(name) > 1 else BARE
    if name in ("nothing", ""):
        return BARE
    return monster(0, name) if word.endswith("MONS") else item(0, name)
