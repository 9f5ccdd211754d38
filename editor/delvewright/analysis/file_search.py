"""Runs a search over saved files, as `list --find` does."""

from collections.abc import Callable

from delvewright.analysis.vault_query import CHANGED, FINDINGS, UNSAVED, Match, Query, find_vaults
from delvewright.core.errors import InputError
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext, check_branch


def search_files(
    text: str,
    context: RollContext,
    dialect: str | None,
    encoding: str | None,
    progress: Callable[[float], object],
) -> list[tuple[Vault, Match]]:
    """Return the vaults of the context's books that match, with why. Raises InputError."""
    query = Query(text)
    books = context.books or ()
    if unknown := query.states - {CHANGED, FINDINGS, UNSAVED}:
        known = "has:findings, has:lua, is:changed and is:unsaved"
        raise InputError(f"{min(unknown)!r} is nothing that a vault is or has; there are {known}")
    for level in (term.text for term in query.terms if term.kind == "depth"):
        if not level[0].isdigit():
            _check_level(level, context)
    matches = find_vaults(query, books, context, progress)
    found = [(books[book].vaults[index], match) for (book, index), match in matches.items()]
    if UNSAVED in query.states:
        return []
    if CHANGED in query.states:
        from delvewright.analysis.changes import compare

        paths = [book.path for book in books if book.path]
        changed = {each.new for each in compare("HEAD", paths, context, dialect, encoding).changes}
        found = [(vault, match) for vault, match in found if vault in changed]
    if FINDINGS in query.states:
        from delvewright.vault.lint.linter import check_vault  # NumPy is slow to load.

        found = [pair for pair in found if list(check_vault(pair[0], context=context))]
    return sorted(found, key=lambda pair: not query.is_in_name(pair[0]))


def _check_level(level: str, context: RollContext) -> None:
    try:
        check_branch(level.partition(":")[0], context.books or ())
    except InputError as error:
        raise InputError(error.problems[0].message, f"depth:{level}") from None
