"""Holds a starting point for each usual kind of Crawl map."""

from typing import NamedTuple


class Template(NamedTuple):
    header: str
    rows: str
    needs_depth: bool = True
    """False if the game chooses such a map by its tag."""


_ROOM = """
    xxxxxxxxxxx
    x.........x
    x.........x
    @.........@
    x.........x
    x.........x
    xxxxxxxxxxx
"""
_TEMPLATES = {
    "Minivault: a room that is put into a finished level": Template("TAGS:    transparent", _ROOM),
    "Floating vault: the level is built round it": Template("ORIENT:  float", _ROOM),
    "Decor: scenery that the game may add to any level": Template(
        "TAGS:    decor transparent extra allow_dup", "..... .G.G. ..T.. .G.G. ....."
    ),
    "Guarded treasure: monsters and loot behind a door": Template(
        "TAGS:    no_monster_gen no_item_gen\nORIENT:  float",
        "xxxxxxxxx x...+.%*x +.0.x.9|x x...+.%*x xxxxxxxxx",
    ),
    "Altar: a shrine of one god": Template(
        "TAGS:    temple_overflow_1 temple_overflow_{god} transparent\nKFEAT:   _ = altar_{god}",
        "..... .xxx. .x_x. .x.x. .....",
        needs_depth=False,
    ),
    "Branch entrance: the stairs into a branch": Template(
        "TAGS:    {branch}_entry\nORIENT:  float\nKFEAT:   O = enter_{branch}",
        "xxxxxxx x.....x @..O..@ x.....x xxxxxxx",
        needs_depth=False,
    ),
    "Subvault: a part for another map's SUBVAULT": Template(
        "TAGS:    new_subvault unrand allow_dup", "..... ..0.. .....", needs_depth=False
    ),
    "Whole level": Template(
        "ORIENT:  encompass",
        "xxxxxxxxxxxxxxx x{...........}x x.............x x(...........)x x.............x"
        " x[...........]x xxxxxxxxxxxxxxx",
    ),
}


def templates(depth: str | None, branch: str, god: str) -> dict[str, list[str]]:
    """Return the lines of each kind. With no `depth`, the file's default applies."""
    found = {}
    for label, (header, rows, needs_depth) in _TEMPLATES.items():
        levels = [f"DEPTH:   {depth}"] if needs_depth and depth else []
        lines = header.format(branch=branch, god=god).split("\n")
        found[label] = ["NAME:    new", *levels, *lines, "MAP", *rows.split(), "ENDMAP"]
    return found
