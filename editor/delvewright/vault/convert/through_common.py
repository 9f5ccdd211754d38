"""Converts a vault to the common format, and back to the dialect that it came from.

The map is renamed glyph for glyph, and the legend and steps say what it means. The game's own
header is kept under `[vault.source]`, and used again so long as it still says the same.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, count

from delvewright.core.errors import InputError
from delvewright.core.text import chomp
from delvewright.core.toml import writer as toml_text
from delvewright.core.toml.editor import Values
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.vault.dialects.base import Dialect, find_dialect
from delvewright.vault.dialects.common.dialect import FORMAT, vault_table
from delvewright.vault.dialects.common.reader import MIRRORS
from delvewright.vault.editing import renamed
from delvewright.vault.floor_glyphs import FLOOR_GLYPHS
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.records import Facts
from delvewright.vault.script import Deal, Mark, Replace, Shuffle, Step, Subvault, translated
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Layer, define, tile_table

_SPARE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijlmnpqrstuvwxyz!$&()-/;?@[]`{|}"
_FIRST_WIDER_SPARE = 0x100
_PLACEHOLDER = Definition("floor, unless a step replaces it", ())


def _meaning(definition: Definition) -> tuple[Layer, ...]:
    """Return a definition's layers, without what makes no difference to a roll."""
    parts = [own.choices[0][0] if len(own.choices) == 1 else own for own in definition.layers]
    return define("", *(parts or [BARE])).layers


_BUILT_IN_FOR = {_meaning(definition): glyph for glyph, definition in FLOOR_GLYPHS.items()}


def _alphabet(vault: Vault) -> str:
    """Return every glyph that a vault draws, that its steps name, or that a roll can show."""
    used = vault.script.alphabet(vault.rows)
    glyphs = vault.script.glyphs
    shown = (tile.glyph or "" for glyph in used for tile in glyphs.get(glyph, UNDEFINED).tiles)
    return "".join(dict.fromkeys(used + "".join(shown)))


def _renaming(vault: Vault) -> dict[str, str]:
    """Map each glyph to the built-in one that means the same; else to itself; else to a spare."""
    alphabet = _alphabet(vault)
    glyphs = vault.script.glyphs
    names: dict[str, str] = {}
    in_table_order = [glyph for glyph in glyphs if glyph in alphabet]
    for glyph in sorted(in_table_order, key=lambda glyph: glyph not in " ."):
        same = _BUILT_IN_FOR.get(_meaning(glyphs[glyph]))
        if same and same not in names.values():
            names[glyph] = same
    taken = {*FLOOR_GLYPHS, *alphabet}
    spares = (g for g in chain(_SPARE, map(chr, count(_FIRST_WIDER_SPARE))) if g not in taken)
    for glyph in alphabet:
        if glyph not in names:
            is_free = glyph not in FLOOR_GLYPHS and glyph.isprintable() and not glyph.isspace()
            names[glyph] = glyph if is_free else next(spares)
    return names


def _renamed(definition: Definition, names: Mapping[str, str]) -> Definition:
    layers = []
    for layer in definition.layers:
        choices = ((t._replace(glyph=t.glyph and names[t.glyph]), n) for t, n in layer.choices)
        layers.append(layer._replace(choices=tuple(choices)))
    return definition._replace(layers=tuple(layers))


def _rolled_steps(vault: Vault) -> list[Step]:
    return [step for step in vault.script.steps if not isinstance(step, Mark)]


def _translated_rows(vault: Vault, names: Mapping[str, str]) -> list[str]:
    return ["".join(names[glyph] for glyph in row) for row in vault.rows]


def file_head(book: Book) -> str:
    source = {"dialect": book.source.dialect.full_name, "lines": list(map(chomp, book.preamble))}
    return toml_text.joined([f"format = {FORMAT}", toml_text.table("[source]", source)])


