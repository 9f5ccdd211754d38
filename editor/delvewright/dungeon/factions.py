"""The one rule for a faction's side, which decides its colour and its letter case on a map."""

from collections.abc import Collection

from delvewright.dungeon.bestiary import built_in_bestiary

_COLOUR_OF_SIDE = {0: "#ffab1a", 1: "#6cc4f5", None: "#e3a6d0"}


def default_factions() -> tuple[str, ...]:
    """Return the pair of factions that generated floors are stocked with."""
    return built_in_bestiary().factions


def faction_side(faction: str | None, present: Collection[str] = ()) -> int | None:
    """Return 0 or 1, or None for a faction that is neither a default one nor present.

    The default factions keep their sides everywhere. The others present take what is left.
    """
    defaults = default_factions()
    if faction in defaults:
        return defaults.index(faction)
    if faction is None or faction not in present:
        return None
    others = [name for name in present if name not in defaults]
    first_free = 1 if defaults[0] in present else 0
    return (first_free + others.index(faction)) % 2


def faction_colour(faction: str | None, present: Collection[str] = ()) -> str:
    return _COLOUR_OF_SIDE[faction_side(faction, present)]
