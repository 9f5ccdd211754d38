"""Checks only what a change since a git revision could affect, and keeps the new findings."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from delvewright.analysis import check as checking
from delvewright.analysis.changes import Comparison, VaultChange, compare
from delvewright.analysis.check import CheckOptions, FileReport, InputFile
from delvewright.analysis.input_files import FileKind, kind_of
from delvewright.analysis.pack_checks import check_book_packs
from delvewright.analysis.review import only_new
from delvewright.analysis.runners.processes import Progress
from delvewright.core import git
from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.vault.lint.findings import Finding, Verdict
from delvewright.vault.lint.linter import check_vault, check_whole_file, ignored_rules
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext


def check_since(
    revision: str, files: Sequence[InputFile], options: CheckOptions, progress: Progress
) -> list[FileReport]:
    """Return a report for each file, with only its new findings. Raises InputError."""
    if options.fix:
        raise InputError("a repair looks at the whole file, so it cannot be limited to a revision")
    vault_files = [file for file in files if _holds_vaults(file, options)]
    books = list(checking.readable_books(vault_files, options))
    context = replace(options.context, books=(*books, *(options.context.books or ())))
    folders = sorted({file.path.parent for file in files})
    comparison = compare(revision, folders, context, options.dialect, options.encoding)
    if comparison.span.new:
        raise InputError(f"{revision} is a range: name one revision to compare the files with")
    affected = defaultdict(list)
    for change in (*comparison.changes, *comparison.parents_affected()):
        if change.new:
            affected[change.new.source.path].append(change)
    earlier = {new.path: old for old, new in comparison.pairs if new}
    changed = {file.path: file for file in comparison.files}
    book_at = {book.path: book for book in books}
    reports = []
    for file in files:
        if book := book_at.get(file.path):
            report = _check_changes(book, affected[file.path], comparison, options)
            if file.path in earlier:
                whole = _check_whole(book, earlier[file.path], comparison, options)
                report = report._replace(
                    findings=sorted([*whole, *report.findings], key=lambda each: each.line),
                    unchecked=[*whole.unchecked, *report.unchecked],
                )
        elif other := changed.get(Path(os.path.realpath(file.path))):
            report = _check_changed_lines(file, other, comparison.span, options)
        elif os.path.lexists(file.path):
            report = FileReport()
        else:  # The check will say that it is missing.
            report = checking.check_file(file, options)
        reports.append(report)
        progress(len(reports) / len(files))
    return reports


def _holds_vaults(file: InputFile, options: CheckOptions) -> bool:
    return bool(options.dialect) or kind_of(file.path, options.encoding) is FileKind.VAULTS


def _check_changes(
    book: Book, changes: Sequence[VaultChange], comparison: Comparison, options: CheckOptions
) -> FileReport:
    def verdict_on(vault: Vault, context: RollContext) -> Verdict:
        results = check_vault(vault, options.rolls, context).results
        if vault.source.dialect.has_packs:
            results += check_book_packs(book, [vault], options.rolls, (), options.encoding)
        return Verdict(results).without({*options.disabled, *ignored_rules(book.preamble)})

    findings = []
    unchecked = []
    for change in changes:
        after = verdict_on(change.vault, comparison.new_context)
        before = (
            verdict_on(change.old, comparison.old_context) if change.old and list(after) else ()
        )
        findings += only_new(before, after)
        unchecked += after.unchecked
    return FileReport(findings, vaults=len(changes), unchecked=unchecked)


def _check_whole(
    book: Book, old: Book | None, comparison: Comparison, options: CheckOptions
) -> Verdict:
    """Run the rules of a whole file on both its versions, and return what is new."""
    after = check_whole_file(book, comparison.new_context)
    before = check_whole_file(old, comparison.old_context) if old else ()
    results = Verdict([*only_new(before, after), *after.unchecked])
    return results.without({*options.disabled, *ignored_rules(book.preamble)})


def _check_changed_lines(
    file: InputFile, changed: git.ChangedFile, span: git.Span, options: CheckOptions
) -> FileReport:
    """Check a sheet or a constants file, and keep the findings on the lines that have changed."""
    report = checking.check_file(file, options)
    if not (report.findings and changed.old_path):
        return report
    old = git.contents(span.root, span.old, changed.old_path) or b""
    matcher = SequenceMatcher(None, old.splitlines(), read_bytes(file.path).splitlines())
    blocks = matcher.get_matching_blocks()
    kept = {line + 1 for _, start, size in blocks for line in range(start, start + size)}

    def is_new(finding: Finding) -> bool:
        return finding.line not in kept or Path(finding.path or "") != file.path

    return report._replace(findings=list(filter(is_new, report.findings)))
