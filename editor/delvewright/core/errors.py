"""Describes bad input as values, each with a place, a rule and a message."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any, Literal, overload

Severity = Literal["error", "warning"]


@dataclass(frozen=True, slots=True)
class Problem:
    message: str
    path: Path | str | None = None
    """The file, or the flag or argument, that holds the fault."""
    line: int | None = None
    column: int | None = None
    rule: str = "syntax"
    severity: Severity = "error"

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line, self.column) if part)
        return f"{place}: {self.message}" if place else self.message


class InputError(ValueError):
    """Reports input that cannot be used. Its text is fit to show to the user."""

    @overload
    def __init__(
        self, message: str, path: Path | str | None = None, line: int | None = None
    ) -> None: ...

    @overload
    def __init__(self, *problems: Problem) -> None: ...

    def __init__(self, *arguments: Any, **place: Any) -> None:
        """Take the message and place of one problem, or any number of whole problems."""
        if arguments and isinstance(arguments[0], str):
            arguments = (Problem(*arguments, **place),)
        self.problems: tuple[Problem, ...] = arguments
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def format_error(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"delvewright failed: {error!r}"


def only_errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def nearest_word(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    spellings = {name.casefold(): name for name in known}
    nearest = get_close_matches(word[:80].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[nearest[0]] if nearest else None


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Return the tail of a message that offers the nearest known word, or nothing."""
    nearest = nearest_word(word, known, cutoff)
    return f"; did you mean {nearest}?" if nearest else ""


def is_one_slip(written: str, meant: str) -> bool:
    """Return whether one letter was added, lost, changed, or swapped with the next."""
    if abs(len(written) - len(meant)) > 1 or written == meant:
        return False
    same = next(n for n in count() if written[n : n + 1] != meant[n : n + 1])
    left = written[same:]
    right = meant[same:]
    swapped = left[1::-1] + left[2:]
    return right in (left[1:], swapped) or right[1:] in (left, left[1:])


def surely_meant(word: str, known: Iterable[str]) -> str | None:
    """Return the known word that differs from this by one slip, or only in case and spacing."""
    bare = _letters_of(word)
    ordered = sorted(known)
    same = (name for name in ordered if name != word and _letters_of(name) == bare)
    slips = (name for name in ordered if is_one_slip(word.casefold(), name.casefold()))
    return next(same, None) or next(slips, None)


def _letters_of(word: str) -> str:
    return "".join(filter(str.isalnum, word.casefold()))
