"""Checks what Angband 4.2's own parser demands of a vault, and that the game would place it."""

import string
from collections.abc import Iterator

from delvewright.vault.dialects.angband.angband4 import Angband4, is_template
from delvewright.vault.dialects.angband.family import fields, first, value, whole
from delvewright.vault.dialects.angband.game import AngbandGame
from delvewright.vault.games.game import NO_GAME_FOUND
from delvewright.vault.lint.findings import Unchecked
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.lint.rules.glyphs import stray_characters
from delvewright.vault.model import Book
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.tiles import PERMANENT, T

_ANGBAND4 = (Angband4.name,)
_NEVER_NEGATIVE = ("rows", "columns", "min-depth", "max-depth", "doors")
_MUST_PRECEDE = (("type", "rows"), ("type", "columns"), ("columns", "D"))
_USUAL_RATINGS = (1, 2, 3)


def game_of(check: VaultCheck) -> AngbandGame | None:
    game = check.context.game_of(check.vault.source)
    return game if isinstance(game, AngbandGame) else None


def _is_themed(check: VaultCheck) -> bool:
    return first(check.vault.text, "message") is not None


@register_rule("unknown-name", "warning", "file", _ANGBAND4)
def no_game(book: Book, context: RollContext) -> Iterator[Unchecked]:
    if not context.game_of(book.source):
        yield Unchecked(book.path, None, ("unknown-name", "never-placed"), NO_GAME_FOUND)


@register_rule("syntax", "error", "text", _ANGBAND4, order=31)
def parser_rules(check: VaultCheck) -> None:
    lines = check.vault.text
    template = is_template(lines)
    for key, text, line in fields(lines):
        is_name = key == "tval" or (key == "type" and not template)
        if is_name and text != text.strip() and whole(text) is None:
            message = f"the game reads the spaces as part of the {key}; remove them"
            check.report(line, len(key) + 1, message, repair={line: f"{key}:{text.strip()}"})
        elif key in _NEVER_NEGATIVE and (whole(text) or 0) < 0:
            check.report(line, len(key) + 1, f"{key} cannot be below 0")
        elif key in ("flags", "D") and not text:
            check.report(line, 0, f"{key}: has nothing after it; fill it in, or remove the line")
    if template or _is_themed(check):
        return
    for earlier, later in _MUST_PRECEDE:
        early, late = first(lines, earlier), first(lines, later)
        if early and late and late.line < early.line:
            check.report(early.line, 0, f"the game needs {earlier}: before {later}:; move it up")
            break


@register_rule("stray-character", "error", "text", _ANGBAND4, order=10)
def strays(check: VaultCheck) -> None:
    # The game counts a row's bytes.
    stray_characters(check, lambda character: character.isprintable() and character.isascii())


@register_rule("never-placed", "warning", "text", _ANGBAND4, order=53)
def never_chosen(check: VaultCheck) -> None:
    if _is_themed(check) or any(finding.severity == "error" for finding in check.findings):
        return
    lines = check.vault.text
    if found := _why_never_chosen(check):
        key, cause = found
        field = first(lines, key)
        check.report(field.line if field else 0, 0, f"{cause}, so the game never places it")


def _why_never_chosen(check: VaultCheck) -> tuple[str, str] | None:
    """Return the field that keeps a vault out of the game, and how it does."""
    lines = check.vault.text
    game = game_of(check)
    asked = game.rooms_in_use if game else set()
    if is_template(lines):
        ratings = [rating for name, rating in asked if name == "room template"] or _USUAL_RATINGS
        if whole(value(lines, "type")) != 1:
            return "type", "only templates of type 1 are asked for"
        if whole(value(lines, "rating")) not in ratings:
            return "rating", "no kind of level asks for a template of this rating"
        return None
    least = whole(value(lines, "min-depth")) or 0
    most = whole(value(lines, "max-depth"))
    if most is None and game and check.vault.variant == "angband":
        return "name", "it has no max-depth (0 means any)"
    if most and most < least:
        return "min-depth", "min-depth is deeper than max-depth"
    if game and game.deepest and least > game.deepest:
        return "min-depth", f"the last level is {game.deepest}"
    return None


@register_rule("unknown-name", "warning", "text", _ANGBAND4, order=54)
def monster_letters(check: VaultCheck) -> None:
    game = game_of(check)
    if not (game and game.monster_letters) or is_template(check.vault.text):
        return
    drawn = "".join(check.vault.rows)
    unused = set(string.ascii_letters) - {"x", "X", *game.monster_letters}
    for letter in sorted(unused.intersection(drawn)):
        row, column = divmod(drawn.index(letter), check.vault.width)
        check.report_square((column, row), f"no monster of this game has the symbol {letter}")


@register_rule("blind-wall", "warning", "map", _ANGBAND4, order=45)
def blind_walls(rolls: RollPlanes) -> None:
    """Report outer wall that a corridor may pierce, and then meet only granite."""
    if is_template(rolls.vault.text) or "FEW_ENTRANCES" in rolls.variant.facts.tags:
        return
    outer = rolls.made_of(T.OUTER_WALL)
    inner = ~(outer | rolls.blank | rolls.made_of(T.WALL, *PERMANENT))
    facing_granite = outer & rolls.beside(rolls.made_of(T.WALL) & ~rolls.edge)
    blind = facing_granite & ~rolls.beside(inner, diagonals=True)
    blind &= rolls.anywhere(outer & rolls.beside(inner))  # Or else it is meant to be dug into.
    # From a lone such square, a corridor still finds its way round.
    blind &= rolls.next_to(blind)
    advice = "a corridor that comes here may cut the level; draw # in its place, or floor behind it"
    rolls.report(blind, "outer wall with only granite behind it", advice, once=True)
