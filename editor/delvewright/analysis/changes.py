"""Finds the vaults that differ between two versions of a repository."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import unified_diff
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Literal, NamedTuple

from delvewright.core import git
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder, read_bytes
from delvewright.core.geometry import Square
from delvewright.vault.dialects.base import vault_suffixes
from delvewright.vault.excerpts import definition_length
from delvewright.vault.folders import files_below
from delvewright.vault.guide import guide_for
from delvewright.vault.library import open_found, read_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.records import UnknownFormat
from delvewright.vault.rolling.context import RollContext


class VaultChange(NamedTuple):
    old: Vault | None
    new: Vault | None
    helpers: tuple[str, ...] = ()
    """The Lua helpers and defaults of its own that have changed."""

    @property
    def vault(self) -> Vault:
        vault = self.new or self.old
        assert vault
        return vault

    @property
    def change(self) -> Literal["added", "removed", "changed"]:
        return "added" if not self.old else "changed" if self.new else "removed"

    @property
    def squares(self) -> list[Square]:
        """List the squares that are drawn otherwise, in reading order."""
        if not (self.old and self.new):
            return []
        rows = enumerate(zip_longest(self.old.rows, self.new.rows, fillvalue=""))
        pairs = ((row, enumerate(zip_longest(*both, fillvalue=" "))) for row, both in rows)
        return [(column, row) for row, line in pairs for column, (a, b) in line if a != b]

    @property
    def header_lines(self) -> list[str]:
        """List the lines other than rows that have gone or come, each after a - or a +."""
        lines = unified_diff(_header(self.old), _header(self.new), n=0, lineterm="")
        return [line for line in list(lines)[2:] if not line.startswith("@@")]


def _definition(vault: Vault) -> list[str]:
    return [line.rstrip() for line in vault.text[: definition_length(vault)]]


def _header(vault: Vault | None) -> list[str]:
    if not vault:
        return []
    rows = {span.line for span in vault.spans}
    return [line for number, line in enumerate(_definition(vault)) if number not in rows]


def _real(path: Path | None) -> Path:
    return Path(os.path.realpath(path or ""))


@dataclass(frozen=True)
class Comparison:
    """Holds two versions of the vault files. Each context has the books of its own version."""

    span: git.Span
    files: Sequence[git.ChangedFile]
    """Every file of the repository that differs, of any kind."""
    pairs: Sequence[tuple[Book | None, Book | None]]
    """The old and the new version of each vault file that differs, and that was asked for."""
    unchanged: Sequence[Book]
    old_context: RollContext
    new_context: RollContext
    problems: Sequence[Problem] = ()

    @cached_property
    def changes(self) -> list[VaultChange]:
        """List the vaults that differ, or whose helpers do. One that has only moved does not."""
        paired = self._paired_vaults(with_unchanged=self.shared_text_differs)
        changes = (self._change(old, new) for old, new in paired)
        found = [change for change in changes if change]
        return sorted(found, key=lambda each: (str(each.vault.source.path), each.vault.line))

    @cached_property
    def shared_text_differs(self) -> bool:
        old, new = (
            {
                book.source.roll_key
                for book in context.books or ()
                if book.source.dialect.lends_helpers
            }
            for context in (self.old_context, self.new_context)
        )
        return old != new

    def _paired_vaults(self, with_unchanged: bool) -> Iterator[tuple[Vault | None, Vault | None]]:
        olds = (vault for old, _ in self.pairs if old for vault in old.vaults)
        news = (vault for _, new in self.pairs if new for vault in new.vaults)
        yield from _paired(olds, news)
        if with_unchanged:
            yield from ((vault, vault) for book in self.unchanged for vault in book.vaults)

    def _change(self, old: Vault | None, new: Vault | None) -> VaultChange | None:
        raise_if_cancelled()
        if not (old and new):
            return VaultChange(old, new)
        is_same = old.lines == new.lines or _definition(old) == _definition(new)
        if is_same and not self.shared_text_differs:
            return None
        before = guide_for(old, self.old_context).helpers_of(old)
        after = guide_for(new, self.new_context).helpers_of(new)
        helpers = [name for name in {**before, **after} if before.get(name) != after.get(name)]
        if not is_same:  # A helper that it has only begun or ceased to use has not changed.
            helpers = [name for name in helpers if name in before and name in after]
        return VaultChange(old, new, tuple(helpers)) if helpers or not is_same else None

    def parents_affected(self) -> list[VaultChange]:
        """List the unchanged vaults that may take one of the changed ones as a subvault."""
        changed = {change.new for change in self.changes}
        children = [vault for change in self.changes for vault in change[:2] if vault]
        if not children:
            return []
        found = []
        for old, new in self._paired_vaults(with_unchanged=True):
            if new and new not in changed and "subvault" in new.source.text.lower():
                guide = guide_for(new, self.new_context)
                if any(
                    guide.may_hold(new, each) for each in children if each.dialect == new.dialect
                ):
                    found.append(VaultChange(old, new))
        return found


def _paired(
    olds: Iterable[Vault], news: Iterable[Vault]
) -> Iterator[tuple[Vault | None, Vault | None]]:
    """Pair each vault with its other version: by its text, or else its name, or else its map."""
    unpaired_old = list(olds)
    unpaired_new = list(news)
    likenesses: list[Callable[[Vault], Hashable]] = [
        lambda vault: (vault.source.path, vault.lines),
        lambda vault: (vault.name, *_definition(vault)),
        lambda vault: (vault.source.path, vault.name),
        lambda vault: (vault.dialect, vault.name),
        lambda vault: (vault.source.path, vault.rows) if vault.width else object(),
    ]
    for likeness in likenesses:
        alike: defaultdict[Hashable, list[Vault]] = defaultdict(list)
        for old in unpaired_old:
            alike[likeness(old)].append(old)
        waiting, unpaired_new = unpaired_new, []
        for new in waiting:
            if found := alike.get(likeness(new)):
                yield found.pop(0), new
            else:
                unpaired_new.append(new)
        unpaired_old = [old for group in alike.values() for old in group]
    yield from ((old, None) for old in unpaired_old)
    yield from ((None, new) for new in unpaired_new)


def compare_files(
    revision: str,
    paths: Sequence[Path],
    context: RollContext,
    dialect: str | None,
    encoding: str | None,
) -> Comparison:
    """Compare saved files. Unchanged ones are opened too, if they may share Lua or subvaults."""
    comparison = compare(revision, paths, context, dialect, encoding)
    changed = {file.path for file in comparison.files}
    for path in paths:
        if not (os.path.lexists(path) or any(f.is_relative_to(_real(path)) for f in changed)):
            raise InputError("no such file or folder, in either version", path)
    books = (*(comparison.old_context.books or ()), *(comparison.new_context.books or ()))
    lenders = {
        suffix
        for each in books
        if each.source.dialect.lends_helpers
        for suffix in each.source.dialect.suffixes
    }
    if not lenders:
        return comparison
    files = (
        file for path in filter(is_folder, paths) for file in files_below(path, tuple(lenders))
    )
    opened = []
    for file in (*files, *filter(Path.is_file, paths)):
        with suppress(InputError):  # It has not changed, or the comparison will say so.
            opened.append(open_found(file, dialect, encoding))
    return compare(revision, paths, replace(context, books=tuple(opened)), dialect, encoding)


def compare(
    revision: str,
    paths: Sequence[Path],
    context: RollContext,
    dialect: str | None = None,
    encoding: str | None = None,
    unsaved: Sequence[Book] = (),
) -> Comparison:
    """Compare the vault files below some paths with a revision. Raises InputError.

    The context's books are the present files. Those that are `unsaved` stand for what is on disk.
    """
    folders = {path if is_folder(path) else path.parent: path for path in paths}
    roots = set(map(git.root_of, folders.values()))
    if len(roots) > 1:
        raise InputError("the paths lie in different git repositories: compare one at a time")
    span = git.span_of(revision, roots.pop())
    files = git.changed_files(span)
    present = {_real(book.path): book for book in context.books or ()}
    if span.new is None:
        edited = {_real(book.path) for book in unsaved} - {file.path for file in files}
        files += (git.ChangedFile(at, at) for at in sorted(edited) if at.is_relative_to(span.root))
    reader = _Reader(span, present, dialect, encoding)
    wanted = list(map(_real, paths))
    versions = {}
    for file in files:
        if file.path in present or file.path.name.lower().endswith(vault_suffixes()):
            versions[file.path] = reader.both_versions(file, file.path in wanted)
    unchanged = [book for path, book in present.items() if path not in versions]

    def is_wanted(path: Path | None) -> bool:
        return any(_real(path).is_relative_to(each) for each in wanted)

    def context_of(side: int) -> RollContext:
        books = filter(None, (pair[side] for pair in versions.values()))
        return replace(context, books=(*books, *unchanged))

    return Comparison(
        span,
        files,
        [pair for path, pair in versions.items() if is_wanted(path) and any(pair)],
        [book for book in unchanged if is_wanted(book.path)],
        context_of(0),
        context_of(1),
        [problem for problem in reader.problems if is_wanted(Path(problem.path or ""))],
    )


class _Reader:
    """Reads the versions of files. Both get the present path, so that they find the same game."""

    def __init__(
        self, span: git.Span, present: dict[Path, Book], dialect: str | None, encoding: str | None
    ) -> None:
        self._span = span
        self._present = present
        self._dialect = dialect
        self._encoding = encoding
        self.problems: list[Problem] = []

    def both_versions(
        self, file: git.ChangedFile, is_named: bool
    ) -> tuple[Book | None, Book | None]:
        raise_if_cancelled()
        root, old, new = self._span
        opened = self._present.get(file.path)
        path = opened.path if opened and opened.path else _as_shown(file.path)
        dialect = opened.source.dialect.full_name if opened else self._dialect

        def read(data: bytes | None) -> Book | None:
            if data is None:
                return None
            book = read_book(data, path, dialect, self._encoding)
            is_vaults = opened or is_named or book.source.dialect.is_worth_finding
            return book if is_vaults else None

        try:
            before = read(git.contents(root, old, file.old_path) if file.old_path else None)
            if new:
                return before, read(git.contents(root, new, file.path))
            return before, opened or read(read_bytes(file.path) if file.exists else None)
        except UnknownFormat:
            return None, None if new else opened
        except InputError as error:
            self.problems += error.problems
            return None, None if new else opened


def _as_shown(path: Path) -> Path:
    here = _real(Path())
    return path.relative_to(here) if path.is_relative_to(here) else path
