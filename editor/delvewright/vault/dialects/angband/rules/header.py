"""Checks the header of a vault of the Angband family: syntax, unknown-tag and door-count."""

from collections.abc import Collection, Iterator, Sequence

from delvewright.core.errors import Problem, did_you_mean
from delvewright.vault.dialects.angband import angband4, frog
from delvewright.vault.dialects.angband.angband4 import Angband4, is_template
from delvewright.vault.dialects.angband.family import AngbandDialect
from delvewright.vault.dialects.angband.fields import Field, fields, first, value, whole
from delvewright.vault.dialects.angband.frog import Frog
from delvewright.vault.dialects.angband.nxd import Nxd
from delvewright.vault.lint.findings import Finding, VaultCheck
from delvewright.vault.lint.rule import register_rule
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext

FAMILY = (Angband4.name, Nxd.name, Frog.name)
_SHARED_KEYS = ("name", "type", "rating", "rows", "columns", "flags", "D")
_NUMBER_KEYS = ("rating", "rows", "columns", "min-depth", "max-depth", "doors")
_ITEM_CLASSES = (
    *("none", "chest", "shot", "arrow", "bolt", "bow", "digger", "hafted", "polearm", "sword"),
    *("boots", "gloves", "helm", "crown", "shield", "cloak", "soft armor", "hard armor"),
    *("dragon armor", "light", "amulet", "ring", "staff", "wand", "rod", "scroll", "potion"),
    *("flask", "food", "mushroom", "magic book", "prayer book", "nature book", "shadow book"),
    *("other book", "gold"),
)
_FLAGS = {
    (Angband4.name, "flags"): ("FEW_ENTRANCES",),
    (Nxd.name, "F"): ("TEST", "NO_ROTATION", "TRAPS", "WEBS", "LIGHT", "SURFACE"),
}
_EXTRA_NXD_KEYS = {"sil-q": "F", "unangband": "L", "oangband": "M"}
_PREAMBLE_KEYS = {Nxd.name: "V", Frog.name: "VL%?"}
_NO_COLON = "this line is no key:value field; begin a comment with #"


def dialect_of(owner: Book | Vault) -> AngbandDialect:
    assert isinstance(owner.source.dialect, AngbandDialect)
    return owner.source.dialect


def _bare_lines(lines: Sequence[str]) -> list[int]:
    texts = enumerate(map(str.strip, lines))
    return [number for number, text in texts if text and text[0] != "#" and ":" not in text]


@register_rule("syntax", "error", "file", FAMILY)
def preamble_syntax(book: Book, context: RollContext) -> Iterator[Finding]:
    dialect = dialect_of(book)
    for line in _bare_lines(book.preamble):
        yield Finding.of(Problem(_NO_COLON, book.path, line + 1), None)
    for key, _, line in fields(book.preamble):
        if key not in (*_PREAMBLE_KEYS.get(dialect.name, ""), dialect.row_key):
            cause = f"{key}: comes before any {dialect.name_key}: line; move it, or begin it with #"
            yield Finding.of(Problem(cause, book.path, line + 1), None)


def _report(check: VaultCheck, field: Field, message: str, word: str = "") -> None:
    line = check.vault.text[field.line]
    start = len(line) - len(field.value)
    check.report(field.line, max(start, line.find(word, start)), message)


def _expect_keys(check: VaultCheck, known: Collection[str]) -> None:
    for line in _bare_lines(check.vault.text):
        check.report(line, 0, _NO_COLON)
    for key, _, line in fields(check.vault.text):
        if key not in known:
            guess = did_you_mean(key, known) or f"; its fields are {', '.join(known)}"
            check.report(line, 0, f"the game has no field {key!r} here{guess}")


def _expect(check: VaultCheck, field: Field, word: str, what: str, known: Collection[str]) -> None:
    if word not in known:
        guess = did_you_mean(word, known) or f"; use one of {', '.join(list(known)[:8])}"
        _report(check, field, f"{word!r} is no {what}{guess}", word)


