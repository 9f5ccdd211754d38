"""Reads a feature, a trap or a shop, as in KFEAT."""

from delvewright.vault.dialects.crawl.specs.items import read_items
from delvewright.vault.dialects.crawl.specs.reading import Kind, Note, Spec, split

_ANY = ("any", "random")


def read_features(text: str, notes: list[Note]) -> None:
    """Read the choices for one glyph, which are parted by slashes."""
    for choice in split(text, "/"):
        spec = Spec(choice, notes)
        spec.weight()
        spec.number("mimic:")
        spec.flags("mimic", "no_mimic")
        if len(spec.rest) == 1:  # A glyph stands for its usual meaning.
            continue
        words = spec.rest.split()
        if "shop" in words:
            _read_shop(spec)
        elif not spec.is_only_a_name("feature"):
            continue
        elif "trap" in words:
            trap = " ".join(word for word in words if word != "trap").lower()
            if trap not in _ANY:
                spec.use(Kind.TRAP, spec.rest, trap)
        else:
            spec.use(Kind.FEATURE, spec.rest)


def _read_shop(spec: Spec) -> None:
    spec.flags("shop", "use_all", "gozag")
    for prefix in ("name:", "type:", "suffix:"):
        spec.value(prefix)
    for prefix in ("count:", "greed:"):
        spec.number(prefix)
    kind, *stock = split(spec.rest, ";") or [""]
    if not kind or spec.rest.startswith(";"):
        spec.refuse("a shop needs a kind, as in general shop or any shop", "shop")
    elif kind not in _ANY:
        spec.use(Kind.SHOP, kind)
    if stock[1:]:
        spec.refuse("a shop has one semicolon, and then its items with | between them", ";")
    elif stock:
        for item in split(stock[0], "|"):
            read_items(item, spec.notes)
