"""Lints files of every kind, on every core."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.input_files import KIND_OF_SUFFIX, FileKind, kind_of
from delvewright.analysis.pack_checks import check_book_packs, check_sheet
from delvewright.analysis.projects import may_be_sheet
from delvewright.analysis.runners.processes import ProcessRunner, Progress
from delvewright.core.backups import WrittenFile, write_file
from delvewright.core.constants import file as constants_file
from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.files import is_folder, read_bytes, write_atomically
from delvewright.core.text import chomp, decode, split_lines
from delvewright.dungeon.bestiary import load_bestiary
from delvewright.dungeon.sheet.reader import looks_like_sheet
from delvewright.vault.dialects.base import vault_suffixes
from delvewright.vault.folders import files_below
from delvewright.vault.foreign import foreign_files
from delvewright.vault.library import caveats_of, open_found, open_vaults
from delvewright.vault.lint.findings import Finding, Unchecked, joined_repairs
from delvewright.vault.lint.linter import ALL_RULES, DEFAULT_ROLLS, check_book
from delvewright.vault.lint.rule import rule_names
from delvewright.vault.model import Book
from delvewright.vault.records import UnknownFormat
from delvewright.vault.rolling.context import RollContext, check_branch
from delvewright.vault.rolling.roller import roll_vault

_WORTH_A_POOL = 150_000
"""Bytes. Less is checked before the workers would have started."""
_MOST_PASSES = 4
_FILES_AT_ONCE = 24
_NO_KIND_THAT_IS_READ = "it is of no kind that is read"


@dataclass(frozen=True)
class CheckOptions:
    rolls: int = DEFAULT_ROLLS
    disabled: frozenset[str] = frozenset()
    dialect: str | None = None
    fix: bool = False
    context: RollContext = field(default_factory=RollContext)
    encoding: str | None = None
    sheets: tuple[Path, ...] = ()
    """The other files of the check that may name a vault file, and so give it its bestiary."""


class InputFile(NamedTuple):
    path: Path
    named: bool
    """A file that was only found in a folder may be none of ours."""


class FileReport(NamedTuple):
    findings: Sequence[Finding] = ()
    errors: Sequence[Problem] = ()
    """Why the file could not be checked at all."""
    repaired: Sequence[Finding] = ()
    vaults: int = 0
    checked: bool = True
    """False if no rule looked at it."""
    notes: Sequence[Problem] = ()
    """How it was read, or why no rule applies. These are not findings."""
    is_skipped: bool = False
    """Whether it was found in a folder, and is of no kind that is read."""
    unchecked: Sequence[Unchecked] = ()
    backup: Path | None = None
    """Where the file is kept as it was before its repair."""


_SKIPPED = FileReport(checked=False, is_skipped=True)


class FindingList(list[Finding]):
    """Holds the findings of a check, and says what it mended and what it left unchecked."""

    def __init__(self, files: Sequence[InputFile], reports: Sequence[FileReport]) -> None:
        super().__init__()
        first_report_of: dict[Finding, FileReport] = {}
        for report in reports:
            for finding in report.findings:
                # A sheet finds the faults of the files that it names, which may be checked too.
                same = replace(finding, path=os.path.realpath(finding.path or ""))
                if first_report_of.setdefault(same, report) is report:
                    self.append(replace(finding, path=str(finding.path)))
        pairs = [(file.path, report) for file, report in zip(files, reports, strict=True)]
        self.files = [WrittenFile(path, each.backup) for path, each in pairs if each.repaired]
        left = (each for report in reports for each in report.unchecked)
        self.unchecked = [replace(each, path=str(each.path)) for each in left]
        for path, report in pairs:
            if not (report.checked or report.unchecked):
                reason = report.errors[0].message if report.errors else _NO_KIND_THAT_IS_READ
                self.unchecked.append(Unchecked(str(path), None, ALL_RULES, reason))


def known_rules(names: Iterable[str], argument: str) -> frozenset[str]:
    """Return the names as a set. Raises InputError, placed at `argument`, if one is no rule's."""
    if not (chosen := frozenset(names)):
        return chosen  # Listing the rules would load those of every game.
    rules = rule_names()
    if unknown := sorted(chosen.difference(rules)):
        guess = did_you_mean(unknown[0], rules) or f"; the rules are {', '.join(rules)}"
        raise InputError(f"no rule is called {unknown[0]!r}{guess}", argument)
    return chosen


