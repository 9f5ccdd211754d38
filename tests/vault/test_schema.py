"""The published JSON Schema and the common format's reader take and refuse the same files."""

import copy
import random
import tomllib

import pytest
import tomlkit

import delvewright as dw
from delvewright.core import shipped
from delvewright.core.errors import only_errors
from delvewright.core.toml.writer import format_toml
from delvewright.dungeon.sheet.pack_tables import PackReader
from delvewright.vault.library import read_book
from docs.tools import vault_schema
from tests import samples
from tests.conversions import SCHEMA, VALIDATOR

ROOM = ["#+#", "#q#", "###"]
FULL = {
    "name": "Full",
    "map": ROOM,
    "author": "Someone",
    "tags": ["wet"],
    "minDepth": 1,
    "maxDepth": 9,
    "weight": 3,
    "rotate": False,
    "mirror": "down",
    "skipped": ["its Lua"],
    "legend": {
        "q": {"terrain": "lava", "feature": "pit", "trap": True, "glyph": "z", "text": "hot"},
        "a": "..^",
        "b": [".", {"monster": "rat", "monsterLevels": -1, "monsterDepths": 2, "weight": 2}],
        "c": {"choices": [{"items": ["gold"], "itemLevels": 1}], "group": 1, "text": "loot"},
        "d": {"layers": [{"choices": {"glyph": "#", "weight": 2}}], "text": "both"},
    },
    "step": [
        {"replace": "a", "with": {".": 3}, "together": True},
        {"deal": "b", "shares": [{"count": 1, "with": ",.", "together": False}]},
        {"shuffle": ["cd"]},
        {"subvault": "e", "tags": {"cell": 2}},
    ],
    "pack": [
        {
            "members": ["Meat Beast"],
            "at": [1, 1],
            "facing": "north",
            "role": "patrol",
            "faction": "Meat",
            "route": [[1, 0]],
        }
    ],
}
VALUES = [
    *(0, 1, -1, 2.0, 1.0, 2.5, 400, 10**9 + 1, True),
    *("", " ", ".", "q", "#.", "two words", "Lava", " LAVA ", "Both", "North", "Guard"),
    *([], [""], ["."], ["q"], [1], [1, 1], [1.0, 1], [[1, 1]], [{}]),
    *({}, {".": 1}, {"..": 1}, {"glyph": "q"}, {"choices": "."}, {"layers": []}),
]
KEYS = ["later", "source", "text", "glyph", "choices", "layers", "shuffle", "deal", "weight"]


def with_headers(data):
    """Write TOML as a person does, with each vault under its header."""
    vaults = data.get("vault")
    if not (vaults and isinstance(vaults, list) and all(isinstance(v, dict) for v in vaults)):
        return in_braces(data)
    top = {key: value for key, value in data.items() if key != "vault"}
    return in_braces(top) + "".join(f"[[vault]]\n{in_braces(vault)}" for vault in vaults)


def in_braces(data):
    return "".join(f"{format_toml(key)} = {format_toml(value)}\n" for key, value in data.items())


def reader_takes(text):
    """Packs are read as far as no bestiary and no floor is needed."""
    try:
        book = read_book(text.encode(), None, "common")
        if only_errors(book.problems):
            return False
        for vault in book.vaults:
            plans = PackReader(None).packs(vault.source.dialect.pack_table(vault.text))
            if any("" in plan.pack.members for plan in plans):  # No bestiary has that.
                return False
    except dw.InputError:
        return False
    for vault in book.vaults:
        vault.roll(1)
    return bool(book.vaults)


def places_in(value, path=()):
    if not isinstance(value, dict | list):
        return
    for key in value if isinstance(value, dict) else range(len(value)):
        yield path, key
        yield from places_in(value[key], (*path, key))


def changes_of(data):
    """Yield the place of every small change, and a function that makes it in its parent."""
    for path, key in places_in(data):
        yield path, lambda parent, key=key: parent.pop(key)
        for value in VALUES:
            yield path, lambda parent, key=key, value=value: parent.__setitem__(key, value)
        if isinstance(key, str):
            yield path, lambda parent, key=key: parent.update({key.upper(): parent.pop(key)})
            yield path, lambda parent, key=key: parent.update({key.title(): parent[key]})
    for path in dict.fromkeys(path for path, key in places_in(data) if isinstance(key, str)):
        for key in KEYS:
            for value in (1, "."):
                yield path, lambda parent, key=key, value=value: parent.update({key: value})