@register_rule("syntax", "error", "text", [Angband4.name], order=30)
def angband4_syntax(check: VaultCheck) -> None:
    lines = check.vault.text
    template = is_template(lines)
    own = ("doors", "tval") if template else ("min-depth", "max-depth", "message")
    _expect_keys(check, (*_SHARED_KEYS, *own))
    wilderness = angband4.WILDERNESS_TYPES if check.vault.variant == "faangband" else {}
    for field in fields(lines):
        text = field.value.strip()
        if field.key in _NUMBER_KEYS or (field.key == "type" and template):
            if whole(text) is None:
                _report(check, field, f"{field.key} must be a whole number, not {text!r}")
        elif field.key == "type":
            _expect(check, field, text, "vault type", angband4.VAULT_TYPES | wilderness)
        elif field.key == "tval" and whole(text) is None:
            name = text.lower().replace("armour", "armor")
            _expect(check, field, name, "item class", _ITEM_CLASSES)
        elif field.key == "name" and not text:
            _report(check, field, "the name is empty; give it one")
    for key in ("type", "rows", "columns"):
        if not first(lines, key) and not first(lines, "message"):
            check.report(0, 0, f"{key}: is missing; add it above the rows")


@register_rule("syntax", "error", "text", [Nxd.name], order=30)
def nxd_syntax(check: VaultCheck) -> None:
    lines = check.vault.text
    dialect = dialect_of(check.vault)
    assert isinstance(dialect, Nxd)
    _expect_keys(check, [*"NXDV", *_EXTRA_NXD_KEYS.get(str(dialect.variant), "")])
    name = first(lines, "N")
    if name and whole(name.value.partition(":")[0]) is None:
        _report(check, name, "a record begins N:serial:name; add a serial number")
    form = f"X:{':'.join(dialect.game.numbers)} in {dialect.variant}"
    if not (field := first(lines, "X")):
        if not dialect.is_themed(lines):
            check.report(0, 0, f"the X: line is missing; it is {form}")
        return
    written = field.value.split(":")
    wanted = len(dialect.game.numbers)
    least = 4 if dialect.variant == "unangband" else wanted  # Older Unangband has no depths.
    if None in map(whole, written) or len(written) < least:
        _report(check, field, f"this line must be whole numbers: {form}")
    elif len(written) > wanted:
        message = f"the game ignores all but the first {wanted} numbers; it is {form}"
        check.report(field.line, 2, message, severity="warning")


@register_rule("syntax", "error", "text", [Frog.name], order=30)
def frog_syntax(check: VaultCheck) -> None:
    lines = check.vault.text
    _expect_keys(check, "NTWLM!%?")
    kind, subtype, _ = frog.type_of(lines)
    if not first(lines, "T"):
        check.report(0, 0, "the T: line is missing; add one, such as T:VAULT:LESSER")
    for field in fields(lines):
        if field.key == "T":
            _expect(check, field, kind, "type", frog.SUBTYPES)
            _expect(check, field, subtype, f"kind of {kind}", frog.SUBTYPES.get(kind, [subtype]))
        elif field.key == "W":
            numbers = field.value.replace("*", "0").split(":")
            if len(numbers) != 3 or None in map(whole, numbers):
                _report(check, field, "this line must be W:least depth:most depth or *:rarity")
        elif field.key == "L":
            parts = frog.parts_of(field.value[2:])
            if field.value[1:2] != ":" or not all(map(frog.PART.fullmatch, parts or [""])):
                _report(check, field, "this line must be L:glyph:PART, such as L:a:MON(*, DEPTH+5)")


@register_rule("unknown-tag", "error", "text", FAMILY, order=31)
def unknown_flags(check: VaultCheck) -> None:
    for field in fields(check.vault.text):
        if known := _FLAGS.get((check.vault.dialect, field.key)):
            for flag in field.value.replace("|", " ").split():
                _expect(check, field, flag, "flag", known)


@register_rule("door-count", "warning", "text", FAMILY, order=32)
def door_count(check: VaultCheck) -> None:
    vault = check.vault
    dialect = dialect_of(vault)
    doors = None
    if isinstance(dialect, Nxd):
        doors = dialect.numbers(vault.text).get("doors")
    elif isinstance(dialect, Angband4):
        doors = whole(value(vault.text, "doors"))
    if doors is None:
        return
    digits = "123456789" if isinstance(dialect, Nxd) else "123456"
    for digit in digits[max(0, doors) :]:
        if (index := "".join(vault.rows).find(digit)) >= 0:
            row, column = divmod(index, vault.width)
            message = f"{digit} is always wall, since doors is {doors}; raise doors, or draw #"
            check.report_square((column, row), message)