def list_files(*paths: Path) -> list[InputFile]:
    """List the files that are named, and those in the folders that are named, each once."""
    suffixes = (*vault_suffixes(), *KIND_OF_SUFFIX)
    files: list[InputFile] = []
    for path in paths:
        if not is_folder(path):
            files.append(InputFile(path, named=True))
        elif found := [InputFile(file, named=False) for file in files_below(path, suffixes)]:
            files += found
        else:
            nothing = Problem(f"holds nothing to check ({', '.join(suffixes)})", path)
            raise InputError(*foreign_files(path), nothing)
    distinct: dict[str, InputFile] = {}
    for file in files:
        real_path = os.path.realpath(file.path)
        if file.named or real_path not in distinct:
            distinct[real_path] = file
    return list(distinct.values())


def failures(paths: Iterable[Path], reports: Sequence[FileReport]) -> list[Problem]:
    """List why files could not be checked, or else that there was nothing to check."""
    if all(report.is_skipped for report in reports):
        cause = "holds nothing to check: no vault file, sheet, bestiary or constants file"
        return [each for path in paths for each in (*foreign_files(path), Problem(cause, path))]
    return [problem for report in reports for problem in report.errors]


def check_files(
    files: Sequence[InputFile], options: CheckOptions, jobs: int, progress: Progress
) -> list[FileReport]:
    """Check files that may use each other's Lua and maps. Return their reports, in order."""
    context = options.context
    library = context.books or ()
    check_branch(context.branch, chain(library, readable_books(files, options)))
    if len(files) > 1:
        books = readable_books(files, options)
        lenders = (book for book in books if book.source.dialect.lends_helpers)
        options = replace(options, context=replace(context, books=(*lenders, *library)))
    options = replace(options, sheets=tuple(filter(may_be_sheet, (file.path for file in files))))
    sizes = {file: _size(file.path) for file in files}
    largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
    bytes_done = [0, *accumulate(sizes[file] for file in largest_first)]
    jobs = min(jobs, len(sizes)) if bytes_done[-1] > _WORTH_A_POOL else 1
    checked = ProcessRunner(jobs, workers_only=jobs > 1).map(
        partial(check_file, options=options),
        largest_first,
        lambda share: progress(bytes_done[round(share * len(sizes))] / bytes_done[-1]),
    )
    reports = dict(zip(largest_first, checked, strict=True))
    return [reports[file] for file in sizes]


def find_flagged(
    paths: Sequence[Path],
    dialect: str | None,
    context: RollContext,
    encoding: str | None = None,
) -> Iterator[tuple[float, set[tuple[Path, str]], list[Problem]]]:
    """Check files a few at a time, in other processes only, so that typing never waits.

    Yield the share that is done, the path and name of each vault that has findings, and why any
    file could not be checked.
    """
    context = RollContext(context.books, run_lua=context.run_lua, game=context.game)
    work = partial(
        check_file, options=CheckOptions(dialect=dialect, context=context, encoding=encoding)
    )
    for start in range(0, len(paths), _FILES_AT_ONCE):
        files = [InputFile(path, named=True) for path in paths[start : start + _FILES_AT_ONCE]]
        reports = ProcessRunner(workers_only=True).map(work, files, lambda _: None)
        findings = (finding for report in reports for finding in report.findings)
        flagged = {(Path(each.path), each.vault) for each in findings if each.path and each.vault}
        errors = [problem for report in reports for problem in report.errors]
        yield (start + len(files)) / len(paths), flagged, errors


def readable_books(files: Sequence[InputFile], options: CheckOptions) -> Iterator[Book]:
    for file in files:
        with suppress(InputError):  # Checking the file will say why it cannot be read.
            yield open_vaults(file.path, options.dialect, options.encoding)


def _size(path: Path) -> int:
    try:
        return max(1, path.stat().st_size)
    except (OSError, ValueError):
        return 1


