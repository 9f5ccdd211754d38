"""Reads the values of a map's directives as the game does, and makes a script of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from delvewright.vault import script
from delvewright.vault.dialects.crawl import glyphs, syntax
from delvewright.vault.dialects.crawl.syntax import DEFAULT_WEIGHT, Call, Directive, Lua, entries
from delvewright.vault.script import Deal, Mark, Paint, Replace, Script, Shuffle, Step
from delvewright.vault.tiles import BARE, Definition, Glyphs, Layer, Tile, item, monster

_KEYED = re.compile(r"(..*?)([=:])(.*)", re.DOTALL)
_WEIGHT = re.compile(r"(?<!\S)(?:w|weight):(-?\d{1,9})(?!\S)")
_NAMED_WEIGHT = re.compile(r"(?<!\s)\s*+:\s*+(\d{1,9})$")
NO_TELEPORT = "no_tele_into"
TRANSPORT = re.compile(r"""transp_(dest_)?loc\s*+\(?\s*+["']([^"']*)["']\s*+\)?\s*+$""")
_DEFINITIONS = ("KFEAT", "KMONS", "KITEM")
_SLOTS = glyphs.MONSTER_SLOTS + glyphs.ITEM_SLOTS
_MIMIC = re.compile(r"(?<!\s)\s++(no_)?mimic(:\d+)?\b|\b(no_)?mimic(:\d+)?\s+")
_FIXED = re.compile(r"(?:(?<!\s)\s++)?\bfix_slot\b\s*")


class DirectiveError(ValueError):
    """The game would not load a directive, or would misread it."""

    def __init__(self, message: str, fragment: str) -> None:
        super().__init__(message)
        self.fragment = fragment


class Keyed(NamedTuple):
    keys: str
    together: bool
    value: str


def keyed(entry: str) -> Keyed:
    if not (match := _KEYED.fullmatch(entry.strip())):
        cause = f"{entry!r} has no = or : between its glyphs and their value; add one"
        raise DirectiveError(cause, entry)
    if not match[3].strip():
        raise DirectiveError(f"{entry!r} has nothing after its {match[2]}; add a value", entry)
    return Keyed(match[1].strip(), match[2] == ":", match[3].strip())


def _count(text: str) -> int:
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 10 else 0


def _glyph_list(text: str) -> script.Choices:
    weights: Counter[str] = Counter()
    for token in text.split():
        if len(token) <= 2 or token[1] != ":":
            for glyph in token:
                weights[glyph] += DEFAULT_WEIGHT
        elif weight := _count(token[2:]):
            weights[token[0]] += weight
        else:
            cause = f"the weight in {token!r} is not a positive number"
            advice = "is a comma or a / missing before it? Counts need NSUBST"
            raise DirectiveError(f"{cause}; {advice}", token)
    return tuple(weights.items())


def _subst(entry: str) -> Replace:
    keys, together, value = keyed(entry)
    return Replace(keys, _glyph_list(value), together)


def nsubst_parts(value: str) -> Iterator[Keyed]:
    parts = [part.strip() for part in value.split("/") if part.strip()]
    for number, part in enumerate(parts, 1):
        if "=" in part or ":" in part:
            yield keyed(part)
        else:
            yield Keyed("*" if number == len(parts) else "1", False, part)


def _nsubst(entry: str) -> Deal:
    keys, _, value = keyed(entry)
    shares = []
    for count, together, choices in nsubst_parts(value):
        if count != "*" and not _count(count):
            cause = f"the count {count!r} is not a positive number or *; write count=glyphs"
            raise DirectiveError(cause, count)
        shares.append(script.Share(_count(count) or None, _glyph_list(choices), together))
    return Deal(keys, tuple(shares))


def _shuffle(entry: str) -> Shuffle:
    text = "".join(entry.split())
    blocks = tuple(filter(None, text.split("/"))) if "/" in text else tuple(text)
    if len(set(map(len, blocks))) != 1:
        raise DirectiveError(f"the blocks of {entry!r} differ in length; make them equal", entry)
    return Shuffle(blocks)


SUBSTITUTIONS: dict[str, Callable[[str], Step]] = {
    "SUBST": _subst,
    "NSUBST": _nsubst,
    "SHUFFLE": _shuffle,
}


def _alternatives(
    text: str, *, bare_weights: bool = False, instead_of_none: int = 0
) -> list[tuple[str, int]]:
    """Split `a / b` into names with weights above 0. With `bare_weights`, `a:5` gives one too."""
    found = []
    for alternative in filter(str.strip, text.split("/")):
        # A weight after the semicolon belongs to the monster's equipment.
        head, semicolon, equipment = alternative.strip().partition(";")
        match = _WEIGHT.search(head) or (_NAMED_WEIGHT.search(head) if bare_weights else None)
        if match:
            head = head[: match.start()] + head[match.end() :]
        name = " ".join(f"{head}{semicolon}{equipment}".split())
        weight = int(match[1]) if match else DEFAULT_WEIGHT
        found.append((name, weight if weight > 0 else instead_of_none))
    return [choice for choice in found if choice[1]]


def shortened(text: str, length: int = 160) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def script_without_lua(lines: Sequence[str], defaults: Glyphs) -> Script:
    """Return the script of a map whose Lua is not run."""
    plain = ScriptBuilder(defaults).build(syntax.first_arm_header(lines))
    tokens = syntax.own_tokens(lines)
    lua = [" ".join(token.text.split()) for token in tokens if isinstance(token, Lua)]
    skipped = [f"Lua: {shortened(text, 60)}" for text in lua if text not in ("else", "end")]
    if lua and not skipped:
        skipped = ["Lua"]
    return replace(plain, skipped=(*skipped, *plain.skipped))


class ScriptBuilder:
    """Makes the script of one header, and notes each entry that the game refuses, and why."""

    def __init__(self, defaults: Glyphs) -> None:
        self.refused: list[tuple[Directive, str]] = []
        self._steps: list[Step] = []
        self._glyphs = dict(defaults)
        self._is_old = defaults is glyphs.OLD
        self._masks: defaultdict[str, set[str]] = defaultdict(set)
        self._free = {"MONS": iter(glyphs.MONSTER_SLOTS), "ITEM": iter(glyphs.ITEM_SLOTS)}
        self._keyed: defaultdict[str, dict[str, Definition]] = defaultdict(dict)
        self._groups = 0

    def build(self, header: Iterable[Directive | Paint]) -> Script:
        for step in header:
            if isinstance(step, Paint):
                self._steps.append(step)
            else:
                self._add(step)
        slots = dict(self._glyphs)
        for glyph, parts in self._keyed.items():
            own = [parts[word] for word in _DEFINITIONS if word in parts]
            layers = tuple(_with_slots(layer, slots) for part in own for layer in part.layers)
            fallbacks = tuple(layer for part in own for layer in part.fallbacks)
            text = "; ".join(part.text for part in own)
            self._glyphs[glyph] = Definition(text, layers, fallbacks)
        masks = {flag: "".join(sorted(keys)) for flag, keys in self._masks.items()}
        skipped = (f"{bad.word}: {bad.value}, which the game refuses" for bad, _ in self.refused)
        return Script(self._glyphs, tuple(self._steps), tuple(skipped), masks)

    def _add(self, directive: Directive) -> None:
        word, value, _ = directive
        several = (word in SUBSTITUTIONS or word in self._free) and not isinstance(directive, Call)
        parts = entries(value) if several else [value]
        for entry in filter(None, parts):
            try:
                self._add_entry(word, entry)
            except DirectiveError as error:
                self.refused.append((directive._replace(value=entry), str(error)))

    def _add_entry(self, word: str, entry: str) -> None:
        if word in SUBSTITUTIONS:
            self._steps.append(SUBSTITUTIONS[word](entry))
        elif word in self._free and (slot := next(self._free[word], None)):
            layer = self._layer(word, _FIXED.sub(" ", entry), bool(_FIXED.search(entry)))
            self._glyphs[slot] = Definition(entry, (layer,))
        elif word in _DEFINITIONS:
            keys, together, value = keyed(entry)
            # Commas part a monster's fallbacks, but items that are all placed.
            parts = [value] if word == "KFEAT" else entries(value)
            placed = 1 if word == "KMONS" else len(parts)
            layers = tuple(self._layer(word, part, together) for part in parts[:placed])
            fallbacks = tuple(self._layer(word, part, False) for part in parts[placed:])
            for glyph in keys:
                self._keyed[glyph][word] = Definition(value, layers, fallbacks)
        elif word == "CLEAR":
            self._steps.append(Replace("".join(entry.split()), ((" ", 1),)))
        elif word in ("SUBVAULT", "KPROP", "KMASK", "MARKER"):
            self._attach(word, entry)

    def _attach(self, word: str, entry: str) -> None:
        keys, _, value = keyed(entry)
        choices = _alternatives(value, bare_weights=True)
        if word == "SUBVAULT" and choices:
            self._steps.append(script.Subvault(keys, tuple(choices)))
        elif word == "KPROP" and all(re.search("no_r?tele_into", name) for name, _ in choices):
            self._steps.append(Mark(keys, NO_TELEPORT))
        elif word == "MARKER" and (found := TRANSPORT.search(value)):
            end = script.LANDING if found[1] else script.TRANSPORTER
            self._steps.append(Mark(keys, end + found[2]))
        elif word == "KMASK":
            for flag in value.replace("/", " ").split():
                if flag.startswith("!"):
                    self._masks[flag[1:]] -= set(keys)
                else:
                    self._masks[flag] |= set(keys)

    def _layer(self, word: str, text: str, together: bool) -> Layer:
        self._groups += together
        return Layer(_tiles(word, text, self._is_old), self._groups if together else None)


def _with_slots(layer: Layer, slots: Glyphs) -> Layer:
    """Return a layer with the choices of each MONS or ITEM slot that it names in place of that."""
    if not any(tile.glyph for tile, _ in layer.choices):
        return layer
    inner = [
        slots[tile.glyph].layers[0].choices if tile.glyph and slots[tile.glyph].layers else None
        for tile, _ in layer.choices
    ]
    totals = [sum(weight for _, weight in choices) if choices else 1 for choices in inner]
    scale = lcm(*totals)
    flat: list[tuple[Tile, int]] = []
    for (tile, weight), choices, total in zip(layer.choices, inner, totals, strict=True):
        plain = ((tile._replace(glyph=None), 1),)
        flat += ((each, weight * own * scale // total) for each, own in choices or plain)
    return layer._replace(choices=tuple(flat))


@lru_cache(maxsize=1024)  # The variants of one map repeat most of their definitions.
def _tiles(word: str, text: str, is_old: bool) -> tuple[tuple[Tile, int], ...]:
    defaults = glyphs.OLD if is_old else glyphs.MODERN
    named = _alternatives(text, instead_of_none=DEFAULT_WEIGHT if word == "KFEAT" else 0)
    choices = tuple((_tile(word, name, defaults), weight) for name, weight in named)
    return choices or ((BARE, 1),)


def _tile(word: str, name: str, defaults: Glyphs) -> Tile:
    if word == "KFEAT":
        if "mimic" in name.split():  # It is gone once it is touched.
            return Tile(feature=name)
        name = _MIMIC.sub("", name)
        if len(name) == 1 and name in _SLOTS:
            return Tile(glyph=name)  # The slot may be filled later, so `_with_slots` looks it up.
    if name in defaults:
        return next(iter(defaults[name].tiles), BARE)
    if word == "KFEAT":
        return glyphs.feature_named(name) if len(name) > 1 else BARE
    if name in ("nothing", ""):
        return BARE
    return monster(0, name) if word.endswith("MONS") else item(0, name)
