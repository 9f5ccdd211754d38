"""What the linter reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from delvewright.core.errors import Problem, Severity
from delvewright.core.geometry import Square
from delvewright.vault.model import Vault

RULES: dict[str, Severity] = {
    "syntax": "error",
    "lua": "warning",
    "size-mismatch": "error",
    "undefined-glyph": "warning",
    "undefined-slot": "warning",
    "bad-substitution": "error",
    "closet": "warning",
    "disconnected": "warning",
    "exit-not-on-edge": "warning",
    "unpaired-transporter": "error",
    "unknown-tag": "warning",
    "door-count": "warning",
    "hole": "warning",
    "leak": "warning",
    "lost-padding": "warning",
    "stray-character": "error",
    "pack": "error",
    "route": "warning",
    "floor": "warning",
    "bad-constant": "error",
    "repeated": "warning",
}
"""Each with its usual severity."""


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
    repair: tuple[tuple[int, str], ...] = ()
    """New text for lines of the file, by number."""
    square: Square | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}: {self.severity} {self.rule}: {self.message}"

    @classmethod
    def of(cls, problem: Problem, vault: str | None, path: Path | None = None) -> "Finding":
        place = problem.line or 1, problem.column or 1
        return cls(
            problem.path or path, vault, *place, problem.rule, problem.severity, problem.message
        )


class Findings:
    """Collects those of one vault."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.found: list[Finding] = []
        self.level: str | None = None
        """Where the map was rolled, if its Lua asked."""

    def odds(self, rate: float, seed: int) -> str:
        """For the end of what a message says is wrong."""
        share = "under 1%" if rate < 0.01 else f"{min(rate, 0.99):.0%}"
        level = f" on {self.level}" if self.level else ""
        return f" in {share} of rolls{level}, for example seed {seed}" if rate < 1 else level

    def add(
        self,
        rule: str,
        line: int,
        column: int,
        message: str,
        *,
        severity: Severity | None = None,
        rate: float | None = None,
        seed: int | None = None,
        repair: Mapping[int, str] | None = None,
        square: Square | None = None,
    ) -> None:
        """Lines are the vault's own; they and the column count from 0."""
        vault, severity = self._vault, severity or RULES[rule]
        place = vault.source.path, vault.name, vault.line_in_file(line), column + 1
        lines = () if vault.source.image or not repair else repair.items()
        mended = tuple((vault.line_in_file(number), text) for number, text in lines)
        self.found.append(Finding(*place, rule, severity, message, rate, seed, mended, square))

    def place_of(self, square: Square) -> tuple[int, int]:
        line, start, _ = self._vault.spans[square[1]]
        return line, start + square[0]