def changed(data, path, change):
    data = parent = copy.deepcopy(data)
    for key in path:
        parent = parent[key]
    change(parent)
    return copy.deepcopy(data)


def small_files():
    """Each part of the full vault by itself, so that a case is quick to validate."""
    plain = {"name": "Plain", "map": ROOM}
    parts = [{key: value for key, value in FULL.items() if key not in ("legend", "step", "pack")}]
    parts += ({"legend": {glyph: entry}} for glyph, entry in FULL["legend"].items())
    parts += ({"step": [step]} for step in FULL["step"])
    parts += [{"pack": FULL["pack"]}, {"name": "", "map": "", "source": {"dialect": "crawl"}}]
    return [{"format": 1, "vault": [plain | part]} for part in parts]


def test_the_schema_is_sound_and_up_to_date_and_takes_what_ships():
    VALIDATOR.check_schema(SCHEMA)
    assert vault_schema.schema() == SCHEMA, "run ./dev docs"
    for text in (samples.COMMON, *(path.read_text() for path in shipped.VAULTS.glob("*.toml"))):
        VALIDATOR.validate(tomllib.loads(text))


@pytest.mark.parametrize("original", small_files())
def test_they_agree_on_every_small_change_of_a_file(original):
    verdicts = set()
    disputed = []
    writers = random.Random(1)
    for path, change in changes_of(original):
        data = changed(original, path, change)
        text = writers.choice([with_headers, in_braces])(data)
        verdicts.add(is_valid := VALIDATOR.is_valid(data))
        if reader_takes(text) != is_valid:
            disputed.append((is_valid, text))
    assert disputed == []
    assert verdicts == {True, False}


@pytest.mark.parametrize("write_toml", [with_headers, in_braces, tomlkit.dumps])
def test_a_vault_means_the_same_however_its_toml_is_laid_out(write_toml):
    loose = FULL | {"weight": 3.0, "mirror": "Down"}
    loose["legend"] = FULL["legend"] | {"q": FULL["legend"]["q"] | {"terrain": "Lava"}}
    data = {"format": 1, "vault": [loose, FULL | {"name": "Twin"}]}
    VALIDATOR.validate(data)
    book = read_book(write_toml(data).encode())
    [usual] = read_book(with_headers({"format": 1, "vault": [FULL]}).encode()).vaults
    assert book.dialect == "common"
    assert book.problems == ()
    assert [vault.name for vault in book.vaults] == ["Full", "Twin"]
    assert {(vault.rows, vault.facts) for vault in book.vaults} == {(usual.rows, usual.facts)}
    assert book.vaults[0].script == usual.script
    assert type(book.vaults[0].facts.weight) is int


IN_BRACES = """\
format = 1
vault = [  # { a brace in a comment
  { name = "a }", map = '''
#+#
#.#
###''' },
  { name = "b", map = ["#+#", "#.#", "###"], weight = "heavy" },
]
"""


def test_vaults_in_braces_have_their_lines_and_save_byte_for_byte(write):
    book = dw.open_vaults(write("a.vault.toml", IN_BRACES.encode("utf-16")))
    assert [(vault.name, vault.line) for vault in book.vaults] == [("a }", 3), ("b", 7)]
    assert [(each.line, each.vault) for each in dw.check(book.path)] == [(7, "b")]
    assert book.to_bytes() == IN_BRACES.encode("utf-16")


def test_vaults_in_braces_are_edited_after_a_conversion(write, tmp_path):
    path = write("a.vault.toml", IN_BRACES)
    with pytest.raises(dw.InputError, match="read only: convert"):
        dw.open_vaults(path).vaults[0].with_glyph(1, 1, "^")
    dw.convert(path, tmp_path / "b.vault.toml")
    painted = dw.open_vaults(tmp_path / "b.vault.toml").vaults[0].with_glyph(1, 1, "^")
    assert painted.rows == ("#+#", "#^#", "###")


def test_broken_braces_are_refused_with_their_line(write):
    with pytest.raises(dw.InputError, match=r"a\.vault\.toml:7:\d+: not valid TOML"):
        dw.open_vaults(write("a.vault.toml", IN_BRACES.replace('"heavy" }', '"heavy"')))


def test_a_header_with_single_brackets_is_named_as_the_mistake(write):
    path = write("a.vault.toml", "format = 1\n[vault]\nname = 'a'\nmap = '#+#'\n")
    with pytest.raises(dw.InputError, match=r":2: .* each headed \[\[vault\]\]"):
        dw.check(path)
