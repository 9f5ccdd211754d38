"""Defines what a check gives: findings, the repairs that they offer, and what was not checked."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import attrgetter, eq
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError, Problem, Severity
from delvewright.core.geometry import Square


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
        place = f"{self.path}:{self.line}:{self.column}"
        vault = f" [{self.vault}]" if self.vault else ""
        return f"{place}: {self.severity} {self.rule}: {self.message}{vault}"

    @classmethod
    def of(cls, problem: Problem, vault: str | None, path: Path | None = None) -> "Finding":
        place = problem.path or path, vault, problem.line or 1, problem.column or 1
        return cls(*place, problem.rule, problem.severity, problem.message)


@dataclass(frozen=True)
class Unchecked:
    """Says which rules could not run, or not in full, and why."""

    path: Path | str | None
    vault: str | None
    """None if it holds for the whole file."""
    rules: tuple[str, ...]
    reason: str
    game_can_tell: bool = False
    """Whether it is settled once the real game has loaded the file."""

    def __str__(self) -> str:
        vault = f" [{self.vault}]" if self.vault else ""
        return f"{self.path}: not checked ({', '.join(self.rules)}): {self.reason}{vault}"

    @classmethod
    def for_lack_of(cls, failure: InputError, path: Path | None, *rules: str) -> "Unchecked":
        """Say that the rules could not run on a file, since one of its game's cannot be read."""
        return cls(path, None, rules, f"the game's file {failure}")


class Verdict(list[Finding]):
    """Holds findings, and with them what was not checked. Only if both are empty is all well."""

    def __init__(self, results: Iterable[Finding | Unchecked] = ()) -> None:
        distinct = dict.fromkeys(results)
        super().__init__(each for each in distinct if isinstance(each, Finding))
        self.unchecked = [each for each in distinct if isinstance(each, Unchecked)]

    @property
    def results(self) -> list[Finding | Unchecked]:
        return [*self, *self.unchecked]

    def without(self, rules: Collection[str]) -> "Verdict":
        """Return what is left when some rules are turned off."""
        left = (
            replace(each, rules=tuple(rule for rule in each.rules if rule not in rules))
            for each in self.unchecked
        )
        findings = (finding for finding in self if finding.rule not in rules)
        return Verdict([*findings, *(each for each in left if each.rules)])


def joined_repairs(
    findings: Iterable[Finding], line_at: Callable[[int], str]
) -> tuple[list[Finding], dict[int, str]]:
    """Return the findings whose repairs can be made together, and the new text of their lines."""
    texts: dict[int, str] = {}
    picked = []
    for finding in filter(attrgetter("repair"), findings):
        joined = {n: _joined(line_at(n), texts.get(n, new), new) for n, new in finding.repair}
        if None not in joined.values():
            texts.update((n, text) for n, text in joined.items() if text is not None)
            picked.append(finding)
    return picked, texts


def _joined(old: str, one: str, other: str) -> str | None:
    """Return a line with two changes to it both made, or None if they touch."""
    if one == other:
        return one
    (_, end, early), (start, _, late) = sorted(
        (*_changed_span(old, new), new) for new in (one, other)
    )
    kept = len(old) - end
    return early[: len(early) - kept] + late[end:] if end < start else None


def _changed_span(old: str, new: str) -> tuple[int, int]:
    start = _shared_length(old, new)
    return start, len(old) - _shared_length(old[start:][::-1], new[start:][::-1])


def _shared_length(one: str, other: str) -> int:
    """Return how many characters two texts share at their start."""
    return sum(takewhile(bool, map(eq, one, other)))
