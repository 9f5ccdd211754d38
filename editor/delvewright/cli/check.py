import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from delvewright.cli.options import AsJson, DialectName
from delvewright.cli.output import Progress, complain, say, say_json
from delvewright.core.problems import InputError, did_you_mean, refusal
from delvewright.core.text import counted

if TYPE_CHECKING:
    from delvewright.vault.lint.findings import Finding


def check(
    paths: Annotated[list[Path], Argument(metavar="PATH")],
    rolls: Annotated[
        int | None, Option(metavar="N", min=1, max=100_000, help="Rolls of each random vault: 200.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on a warning too.")] = False,
    disable: Annotated[
        list[str] | None, Option(metavar="RULE", help="Turn rules off. Repeatable, or with commas.")
    ] = None,
    fix: Annotated[bool, Option("--fix", help="Make the repairs that findings offer.")] = False,
    jobs: Annotated[int | None, Option(metavar="N", min=1, help="Processes: one a core.")] = None,
    dialect: DialectName = None,
    as_json: AsJson = False,
) -> None:
    """Lint vault files, constants files and sheets."""
    # The linter loads NumPy, which the other commands start faster without.
    from delvewright.vault.lint.findings import RULES
    from delvewright.workspace.checking import Settings, check_files, jobs_for

    disabled = frozenset(",".join(disable or ()).replace(",", " ").split())
    for rule in sorted(disabled - RULES.keys()):
        guess = did_you_mean(rule, RULES) or f"; the rules are {', '.join(RULES)}"
        raise refusal(f"no rule is called {rule!r}{guess}", "--disable")
    settings = Settings(rolls or Settings.rolls, disabled, dialect, fix)
    files = list(
        {os.path.realpath(job.path): job for path in paths for job in jobs_for(path)}.values()
    )
    with Progress(f"checking {counted(len(files), 'file')}") as progress:
        reports = check_files(files, settings, jobs or _cores(), progress)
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
        found = (
            f"{counted(severities['error'], 'error')}, {counted(severities['warning'], 'warning')}"
        )
        complain(f"{counted(vaults, 'vault')} in {counted(checked, 'file')}: {found}")
    if severities["error"] or (strict and findings):
        raise Exit(1)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _describe(finding: "Finding") -> dict[str, object]:
    fields = ("vault", "line", "column", "rule", "severity", "message", "rate", "seed")
    return {
        "path": str(finding.path),
        **{field: getattr(finding, field) for field in fields},
        "repair": [{"line": line, "text": text} for line, text in finding.repair],
    }