def check_file(file: InputFile, options: CheckOptions) -> FileReport:
    """Check one file, and repair it if the options say so."""
    repaired: list[Finding] = []
    backup = None
    try:
        report = _check_once(file, options)
        for _ in range(_MOST_PASSES):  # One repair can uncover the need of another.
            if not (options.fix and any(finding.repair for finding in report.findings)):
                break
            repairable, mended = _mended(file.path, report.findings, options.encoding)
            if repaired:  # The user's own version has been kept already.
                write_atomically(file.path, mended)
            else:
                backup = write_file(file.path, mended).backup
            repaired += repairable
            report = _check_once(file, options)
    except InputError as error:
        is_skipped = isinstance(error, UnknownFormat) and not (file.named or repaired)
        report = _SKIPPED if is_skipped else FileReport(errors=error.problems, checked=False)
    findings = [finding for finding in report.findings if finding.rule not in options.disabled]
    return report._replace(findings=findings, repaired=repaired, backup=backup)


def _check_once(file: InputFile, options: CheckOptions) -> FileReport:
    kind = kind_of(file.path, options.encoding)
    if kind is FileKind.VAULTS or (options.dialect and file.named):
        open_book = open_vaults if file.named else open_found
        return _check_vaults(open_book(file.path, options.dialect, options.encoding), options)
    if kind is FileKind.BESTIARY:
        return FileReport(_check_bestiary(file.path, options.encoding))
    lines = split_lines(decode(read_bytes(file.path), file.path, options.encoding)[0])
    if kind is FileKind.CONSTANTS:
        problems = constants_file.parse(lines, file.path).problems
        return FileReport([Finding.of(problem, None) for problem in problems])
    if file.named or looks_like_sheet(lines):
        run_lua = options.context.run_lua
        findings, unchecked = check_sheet(file.path, options.rolls, run_lua, options.encoding)
        return FileReport(findings, notes=unchecked)
    return _SKIPPED


def _check_vaults(book: Book, options: CheckOptions) -> FileReport:
    dialect = book.source.dialect
    verdict = check_book(book, options.rolls, options.disabled, options.context, uses_cache=True)
    findings = list(verdict)
    if dialect.has_packs:
        findings += check_book_packs(
            book, book.vaults, options.rolls, options.sheets, options.encoding
        )
        findings = sorted(dict.fromkeys(findings), key=lambda finding: finding.line)
    notes = [caveat for caveat in caveats_of(book) if caveat not in book.preamble_problems]
    if dialect.unchecked_reason and not any(each.rule == "unknown-variant" for each in findings):
        notes.append(Problem(dialect.unchecked_reason, book.path))
    return FileReport(
        findings,
        vaults=len(book.vaults),
        checked=not dialect.unchecked_reason,
        notes=notes,
        unchecked=verdict.unchecked,
    )


def _check_bestiary(path: Path, encoding: str | None) -> list[Finding]:
    try:
        problems: Sequence[Problem] = load_bestiary(path, encoding)[1]
    except InputError as error:
        problems = error.problems
    return [Finding.of(problem, None, path) for problem in problems]


def _mended(
    path: Path, findings: Sequence[Finding], codec: str | None
) -> tuple[list[Finding], bytes]:
    """Return the findings that can be repaired at once, and the file with those repairs."""
    text, encoding = decode(read_bytes(path), path, codec)
    lines = split_lines(text)
    repaired, texts = joined_repairs(findings, lambda number: chomp(lines[number - 1]))
    for number, new in texts.items():
        old = lines[number - 1]
        lines[number - 1] = new + old.removeprefix(chomp(old))
    try:
        return repaired, encoding.encode("".join(lines))
    except UnicodeEncodeError:
        cause = f"cannot be mended: its encoding, {encoding.codec}, lacks a glyph"
        raise InputError(cause, path) from None


class Coverage(NamedTuple):
    drawn: int
    exact: int
    assuming: int
    """How many of the exact maps are so only under assumptions that their rolls name."""
    unknown: Counter[str]
    """How many maps use each name that is not known."""


def lua_coverage(books: Sequence[Book], context: RollContext, progress: Progress) -> Coverage:
    """Roll every map with seed 1, and count how that went."""
    vaults = [vault for book in books for vault in book.vaults]
    drawn = exact = assuming = 0
    unknown: Counter[str] = Counter()
    for done, vault in enumerate(vaults, 1):
        roll = roll_vault(vault, 1, context)
        unknown.update(roll.unknown)  # A map with no rows may still make calls.
        if vault.width:
            drawn += 1
            exact += roll.exact
            assuming += roll.exact and bool(roll.assumptions)
        progress(done / len(vaults))
    return Coverage(drawn, exact, assuming, unknown)
