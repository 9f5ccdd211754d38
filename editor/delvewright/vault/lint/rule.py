"""Defines what a lint rule is and how it reports, and keeps the rules that are registered."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from delvewright.core.arguments import argument_error
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import Severity
from delvewright.core.geometry import Square
from delvewright.core.registry import Registry
from delvewright.vault.dialects.base import DIALECTS
from delvewright.vault.games.game import UnreadableGameFile
from delvewright.vault.lint.findings import Finding, Repair, Unchecked
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext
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


class LevelRolls(NamedTuple):
    """Holds the outcomes of a vault's own program on one level, which is named if that matters."""

    level_name: str | None
    outcomes: Sequence[Outcome]


class VaultCheck:
    """Collects the findings of one vault, while one rule after another looks at it."""

    rule: Rule
    """The rule that is reporting."""

    def __init__(self, vault: Vault, rolls: int, context: RollContext) -> None:
        self.vault = vault
        self.rolls = rolls
        self.context = context
        self.findings = [Finding.of(problem, vault.name) for problem in vault.problems]
        self.unchecked: list[Unchecked] = []
        self.runs: list[LevelRolls] = []
        """A rule that runs the vault's own program leaves these for the rules of the map."""
        self.level_name: str | None = None
        """The level that is being checked, if that matters."""

    @contextmanager
    def running(self, rule: Rule) -> Iterator[None]:
        """Let a rule report. If it needs a game's file that cannot be read, leave it unchecked."""
        raise_if_cancelled()
        self.rule = rule
        try:
            yield
        except UnreadableGameFile as failure:
            self.unchecked.append(Unchecked.for_lack_of(failure, self.vault.source.path, rule.name))

    def leave_unchecked(self, reason: str, *rules: str, game_can_tell: bool = False) -> None:
        """Say why some rules, or with none named this one, could not run in full."""
        vault = self.vault
        rules = rules or (self.rule.name,)
        self.unchecked.append(
            Unchecked(vault.source.path, vault.name, rules, reason, game_can_tell)
        )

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
    sort_key=lambda rule: (rule.order, rule.name, rule.check.__module__),
    names_can_clash=False,  # So a plug-in registers without loading the built-in rules, and NumPy.
)


def register_rule(
    name: str, severity: Severity, checks: Subject, dialects: Collection[str] = (), order: int = 100
) -> Callable[[Check], Check]:
    """Return a decorator that makes a function a lint rule.

    A rule that `checks` the "text" is given a VaultCheck; one of the "map", a RollPlanes; and one
    of the "file", a Book and a RollContext, and yields Finding and Unchecked. It applies to the
    `dialects` named, where it replaces any general rule of its name, or else to all. Findings at
    one place come in the rules' `order`.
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


@cache
def _load_rules_of(dialect: str) -> None:
    """Import a dialect's own rules, which register themselves. Other dialects' are not needed."""
    if package := DIALECTS[dialect].rules_package:
        for module in iter_modules(import_module(package).__path__):
            import_module(f"{package}.{module.name}")


def rule_names() -> list[str]:
    for dialect in DIALECTS:
        _load_rules_of(dialect)
    return sorted({rule.name for rule in _RULES.values()})


def has_plug_in_rules() -> bool:
    return any(not rule.check.__module__.startswith("delvewright.") for rule in _RULES.values())


def rules_for(dialect: str, subject: Subject) -> list[Rule]:
    """Return a dialect's own rules, and the general ones that none of its own replaces."""
    _load_rules_of(dialect)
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
