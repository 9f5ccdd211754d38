"""Lints files of every kind, on every core."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.file_kinds import FileKind, kind_of
from delvewright.analysis.pack_checks import check_packs, check_sheet
from delvewright.analysis.runners.processes import ProcessRunner, Progress
from delvewright.core.constants import file as constants_file
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder, read_bytes, write_atomically
from delvewright.core.text import chomp, decode, split_lines
from delvewright.dungeon.sheet.reader import looks_like_sheet
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.crawl import lua
from delvewright.vault.dialects.crawl.lua.chunks import Helpers
from delvewright.vault.library import SUFFIXES, UnknownFormat, files_below, open_vaults
from delvewright.vault.lint.findings import Finding
from delvewright.vault.lint.linter import USUAL_ROLLS, check_book
from delvewright.vault.model import Book
from delvewright.vault.rolling.outcomes import RollContext

_WORTH_A_POOL = 150_000
"""Bytes. Less is checked before the workers would have started."""
_MOST_PASSES = 3


@dataclass(frozen=True)
class CheckOptions:
    rolls: int = USUAL_ROLLS
    disabled: frozenset[str] = frozenset()
    dialect: str | None = None
    fix: bool = False
    context: RollContext = field(default_factory=RollContext)


class Job(NamedTuple):
    path: Path
    named: bool
    """A file that was only found in a folder may be none of ours."""


@dataclass(frozen=True)
class FileReport:
    findings: Sequence[Finding] = ()
    refusals: Sequence[Problem] = ()
    """Why the file could not be checked at all."""
    mended: Sequence[Finding] = ()
    vaults: int = 0
    checked: bool = True


def jobs_for(path: Path) -> list[Job]:
    if not is_folder(path):
        return [Job(path, named=True)]
    suffixes = (*SUFFIXES, ".toml", ".constants")
    if jobs := [Job(file, named=False) for file in files_below(path, suffixes)]:
        return jobs
    raise InputError(f"holds nothing to check ({', '.join(suffixes)})", path)


def check_files(
    jobs: Sequence[Job], settings: CheckOptions, workers: int, progress: Progress
) -> list[FileReport]:
    """The reports come in the order of the jobs, however many workers there are."""
    sizes = {job: _size(job.path) for job in jobs}
    if len(jobs) > 1 and lua.is_on():
        found = Helpers.of(book.source for book in books_among(jobs, settings.dialect))
        helpers = Helpers(tuple(dict.fromkeys(found.preludes + settings.context.helpers.preludes)))
        settings = replace(settings, context=replace(settings.context, helpers=helpers))
    largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
    done = [0, *accumulate(sizes[job] for job in largest_first)]
    workers = min(workers, len(sizes)) if done[-1] > _WORTH_A_POOL else 1
    checked = ProcessRunner(workers, spare_this_one=workers > 1).map(
        _check_with,
        settings,
        largest_first,
        lambda share: progress(done[round(share * len(sizes))] / done[-1]),
    )
    reports = dict(zip(largest_first, checked, strict=True))
    return [reports[job] for job in sizes]


def find_flagged(
    paths: Sequence[Path], dialect: str | None, library: Sequence[Book], run_lua: bool = True
) -> Iterator[tuple[float, set[tuple[Path, str]]]]:
    """Check files a few at a time, in other processes only, so that typing never waits.

    Yield the share that is done, and the path and name of each vault that has findings.
    """
    context = RollContext(Helpers.of(book.source for book in library))
    options = CheckOptions(dialect=dialect, context=context)
    runner = ProcessRunner(spare_this_one=True)
    for start in range(0, len(paths), 24):
        jobs = [Job(path, named=True) for path in paths[start : start + 24]]
        reports = runner.map(_check_with, options, jobs, lambda _: None)
        flagged = {
            (job.path, finding.vault)
            for job, report in zip(jobs, reports, strict=True)
            for finding in report.findings
            if finding.vault
        }
        yield (start + len(jobs)) / len(paths), flagged


def books_among(jobs: Sequence[Job], dialect: str | None) -> Iterator[Book]:
    """Those that can be read. Checking the others says why they cannot."""
    for job in jobs:
        with suppress(InputError):
            yield open_vaults(job.path, dialect)


def _size(path: Path) -> int:
    try:
        return max(1, path.stat().st_size)
    except (OSError, ValueError):
        return 1


def _check_with(settings: CheckOptions, job: Job) -> FileReport:
    return check_file(job, settings)


def check_file(job: Job, settings: CheckOptions) -> FileReport:
    mended: list[Finding] = []
    try:
        report = _check(job, settings)
        # One repair can uncover the need of another.
        for _ in range(_MOST_PASSES if settings.fix else 0):
            if not (repairs := [finding for finding in report.findings if finding.repair]):
                break
            _repair(job.path, repairs)
            mended += repairs
            report = _check(job, settings)
    except UnknownFormat as error:
        return FileReport(refusals=error.problems if job.named else (), checked=False)
    except InputError as error:
        return FileReport(refusals=error.problems, mended=mended, checked=False)
    return replace(report, mended=mended)


def _check(job: Job, settings: CheckOptions) -> FileReport:
    path, vaults = job.path, 0
    kind = kind_of(path)
    if kind is FileKind.VAULTS or (settings.dialect and job.named):
        book = open_vaults(path, settings.dialect)
        findings, vaults = check_book(book, settings.rolls, (), settings.context), len(book.vaults)
        if book.dialect == Common.name:
            findings += (
                each for vault in book.vaults for each in check_packs(vault, settings.rolls)
            )
            findings = sorted(dict.fromkeys(findings), key=lambda finding: finding.line)
    else:
        lines = split_lines(decode(read_bytes(path), path)[0])
        if kind is FileKind.CONSTANTS:
            findings = [
                Finding.of(each, None) for each in constants_file.parse(lines, path).problems
            ]
        elif job.named or looks_like_sheet(lines):
            findings = check_sheet(path)
        else:
            return FileReport(checked=False)
    return FileReport(
        [each for each in findings if each.rule not in settings.disabled], vaults=vaults
    )


def _repair(path: Path, findings: Sequence[Finding]) -> None:
    text, encoding = decode(read_bytes(path), path)
    lines = split_lines(text)
    for number, new in (repair for finding in findings for repair in finding.repair):
        lines[number - 1] = new + lines[number - 1][len(chomp(lines[number - 1])) :]
    try:
        write_atomically(path, encoding.encode("".join(lines)))
    except UnicodeEncodeError:
        raise InputError(
            f"cannot be mended: its encoding, {encoding.codec}, lacks a glyph", path
        ) from None
