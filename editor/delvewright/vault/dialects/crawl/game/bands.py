"""Reads the bands that follow a checkout's monsters, as far as its tables tell them.

Where the game's code adds a rule of its own for a leader, that leader's band is left unknown.
So is a band of a thousand or more, which no level could hold.
"""

import re
from collections.abc import Mapping

from delvewright.vault.dialects.crawl.game.catalogue import Band, Followers, Rank

_LEADER = re.compile(r"^    \{ *MONS_(\w+),(.*?)(?=^    \{ *MONS_|\Z)", re.MULTILINE | re.DOTALL)
_PLAIN_BAND = re.compile(
    r"\s*\{\s*\{\s*+(\d{0,9}+)\s*+,?\s*+(\d{0,9}+)\s*\},\s*\{(\{.*\})\}\s*\}\s*\},?\s*", re.S
)
_FOLLOWERS = re.compile(r"\{\s*BAND_(\w+),\s*\{(\d{1,3}),\s*(\d{1,3})\}")
_MEMBERSHIP = re.compile(r"\{ *BAND_(\w+),(.*?)(?=\{ *BAND_|\Z)", re.DOTALL)
_MEMBER = re.compile(r"\b(\w+),\s*(\d{1,9})")


def read_bands(leaders: str, members: str, rules: str, names: Mapping[str, str]) -> dict[str, Band]:
    """Return the band of each monster, from the two tables and the function that amends them.

    `names` gives the name of each monster's constant.
    """
    entries = dict(_LEADER.findall(leaders))
    if not entries:
        return {}
    ranks = {kind: _ranks(text, names) for kind, text in _MEMBERSHIP.findall(members)}
    amended = set(re.findall(r"case MONS_(\w+)", rules))
    bands = {}
    for constant in names.keys() - amended:
        band = _band(entries[constant], ranks) if constant in entries else Band()
        if band:
            bands[names[constant]] = band
    return bands


def _band(entry: str, ranks: Mapping[str, list[Rank]]) -> Band | None:
    if not (found := _PLAIN_BAND.fullmatch(entry)):
        return None
    kinds = _FOLLOWERS.findall(found[3])
    if not kinds or not all(ranks.get(kind) for kind, _, _ in kinds):
        return None
    choices = [Followers(int(least), int(beyond) - 1, ranks[kind]) for kind, least, beyond in kinds]
    return Band(int(found[1] or 1) or 1, int(found[2] or 0) + 1, choices)


def _ranks(text: str, names: Mapping[str, str]) -> list[Rank]:
    ranks = [_MEMBER.findall(rank) for rank in re.split(r"\}\s*\}\s*,", text)]
    constants = {constant.removeprefix("MONS_") for rank in ranks for constant, _ in rank}
    if not constants <= names.keys():
        return []
    return [
        [(names[constant.removeprefix("MONS_")], int(weight)) for constant, weight in rank]
        for rank in ranks
        if rank
    ]
