"""Reads an item, as in ITEM and KITEM, in a shop, or in a monster's hands."""

import re

from delvewright.vault.dialects.crawl.specs.levels import read_place
from delvewright.vault.dialects.crawl.specs.reading import (
    Early,
    Kind,
    Note,
    Pair,
    Pairing,
    Spec,
    bare_note,
    integer,
    is_any_monster,
    monster_name,
    split,
    spoken,
)

FLAGS = (
    *("pre_id", "good_item", "mundane", "damaged", "randart", "useful", "unobtainable"),
    *("no_exclude", "chaotic", "mimic", "no_pickup", "no_uniq", "allow_uniq"),
    *("cursed", "uncursed", "not_cursed"),
)
_NUMBERS = ("q:", "fresh:", "special:", "mimic:", "charges:")
_BOOK_MODIFIERS = ("disc:", "disc2:", "numspells:", "slevels:", "title:", "spells:", "owner:")
_ANY_ITEM = ("random", "any", "%", "*", "star_item", "|", "superb_item", "$", "gold")
_REMAINS = re.compile(r"(.*?) ?(corpse|skeleton)")
_TAKES_NO_EGO = re.compile(
    r"(any )?\b(potion|scroll|wand|ring|amulet|book|jewellery|misc)( of\b|$)"
)
_KNOWABLE = {"all", "type", "pluses", "properties", "curse"}
_MOST_PLUS = 30
_MOST_SPELLS = 8


def read_items(text: str, notes: list[Note]) -> None:
    """Read one slot, whose choices are parted by slashes."""
    *earlier, last = split(text, "/") or ["nothing"]
    early_notes: list[Note] = []
    for choice in earlier:
        _read_item(Spec(choice, early_notes))
    notes += map(Early, map(bare_note, early_notes))
    _read_item(Spec(last, notes))


def _read_item(spec: Spec) -> None:
    weight = spec.weight()
    if weight is not None and weight <= 0:
        spec.refuse("an item's weight is 1 or more; remove the choice instead", f"w:{weight}")
    for prefix in _NUMBERS:
        spec.number(prefix)
    read_place(spec.value("place:"), spec.notes)
    ego = spec.value("ego:")
    giver = spec.value("acquire:")
    if giver or spec.flags("acquire"):
        _read_acquirement(spec, giver)
        return
    spec.flags(*FLAGS)
    spec.value("itemname:")
    if set(split(known := spec.value("ident:"), "|")) - _KNOWABLE:
        spec.refuse(f"ident: takes {', '.join(sorted(_KNOWABLE))}", f"ident:{known}")
    if spec.number("level:") == 0:
        spec.refuse("an item's level: is 1 or more", "level:0")
    _read_enchantment(spec)
    if (chance := spec.number("uniq:")) is not None and chance <= 0:
        spec.refuse("uniq: is 1 or more", f"uniq:{chance}")
    if spec.flags("randbook"):
        _read_book(spec)
    elif spec.flags("parchment"):
        _read_schools(spec, "disc:")
    else:
        for prefix, kind in (("tile:", Kind.ITEM_TILE), ("wtile:", Kind.MONSTER_TILE)):
            if tile := spec.value(prefix):
                spec.use(kind, tile, tile.lower())
        _read_name(spec, ego)


def _read_acquirement(spec: Spec, giver: str) -> None:
    if giver:
        spec.use(Kind.GOD, giver, spoken(giver))
    if spec.rest != "any":
        spec.use(Kind.ITEM_CLASS, spec.rest)


def _read_enchantment(spec: Spec) -> None:
    plus = spec.value("plus:")
    if plus and integer(plus) is None:
        spec.refuse("plus: needs a whole number", f"plus:{plus}")
    elif plus and abs(int(plus)) > _MOST_PLUS and not _TAKES_NO_EGO.search(spec.rest):
        spec.refuse(f"plus: is at most {_MOST_PLUS} for a weapon or armour", f"plus:{plus}")
    for entry in split(spec.value("artprops:"), "&"):
        name, colon, amount = entry.partition(":")
        spec.use(Kind.ARTEFACT_PROPERTY, name, name.lower())
        if colon and integer(amount) is None:
            spec.refuse(f"the value of {name} is a whole number, not {amount!r}", entry)


def _read_schools(spec: Spec, *prefixes: str) -> None:
    for school in filter(None, map(spec.value, prefixes)):
        spec.use(Kind.SCHOOL, school, school.lower())


def _read_book(spec: Spec) -> None:
    _read_schools(spec, "disc:", "disc2:")
    count = spec.number("numspells:")
    if count is not None and not 1 <= count <= _MOST_SPELLS:
        spec.refuse(f"a book holds 1 to {_MOST_SPELLS} spells", f"numspells:{count}")
    for spell in re.split("[&|]", spec.value("spells:")):
        if spell:
            spec.use(Kind.SPELL, spell, spoken(spell))


def _read_name(spec: Spec, ego: str) -> None:
    if spec.rest == "nothing" or not spec.is_only_a_name("item", _BOOK_MODIFIERS):
        return
    if spec.rest in _ANY_ITEM:
        if ego:
            spec.refuse(f"{spec.rest} cannot have an ego; name the item, or its class", ego)
    elif _REMAINS.fullmatch(spec.rest):
        _read_remains(spec)
    elif counted := re.fullmatch(r"(\d+) (.+)", spec.rest):
        spec.refuse(f"a quantity is written q:{counted[1]}, with the name of one item", spec.rest)
    else:
        name = _read_kind(spec)
        if ego:
            _read_ego(spec, ego, name)


def _read_remains(spec: Spec) -> None:
    spec.flags("never_decay")
    found = _REMAINS.fullmatch(spec.rest)
    assert found
    if found[1] and not is_any_monster(monster_name(found[1])):
        spec.use(Kind.MONSTER, found[1], monster_name(found[1]))
        spec.notes.append(Pair(Pairing.DERIVED, monster_name(found[1]), found[2]))


def _read_kind(spec: Spec) -> str:
    """Note the name or the class of an item, and return it as its ego is judged by."""
    name = spec.rest.lower()
    if found := re.fullmatch(r"(?:any|random) +(.*)", spec.rest):
        spec.use(Kind.ITEM_CLASS, found[1])
        return f"any {found[1]}"
    if found := re.fullmatch(r"(.+) rune of zot", spec.rest, re.IGNORECASE):
        spec.use(Kind.RUNE, found[1], found[1].lower())
    elif found := re.fullmatch(r"manual of (.+)", spec.rest, re.IGNORECASE):
        spec.use(Kind.SKILL, found[1], found[1].lower())
    else:
        spec.use(Kind.ITEM, spec.rest, name)
    return name


def _read_ego(spec: Spec, ego: str, item: str) -> None:
    if _TAKES_NO_EGO.match(item):
        spec.refuse(f"{item} takes no ego: only weapons, armour and missiles do", ego)
        return
    if ego != "none":
        spec.use(Kind.EGO, ego)
    spec.notes.append(Pair(Pairing.EGO, item, ego))


def item_in(choice: str) -> str:
    """Return the name of the item that a choice places, without its modifiers."""
    spec = Spec(choice, [])
    _read_item(spec)
    return {"$": "gold", "": "book"}.get(spec.rest, spec.rest)
