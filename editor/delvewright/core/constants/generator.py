"""Describes a user's own generator without running it: what it is, and what it can be told."""

import ast
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.files import Stamp, expand_home, is_same_path, path_from, read_bytes, stamp_of
from delvewright.core.pickling import SafeToPickle

GENERATOR = "generator"
"""The key by which a sheet or a constants file names one."""
GIVEN_ARGUMENTS = ("seed", "width", "height")
_FUNCTION = re.compile(r"(.+\.py)\s*:\s*(\w+)", re.IGNORECASE)
_MOST_SOURCES = 50


class _Source(NamedTuple):
    signatures: dict[str, dict[str, object] | None]
    """The defaults of each function's parameters. None if it takes any."""
    imports: tuple[str, ...]


@dataclass(frozen=True)
class Generator(SafeToPickle):
    text: str
    """`FILE.py:FUNCTION`, or a command with its arguments."""
    folder: Path
    """Where it runs, and where the files that it names lie."""
    is_trusted: bool = False
    """Whether the user has said that it may run. Being named in a file is not enough."""
    version: tuple[Stamp | None, ...] = ()
    """The stamps of its sources, so that a floor made before an edit is not taken from a cache."""

    @classmethod
    def named(cls, text: str, folder: Path, is_trusted: bool = False) -> "Generator":
        """Raise InputError if the text names neither a function nor a command."""
        generator = cls(text.strip(), Path(os.path.realpath(folder)), is_trusted)
        if not generator.text.isprintable() or not (generator.function or generator.command):
            raise InputError(f"a generator is FILE.py:FUNCTION, or a command, not {text[:60]!r}")
        if not generator.function and generator.command[0].lower().endswith(".py"):
            advice = f"{generator.command[0]}:FUNCTION, or python {generator.command[0]}"
            raise InputError(f"a Python generator is written as {advice}")
        return generator

    def __str__(self) -> str:
        return self.text

    @property
    def identity(self) -> tuple[str, Path]:
        return self.text, self.folder

    @cached_property
    def function(self) -> tuple[Path, str] | None:
        """Return its file and its name, if it is a Python function."""
        found = _FUNCTION.fullmatch(self.text)
        return (self.folder / expand_home(found[1]), found[2]) if found else None

    @cached_property
    def command(self) -> list[str]:
        """Split the text at spaces, but not in quotes. A backslash is a part of a path."""
        words = shlex.shlex(self.text, posix=True)
        words.whitespace_split = True
        words.escape = words.commenters = ""
        try:
            return list(words)
        except ValueError:
            return []

    @property
    def parameters(self) -> dict[str, object] | None:
        """Return the defaults of its own constants. None if its source does not tell them."""
        if not self.function:
            return None
        path, name = self.function
        return _read(path, stamp_of(path)).signatures.get(name)

    @property
    def sources(self) -> list[Path]:
        """Return a function's file and those beside it that it imports, or a command's files."""
        if not self.function:
            return [path for word in self.command if os.path.isfile(path := self.folder / word)]  # noqa: PTH113
        found = [self.function[0]]
        for path in found:
            for module in _read(path, stamp_of(path)).imports:
                stem = found[0].parent / module.replace(".", "/")
                files = filter(stamp_of, (stem.with_suffix(".py"), stem / "__init__.py"))
                found += [file for file in files if file not in found][: _MOST_SOURCES - len(found)]
        return found

    def text_from(self, folder: Path) -> str:
        """Return the text by which a file in another folder names it."""
        if is_same_path(folder, self.folder):
            return self.text
        if self.function:
            return f"{path_from(folder, self.function[0])}:{self.function[1]}"
        words = []
        for word in self.command:
            if self.folder / word in self.sources:
                word = path_from(folder, self.folder / word)
                word = word if "/" in word else f"./{word}"
            words.append(f'"{word}"' if " " in word else word)
        return " ".join(words)

    def as_it_is_now(self) -> "Generator":
        return replace(self, version=tuple(map(stamp_of, self.sources)))

    def trusted(self) -> "Generator":
        return replace(self, is_trusted=True).as_it_is_now()


@lru_cache(maxsize=2 * _MOST_SOURCES)
def _read(path: Path, _: Stamp | None) -> _Source:
    """Parse a Python file. What is wrong with one is told when it is run."""
    try:
        tree = ast.parse(read_bytes(path))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return _Source({}, ())
    functions = (node for node in tree.body if isinstance(node, ast.FunctionDef))
    signatures = {function.name: _defaults(function.args) for function in functions}
    return _Source(signatures, tuple(_imports(tree)))


def _defaults(arguments: ast.arguments) -> dict[str, object] | None:
    """Return each parameter's default, or None for one that has none or computes it."""
    if arguments.kwarg:
        return None
    ordinary = [*arguments.posonlyargs, *arguments.args]
    written = [*[None] * (len(ordinary) - len(arguments.defaults)), *arguments.defaults]
    defaults: dict[str, object] = {}
    pairs = zip((*ordinary, *arguments.kwonlyargs), (*written, *arguments.kw_defaults), strict=True)
    for parameter, default in pairs:
        if parameter.arg not in GIVEN_ARGUMENTS:
            defaults[parameter.arg] = None
            with suppress(ValueError, TypeError):
                defaults[parameter.arg] = default and ast.literal_eval(default)
    return defaults


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*")


def given_generator(text: str | None) -> Generator | None:
    """Return a generator that the user has named, and so wants to run. Raises InputError."""
    return None if text is None else Generator.named(text, Path()).trusted()
