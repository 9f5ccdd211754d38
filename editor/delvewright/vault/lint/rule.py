"""Defines what a lint rule is and how it reports, and keeps the rules that are registered."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from delvewright.core.arguments import argument_error
from delvewright.core.errors import Problem, Severity
from delvewright.core.geometry import Square
from delvewright.core.registry import Registry
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext, game_packages
from delvewright.vault.rolling.roll import Outcome

NewLines = Mapping[int, str]
"""New text for a vault's own lines, by their number from 0."""
Subject = Literal["text", "map", "file"]
Check = TypeVar("Check", bound=Callable[..., Any])


class Rule(NamedTuple):
    name: str
    dialects: Collection[str] = ()
    severity: Severity = "warning"
    checks: Subject | None = None
    check: Callable[..., Any] = lambda: None
    order: int = 0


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


_RULES: Registry[Rule] = Registry(
    "lint rule",
    "delvewright.vault.lint.rules",
    *game_packages("rules"),
    sort_key=lambda rule: (rule.order, rule.name, rule.check.__module__),
    names_can_clash=False,  # So a plug-in registers without loading the built-in rules, and NumPy.
)


def register_rule(
    name: str, severity: Severity, checks: Subject, dialects: Collection[str] = (), order: int = 100
) -> Callable[[Check], Check]:
    """Return a decorator that makes a function a lint rule.

    A rule that `checks` the "text" is given a VaultCheck; one of the "map", a RollPlanes; and one
    of the "file", a Book and a RollContext. It applies to the `dialects` named, where it replaces
    any general rule of its name, or else to all. Findings at one place come in the rules' `order`.
    """
    if not (isinstance(name, str) and re.fullmatch(r"[\w-]+", name)):
        raise argument_error("name", "one word, with hyphens for spaces", name)
    if severity not in get_args(Severity):
        raise argument_error("severity", '"error" or "warning"', severity)
    if checks not in get_args(Subject):
        raise argument_error("checks", '"text", "map" or "file"', checks)
    if isinstance(dialects, str):
        raise argument_error("dialects", "a list of names", dialects)

    def register(check: Check) -> Check:
        rule = Rule(name, tuple(dialects), severity, checks, check, order)
        _RULES.add(f"{name} ({check.__module__}.{check.__name__})", rule)
        return check

    return register


def declare_rule(name: str, *dialects: str) -> None:
    """Register a rule with no check of its own, which other code reports or nothing does."""
    _RULES.add(" ".join([name, *dialects]), Rule(name, dialects))


def rule_names() -> list[str]:
    return sorted({rule.name for rule in _RULES.values()})


def rules_for(dialect: str, subject: Subject) -> list[Rule]:
    """Return a dialect's own rules, and the general ones that none of its own replaces."""
    own = {rule.name for rule in _RULES.values() if dialect in rule.dialects}
    return [
        rule
        for rule in _RULES.values()
        if rule.checks == subject
        if dialect in rule.dialects or not (rule.dialects or rule.name in own)
    ]


# The readers of vaults, sheets and constants files report these.
for _name in ("syntax", "pack", "route", "floor", "bad-constant", "repeated", "unknown-variant"):
    declare_rule(_name)
