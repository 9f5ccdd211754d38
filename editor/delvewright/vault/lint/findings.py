"""What the linter reports, and the object through which a rule of the text reports it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import Problem, Severity
from delvewright.core.geometry import Square
from delvewright.vault.lint.rule import Rule
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roll import Outcome

NewLines = Mapping[int, str]
"""New text for a vault's own lines, by their number from 0."""


class Repair(NamedTuple):
    """Gives a line of the file new text."""

    line: int
    text: str


@dataclass(frozen=True)
class Finding:
    path: Path | str | None
    vault: str | None
    line: int
    column: int
    rule: str
    severity: Severity
    message: str
    rate: float | None = None
    """The share of rolls that show it, for a rule of the map."""
    seed: int | None = None
    repair: tuple[Repair, ...] = ()
    square: Square | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity} {self.rule}: {self.message}"

    @classmethod
    def of(cls, problem: Problem, vault: str | None, path: Path | None = None) -> "Finding":
        place = problem.path or path, vault, problem.line or 1, problem.column or 1
        return cls(*place, problem.rule, problem.severity, problem.message)


class VaultCheck:
    """Collects the findings of one vault, while one rule after another looks at it."""

    rule: Rule
    """The rule that is reporting."""

    def __init__(self, vault: Vault, rolls: int, context: RollContext) -> None:
        self.vault = vault
        self.rolls = rolls
        self.context = context
        self.findings = [Finding.of(problem, vault.name) for problem in vault.problems]
        # A rule that runs the vault's own program leaves these two for the rules of the map.
        self.outcomes: list[Outcome] = []
        self.level_name: str | None = None

    def report(
        self,
        line: int,
        column: int,
        message: str,
        *,
        severity: Severity | None = None,
        repair: NewLines | None = None,
        rate: float | None = None,
        seed: int | None = None,
        square: Square | None = None,
    ) -> None:
        """Add a finding. The line is the vault's own; it and the column count from 0."""
        vault = self.vault
        place = vault.source.path, vault.name, vault.line_in_file(line), column + 1
        kind = self.rule.name, severity or self.rule.severity
        lines = self.lines_in_file(repair or {})
        self.findings.append(Finding(*place, *kind, message, rate, seed, lines, square))

    def report_square(self, square: Square, message: str, repair: NewLines | None = None) -> None:
        """Add a finding at the place in the text where a square is drawn."""
        line, start, _ = self.vault.spans[square[1]]
        self.report(line, start + square[0], message, repair=repair)

    def lines_in_file(self, repair: NewLines) -> tuple[Repair, ...]:
        if self.vault.source.dialect.read_only_reason:
            return ()
        return tuple(Repair(self.vault.line_in_file(line), text) for line, text in repair.items())

    def odds(self, rate: float, seed: int) -> str:
        """Return the words that say in which rolls a fault shows, to follow those that name it."""
        share = "under 1%" if rate < 0.01 else f"{min(rate, 0.99):.0%}"
        level = f" on {self.level_name}" if self.level_name else ""
        return f" in {share} of rolls{level}, for example seed {seed}" if rate < 1 else level
