"""The header of a vault of the Angband family: syntax, unknown-tag and door-count."""

from collections.abc import Collection, Iterator, Sequence

from delvewright.core.errors import Problem, did_you_mean
from delvewright.vault.dialects.angband import frog
from delvewright.vault.dialects.angband.angband4 import (
    VAULT_TYPES,
    WILDERNESS_TYPES,
    Angband4,
    is_template,
)
from delvewright.vault.dialects.angband.fields import (
    AngbandDialect,
    Field,
    fields,
    first,
    value,
    whole,
)
from delvewright.vault.dialects.angband.nxd import Nxd
from delvewright.vault.lint.findings import Findings
from delvewright.vault.model import Vault

_SHARED_KEYS = ("name", "type", "rating", "rows", "columns", "flags", "D")
_NUMBER_KEYS = ("rating", "rows", "columns", "min-depth", "max-depth", "doors")
_ITEM_CLASSES = (
    *("none", "chest", "shot", "arrow", "bolt", "bow", "digger", "hafted", "polearm", "sword"),
    *("boots", "gloves", "helm", "crown", "shield", "cloak", "soft armor", "hard armor"),
    *("dragon armor", "light", "amulet", "ring", "staff", "wand", "rod", "scroll", "potion"),
    *("flask", "food", "mushroom", "magic book", "prayer book", "nature book", "shadow book"),
    *("other book", "gold"),
)
_SIL_FLAGS = ("TEST", "NO_ROTATION", "TRAPS", "WEBS", "LIGHT", "SURFACE")
_EXTRA_NXD_KEYS = {"sil-q": "F", "unangband": "L", "oangband": "M"}
_PREAMBLE_KEYS = {"nxd": "V", "frog": "VL%?"}
_NO_COLON = "this line is no key:value field; begin a comment with #"


def _bare_lines(lines: Sequence[str]) -> Iterator[int]:
    for number, line in enumerate(lines):
        if (text := line.strip()) and not text.startswith("#") and ":" not in text:
            yield number


def before_any_vault(lines: Sequence[str], reader: AngbandDialect) -> Iterator[Problem]:
    yield from (Problem(_NO_COLON, line=number + 1) for number in _bare_lines(lines))
    for key, _, line in fields(lines):
        if key not in (*_PREAMBLE_KEYS.get(reader.name, ""), reader.row_key):
            cause = f"{key}: comes before any {reader.name_key}: line; move it, or begin it with #"
            yield Problem(cause, line=line + 1)


def check(vault: Vault, reader: AngbandDialect, out: Findings) -> None:
    header = _Header(vault, out)
    for number in _bare_lines(vault.text):
        out.add("syntax", number, 0, _NO_COLON)
    if isinstance(reader, Angband4):
        header.check_angband4(reader)
    elif isinstance(reader, Nxd):
        header.check_nxd(reader)
    else:
        header.check_frog()


