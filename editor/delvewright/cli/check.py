import os
import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from delvewright.analysis.lua_coverage import coverage, with_library
from delvewright.analysis.runners.processes import cores
from delvewright.cli.lua_options import (
    BranchName,
    Depth,
    LibraryPaths,
    NoLua,
    check_branch,
    level_chosen,
)
from delvewright.cli.options import AsJson, DialectName, Jobs
from delvewright.cli.output import Progress, complain, say, say_json
from delvewright.core import limits
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.text import pluralise

if TYPE_CHECKING:
    from delvewright.vault.lint.findings import Finding


def check(
    paths: Annotated[list[Path], Argument(metavar="PATH")],
    rolls: Annotated[
        int | None,
        Option(metavar="N", min=1, max=limits.ROLLS.most, help="Rolls of each random vault: 200."),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on a warning too.")] = False,
    disable: Annotated[
        list[str] | None, Option(metavar="RULE", help="Turn rules off. Repeatable, or with commas.")
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Make the repairs that findings offer.")] = False,
    jobs: Jobs = None,
    unknown_calls: Annotated[
        bool,
        Option(
            "--unknown-calls",
            help="In place of findings, list the Lua names that nothing defines, by how many maps"
            " use them, and the share of maps that roll exactly.",
        ),
    ] = False,
    branch: BranchName = None,
    depth: Depth = None,
    more: LibraryPaths = None,
    no_lua: NoLua = False,
    dialect: DialectName = None,
    as_json: AsJson = False,
) -> None:
    """Lint vault files, constants files and sheets."""
    # The linter loads NumPy, which the other commands start faster without.
    from delvewright.analysis.check import CheckOptions, books_among, check_files, jobs_for
    from delvewright.vault.dialects.crawl.lua.chunks import Helpers
    from delvewright.vault.lint.findings import RULES
    from delvewright.vault.rolling.outcomes import RollContext

    disabled = frozenset(",".join(disable or ()).replace(",", " ").split())
    for rule in sorted(disabled - RULES.keys()):
        guess = did_you_mean(rule, RULES) or f"; the rules are {', '.join(RULES)}"
        raise InputError(f"no rule is called {rule!r}{guess}", "--disable")
    branch, depth = level_chosen(branch, depth)
    if unknown_calls:
        _list_unknown_calls(paths, more or [], branch, depth, dialect, as_json)
        return
    files = list(
        {os.path.realpath(job.path): job for path in paths for job in jobs_for(path)}.values()
    )
    library = with_library((), more or (), dialect).books
    check_branch(branch, chain(library, books_among(files, dialect)))
    context = RollContext(Helpers.of(book.source for book in library), branch, depth)
    settings = CheckOptions(rolls or CheckOptions.rolls, disabled, dialect, fix, context)
    with Progress(f"checking {pluralise(len(files), 'file')}") as progress:
        reports = check_files(files, settings, jobs or cores(), progress)
    for mended in (finding for report in reports for finding in report.mended):
        complain(f"{mended.path}:{mended.line}: mended {mended.rule}")
    findings = [finding for report in reports for finding in report.findings]
    if as_json:
        say_json({"findings": [_describe(finding) for finding in findings]})
    else:
        for finding in findings:
            say(str(finding))
    if refusals := [problem for report in reports for problem in report.refusals]:
        raise InputError(*refusals)
    severities = Counter(finding.severity for finding in findings)
    vaults, checked = (sum(getattr(report, n) for report in reports) for n in ("vaults", "checked"))
    if not as_json:
        sys.stdout.flush()
        found = ", ".join(pluralise(severities[each], each) for each in ("error", "warning"))
        complain(f"{pluralise(vaults, 'vault')} in {pluralise(checked, 'file')}: {found}")
    if severities["error"] or (strict and findings):
        raise Exit(1)


def _list_unknown_calls(
    paths: list[Path],
    more: list[Path],
    branch: str | None,
    depth: int | None,
    dialect: str | None,
    as_json: bool,
) -> None:
    books = with_library((), paths, dialect).books
    library = with_library(books, more, dialect)
    check_branch(branch, library.books)
    with Progress(f"rolling the maps of {pluralise(len(books), 'file')}") as progress:
        drawn, exact, unknown = coverage(books, library, branch, depth, progress)
    if as_json:
        calls = [{"name": name, "maps": maps} for name, maps in unknown]
        say_json({"unknownCalls": calls, "drawn": drawn, "exact": exact})
        return
    for name, maps in unknown:
        say(f"{maps:>5}  {name}")
    sys.stdout.flush()
    share = f", or {exact / drawn:.1%}" if drawn else ""
    names = pluralise(len(unknown), "unknown name")
    complain(f"{names}; exact: {exact:,} of {pluralise(drawn, 'drawn map')}{share}")


def _describe(finding: "Finding") -> dict[str, object]:
    fields = ("vault", "line", "column", "rule", "severity", "message", "rate", "seed")
    return {
        "path": str(finding.path),
        **{field: getattr(finding, field) for field in fields},
        "repair": [{"line": line, "text": text} for line, text in finding.repair],
    }