def to_common(vault: Vault, inherited: Sequence[str]) -> str:
    """Return a vault's text in the common format. `inherited` goes above its game's header."""
    names = _renaming(vault)
    script = vault.script
    defaults = _facts_table(Facts())
    top: dict[str, object] = {"name": vault.name}
    top |= {key: fact for key, fact in _facts_table(vault.facts).items() if fact != defaults[key]}
    if script.skipped:
        top["skipped"] = script.skipped
    legend = {
        new: _definition_table(_renamed(script.glyphs.get(old, _PLACEHOLDER), names))
        for old, new in names.items()
        if new not in FLOOR_GLYPHS
    }
    drawing = toml_text.map_assignment(_translated_rows(vault, names))
    tables = [f"{toml_text.table('[[vault]]', top)}\n{drawing}"]
    if legend:
        tables.append(toml_text.table("[vault.legend]", legend))
    for step in _rolled_steps(vault):
        tables.append(toml_text.table("[[vault.step]]", _step_table(translated(step, names))))
    tables.append(toml_text.table("[vault.source]", _source(vault, names, inherited)))
    return toml_text.joined(tables)


def _source(vault: Vault, names: Mapping[str, str], inherited: Sequence[str]) -> dict[str, object]:
    drawn = {span.line for span in vault.spans}
    first = min(drawn, default=len(vault.lines))
    lines = [chomp(line) for line in vault.lines]
    source: dict[str, object] = {
        "dialect": vault.source.dialect.full_name,
        "glyphs": {new: old for old, new in names.items() if new != old},
        "size": (vault.width, vault.height),
        "before": [*inherited, *lines[:first]],
        "after": [lines[n] for n in range(first, len(lines)) if n not in drawn],
    }
    lengths = list(map(len, vault.drawn))
    if len(set(lengths)) > 1 and not vault.source.dialect.trims_rows:
        source["rowLengths"] = lengths
    starts = [vault.text[line][:start] for line, start, _ in vault.spans]
    ends = [vault.text[line][end:] for line, _, end in vault.spans]
    if not vault.source.dialect.has_header and "".join(starts + ends).strip():
        source |= {"rowStarts": starts, "rowEnds": ends}
    return source


def _layer_table(layer: Layer) -> dict[str, object]:
    choices = [tile_table(tile) | ({"weight": n} if n != 1 else {}) for tile, n in layer.choices]
    return {"choices": choices} | ({} if layer.group is None else {"group": layer.group})


def _definition_table(definition: Definition) -> dict[str, object]:
    layers = definition.layers or define("", BARE).layers
    if len(layers) > 1:
        return {"text": definition.text, "layers": list(map(_layer_table, layers))}
    if len(layers[0].choices) > 1:
        return {"text": definition.text, **_layer_table(layers[0])}
    return {"text": definition.text, **tile_table(layers[0].choices[0][0])}


def _share_table(count: int | None, choices: Sequence[tuple[str, int]], together: bool) -> Values:
    values = {"count": count, "with": dict(choices), "together": together}
    return {key: value for key, value in values.items() if value}


def _step_table(step: Step) -> dict[str, object]:
    match step:
        case Replace():
            return {"replace": step.keys, **_share_table(None, step.choices, step.together)}
        case Deal():
            return {"deal": step.keys, "shares": [_share_table(*share) for share in step.shares]}
        case Shuffle():
            return {"shuffle": step.blocks}
        case Subvault():
            return {"subvault": step.keys, "tags": dict(step.tags)}
    raise ValueError(f"{step} rolls nothing")


def _facts_table(facts: Facts) -> dict[str, object]:
    mirror = (facts.mirrors_across, facts.mirrors_down)
    return {
        "author": facts.author,
        "tags": facts.tags,
        "minDepth": facts.shallowest,
        "maxDepth": facts.deepest,
        "weight": facts.weight,
        "rotate": facts.turns,
        "mirror": next(name for name, meaning in MIRRORS.items() if meaning == mirror),
    }


def _dialect_of(source: Table) -> Dialect:
    dialect, variant = find_dialect(source.text("dialect", ""))
    return dialect(variant)


