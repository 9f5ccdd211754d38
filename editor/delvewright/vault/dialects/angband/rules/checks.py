"""Checks a vault of the Angband family: first its header, then its size, outline and ways in."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from delvewright.core.errors import Problem, did_you_mean, surely_meant
from delvewright.core.text import pluralise
from delvewright.vault.dialects.angband import angband4, family, frog
from delvewright.vault.dialects.angband.angband4 import Angband4, is_template
from delvewright.vault.dialects.angband.family import Field, fields, first, value, whole
from delvewright.vault.dialects.angband.frog import Frog
from delvewright.vault.dialects.angband.hengband_json import HengbandJson
from delvewright.vault.dialects.angband.nxd import Nxd
from delvewright.vault.dialects.angband.rules.loading import game_of
from delvewright.vault.lint import sizes
from delvewright.vault.lint.findings import Finding
from delvewright.vault.lint.roll_planes import Plane, RollPlanes
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.lint.rules import reach
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.tiles import PERMANENT, STAIRS, UNDEFINED, WALKABLE, T

_FAMILY = (Angband4.name, Nxd.name, Frog.name)
_WITH_JSON = (*_FAMILY, HengbandJson.name)
_NUMBER_KEYS = ("rating", "rows", "columns", "min-depth", "max-depth", "doors")
_FLAGS = {
    (Angband4.name, "flags"): ("FEW_ENTRANCES",),
    (Nxd.name, "F"): ("TEST", "NO_ROTATION", "TRAPS", "WEBS", "LIGHT", "SURFACE"),
}
_LAND = ("WATER", "SWAMP", "GRASS", "TREES", "LAVA", "MOUNTAIN", "SNOW")
_FROG_TYPES = {"VAULT": ("LESSER", "GREATER"), "ROOM": ("NORMAL",), "WILD": _LAND, "AMBUSH": _LAND}
_PREAMBLE_KEYS = {Nxd.name: "V", Frog.name: "VL%?"}
_NO_COLON = "this line is no key:value field; begin a comment with #"
_OPEN = WALKABLE | {T.DEEP_WATER, T.LAVA}


def _dialect_of(owner: Book | Vault) -> family.AngbandDialect:
    assert isinstance(owner.source.dialect, family.AngbandDialect)
    return owner.source.dialect


def _bare_lines(lines: Sequence[str]) -> list[int]:
    texts = enumerate(map(str.strip, lines))
    return [number for number, text in texts if text and text[0] != "#" and ":" not in text]


@register_rule("syntax", "error", "file", _FAMILY)
def preamble_syntax(book: Book, context: RollContext) -> Iterator[Finding]:
    dialect = _dialect_of(book)
    for line in _bare_lines(book.preamble):
        yield Finding.of(Problem(_NO_COLON, book.path, line + 1), None)
    for key, _, line in fields(book.preamble):
        if key not in (*_PREAMBLE_KEYS.get(dialect.name, ""), dialect.row_key):
            cause = f"{key}: comes before any {dialect.name_key}: line; move it, or begin it with #"
            yield Finding.of(Problem(cause, book.path, line + 1), None)


def _report(
    check: VaultCheck, field: Field, message: str, word: str = "", meant: str | None = None
) -> None:
    line = check.vault.text[field.line]
    start = len(line) - len(field.value)
    mended = line[:start] + field.value.replace(word, meant, 1) if meant else line
    repair = {field.line: mended} if mended != line else None
    check.report(field.line, max(start, line.find(word, start)), message, repair=repair)


def _expect_keys(check: VaultCheck) -> None:
    known = _dialect_of(check.vault).field_keys(check.vault.text)
    for line in _bare_lines(check.vault.text):
        check.report(line, 0, _NO_COLON)
    for key, _, line in fields(check.vault.text):
        if key not in known:
            guess = did_you_mean(key, known) or f"; its fields are {', '.join(known)}"
            check.report(line, 0, f"the game has no field {key!r} here{guess}")


def _expect(check: VaultCheck, field: Field, word: str, what: str, known: Collection[str]) -> None:
    if word not in known:
        guess = did_you_mean(word, known) or f"; use one of {', '.join(list(known)[:8])}"
        _report(check, field, f"{word!r} is no {what}{guess}", word, surely_meant(word, known))


@register_rule("syntax", "error", "text", [Angband4.name], order=30)
def angband4_syntax(check: VaultCheck) -> None:
    lines = check.vault.text
    template = is_template(lines)
    _expect_keys(check)
    wilderness = angband4.WILDERNESS_TYPES if check.vault.variant == "faangband" else {}
    game = game_of(check)
    types = (game and game.room_sizes) or angband4.VAULT_TYPES | wilderness
    item_classes = sorted({"none", *game.item_classes}) if game and game.item_classes else None
    for field in fields(lines):
        text = field.value.strip()
        if field.key in _NUMBER_KEYS or (field.key == "type" and template):
            if whole(text) is None:
                _report(check, field, f"{field.key} must be a whole number, not {text!r}")
        elif field.key == "type":
            _expect(check, field, text, "vault type", types)
        elif field.key == "tval" and whole(text) is None:
            name = text.lower().replace("armour", "armor")
            _expect(check, field, name, "item class", item_classes or angband4.ITEM_CLASSES)
        elif field.key == "name" and not text:
            _report(check, field, "the name is empty; give it one")
    for key in ("type", "rows", "columns"):
        if not first(lines, key) and not first(lines, "message"):
            check.report(0, 0, f"{key}: is missing; add it above the rows")


@register_rule("syntax", "error", "text", [Nxd.name], order=30)
def nxd_syntax(check: VaultCheck) -> None:
    lines = check.vault.text
    dialect = _dialect_of(check.vault)
    assert isinstance(dialect, Nxd)
    _expect_keys(check)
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
    _expect_keys(check)
    kind, subtype, _ = frog.type_of(lines)
    if not first(lines, "T"):
        check.report(0, 0, "the T: line is missing; add one, such as T:VAULT:LESSER")
    for field in fields(lines):
        if field.key == "T":
            _expect(check, field, kind, "type", _FROG_TYPES)
            _expect(check, field, subtype, f"kind of {kind}", _FROG_TYPES.get(kind, [subtype]))
        elif field.key == "W":
            numbers = field.value.replace("*", "0").split(":")
            if len(numbers) != 3 or None in map(whole, numbers):
                _report(check, field, "this line must be W:least depth:most depth or *:rarity")
        elif field.key == "L":
            parts = frog.parts_of(field.value[2:])
            if field.value[1:2] != ":" or not all(map(frog.PART.fullmatch, parts or [""])):
                _report(check, field, "this line must be L:glyph:PART, such as L:a:MON(*, DEPTH+5)")


@register_rule("unknown-tag", "error", "text", _FAMILY, order=31)
def unknown_flags(check: VaultCheck) -> None:
    for field in fields(check.vault.text):
        if known := _FLAGS.get((check.vault.dialect, field.key)):
            for flag in field.value.replace("|", " ").split():
                _expect(check, field, flag, "flag", known)


@register_rule("door-count", "warning", "text", _FAMILY, order=32)
def door_count(check: VaultCheck) -> None:
    vault = check.vault
    dialect = _dialect_of(vault)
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


def _declared(vault: Vault) -> family.Declared:
    return _dialect_of(vault).declared(vault.text)


def _written_rows(vault: Vault) -> list[str]:
    """Return the rows with all their trailing blanks."""
    return [vault.text[line][start:] for line, start, _ in vault.spans]


@register_rule("lost-padding", "warning", "text", _FAMILY, order=20)
def lost_padding(check: VaultCheck) -> None:
    vault = check.vault
    width = _declared(vault).width or vault.width
    rows = _written_rows(vault)
    short = [row for row, text in enumerate(rows) if len(text) < width]
    if not (short and sizes.is_intact(check)) or any(len(text.rstrip()) > width for text in rows):
        return
    # One short row of an oblong is a slip of the hand, which size-mismatch reports.
    if len(short) == 1 and not rows[short[0]].startswith(" "):
        return
    if len(short) == len(rows) and len(set(map(len, rows))) == 1:
        return
    repaired = [text.ljust(width) for text in rows]
    guess = "padding them on the right"
    doubts = []
    centred = [sizes.centred(text, width) if len(text) < width else text for text in rows]
    kept_indents = any(text.startswith("  ") for text in rows)
    if not kept_indents and sizes.count_leaks(vault, centred) <= sizes.count_leaks(vault, repaired):
        repaired = centred
        guess = "centring them"
        if any((width - len(rows[row].strip())) % 2 for row in short):
            doubts.append("a row is short by an odd number")
    if vault.script.glyphs[" "].terrains == [T.OUTSIDE] and sizes.count_leaks(vault, repaired):
        doubts.append("floor then touches the outside")
    doubt = f", so look at the result: {' and '.join(doubts)}" if doubts else ""
    cause = f"{pluralise(len(short), 'row')} of {width} squares seem to have lost their spaces"
    message = f"{cause}, as on a web page; check --fix tries {guess}, which is a guess{doubt}"
    check.report_square((0, short[0]), message, sizes.with_rows(vault, repaired))


@register_rule("size-mismatch", "error", "text", _FAMILY, order=50)
def size_mismatch(check: VaultCheck) -> None:
    vault = check.vault
    declared = _declared(vault)
    if not (rows := _written_rows(vault)):
        return
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    if declared.width is None:
        sizes.check_widths(check, rows, usual, f"most are {usual}")
    else:
        sizes.check_widths(check, rows, declared.width, f"the header says {declared.width}")
    header = first(vault.text, "rows") or first(vault.text, "X")
    sizes.check_height(check, declared.height, header.line if header else 0)
    if check.findings and not any(finding.repair for finding in check.findings):
        _offer_resizing(check, rows, usual)
    game = game_of(check)
    if limit := (game and game.room_sizes.get(declared.kind)) or declared.limit:
        size = declared.width or vault.width, declared.height or vault.height
        sizes.check_limit(check, size, limit, f"a {declared.kind}")


@register_rule("size-mismatch", "error", "text", [HengbandJson.name], order=50)
def json_size_mismatch(check: VaultCheck) -> None:
    width, height, *_ = _declared(check.vault)
    if width is None or height is None:
        check.report(0, 0, "width or height is missing; add it, as a whole number")
    elif check.vault.height:
        sizes.check_widths(check, check.vault.drawn, width, f"its width is {width}")
        sizes.check_height(check, height, 0)


def _offer_resizing(check: VaultCheck, rows: list[str], usual: int) -> None:
    """Offer to pad or trim the rows' blanks, and to make the header say what is drawn."""
    vault = check.vault
    declared = _declared(vault)
    drawn = max(len(row.rstrip()) for row in rows)
    width = declared.width if declared.width in (usual, drawn) else usual
    # A row with a square too many, or one that ends in the open, needs its author.
    ends = (row.rstrip()[-1:] for row in rows if len(row) < (width or 0))
    if not width or drawn > width or "." in ends or (declared.width and not declared.is_room):
        return
    sized = _dialect_of(vault).with_size(vault.text, width, len(rows))
    changed = {line: text for line, text in enumerate(sized) if text != vault.text[line]}
    changed |= sizes.with_rows(vault, [row.rstrip().ljust(width) for row in rows])
    repair = tuple(sorted(check.lines_in_file(changed)))
    for index, finding in enumerate(check.findings):
        if finding.rule == check.rule.name:
            check.findings[index] = replace(finding, repair=repair)


