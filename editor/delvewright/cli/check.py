"""The command `check`, which lints files of every kind."""

from collections import Counter
from typing import Annotated

from typer import Exit, Option

from delvewright.analysis import check as checking
from delvewright.analysis.input_files import open_books
from delvewright.analysis.runners.processes import count_cores
from delvewright.cli import options, output
from delvewright.cli.options import flag
from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.vault.rolling.context import RollContext, check_branch, lua_enabled

_FIELDS = ("vault", "line", "column", "rule", "severity", "message", "rate", "seed", "repair")
_ROLLS = "Rolls of each random vault: 200."
_DISABLE = "Turn rules off. Repeatable, or with commas."
_UNKNOWN_CALLS = (
    "In place of findings, list the Lua names that nothing defines, by how many maps use them,"
    " and the share of maps that roll exactly."
)


def check(
    paths: options.Paths,
    rolls: Annotated[int | None, flag("N", _ROLLS, min=1, max=limits.ROLLS.most)] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on a warning too.")] = False,
    disable: Annotated[list[str] | None, flag("RULE", _DISABLE)] = None,
    fix: Annotated[bool, Option("--fix", help="Make the repairs that findings offer.")] = False,
    jobs: options.Jobs = None,
    unknown_calls: Annotated[bool, Option("--unknown-calls", help=_UNKNOWN_CALLS)] = False,
    branch: options.BranchName = None,
    depth: options.Depth = None,
    library: options.LibraryPaths = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    as_json: options.AsJson = False,
) -> None:
    """Lint vault files, constants files and sheets."""
    disabled = checking.known_rules(" ".join(disable or ()).replace(",", " ").split(), "--disable")
    branch, depth = options.read_level(branch, depth)
    books = open_books(paths, dialect, encoding).books if unknown_calls else ()
    lenders = open_books(library or (), dialect, encoding, books).books
    context = RollContext(lenders, branch, depth, lua_enabled() and not no_lua)
    if unknown_calls:
        check_branch(branch, lenders)
        with output.progress_bar(f"rolling the maps of {pluralise(len(books), 'file')}") as bar:
            coverage = checking.lua_coverage(books, context, bar)
        _print_coverage(*coverage, as_json)
        return
    files = checking.list_files(*paths)
    rolls = rolls or checking.CheckOptions.rolls
    chosen = checking.CheckOptions(rolls, disabled, dialect, fix, context, encoding)
    with output.progress_bar(f"checking {pluralise(len(files), 'file')}") as bar:
        reports = checking.check_files(files, chosen, jobs or count_cores(), bar)
    _print_reports(reports, strict, as_json)


def _print_reports(reports: list[checking.FileReport], strict: bool, as_json: bool) -> None:
    for repaired in (finding for report in reports for finding in report.repaired):
        output.print_note(f"{repaired.path}:{repaired.line}: mended {repaired.rule}")
    findings = [finding for report in reports for finding in report.findings]
    if as_json:
        described = [{"path": str(each.path), **output.pick(each, *_FIELDS)} for each in findings]
        output.print_json({"findings": output.to_plain(described)})
    else:
        for finding in findings:
            output.print_line(str(finding))
    if errors := [problem for report in reports for problem in report.errors]:
        raise InputError(*errors)
    counts = Counter(finding.severity for finding in findings)
    if not as_json:
        vaults = pluralise(sum(report.vaults for report in reports), "vault")
        files = pluralise(sum(report.checked for report in reports), "file")
        found = f"{pluralise(counts['error'], 'error')}, {pluralise(counts['warning'], 'warning')}"
        output.print_note(f"{vaults} in {files}: {found}")
    if counts["error"] or (strict and findings):
        raise Exit(1)


def _print_coverage(drawn: int, exact: int, unknown: Counter[str], as_json: bool) -> None:
    most_first = sorted(unknown.items(), key=lambda pair: (-pair[1], pair[0]))
    if as_json:
        calls = [{"name": name, "maps": maps} for name, maps in most_first]
        output.print_json({"unknownCalls": calls, "drawn": drawn, "exact": exact})
        return
    for name, maps in most_first:
        output.print_line(f"{maps:>5}  {name}")
    share = f", or {exact / drawn:.1%}" if drawn else ""
    names = pluralise(len(unknown), "unknown name")
    output.print_note(f"{names}; exact: {exact:,} of {pluralise(drawn, 'drawn map')}{share}")