class _Header:
    def __init__(self, vault: Vault, out: Findings) -> None:
        self._vault, self._lines, self._out = vault, vault.text, out

    def _report(self, field: Field, message: str, rule: str = "syntax", word: str = "") -> None:
        line = self._lines[field.line]
        start = len(line) - len(field.value)
        self._out.add(
            rule, field.line, max(start, line.find(word, start)), message, severity="error"
        )

    def _expect_keys(self, known: Collection[str]) -> None:
        for key, _, line in fields(self._lines):
            if key not in known:
                guess = did_you_mean(key, known) or f"; its fields are {', '.join(known)}"
                self._out.add("syntax", line, 0, f"the game has no field {key!r} here{guess}")

    def _expect(
        self, field: Field, word: str, what: str, known: Collection[str], rule: str = "syntax"
    ) -> None:
        if word not in known:
            guess = did_you_mean(word, known) or f"; use one of {', '.join(list(known)[:8])}"
            self._report(field, f"{word!r} is no {what}{guess}", rule, word)

    def _expect_flags(self, key: str, known: Collection[str]) -> None:
        for field in fields(self._lines):
            for flag in field.value.replace("|", " ").split() if field.key == key else ():
                self._expect(field, flag, "flag", known, "unknown-tag")

    def check_angband4(self, reader: Angband4) -> None:
        template = is_template(self._lines)
        own = ("doors", "tval") if template else ("min-depth", "max-depth", "message")
        self._expect_keys((*_SHARED_KEYS, *own))
        self._expect_flags("flags", ["FEW_ENTRANCES"])
        types = VAULT_TYPES | (WILDERNESS_TYPES if reader.variant == "faangband" else {})
        for field in fields(self._lines):
            text = field.value.strip()
            if field.key in _NUMBER_KEYS or (field.key == "type" and template):
                if whole(text) is None:
                    self._report(field, f"{field.key} must be a whole number, not {text!r}")
            elif field.key == "type":
                self._expect(field, text, "vault type", types)
            elif field.key == "tval" and whole(text) is None:
                self._expect(
                    field, text.lower().replace("armour", "armor"), "item class", _ITEM_CLASSES
                )
            elif field.key == "name" and not text:
                self._report(field, "the name is empty; give it one")
        for key in () if first(self._lines, "message") else ("type", "rows", "columns"):
            if not first(self._lines, key):
                self._out.add("syntax", 0, 0, f"{key}: is missing; add it above the rows")
        if template:
            self._count_doors(whole(value(self._lines, "doors")), "123456")

    def check_nxd(self, reader: Nxd) -> None:
        self._expect_keys([*"NXDV", *_EXTRA_NXD_KEYS.get(str(reader.variant), "")])
        self._expect_flags("F", _SIL_FLAGS)
        name = first(self._lines, "N")
        if name and whole(name.value.partition(":")[0]) is None:
            self._report(name, "a record begins N:serial:name; add a serial number")
        form = f"X:{':'.join(reader.game.numbers)} in {reader.variant}"
        if not (field := first(self._lines, "X")):
            if not reader.is_themed(self._lines):
                self._out.add("syntax", 0, 0, f"the X: line is missing; it is {form}")
            return
        written, wanted = field.value.split(":"), len(reader.game.numbers)
        # Older Unangband has no depths.
        least = 4 if reader.variant == "unangband" else wanted
        if None in map(whole, written) or len(written) < least:
            self._report(field, f"this line must be whole numbers: {form}")
        elif len(written) > wanted:
            message = f"the game ignores all but the first {wanted} numbers; it is {form}"
            self._out.add("syntax", field.line, 2, message, severity="warning")
        if reader.variant == "templates":
            self._count_doors(reader.numbers(self._lines).get("doors"), "123456789")

    def check_frog(self) -> None:
        self._expect_keys("NTWLM!%?")
        kind, subtype, _ = frog.type_of(self._lines)
        if not first(self._lines, "T"):
            self._out.add("syntax", 0, 0, "the T: line is missing; add one, such as T:VAULT:LESSER")
        for field in fields(self._lines):
            if field.key == "T":
                self._expect(field, kind, "type", frog.SUBTYPES)
                self._expect(field, subtype, f"kind of {kind}", frog.SUBTYPES.get(kind, [subtype]))
            elif field.key == "W":
                numbers = field.value.replace("*", "0").split(":")
                if len(numbers) != 3 or None in map(whole, numbers):
                    self._report(field, "this line must be W:least depth:most depth or *:rarity")
            elif field.key == "L":
                parts = frog.parts_of(field.value[2:])
                if field.value[1:2] != ":" or not all(map(frog.PART.fullmatch, parts or [""])):
                    self._report(
                        field, "this line must be L:glyph:PART, such as L:a:MON(*, DEPTH+5)"
                    )

    def _count_doors(self, doors: int | None, digits: str) -> None:
        for digit in digits[max(0, doors) :] if doors is not None else "":
            for row, text in enumerate(self._vault.rows):
                if digit in text:
                    message = (
                        f"{digit} is always wall, since doors is {doors}; raise doors, or draw #"
                    )
                    self._out.add(
                        "door-count", *self._out.place_of((text.index(digit), row)), message
                    )
                    break
