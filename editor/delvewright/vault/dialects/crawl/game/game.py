"""Finds a copy of Crawl, and joins what is read of it."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path

from delvewright.core import limits
from delvewright.core.disk_cache import cached, digest
from delvewright.core.errors import InputError
from delvewright.core.files import MAX_FILE_BYTES, Stamp, stamp_of
from delvewright.vault.dialects.crawl import syntax
from delvewright.vault.dialects.crawl.game import checkout, des_index, install, versions
from delvewright.vault.dialects.crawl.game.catalogue import Catalogue
from delvewright.vault.dialects.crawl.game.des_index import DesFile
from delvewright.vault.dialects.crawl.lua.chunks import Prelude
from delvewright.vault.dialects.crawl.lua.process import LuaSetup
from delvewright.vault.dialects.crawl.places import RECENT, Branch, Branches
from delvewright.vault.dialects.crawl.specs.reading import Kind
from delvewright.vault.dialects.crawl.specs.values import without_comments
from delvewright.vault.games.game import Game, UnreadableGameFile, files_in, read_once, text_of
from delvewright.vault.library import open_vaults
from delvewright.vault.model import Book

Stamps = tuple[tuple[Path, Stamp | None], ...]
_ROOTS = ("", "source", "crawl-ref/source")
_FIRST_LIBRARIES = [
    f"dlua/{name}.lua" for name in ("util", "iter", "tags", "init", "dungeon", "luamark")
]
"""The game loads these by itself. Any other has to be required by one of them, or by a map."""
_DEFINED = re.compile(
    r"""^(?:function +([\w.]+)|([A-Za-z_][\w.]*) *=(?!=))|(?:namespace|defclass) *\( *["'](\w+)""",
    re.MULTILINE,
)
_TABLES = ["dgn", "you", "crawl", "feat", "mons", "items", "file", "los", "debug", "view"]
_TABLES += ["colour", "wiz", "travel", "spells"]
"""The tables in which the game's program gives functions to Lua."""


def game_at(folder: Path) -> "CrawlGame | None":
    roots = [folder / below for below in _ROOTS]
    if folder.name.startswith("crawl") and folder.parent.name in ("games", "bin"):
        roots.append(folder.parents[1] / "share" / "crawl")  # The user has named the program.
    for root in roots:
        if stamp_of(root / "dat" / "dlua" / "dungeon.lua"):
            reader = checkout if checkout.is_checkout(root) else install
            libraries = files_in(root / "dat" / "dlua", ".lua")
            maps = files_in(root / "dat" / "des", ".des")
            limits.GAME_FILES.check(len(libraries) + len(maps), root)
            stamps = [_stamps(paths) for paths in (reader.source_files(root), libraries, maps)]
            _check_sizes(root, stamps)
            if _game(root, *stamps).failures:  # A new owner of a file leaves its stamp alone.
                _game.cache_clear()
            return _game(root, *stamps)
    return None


def _stamps(paths: list[Path]) -> Stamps:
    return tuple((path, stamp_of(path)) for path in paths)


def _check_sizes(root: Path, groups: Sequence[Stamps]) -> None:
    """Refuse what is too large to read, since a file that is left out would make names wrong."""
    program = install.program_of(root)
    sizes = {path: stamp.size for path, stamp in chain(*groups) if stamp and path != program}
    for path, size in sizes.items():
        if size > MAX_FILE_BYTES:
            raise InputError(limits.FILE_MEGABYTES.exceeded(), path)
    limits.GAME_MEGABYTES.check(math.ceil(sum(sizes.values()) / 2**20), root)


@lru_cache(maxsize=4)
def _game(root: Path, sources: Stamps, libraries: Stamps, maps: Stamps) -> "CrawlGame":
    """Return the same object for as long as none of the game's files changes."""
    return CrawlGame(root, sources, libraries, maps)


@lru_cache(maxsize=4)
def _catalogue(root: Path, sources: Stamps) -> Catalogue:
    reader = checkout if checkout.is_checkout(root) else install
    inputs = digest([versions.OWN_CODE, sources])
    plain = cached(["catalogue", root], inputs, lambda: vars(reader.read_catalogue(root)))
    return Catalogue.from_plain(plain)


@lru_cache(maxsize=1024)
def _book(path: Path, stamp: Stamp | None) -> Book:
    try:
        return open_vaults(path, "crawl")
    except InputError as error:
        raise UnreadableGameFile(*error.problems) from None


class CrawlGame(Game):
    """Holds a checkout or an install as it was at one moment. Each part is read when needed."""

    def __init__(self, root: Path, sources: Stamps, libraries: Stamps, maps: Stamps) -> None:
        super().__init__(root)
        self.title = "Crawl of no known release"
        with suppress(UnreadableGameFile):
            if release := versions.release_of(root):
                self.title = f"Crawl {release}"
        self.is_checkout = checkout.is_checkout(root)
        self._sources = sources
        self._libraries = libraries
        self._maps = maps

    @read_once
    def catalogue(self) -> Catalogue:
        return _catalogue(self.root, self._sources)

    @read_once
    def des_files(self) -> dict[str, DesFile]:
        """Return its own `.des` files, by their real paths."""
        return {os.path.realpath(each[0]): des_index.des_file(*each) for each in self._maps}

    @cached_property
    def digest(self) -> str:
        """Return a name that changes with all that is read of it, except for its `.des` files."""
        lexer = sorted(self.header_words)
        return digest([self.root, self.title, self._sources, self._libraries, lexer])

    def books_except(self, real_paths: set[str]) -> Iterator[Book]:
        for path, stamp in self._maps:
            if os.path.realpath(path) not in real_paths:
                yield _book(path, stamp)

    @cached_property
    def branches(self) -> Branches:
        if self.is_checkout:
            return Branches(self.catalogue.branches) or RECENT
        # An install has no table of branches, but its own vaults name those that ours lacks.
        known = {branch.code: branch for branch in self.catalogue.branches}
        for file in self.des_files.values():
            for code in file.used.get(Kind.BRANCH, ()):
                if self.mentions(code.lower()) or not self.catalogue.words:
                    known.setdefault(code, Branch(code, code))
        return Branches(known.values())

    def mentions(self, text: str) -> bool:
        """Return whether its loader or its program holds exactly this piece of text."""
        return f"\n{text}\n" in self.catalogue.words

    @read_once
    def library_texts(self) -> dict[str, str]:
        data = self.root / "dat"
        return {path.relative_to(data).as_posix(): text_of(path) for path, _ in self._libraries}

    @cached_property
    def header_words(self) -> frozenset[str]:
        """Return the words that may begin a directive. A checkout may be of a fork, with more."""
        lexer = text_of(self.root / "util" / "levcomp.lpp")
        words = re.findall(r"^([A-Z]+|default-depth):", lexer, re.MULTILINE)
        return frozenset(words or syntax.WORDS - syntax.OLD_WORDS)

    @cached_property
    def flag_tags(self) -> frozenset[str]:
        """Return the tags that only say how a map is placed, so that no map is chosen by them."""
        library = self.library_texts.get("dlua/mapinit.lua", "")
        lists = re.findall(r'register_flags\("(.*)"', library)
        return frozenset(" ".join(lists).split())

    @cached_property
    def extensions(self) -> list[Prelude]:
        """Return a prelude for each library that adds to another's table, and so is not missed."""
        members: defaultdict[str, set[str]] = defaultdict(set)
        for name, library in self._definers.items():
            if "." in name and name.partition(".")[0] not in _TABLES:
                members[library].update((name, f".{name.rpartition('.')[2]}"))
        return [
            Prelude(library, f'crawl_require("{library}")', frozenset(names))
            for library, names in members.items()
        ]

    @cached_property
    def _loaded(self) -> list[str]:
        """List the libraries that the game has loaded by the time that it builds a level."""
        required = [name for file in self.des_files.values() for name in file.required]
        return self._loaded_with([*_FIRST_LIBRARIES, *required])

    @cached_property
    def _definers(self) -> dict[str, str]:
        definers: dict[str, str] = {}
        for library in self._loaded:
            for found in _DEFINED.findall(self.library_texts[library]):
                definers.setdefault("".join(found), library)
        return definers

    @cached_property
    def lua(self) -> LuaSetup:
        texts = self.library_texts
        first_loaders: dict[str, str] = {}
        for first in _FIRST_LIBRARIES:
            first_loaders = dict.fromkeys(self._loaded_with([first]), first) | first_loaders
        functions = self.catalogue.functions or self._functions_in_use()
        version = versions.lua_version(texts["dlua/dungeon.lua"])
        return LuaSetup.of(version, self.branches, texts, self._definers, first_loaders, functions)

    def _loaded_with(self, libraries: list[str]) -> list[str]:
        """List these libraries, and all that they require."""
        waiting = list(libraries)
        loaded: list[str] = []
        for name in waiting:
            if name in self.library_texts and name not in loaded:
                loaded.append(name)
                waiting += des_index.libraries_required(self.library_texts[name])
        return loaded

    def _functions_in_use(self) -> list[str]:
        """List what an install's own Lua calls and does not define, which its program must have."""
        called = {name for file in self.des_files.values() for name in file.called}
        for library in self._loaded:
            called |= des_index.functions_called(without_comments(self.library_texts[library]))
        preludes = (file.prelude for file in self.des_files.values())
        lua = "\n".join([*self.library_texts.values(), *preludes])
        own = set(re.findall(r"(?:function|local) +([\w.]+)", lua)) | self._definers.keys()
        words = self.catalogue.words
        functions = set()
        for name in called - own:
            table, _, member = name.rpartition(".")
            full_name = name if table in _TABLES else f"dgn.{member}"
            is_in_program = f"{member.lower()}\n" in words or not words
            if table in (*_TABLES, "", "e", "_G") and is_in_program and full_name not in own:
                functions.add(full_name)
        return sorted(functions)
