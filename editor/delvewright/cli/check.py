"""The command `check`, which lints files of every kind."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from delvewright.analysis import check as checking
from delvewright.analysis.check_since import check_since
from delvewright.analysis.in_game import ask_the_game
from delvewright.analysis.input_files import open_books
from delvewright.analysis.runners.processes import count_cores
from delvewright.cli import options, output
from delvewright.cli.options import flag
from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder
from delvewright.core.text import pluralise
from delvewright.vault.foreign import foreign_files
from delvewright.vault.lint.findings import Unchecked
from delvewright.vault.lint.linter import DEFAULT_ROLLS
from delvewright.vault.rolling.context import RollContext, check_branch, lua_enabled

Reports = Sequence[checking.FileReport]
_MOST_NAMED = 5
_MOST_UNCHECKED = 10
_FIELDS = ("vault", "line", "column", "rule", "severity", "message", "rate", "seed", "repair")
_UNCHECKED_FIELDS = ("path", "vault", "rules", "reason")
_ROLLS = "How many times to roll each random vault."
_DISABLE = "Turn rules off. Repeatable, or with commas."
_SINCE = "Report only the findings that are new since this git revision."
_IN_GAME = (
    "Also have the real Crawl load the files and place their maps. It runs their Lua outside any"
    " sandbox. BINARY is the program. Default: the game's own."
)
_UNKNOWN_CALLS = (
    "In place of findings, list the Lua names that nothing defines, by how many maps use them,"
    " and the share of maps that roll exactly."
)


def check(
    paths: options.Paths,
    rolls: Annotated[int, flag("N", _ROLLS, min=1, max=limits.ROLLS.most)] = DEFAULT_ROLLS,
    strict: Annotated[bool, Option("--strict", help="Fail on a warning too.")] = False,
    disable: Annotated[list[str] | None, flag("RULE", _DISABLE)] = None,
    fix: Annotated[bool, Option("--fix", help="Make the repairs that findings offer.")] = False,
    since: Annotated[str | None, flag("REV", _SINCE)] = None,
    jobs: options.Jobs = None,
    unknown_calls: Annotated[bool, Option("--unknown-calls", help=_UNKNOWN_CALLS)] = False,
    branch: options.BranchName = None,
    depth: options.Depth = None,
    library: options.LibraryPaths = None,
    game: options.GamePath = None,
    in_game: Annotated[str | None, flag("[BINARY]", _IN_GAME, "--in-game")] = None,
    no_lua: options.NoLua = False,
    dialect: options.DialectName = None,
    encoding: options.EncodingName = None,
    as_json: options.AsJson = False,
) -> None:
    """Find mistakes in vaults, constants, sheets and bestiaries.

    The exit status is 1 if it finds an error.
    """
    if since is not None and in_game is not None:
        raise InputError("the game is asked about whole files: leave out --in-game", "--since")
    disabled = checking.known_rules(" ".join(disable or ()).replace(",", " ").split(), "--disable")
    branch, depth = options.read_level(branch, depth)
    opened = open_books(paths if unknown_calls else (), dialect, encoding)
    books = opened.books
    helpers = open_books(library or (), dialect, encoding, books)
    output.warn([*opened.problems, *helpers.problems])
    lenders = helpers.books
    context = RollContext(lenders, branch, depth, lua_enabled() and not no_lua, game)
    if unknown_calls:
        check_branch(branch, lenders)
        with output.progress_bar(f"rolling the maps of {pluralise(len(books), 'file')}") as bar:
            coverage = checking.lua_coverage(books, context, bar)
        _print_coverage(coverage, as_json)
        return
    files = checking.list_files(*paths)
    chosen = checking.CheckOptions(rolls, disabled, dialect, fix, context, encoding)
    with output.progress_bar(f"checking {pluralise(len(files), 'file')}") as bar:
        if since is None:
            reports = checking.check_files(files, chosen, jobs or count_cores(), bar)
        else:
            reports = check_since(since, files, chosen, bar)
    if in_game is not None:
        with output.progress_bar("asking the game") as bar:
            reports = ask_the_game(files, reports, chosen, Path(in_game) if in_game else None, bar)
    findings = checking.FindingList(files, reports)
    _print_findings(findings, reports, as_json)
    errors = checking.failures(paths, reports)
    if not all(report.is_skipped for report in reports):
        output.warn(problem for path in filter(is_folder, paths) for problem in foreign_files(path))
        _note_what_was_left(files, reports)
    if not as_json:
        _note_unchecked(reports)
    if errors:
        raise InputError(*errors)
    if not as_json:
        prefix = "" if since is None else f"new since {since}, in "
        output.print_note(prefix + _summary(findings, reports))
    if any(strict or finding.severity == "error" for finding in findings):
        raise Exit(1)


def _print_findings(findings: checking.FindingList, reports: Reports, as_json: bool) -> None:
    for repaired in (finding for report in reports for finding in report.repaired):
        output.print_note(f"{repaired.path}:{repaired.line}: mended {repaired.rule}")
    for file in findings.files:
        output.note_backup(*file)
    if as_json:
        described = [output.pick(finding, "path", *_FIELDS) for finding in findings]
        left = [output.pick(each, *_UNCHECKED_FIELDS) for each in findings.unchecked]
        output.print_json(output.to_plain({"findings": described, "unchecked": left}))
    else:
        for finding in findings:
            output.print_line(str(finding))


def _note_what_was_left(files: Sequence[checking.InputFile], reports: Reports) -> None:
    output.warn(note for report in reports for note in report.notes)
    pairs = zip(files, reports, strict=True)
    if skipped := [str(file.path) for file, report in pairs if report.is_skipped]:
        more = f" and {len(skipped) - _MOST_NAMED:,} more" if skipped[_MOST_NAMED:] else ""
        names = ", ".join(skipped[:_MOST_NAMED])
        output.print_note(f"skipped, for being of no kind that is read: {names}{more}")


def _note_unchecked(reports: Reports) -> None:
    """Say what was not checked. Files that share a reason share a line."""
    left = [each for report in reports if report.checked for each in report.unchecked]
    files: defaultdict[Unchecked, list[str]] = defaultdict(list)
    for each in left:
        if each.vault is None:
            files[replace(each, path=None)].append(str(each.path))
    for each, paths in files.items():
        more = f" and {pluralise(len(paths) - 1, 'more file')}" if paths[1:] else ""
        output.print_note(str(replace(each, path=paths[0] + more)))
    vaults = [each for each in left if each.vault is not None]
    for each in vaults[:_MOST_UNCHECKED]:
        output.print_note(str(each))
    if vaults[_MOST_UNCHECKED:]:
        output.print_note(
            f"and {len(vaults) - _MOST_UNCHECKED:,} more such lines; --json has them all"
        )


def _summary(findings: checking.FindingList, reports: Reports) -> str:
    counts = Counter(finding.severity for finding in findings)
    found = f"{pluralise(counts['error'], 'error')}, {pluralise(counts['warning'], 'warning')}"
    parts = [f"{_extent([report for report in reports if report.checked])}: {found}"]
    if partly := sum(map(_count_partly_checked, reports)):
        parts.append(f"{pluralise(partly, 'vault')} checked only in part")
    if unchecked := [each for each in reports if not (each.checked or each.is_skipped)]:
        parts.append(f"{_extent(unchecked)} not checked")
    if skipped := sum(report.is_skipped for report in reports):
        parts.append(f"{pluralise(skipped, 'file')} skipped")
    return "; ".join(parts)


def _count_partly_checked(report: checking.FileReport) -> int:
    names = {each.vault for each in report.unchecked if report.checked}
    return report.vaults if None in names else len(names)


def _extent(reports: Reports) -> str:
    vaults = pluralise(sum(report.vaults for report in reports), "vault")
    return f"{vaults} in {pluralise(len(reports), 'file')}"


def _print_coverage(coverage: checking.Coverage, as_json: bool) -> None:
    drawn, exact, assuming, unknown = coverage
    most_first = sorted(unknown.items(), key=lambda pair: (-pair[1], pair[0]))
    if as_json:
        calls = [{"name": name, "maps": maps} for name, maps in most_first]
        output.print_json(
            {"unknownCalls": calls, "drawn": drawn, "exact": exact, "assuming": assuming}
        )
        return
    for name, maps in most_first:
        output.print_line(f"{maps:>5}  {name}")
    share = f", or {exact / drawn:.1%}" if drawn else ""
    share += f", of which {assuming:,} under assumptions" if assuming else ""
    names = pluralise(len(unknown), "unknown name")
    output.print_note(f"{names}; exact: {exact:,} of {pluralise(drawn, 'drawn map')}{share}")
