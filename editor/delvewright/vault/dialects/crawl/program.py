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
from delvewright.vault.dialects.crawl.grammar import DirectiveError, alternatives, entries, keyed
from delvewright.vault.dialects.crawl.syntax import Call, Directive, Lua, Token, own_tokens
from delvewright.vault.script import (
    LANDING,
    TRANSPORTER,
    Mark,
    Paint,
    Replace,
    Script,
    Step,
    Subvault,
)
from delvewright.vault.tiles import BARE, Definition, Glyphs, Layer, Tile, item, monster

Header = Sequence[Directive]
NO_TELEPORT = "no_tele_into"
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


def shortened(text: str, length: int = 160) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def written_header(lines: Sequence[str]) -> Header:
    """Return a map's directives, under every arm of every Lua `if`."""
    return [token for token in own_tokens(lines) if isinstance(token, Directive)]


def first_arm_directives(tokens: Iterable[Token]) -> Iterator[Directive]:
    """Yield the directives that run if every Lua `if` holds: both arms would be no real roll."""
    passed_over: list[bool] = []
    for token in tokens:
        if isinstance(token, Directive) and not any(passed_over):
            yield token
        elif isinstance(token, Lua) and not token.is_block:
            for word in _BRANCHING.findall(_NOT_CODE.sub("", token.text)):
                if word in ("if", "do", "function"):
                    passed_over.append(False)
                elif passed_over and word == "end":
                    passed_over.pop()
                elif passed_over:
                    passed_over[-1] = True


def script_of(tokens: Sequence[Token], defaults: Glyphs) -> Script:
    """Return the script of a map whose Lua is not run."""
    script = script_from(first_arm_directives(tokens), defaults)
    lua = [" ".join(token.text.split()) for token in tokens if isinstance(token, Lua)]
    skipped = [f"Lua: {shortened(text, 60)}" for text in lua if text not in ("else", "end")]
    if lua and not skipped:
        skipped = ["Lua"]
    return replace(script, skipped=(*skipped, *script.skipped))


def script_from(header: Iterable[Directive | Paint], defaults: Glyphs) -> Script:
    program = _Program(defaults)
    for step in header:
        if isinstance(step, Paint):
            program.steps.append(step)
        else:
            program.add(step)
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

    def add(self, directive: Directive) -> None:
        word, value, _ = directive
        several = (word in SUBSTITUTIONS or word in self._free) and not isinstance(directive, Call)
        parts = entries(value) if several else [value]
        for entry in filter(None, parts):
            try:
                self._add_entry(word, entry)
            except DirectiveError:
                self.refused.append(f"{word}: {entry}, which the game refuses")

    def glyphs(self) -> Glyphs:
        table = self._defaults | self._slots
        for glyph, parts in self._keyed.items():
            own = [parts[word] for word in _DEFINITIONS if word in parts]
            layers = tuple(layer for part in own for layer in part.layers)
            table[glyph] = Definition("; ".join(part.text for part in own), layers)
        return table

    def _add_entry(self, word: str, entry: str) -> None:
        if word in SUBSTITUTIONS:
            self.steps.append(SUBSTITUTIONS[word](entry))
        elif word in self._free:
            if glyph := next(self._free[word], None):
                layer = self._layer(word, _FIXED.sub(" ", entry), bool(_FIXED.search(entry)))
                self._slots[glyph] = Definition(entry, (layer,))
        elif word in _DEFINITIONS:
            keys, together, value = keyed(entry)
            # Commas part a monster's fallbacks, but items that are all placed.
            parts = [value] if word == "KFEAT" else entries(value)
            if word == "KMONS":
                del parts[1:]
            layers = tuple(self._layer(word, part, together) for part in parts)
            for glyph in keys:
                self._keyed[glyph][word] = Definition(value, layers)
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
                if flag.startswith("!"):
                    self.masks[flag[1:]] -= set(keys)
                else:
                    self.masks[flag] |= set(keys)

    def _layer(self, word: str, text: str, together: bool) -> Layer:
        self._groups += together
        choices = _tiles(word, text, self._defaults is OLD)
        return Layer(choices, self._groups if together else None)


@lru_cache(maxsize=1024)  # The variants of one map repeat most of their definitions.
def _tiles(word: str, text: str, is_old: bool) -> tuple[tuple[Tile, int], ...]:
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
