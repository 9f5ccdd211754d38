"""To the common format, and back to where a vault came from.

The map is renamed glyph for glyph, and the legend and steps say what it means. The game's own
header is kept under `[vault.source]`, and used again so long as it still says the same.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count

from delvewright.core.errors import InputError
from delvewright.core.text import chomp
from delvewright.core.toml import writer as toml_text
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.dialects.common import writer as writing
from delvewright.vault.dialects.common.dialect import FORMAT, Common, vault_table
from delvewright.vault.dialects.common.glyphs import BUILT_IN
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.registry import named
from delvewright.vault.editing import renamed
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.script import Mark, translated
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Layer

_SPARE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijlmnpqrstuvwxyz!$&()-/;?@[]`{|}"
_FIRST_WIDER_SPARE = 0x100
_PLACEHOLDER = Definition("floor, unless a step replaces it", ())


def _meaning(definition: Definition) -> tuple[Layer, ...]:
    """But for what makes no difference to a roll."""
    layers = definition.layers or (Layer(((BARE, 1),)),)
    return tuple(
        Layer(((each.choices[0][0], 1),)) if len(each.choices) == 1 else each for each in layers
    )


_BUILT_IN_FOR = {_meaning(definition): glyph for glyph, definition in BUILT_IN.items()}


def _alphabet(vault: Vault) -> str:
    used, glyphs = vault.script.alphabet(vault.rows), vault.script.glyphs
    shown = (tile.glyph or "" for glyph in used for tile in glyphs.get(glyph, UNDEFINED).tiles)
    return "".join(dict.fromkeys(used + "".join(shown)))


def _renaming(vault: Vault) -> dict[str, str]:
    """A built-in glyph where one means the same; else its own glyph; else a spare."""
    alphabet, glyphs = _alphabet(vault), vault.script.glyphs
    names: dict[str, str] = {}
    in_table_order = [glyph for glyph in glyphs if glyph in alphabet]
    for glyph in sorted(in_table_order, key=lambda glyph: glyph not in " ."):
        same = _BUILT_IN_FOR.get(_meaning(glyphs[glyph]))
        if same and same not in names.values():
            names[glyph] = same
    taken = {*BUILT_IN, *alphabet}
    spares = (g for g in chain(_SPARE, map(chr, count(_FIRST_WIDER_SPARE))) if g not in taken)
    for glyph in alphabet:
        if glyph not in names:
            is_free = glyph not in BUILT_IN and glyph.isprintable() and not glyph.isspace()
            names[glyph] = glyph if is_free else next(spares)
    return names


def _renamed(definition: Definition, names: Mapping[str, str]) -> Definition:
    layers = (
        layer._replace(
            choices=tuple(
                (t._replace(glyph=t.glyph and names[t.glyph]), n) for t, n in layer.choices
            )
        )
        for layer in definition.layers
    )
    return definition._replace(layers=tuple(layers))


def head(book: Book) -> str:
    source = {
        "dialect": book.source.reader.full_name,
        "lines": [chomp(line) for line in book.preamble],
    }
    return toml_text.joined([f"format = {FORMAT}", toml_text.table("[source]", source)])


def to_common(vault: Vault, context: Sequence[str]) -> str:
    names, script = _renaming(vault), vault.script
    rows = ["".join(names[glyph] for glyph in row) for row in vault.rows]
    top = {"name": vault.name, **writing.facts_table(vault.facts)}
    top |= {"skipped": script.skipped} if script.skipped else {}
    legend = {
        new: writing.definition_table(_renamed(script.glyphs.get(old, _PLACEHOLDER), names))
        for old, new in names.items()
        if new not in BUILT_IN
    }
    steps = (translated(step, names) for step in script.steps if not isinstance(step, Mark))
    return toml_text.joined(
        [
            f"{toml_text.table('[[vault]]', top)}\n{toml_text.map_assignment(rows)}",
            *([toml_text.table("[vault.legend]", legend)] if legend else []),
            *(toml_text.table("[[vault.step]]", writing.step_table(step)) for step in steps),
            toml_text.table("[vault.source]", _source(vault, names, context)),
        ]
    )


def _source(vault: Vault, names: Mapping[str, str], context: Sequence[str]) -> dict[str, object]:
    drawn = {span.line for span in vault.spans}
    first = min(drawn, default=len(vault.lines))
    lines = [chomp(line) for line in vault.lines]
    source: dict[str, object] = {
        "dialect": vault.source.reader.full_name,
        "glyphs": {new: old for old, new in names.items() if new != old},
        "size": (vault.width, vault.height),
        "before": [*context, *lines[:first]],
        "after": [
            line for number, line in enumerate(lines) if number > first and number not in drawn
        ],
    }
    if (
        vault.dialect != Crawl.name
        and len(lengths := list(map(len, vault.drawn)))
        and len(set(lengths)) > 1
    ):
        source["rowLengths"] = lengths
    return source


def _reader(source: Table) -> Dialect:
    kind, variant = named(source.text("dialect", ""))
    return kind(variant)


def _file_source(book: Book) -> Table:
    return parse_toml("".join(book.preamble), None).table("source")


def origin_of(book: Book) -> Dialect | None:
    """The dialect that a common file was converted from."""
    if book.dialect == Common.name:
        with suppress(InputError):
            return _reader(_file_source(book))
    return None


def restored_head(book: Book, dialect: Dialect) -> str | None:
    if (origin := origin_of(book)) and origin.full_name == dialect.full_name:
        with suppress(InputError):
            return "".join(f"{line}\n" for line in _file_source(book).texts("lines"))
    return None


def restored(book: Book, vault: Vault, dialect: Dialect, lost: list[str]) -> str | None:
    """The vault in the game's own words, if it came from there and they still fit."""
    if vault.dialect != Common.name:
        return None
    try:
        table = vault_table(vault.text)
        source = table.table("source")
        if "dialect" not in source or _reader(source).full_name != dialect.full_name:
            return None
        glyphs = source.table("glyphs")
        native = {new: glyphs.text(new, new) for new in _alphabet(vault)}
        text = "".join(f"{line}\n" for line in _lines(vault, source, native, dialect))
        whole = (restored_head(book, dialect) or "") + text
        own = read_book(whole.encode(), None, dialect.full_name)
        candidates = own.vaults
        if len(candidates) == 1 and candidates[0].name != vault.name and dialect.name != "kharne":
            candidates = (renamed(own, candidates[0], vault.name),)
            text = text.replace(own.vaults[0].lines[0], candidates[0].lines[0], 1)
    except InputError:
        candidates = ()
    if len(candidates) == 1 and _says_the_same(vault, candidates[0], native):
        if "pack" in table:
            lost.append(f"its packs are dropped: {dialect.name} has none")
        return text
    lost.append("it was changed beyond what its [vault.source] says, so that header is not used")
    return None


