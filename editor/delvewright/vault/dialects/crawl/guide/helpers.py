"""Finds the Lua helpers that a map reaches, and what it and they name, without running any.

A run takes one arm of each `if`. A search has to see them all, so this reads the text.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from delvewright.vault.dialects.crawl.lua.chunks import marker_code
from delvewright.vault.dialects.crawl.specs.values import without_comments
from delvewright.vault.dialects.crawl.syntax import Directive, Lua, own_tokens
from delvewright.vault.guide import Mention, Topic

TOPIC_OF_WORD = {
    "TAGS": Topic.TAG,
    "MONS": Topic.MONSTER,
    "KMONS": Topic.MONSTER,
    "ITEM": Topic.ITEM,
    "KITEM": Topic.ITEM,
    "KFEAT": Topic.FEATURE,
    "SUBVAULT": Topic.SUBVAULT,
}
_WORD_OF_CALL = {
    **{word.lower(): word for word in TOPIC_OF_WORD},
    **dict.fromkeys(("create_monster", "monster_spec", "set_random_mon_list"), "MONS"),
    **dict.fromkeys(("create_item", "item_spec", "delayed_decay"), "ITEM"),
}
_DEFINITION = re.compile(
    r"^[ \t]*function +([\w.]+)|^(?:local +)?(?:function +([\w.]+)|([A-Za-z_][\w.]*) *=(?!=))",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\[\[.*?\]\])"""
    r"|(?P<name>[A-Za-z_][\w.]*)(?P<call>\s*\()?|(?P<open>\()|(?P<close>\))",
    re.DOTALL,
)
_GLYPHS = re.compile(r"\s*(?:\S.*?)?[=:]")
_GLYPHS_IN_LUA = re.compile(r"\s*(?:\S*\s*=|\S*\s+:|\S{0,3}:(?=\s))")
"""Lua may put a value together from parts, of which only the first has the glyphs."""
_CALLBACK = re.compile(r"\w+[._][\w.]+")
"""A trigger names its function in a text."""
_WEIGHT = re.compile(r"(?<!\S)(?:w|weight):\S*")


class Helper(NamedTuple):
    name: str
    path: str
    line: int
    text: str


class Reading(NamedTuple):
    """Holds what one map or one helper says."""

    values: tuple[tuple[str, str], ...]
    """Each directive's word, with a text that it is given."""
    loose: tuple[str, ...]
    """The texts that are given to no directive at once."""
    computed: frozenset[str]
    """The words that are given a variable or a function's result."""
    names: frozenset[str]


@lru_cache(maxsize=1024)
def helpers_in(path: str, lua: str) -> dict[str, Helper]:
    """Cut Lua at its outermost definitions. Its lines are those of its file."""
    code = without_comments(lua)
    starts = list(_DEFINITION.finditer(code))
    helpers = {}
    line = 1
    bounds = pairwise([*(found.start() for found in starts), len(code)])
    counted = 0
    for found, (start, end) in zip(starts, bounds, strict=True):
        line += code.count("\n", counted, start)
        counted = start
        name = found[1] or found[2] or found[3]
        helpers[name] = Helper(name, path, line, code[start:end].strip())
    return helpers


@lru_cache(maxsize=16_384)
def read_lua(code: str) -> Reading:
    values = []
    loose = []
    computed = set()
    names: set[str] = set()
    calls: list[str] = []
    for token in _TOKEN.finditer(code):
        word = next(filter(None, reversed(calls)), "")
        if token["text"]:
            text = token["text"].strip("\"'[]").replace("\\\n", " ")
            if word:
                values.append((word, text))
            else:
                loose.append(text)
                if _CALLBACK.fullmatch(text):
                    names.add(text)
        elif name := token["name"]:
            names.update((name, name.removeprefix("e.").removeprefix("_G.")))
            computed.add(word)
            if token["call"]:
                calls.append(_WORD_OF_CALL.get(name.rpartition(".")[2], ""))
        elif token["open"]:
            calls.append("")
        elif calls:
            calls.pop()
    return Reading(tuple(values), tuple(loose), frozenset(computed - {""}), frozenset(names))


@lru_cache(maxsize=16_384)
def read_map(lines: tuple[str, ...]) -> Reading:
    tokens = own_tokens(lines)
    directives = [token for token in tokens if isinstance(token, Directive)]
    code = [token.text for token in tokens if isinstance(token, Lua)]
    lua = read_lua(
        without_comments("\n".join([*code, *filter(None, map(marker_code, directives))]))
    )
    written = (
        (word, _GLYPHS.sub("=", value, count=1) if _has_glyphs(word) else value)
        for word, value, _ in directives
        if word in TOPIC_OF_WORD
    )
    return lua._replace(values=(*written, *lua.values))


def reached_from(reading: Reading, helpers: Mapping[str, Helper]) -> list[Helper]:
    """List the helpers that a map names, and those that they name in turn."""
    reached: dict[str, Helper] = {}
    waiting = sorted(reading.names)
    for name in waiting:
        if name not in reached and (helper := helpers.get(name)):
            reached[name] = helper
            waiting += sorted(read_lua(helper.text).names)
    return list(reached.values())


shared_mention = lru_cache(maxsize=65_536)(Mention)
"""Returns one object for equal mentions, since the maps of a game repeat most of theirs."""


def mentions_of(own: Reading, helpers: Iterable[Helper]) -> list[Mention]:
    """List what a map and its helpers name. A loose text counts for each word that is computed."""
    readings = {"": own, **{helper.name: read_lua(helper.text) for helper in helpers}}
    computed = frozenset(word for reading in readings.values() for word in reading.computed)
    found: dict[tuple[Topic, str], Mention] = {}
    for helper, reading in readings.items():
        for topic, text, _ in _things_in(reading, computed):
            found.setdefault((topic, text), shared_mention(topic, text, helper))
    return list(found.values())


@lru_cache(maxsize=16_384)
def _things_in(reading: Reading, computed: frozenset[str]) -> list[Mention]:
    loose = ((word, text) for word in sorted(computed) for text in reading.loose)
    things = (thing for word, text in (*reading.values, *loose) for thing in _things(word, text))
    return [shared_mention(*thing) for thing in dict.fromkeys(things)]


def _has_glyphs(word: str) -> bool:
    return word.startswith("K") or word == "SUBVAULT"


def _things(word: str, value: str) -> Iterator[tuple[Topic, str]]:
    topic = TOPIC_OF_WORD[word]
    if _has_glyphs(word) and (glyphs := _GLYPHS_IN_LUA.match(value)):
        value = value[glyphs.end() :]
    for choice in value.split() if topic is Topic.TAG else re.split("[/,]", value):
        name, _, equipment = _WEIGHT.sub("", choice).partition(";")
        if topic is Topic.SUBVAULT:
            name = name.partition(":")[0]
        parts = [(topic, name), *((Topic.ITEM, item) for item in re.split("[.|]", equipment))]
        yield from ((kind, " ".join(text.split())) for kind, text in parts if text.strip())
