"""Reads a monster, as in MONS and KMONS."""

import re
from collections.abc import Collection

from delvewright.core.errors import nearest_word
from delvewright.vault.dialects.crawl.specs.items import read_items
from delvewright.vault.dialects.crawl.specs.levels import read_place
from delvewright.vault.dialects.crawl.specs.reading import (
    Flaw,
    Kind,
    Note,
    Pair,
    Pairing,
    Spec,
    Use,
    integer,
    is_any_monster,
    monster_name,
    split,
    spoken,
)

_ALWAYS = ("generate_awake", "patrolling", "band", "seen", "always_corpse", "never_corpse")
_NAME_FLAGS = (
    *("name_suffix", "n_suf", "name_adjective", "n_adj", "name_replace", "n_rpl"),
    *("name_definite", "n_the", "name_descriptor", "n_des", "name_species", "n_spe"),
    *("name_zombie", "n_zom", "name_nocorpse", "n_noc"),
)
FLAGS = (*_ALWAYS, *_NAME_FLAGS, "god_gift")
_NUMBERS = ("hd:", "exp:", "hp:", "pow:", "bandpow:")
_NO_SPELL = ("none", "no spell", ".")
_SPELL_KINDS = ("natural", "magical", "wizard", "priest", "vocal", "emergency", "breath", "instant")
_ATTITUDES = ("hostile", "friendly", "neutral", "good_neutral", "fellow_slime")
_MOST_ITEMS = 11
_DERIVED = re.compile(r"(.+) (zombie|draugr|skeleton|simulacrum|spectre)|spectral (.+)")
_VARIETIES = (
    (r"[\w-]+-headed (hydra|slymdra)", r"\1"),
    (r".+ (slime creature|mutant beast)", r"\1"),
    (r"(?!very )\w+ ((very )?ugly thing)", r"\1"),
    (r"orc (warrior|wizard|priest) apostle", "orc apostle"),
    (r"(serpent of hell) (geh|coc|dis|tar)\w*", r"\1"),
    (r"any (base |nonbase )?draconian|(base|nonbase) draconian", "draconian"),
    (r"any (nonbase )?(\w+ draconian)|nonbase (\w+ draconian)", r"\2\3"),
    (r"(bai suzhen) dragon", r"\1"),
    (r".+-shaped (pillar of salt|block of ice)", r"\1"),
)
"""The names that the game makes from others, and the name that each is made from."""
_COLOURED_DRACONIAN = re.compile(r"(\w+ draconian) \w+")


def read_monsters(text: str, notes: list[Note]) -> None:
    """Read one slot, whose choices are parted by slashes."""
    for choice in split(text, "/"):
        whole = Spec(choice, notes)
        for book in whole.values("spells:"):
            _read_spells(whole, book)
        parts = split(whole.rest, ";")
        if len(parts) not in (1, 2):
            advice = "a monster has one, before its items; is a comma or a / missing, or a \\ left?"
            whole.refuse(f"this has {whole.rest.count(';')} semicolons, and {advice}", ";")
            continue
        name = _read_monster(Spec(parts[0], notes))
        if parts[1:]:
            _read_equipment(whole, name, parts[1])


def _read_spells(spec: Spec, book: str) -> None:
    for slot in split(book, ";"):
        if spoken(slot) in _NO_SPELL:
            continue
        spell, *details = split(slot, ".") or [slot]
        spec.use(Kind.SPELL, spell, spoken(spell))
        spec.notes.append(Pair(Pairing.CASTING, spoken(spell)))
        if details and not re.match(r"\+?0*[1-9]", details[0]):
            spec.refuse("a spell is written name.frequency.kind, as in blink.20.wizard", slot)
        for kind in details[1:]:
            _warn_of_slip(spec, kind, _SPELL_KINDS)


def _warn_of_slip(spec: Spec, word: str, known: Collection[str]) -> None:
    """Warn of a misspelt word in a place where the game passes over any that it does not know."""
    if word not in known and (meant := nearest_word(word, known, 0.75)):
        message = f"the game ignores {word!r}; did you mean {meant}?"
        spec.notes.append(Flaw(message, word, meant, "warning"))


