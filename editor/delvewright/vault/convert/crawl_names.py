"""Named monsters, items and features, as Crawl's KMONS, KITEM and KFEAT lines."""

import re

from delvewright.vault.convert.matching import Palette
from delvewright.vault.dialects.common.dialect import Common, vault_table
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.glyphs import feature_named
from delvewright.vault.model import Vault
from delvewright.vault.tiles import ANY, BARE, Definition, T, Tile

_PLAIN_NAME = re.compile(r"[^,/\\]+")


def keeps_names(vault: Vault) -> bool:
    """Another game's names would mean nothing to Crawl."""
    if vault.dialect != Common.name:
        return vault.dialect == Crawl.name
    origin = vault_table(vault.text).table("source").text("dialect", Crawl.name)
    return origin.startswith(Crawl.name)


def keyed_lines(definition: Definition, palette: Palette) -> list[str]:
    """With {} for the glyph. Empty if it names nothing, or Crawl cannot say it so."""
    if palette.nearest(definition)[1]:
        return []
    values: dict[str, list[str]] = {}
    for layer in definition.layers:
        parts = [_parts(tile, palette) for tile, _ in layer.choices]
        words = {word for part in parts for word in part}
        if len(words) > 1 and len(parts) > 1:
            return []
        for word in sorted(words):
            names = [part.get(word, "." if word == "KFEAT" else "nothing") for part in parts]
            if not all(map(_PLAIN_NAME.fullmatch, names)):
                return []
            weighted = (f"w:{n} {name}" for name, (_, n) in zip(names, layer.choices, strict=True))
            values.setdefault(word, []).append(" / ".join(weighted) if len(names) > 1 else names[0])
    is_named = any(
        tile.feature or {tile.monster, *tile.items} - {None, ANY} for tile in definition.tiles
    )
    if not is_named or any(len(each) > 1 for word, each in values.items() if word != "KITEM"):
        return []
    return [f"{word}:   {{}} = {', '.join(each)}" for word, each in values.items()]


def _parts(tile: Tile, palette: Palette) -> dict[str, str]:
    parts = {}
    if (
        tile.feature
        and " " not in tile.feature
        and feature_named(tile.feature).terrain is tile.terrain
    ):
        parts["KFEAT"] = tile.feature
    elif tile.trap or tile.terrain is not T.FLOOR:
        parts["KFEAT"] = "^" if tile.trap else palette.glyph_of(tile.terrain)
    if tile.monster:
        parts["KMONS"] = "0" if tile.monster == ANY else tile.monster
    if tile.items:
        parts["KITEM"] = ", ".join(tile.items)
    return {} if tile == BARE else parts