@register_rule("disconnected", "warning", "map", _WITH_JSON, order=20)
def disconnected(rolls: RollPlanes) -> None:
    if not _declared(rolls.vault).is_room:
        return
    outer = rolls.made_of(T.OUTER_WALL)
    glyphs = rolls.variant.script.glyphs
    glyph = next((glyph for glyph in glyphs if T.OUTER_WALL in glyphs[glyph].terrains), "%")
    unjoined = rolls.first_square(~rolls.blank) & ~rolls.anywhere(outer)
    advice = f"no corridor can join it, so put {glyph} on its outline"
    rolls.report(unjoined, "no outer wall on the vault", advice, once=True)
    ways = rolls.made_of(*STAIRS) | (outer & rolls.beside(rolls.walkable, diagonals=True))
    parted = ways & ~rolls.flood(rolls.first_square(ways), reach.diggable(rolls), diagonals=True)
    advice = "make a gap in the permanent rock"
    rolls.report(parted, "outer wall or stairs parted from the rest", advice, once=True)


@register_rule("closet", "warning", "map", _WITH_JSON, order=30)
def closets(rolls: RollPlanes) -> None:
    if _declared(rolls.vault).is_room and rolls.made_of(*PERMANENT).any():
        reach.closets(rolls)


def _maybe_open(rolls: RollPlanes) -> Plane:
    glyphs = rolls.variant.script.glyphs
    meanings = {glyph: glyphs.get(glyph, UNDEFINED) for glyph in rolls.batch.alphabet}
    return rolls.holding(glyph for glyph in meanings if _OPEN & set(meanings[glyph].terrains))


@register_rule("leak", "warning", "map", _WITH_JSON, order=40)
def leaks(rolls: RollPlanes) -> None:
    if _declared(rolls.vault).is_room:
        opening = _maybe_open(rolls)
        gaps = opening & rolls.beside(rolls.outside, border=True)
        rolls.report(gaps, "open square that touches the outside", "wall it in")
        corners = opening & rolls.beside(rolls.outside, diagonals=True)
        corners &= ~rolls.beside(gaps, diagonals=True)
        advice = "monsters move diagonally, so wall the corner"
        rolls.report(corners, "open square whose corner touches the outside", advice, once=True)


@register_rule("hole", "warning", "map", _WITH_JSON, order=50)
def holes(rolls: RollPlanes) -> None:
    if _declared(rolls.vault).is_room:
        enclosed = rolls.blank & ~rolls.outside & rolls.beside(_maybe_open(rolls))
        advice = "the level's rock stays there, so draw floor or wall"
        rolls.report(enclosed, "enclosed blank next to an open square", advice)
