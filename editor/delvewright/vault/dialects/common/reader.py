"""Reads a `[[vault]]` table as a script and facts. Each fault is an InputError with its line."""

from collections import Counter
from collections.abc import Iterator

from delvewright.core.toml.reader import Table
from delvewright.vault.floor_glyphs import DEEPEST, FLOOR_GLYPHS
from delvewright.vault.records import Facts
from delvewright.vault.script import Choices, Deal, Replace, Script, Share, Shuffle, Step, Subvault
from delvewright.vault.tiles import ANY, TILE_KEYS, Definition, Layer, Terrain, Tile, describe

KEYS = (
    *("name", "map", "author", "tags", "minDepth", "maxDepth", "weight", "rotate", "mirror"),
    *("legend", "step", "pack", "skipped", "source"),
)
MIRRORS = {
    "both": (True, True),
    "across": (True, False),
    "down": (False, True),
    "none": (False, False),
}
_STEPS = ("replace", "deal", "shuffle", "subvault")
MOST = 10**9


def read_facts(vault: Table) -> Facts:
    return Facts(
        vault.text("author", None),
        vault.texts("tags"),
        vault.whole("minDepth", None, 0, MOST),
        vault.whole("maxDepth", None, 0, MOST),
        vault.whole("weight", Facts().weight, 0, MOST),
        vault.flag("rotate", True),
        *MIRRORS[vault.choice("mirror", "both", tuple(MIRRORS))],
    )


def read_script(vault: Table) -> Script:
    legend = vault.table("legend")
    for glyph in legend.values:
        if len(glyph) != 1:
            raise legend.location(glyph).error(f"a legend's key is one glyph, not {glyph!r}")
    own = {glyph: _definition(legend, glyph) for glyph in legend.values}
    steps = tuple(map(_step, vault.tables("step")))
    deepest = None if "source" in vault else DEEPEST
    return Script(FLOOR_GLYPHS | own, steps, vault.texts("skipped"), deepest=deepest)


def _definition(legend: Table, glyph: str) -> Definition:
    value = legend.values[glyph]
    entry = legend.table(glyph) if isinstance(value, dict) else None
    if entry and "layers" in entry:
        entry.check_keys("layers", "text")
        layers = tuple(map(_layer, entry.tables("layers")))
    elif entry and "choices" in entry:
        layers = (_layer(entry),)
    else:
        layers = (Layer(tuple(_choices(legend, glyph))),)
    outcomes = (dict.fromkeys(describe(tile) for tile, _ in layer.choices) for layer in layers)
    described = "; ".join(map(" or ".join, outcomes))
    return Definition(entry.text("text", described) if entry else described, layers)


def _layer(table: Table) -> Layer:
    table.check_keys("group", "text", required=["choices"])
    return Layer(tuple(_choices(table, "choices")), table.whole("group", None, 0, MOST))


def _choices(parent: Table, key: str) -> Iterator[tuple[Tile, int]]:
    value = parent.values[key]
    written = list(value) if isinstance(value, list | str) else [value]
    if not written or not all(isinstance(choice, dict | str) for choice in written):
        raise parent.value_error(key, "built-in glyphs, a table, or a list of glyphs and tables")
    entries = (choice if isinstance(choice, dict) else {"glyph": choice} for choice in written)
    tables = [parent.inline(key, entry) for entry in entries]
    outcomes = [(_tiles(table), table.whole("weight", 1, 1, MOST)) for table in tables]
    most = max(len(tiles) for tiles, _ in outcomes)
    for tiles, weight in outcomes:
        yield from ((tile, weight * most // len(tiles)) for tile in tiles)


def _tiles(table: Table) -> list[Tile]:
    """Return the tile that a table describes; or, for `*`, two that are equally likely."""
    table.check_keys(*TILE_KEYS, "weight", "text")
    glyph = table.text("glyph", None)
    if glyph is not None and len(glyph) != 1:
        raise table.value_error("glyph", "one glyph")
    if glyph is not None and table.values.keys() <= {"glyph", "weight"}:
        if glyph not in FLOOR_GLYPHS:
            raise table.value_error("glyph", "a built-in glyph")
        return [tile._replace(glyph=tile.glyph or glyph) for tile in FLOOR_GLYPHS[glyph].tiles]
    monster = table.text("monster", ANY if "monsterLevels" in table else None)
    written = Tile(
        Terrain(table.choice("terrain", Terrain.FLOOR, tuple(Terrain))),
        table.text("feature", None),
        table.flag("trap", False),
        monster,
        table.whole("monsterLevels", 0, -MOST, MOST),
        table.whole("monsterDepths", 1, 0, MOST),
        table.texts("items"),
        table.whole("itemLevels", 0, -MOST, MOST),
        glyph,
    )
    return [written]


def _step(table: Table) -> Step:
    verbs = [verb for verb in _STEPS if verb in table]
    if len(verbs) != 1:
        raise table.location().error(f"a step needs exactly one of {', '.join(_STEPS)}")
    if verbs == ["shuffle"]:
        table.check_keys("shuffle")
        written = table.texts("shuffle")
        blocks = tuple(written[0]) if isinstance(table.values["shuffle"], str) else written
        if len(set(map(len, blocks))) != 1 or not blocks[0]:
            raise table.value_error("shuffle", "glyphs, or a list of blocks of equal length")
        return Shuffle(blocks)
    keys = table.text(verbs[0], "")
    if verbs == ["replace"]:
        table.check_keys("replace", "together", required=["with"])
        return Replace(keys, _weights(table), table.flag("together", False))
    if verbs == ["subvault"]:
        table.check_keys("subvault", required=["tags"])
        return Subvault(keys, _weights(table, "tags"))
    table.check_keys("deal", required=["shares"])
    shares = []
    for share in table.tables("shares"):
        share.check_keys("count", "together", required=["with"])
        count = share.whole("count", None, 1, MOST)
        shares.append(Share(count, _weights(share), share.flag("together", False)))
    return Deal(keys, tuple(shares))


def _weights(table: Table, key: str = "with") -> Choices:
    if isinstance(written := table.values[key], str):
        choices = tuple(Counter(written if key == "with" else [written]).items())
    else:
        weights = table.table(key)
        choices = tuple((name, weights.whole(name, 1, 1, MOST)) for name in weights.values)
    if not choices or (key == "with" and any(len(glyph) != 1 for glyph, _ in choices)):
        raise table.value_error(key, 'glyphs, or weights for single glyphs: { "." = 3, "#" = 1 }')
    return choices
