"""Keeps what the rules found in a file's vaults, until anything that they looked at changes.

Some of that is known beforehand: the file, the settings, our code and the game's. The rest is
noted as the rules run, as questions such as "which vaults have this tag?". Stored results are
used only if every one of their questions still has the same answer.
"""

import os
from collections.abc import Callable
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from delvewright.core.disk_cache import digest, read_entry, write_entry
from delvewright.vault.games.game import UnreadableGameFile
from delvewright.vault.lint.findings import Finding, Repair, Unchecked
from delvewright.vault.lint.rule import has_plug_in_rules
from delvewright.vault.model import Book
from delvewright.vault.rolling.context import RollContext, is_by_chance

Results = list[Finding | Unchecked]


def cached_results(
    book: Book, rolls: int, context: RollContext, check_vaults: Callable[[], Results]
) -> Results:
    """Return what `check_vaults` does, from the cache if it is sure to be the same."""
    try:
        return _stored_or_checked(book, rolls, context, check_vaults)
    except UnreadableGameFile:  # Nothing is known of what it holds, so nothing can be stored.
        return check_vaults()


def _stored_or_checked(
    book: Book, rolls: int, context: RollContext, check_vaults: Callable[[], Results]
) -> Results:
    roller = context.roller_of(book.dialect)
    of_game = roller.inputs_of(book) if book.path and not has_plug_in_rules() else None
    if not (of_game and book.path):
        return check_vaults()
    subject = "findings", os.path.realpath(book.path)
    settings = rolls, context.branch, context.depth, context.run_lua, context.finds_masked_closets
    inputs = digest([of_game, settings, book.path, book.source.encoding, book.source.text])

    def answers_to(questions: list[tuple[str, ...]]) -> str:
        return digest(roller.answer(book, question) for question in questions)

    entry = read_entry(subject, inputs)
    if entry and entry["answers"] == answers_to(list(map(tuple, entry["questions"]))):
        return [_from_plain(fields, book.path) for fields in entry["results"]]
    roller.questions.clear()
    results = check_vaults()
    if all(each.path == book.path and not is_by_chance(str(each)) for each in results):
        questions = sorted(roller.questions)
        plain = [
            (isinstance(each, Finding), *astuple(replace(each, path=None))) for each in results
        ]
        entry = {"questions": questions, "answers": answers_to(questions), "results": plain}
        write_entry(subject, inputs, entry)
    return results


def _from_plain(plain: list[Any], path: Path) -> Finding | Unchecked:
    is_finding, _, *fields = plain
    if not is_finding:
        unchecked = Unchecked(path, *fields)
        return replace(unchecked, rules=tuple(unchecked.rules))
    *others, repair, square = fields
    finding = Finding(path, *others)
    repairs = tuple(Repair(*each) for each in repair)
    return replace(finding, repair=repairs, square=tuple(square) if square else None)