def _read_monster(spec: Spec) -> str | None:
    """Read all but the spells and the items. Return the name, or None if the game picks one."""
    spec.weight()
    spec.flags(*_ALWAYS)
    _warn_of_slip(spec, spec.value("att:") or "hostile", _ATTITUDES)
    for prefix in ("shifter:", "dbname:"):
        spec.value(prefix)
    spec.rest = re.sub(r"^\d+ +(?=\w)", "", spec.rest)  # An arena's count.
    place = spec.value("place:")
    read_place(place, spec.notes)
    for prefix in _NUMBERS:
        spec.number(prefix)
    _read_summoning(spec)
    _read_looks(spec)
    _read_enchantments(spec)
    if place or not spec.is_only_a_name("monster"):
        return None
    name = monster_name(spec.rest)
    if name == "nothing" or is_any_monster(name):
        return None
    spec.use(Kind.MONSTER, spec.rest, name)
    return name


def _read_summoning(spec: Spec) -> None:
    duration = spec.number("dur:") or 0
    for prefix in ("sum:", "nas:"):
        if spec.value(prefix) and not 1 <= duration <= 6:
            spec.refuse(f"{prefix} marks a summon, which needs dur: from 1 to 6", prefix)


def _read_looks(spec: Spec) -> None:
    if (colour := spec.value("col:")) and colour != "any":
        spec.use(Kind.COLOUR, colour)
    if god := spec.value("god:"):
        spec.use(Kind.GOD, god, spoken(god))
        spec.flags("god_gift")
    if tile := spec.value("tile:"):
        spec.use(Kind.MONSTER_TILE, tile, tile.lower())
    if spec.value("name:"):
        spec.flags(*_NAME_FLAGS)


def _read_enchantments(spec: Spec) -> None:
    for prefix, most_numbers in (("ench:", 2), ("perm_ench:", 1)):
        for text in spec.values(prefix):
            name, *numbers = split(text, ":") or [text]
            spec.use(Kind.ENCHANTMENT, name)
            if len(numbers) > most_numbers or None in map(integer, numbers):
                spec.refuse(f"{prefix} takes a name and at most {most_numbers} numbers", text)


def _read_equipment(spec: Spec, monster: str | None, text: str) -> None:
    slots = split(text.replace("|", "/"), ".")
    if len(slots) > _MOST_ITEMS:
        spec.refuse(f"a monster holds at most {_MOST_ITEMS} items", slots[_MOST_ITEMS])
    for slot in slots:
        read_items(slot, spec.notes)
    if monster and slots == ["nothing"]:
        return
    if monster:
        spec.notes.append(Pair(Pairing.EQUIPMENT, monster))
    elif not any(isinstance(note, Flaw) for note in spec.notes):
        spec.refuse("a monster that the game picks cannot be given items", ";")


def parts_of(name: str) -> list[Use | Pair]:
    """Return what the game would make this monster from, if it has none of that very name."""
    if found := _DERIVED.fullmatch(name):
        base = found[1] or found[3]
        form = found[2] or "spectre"
        keyword = Use(Kind.KEYWORD, f" {form}", form)
        if is_any_monster(base):
            return [keyword]
        return [Use(Kind.MONSTER, base, base), keyword, Pair(Pairing.DERIVED, base, form)]
    for pattern, template in _VARIETIES:
        if (found := re.fullmatch(pattern, name)) and (base := found.expand(template)) != name:
            return [Use(Kind.MONSTER, base, base)]
    if found := _COLOURED_DRACONIAN.fullmatch(name):
        job = name.partition(" ")[2]
        return [Use(Kind.MONSTER, job, job), Use(Kind.MONSTER, found[1], found[1])]
    return []


def name_in(choice: str) -> str | None:
    """Return the name of the one monster that a choice places, without its modifiers."""
    spec = Spec(choice, [])
    spec.values("spells:")
    return _read_monster(Spec(spec.rest.partition(";")[0], []))
