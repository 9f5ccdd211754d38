"""Works out what a change did to a vault's findings and totals, and which findings are new."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from delvewright.analysis.changes import Comparison, VaultChange
from delvewright.analysis.vault_stats import (
    DEFAULT_ROLLS,
    NOTHING,
    TOTAL_TITLES,
    Tally,
    vault_stats,
)
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.text import pluralise
from delvewright.vault.lint.findings import Finding, Unchecked
from delvewright.vault.lint.linter import check_vault
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext

_ODDS = re.compile(r" ?\(?in (?:under )?\d+% of rolls(?: on \S+?)?, for example seed \d+\)?")
_NUMBER = re.compile(r"(?<!['\w])\d+(?!['\w])")
_MUCH_MORE_OFTEN = 0.15
"""A finding whose share of the rolls has risen by more has been made worse, and is not chance."""


class RuleChange(NamedTuple):
    """Says how often one rule finds a fault, before and after."""

    rule: str
    before: Sequence[Finding]
    after: Sequence[Finding]

    def __str__(self) -> str:
        return f"{self.rule}: {_extent(self.before)} -> {_extent(self.after)}"


class Effects(NamedTuple):
    findings: Sequence[RuleChange]
    new: Sequence[Finding]
    totals: dict[str, tuple[Tally, Tally]]
    """Each total, monster, item or feature whose figures differ, before and after."""
    unchecked: Sequence[Unchecked]

    def lines(self, most_things: int = 12) -> list[str]:
        """Describe the effects, one on each line."""
        lines = [*map(str, self.findings), *(f"new: {each.message}" for each in self.new)]
        totals = [f"{TOTAL_TITLES.get(n, n)}: {a} -> {b}" for n, (a, b) in self.totals.items()]
        lines += totals[:most_things]
        if totals[most_things:]:
            lines.append(f"and {len(totals) - most_things} more totals")
        reasons = dict.fromkeys(each.reason for each in self.unchecked)
        same = "nothing differs in what was checked" if reasons else "no finding or total differs"
        return [*(lines or [same]), *(f"not checked: {reason}" for reason in reasons)]


def _share_of_rolls(findings: Sequence[Finding]) -> float:
    """Return the share of rolls that show the commonest of some findings."""
    return max((1 if each.rate is None else each.rate for each in findings), default=0)


def _extent(findings: Sequence[Finding]) -> str:
    if not findings:
        return "none"
    share = _share_of_rolls(findings)
    if share == 1:
        return f"at {pluralise(len(findings), 'place')}"
    return f"{share:.0%} of rolls" if share >= 0.01 else "under 1% of rolls"


def only_new(before: Iterable[Finding], after: Iterable[Finding]) -> list[Finding]:
    """Return the findings that were not there before, wherever their lines and squares now are."""
    earlier = list(before)
    later = list(after)
    wordings: list[Callable[[Finding], str]] = [
        lambda finding: _ODDS.sub("", finding.message),
        lambda finding: _NUMBER.sub("", _ODDS.sub("", finding.message)),
    ]
    for wording in wordings:
        for finding in list(later):
            alike = (
                old
                for old in earlier
                if (old.rule, wording(old)) == (finding.rule, wording(finding))
                and _share_of_rolls([finding]) - _share_of_rolls([old]) <= _MUCH_MORE_OFTEN
            )
            if (same := next(alike, None)) is not None:
                earlier.remove(same)
                later.remove(finding)
    return later


def effects_of(change: VaultChange, comparison: Comparison, rolls: int = DEFAULT_ROLLS) -> Effects:
    """Check and roll both versions of a vault with the same seeds."""
    old_context = _for_review(comparison.old_context)
    new_context = _for_review(comparison.new_context)
    before = list(check_vault(change.old, rolls, old_context)) if change.old else []
    verdict = check_vault(change.new, rolls, new_context) if change.new else None
    after = list(verdict or ())
    old_totals = _totals(change.old, old_context, rolls)
    new_totals = _totals(change.new, new_context, rolls)
    pairs = {
        name: (old_totals.get(name, NOTHING), new_totals.get(name, NOTHING))
        for name in {**new_totals, **old_totals}
    }
    differing = {name: pair for name, pair in pairs.items() if _differs(*pair, rolls)}
    unchecked = verdict.unchecked if verdict is not None else ()
    return Effects(list(_by_rule(before, after)), only_new(before, after), differing, unchecked)


@lru_cache(maxsize=4)
def _for_review(context: RollContext) -> RollContext:
    return replace(context, finds_masked_closets=True)


def _by_rule(before: Sequence[Finding], after: Sequence[Finding]) -> Iterator[RuleChange]:
    for rule in dict.fromkeys(finding.rule for finding in (*before, *after)):
        old, new = ([each for each in side if each.rule == rule] for side in (before, after))
        if _extent(old) != _extent(new):
            yield RuleChange(rule, old, new)


def _totals(vault: Vault | None, context: RollContext, rolls: int) -> dict[str, Tally]:
    if not vault:
        return {}
    try:
        stats = vault_stats(vault, context, rolls, most_levels=1)
    except InputError:  # Its findings say why it cannot be rolled.
        return {}
    return {**stats.totals, **stats.monsters, **stats.items, **stats.features}


def _differs(old: Tally, new: Tally, rolls: int) -> bool:
    """Return whether two means differ by more than a change of the dice could make them.

    A count's standard deviation is taken as a quarter of its range.
    """
    deviation = max(old.max - old.min, new.max - new.min) / 4
    return bool(abs(old.mean - new.mean) > 3 * deviation * (2 / rolls) ** 0.5)


@dataclass(frozen=True)
class VaultReview:
    """Holds one changed vault as `diff --json` gives it."""

    path: str
    line: int
    name: str
    change: str
    squares: Sequence[Square]
    oldRows: Sequence[str]
    newRows: Sequence[str]
    header: Sequence[str]
    helpers: Sequence[str]
    findings: Sequence[dict[str, object]]
    newFindings: Sequence[str]
    totals: dict[str, dict[str, Tally]]
    unchecked: Sequence[str]
    summary: Sequence[str] = field(repr=False)


@dataclass(frozen=True)
class Review:
    vaults: Sequence[VaultReview]
    warnings: Sequence[str]


def review(comparison: Comparison, rolls: int, progress: Callable[[float], object]) -> Review:
    """Work out the effects of every change."""
    vaults = []
    for change in comparison.changes:
        vaults.append(_review_of(change, effects_of(change, comparison, rolls)))
        progress(len(vaults) / len(comparison.changes))
    return Review(vaults, list(map(str, comparison.problems)))


def _review_of(change: VaultChange, effects: Effects) -> VaultReview:
    vault = change.vault
    return VaultReview(
        str(vault.source.path),
        vault.line,
        vault.name,
        change.change,
        change.squares,
        change.old.rows if change.old else (),
        change.new.rows if change.new else (),
        change.header_lines,
        change.helpers,
        [
            {"rule": rule, "before": _share_of_rolls(before), "after": _share_of_rolls(after)}
            for rule, before, after in effects.findings
        ],
        [finding.message for finding in effects.new],
        {name: {"before": old, "after": new} for name, (old, new) in effects.totals.items()},
        [each.reason for each in effects.unchecked],
        effects.lines(),
    )