def _file_source(book: Book) -> Table:
    return parse_toml("".join(book.preamble), None).table("source")


def origin_of(book: Book) -> Dialect | None:
    """Return the dialect that a common file was converted from."""
    if book.source.dialect.is_native:
        with suppress(InputError):
            return _dialect_of(_file_source(book))
    return None


def home_dialect(vault: Vault) -> str | None:
    """Name the game's dialect that a vault was written in. A common vault may have none."""
    if not vault.source.dialect.is_native:
        return vault.dialect
    full_name = vault_table(vault.text).table("source").text("dialect", None)
    return full_name and full_name.partition(":")[0]


def restored_head(book: Book, dialect: Dialect) -> str | None:
    """Return the lines before the first vault, if the book was converted from that dialect."""
    if (origin := origin_of(book)) and origin.full_name == dialect.full_name:
        with suppress(InputError):
            return "".join(f"{line}\n" for line in _file_source(book).texts("lines"))
    return None


def restored(book: Book, vault: Vault, dialect: Dialect, lost: list[str]) -> str | None:
    """Return the vault in the game's own words, if it came from there and they still fit."""
    if not vault.source.dialect.is_native:
        return None
    with suppress(InputError):
        table = vault_table(vault.text)
        source = table.table("source")
        if "dialect" not in source or _dialect_of(source).full_name != dialect.full_name:
            return None
        glyphs = source.table("glyphs")
        names = {new: glyphs.text(new, new) for new in _alphabet(vault)}
        text = "".join(f"{line}\n" for line in _restored_lines(vault, source, names, dialect))
        whole = (restored_head(book, dialect) or "") + text
        own_book = read_book(whole.encode(), None, dialect.full_name)
        if len(own_book.vaults) == 1:
            own = unrenamed = own_book.vaults[0]
            if own.name != vault.name and dialect.read_record(own.text).name is not None:
                own = renamed(own_book, own, vault.name)
            if _rolls_alike(vault, own, names):
                if "pack" in table:
                    lost.append(f"its packs are dropped: {dialect.name} has none")
                return text.replace("".join(unrenamed.lines), "".join(own.lines), 1)
    lost.append("it was changed beyond what its [vault.source] says, so that header is not used")
    return None


def _restored_lines(
    vault: Vault, source: Table, names: Mapping[str, str], dialect: Dialect
) -> list[str]:
    rows = _translated_rows(vault, names)
    before: Sequence[str] = source.texts("before")
    lengths = source.values.get("rowLengths")
    if "size" in source and source.pair("size") != (vault.width, vault.height):
        before = dialect.with_size(before, vault.width, vault.height)
        lengths = None
    if dialect.trims_rows:
        rows = [row.rstrip(" ") for row in rows]
    elif isinstance(lengths, list) and list(map(type, lengths)) == [int] * len(rows):
        pairs = zip(rows, lengths, strict=True)
        rows = [row.rstrip(" ").ljust(min(length, len(row))) for row, length in pairs]
    starts = source.texts("rowStarts") or [dialect.row_prefix] * len(rows)
    ends = source.texts("rowEnds") or [""] * len(rows)
    if not len(starts) == len(ends) == len(rows):
        raise InputError("its rows no longer fit their quotes")
    return [*before, *map("".join, zip(starts, rows, ends, strict=True)), *source.texts("after")]


def _rolls_alike(common: Vault, own: Vault, names: Mapping[str, str]) -> bool:
    """Return whether the two give the same rolls, and have the same facts."""
    if len(set(names.values())) < len(names) or any(len(glyph) != 1 for glyph in names.values()):
        return False
    for new, old in names.items():
        definition = _renamed(common.script.glyphs.get(new, UNDEFINED), names)
        if _meaning(definition) != _meaning(own.script.glyphs.get(old, UNDEFINED)):
            return False
    steps = [translated(step, names) for step in common.script.steps]
    rows = _translated_rows(common, names)
    return own.facts == common.facts and list(own.rows) == rows and _rolled_steps(own) == steps
