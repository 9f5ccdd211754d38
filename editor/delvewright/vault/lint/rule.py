"""Registers lint rules, and picks those that apply to a dialect."""

import re
from collections.abc import Callable, Collection
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from delvewright.core.arguments import argument_error
from delvewright.core.errors import Severity
from delvewright.core.registry import Registry
from delvewright.vault.rolling.context import game_packages

Subject = Literal["text", "map", "file"]
Check = TypeVar("Check", bound=Callable[..., Any])


class Rule(NamedTuple):
    name: str
    dialects: Collection[str] = ()
    severity: Severity = "warning"
    checks: Subject | None = None
    check: Callable[..., Any] = lambda: None
    order: int = 0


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
    own = {rule.name for rule in _RULES.values() if dialect in rule.dialects}
    return [
        rule
        for rule in _RULES.values()
        if rule.checks == subject
        if dialect in rule.dialects or not (rule.dialects or rule.name in own)
    ]


# The readers of vaults, sheets and constants files report these.
for _name in ("syntax", "pack", "route", "floor", "bad-constant", "repeated"):
    declare_rule(_name)
