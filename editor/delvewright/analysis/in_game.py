"""Adds the real game's verdict to the reports of a check."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from delvewright.analysis.check import CheckOptions, FileReport, InputFile
from delvewright.analysis.runners.processes import Progress
from delvewright.core.errors import InputError
from delvewright.vault.games.programs import GameProgram, program_for
from delvewright.vault.library import open_vaults
from delvewright.vault.lint.findings import Unchecked, Verdict
from delvewright.vault.model import Book

_RULE = "in-game"


def ask_the_game(
    files: Sequence[InputFile],
    reports: Sequence[FileReport],
    options: CheckOptions,
    program: Path | None,
    progress: Progress,
) -> list[FileReport]:
    """Return the reports with what the game says of their files. Raises InputError."""
    books: list[Book] = []
    for file, report in zip(files, reports, strict=True):
        if report.vaults:
            with suppress(InputError):  # It has changed since it was checked.
                books.append(open_vaults(file.path, options.dialect, options.encoding))
    answers = _ask(books, options, program, progress)
    asked = {book.path for book in books} - {each.path for each in answers.unchecked}
    answers = answers.without(options.disabled)
    joined = []
    for (path, _), report in zip(files, reports, strict=True):
        findings = [*report.findings, *(each for each in answers if each.path == path)]
        findings.sort(key=lambda finding: finding.line)
        unchecked = [
            each for each in report.unchecked if not (path in asked and each.game_can_tell)
        ]
        unchecked += (each for each in answers.unchecked if each.path == path)
        joined.append(report._replace(findings=findings, unchecked=unchecked))
    return joined


def _ask(
    books: Sequence[Book], options: CheckOptions, named: Path | None, progress: Progress
) -> Verdict:
    programs: dict[Path, GameProgram] = {}
    books_of: defaultdict[Path, list[Book]] = defaultdict(list)
    left = []
    for book in books:
        if book.source.dialect.has_program:
            program = program_for(book.source, options.context, named)
            books_of[programs.setdefault(program.path, program).path].append(book)
        else:
            reason = f"{book.source.dialect.title} cannot be asked"
            left.append(Unchecked(book.path, None, (_RULE,), reason))
    if not programs:
        raise InputError(
            "none of these files is for a game that can be asked, as Crawl can", "--in-game"
        )
    verdicts = (programs[path].check(own, progress) for path, own in books_of.items())
    return Verdict([*left, *(result for verdict in verdicts for result in verdict.results)])