def _lines(
    vault: Vault, source: Table, native: Mapping[str, str], dialect: Dialect
) -> Iterator[str]:
    rows = ["".join(native[glyph] for glyph in row) for row in vault.rows]
    before, size = list(source.texts("before")), (vault.width, vault.height)
    lengths = source.values.get("rowLengths")
    resized = "size" in source and source.pair("size") != size
    if isinstance(dialect, Crawl):
        rows = [row.rstrip(" ") for row in rows]
    elif (
        not resized and isinstance(lengths, list) and list(map(type, lengths)) == [int] * len(rows)
    ):
        rows = [
            row.rstrip(" ").ljust(min(length, len(row)))
            for row, length in zip(rows, lengths, strict=True)
        ]
    if isinstance(dialect, AngbandDialect):
        rows = [f"{dialect.row_key}:{row}" for row in rows]
        before = dialect.resized(before, *size) if resized else before
    return chain(before, rows, source.texts("after"))


def _says_the_same(common: Vault, own: Vault, native: Mapping[str, str]) -> bool:
    """Whether the two give the same rolls, under the same name and facts."""
    if len(set(native.values())) < len(native) or any(len(each) != 1 for each in native.values()):
        return False
    steps = tuple(step for step in own.script.steps if not isinstance(step, Mark))
    mine, theirs = common.script.glyphs, own.script.glyphs
    return (
        (own.name == common.name or own.dialect == "kharne")
        and own.facts == common.facts
        and own.rows == tuple("".join(native[glyph] for glyph in row) for row in common.rows)
        and steps == tuple(translated(step, native) for step in common.script.steps)
        and all(
            _meaning(_renamed(mine.get(new, UNDEFINED), native))
            == _meaning(theirs.get(old, UNDEFINED))
            for new, old in native.items()
        )
    )
