"""Reads the catalogue of an installed game, which has no source.

Its descriptions list the monsters, items, spells and gods. Other names are learnt from its own
vaults. A name that is in neither may still be right if the game's program holds that text.
"""

import re
from contextlib import suppress
from pathlib import Path

from delvewright.vault.dialects.crawl.game import descriptions
from delvewright.vault.dialects.crawl.game.catalogue import STRICT_ABOUT_ITEMS, Catalogue, Monster
from delvewright.vault.dialects.crawl.game.descriptions import described, lowered
from delvewright.vault.dialects.crawl.game.versions import release_of
from delvewright.vault.dialects.crawl.places import RECENT, Branch
from delvewright.vault.dialects.crawl.specs.reading import Kind

_PROGRAM_NAMES = ("crawl", "crawl.exe", "crawl-console.exe", "crawl-tiles", "crawl-tiles.exe")
_EARLIER_DEPTHS = (("Lair", 6, 28), ("Abyss", 5, 28), ("Depths", 5, 27))
"""A branch, how many levels it had, and the last release of 0.x with so many."""
_MOST_PROGRAM_BYTES = 256 << 20
_WORD = re.compile(rb"(?<=\0)[ \w*+-][\w' :*+-]{1,48}(?=\0)")


def program_of(root: Path) -> Path | None:
    """Find the program: beside `dat`, or where Unix puts that of `share/crawl`."""
    prefixes = [share.parent for share in root.parents[:2] if share.name == "share"]
    folders = [root, *(prefix / name for prefix in prefixes for name in ("games", "bin"))]
    paths = (folder / name for folder in folders for name in _PROGRAM_NAMES)
    return next((path for path in paths if path.is_file()), None)


def source_files(root: Path) -> list[Path]:
    """List every file that the catalogue is read from."""
    return [
        *descriptions.description_files(root),
        root / "docs" / "changelog.txt",
        *filter(None, [program_of(root)]),
    ]


def read_catalogue(root: Path) -> Catalogue:
    artefacts = descriptions.artefact_spellings(described(root, "unrand"))
    names: dict[str, list[str]] = {
        Kind.ITEM: lowered(described(root, "items")),
        Kind.ARTEFACT: artefacts,
        Kind.SPELL: [name.removesuffix(" spell") for name in lowered(described(root, "spells"))],
        Kind.GOD: descriptions.god_names(root),
        Kind.SKILL: lowered(described(root, "skills")),
    }
    monsters = [Monster(name, is_unique=not name.islower()) for name in described(root, "monsters")]
    titles = described(root, "branches")
    program = _read_program(program_of(root))
    words = [word.decode().lower() for word in _WORD.findall(program)]
    return Catalogue(
        {kind: found for kind, found in names.items() if found},
        {monster.name.lower(): monster for monster in monsters},
        [branch for branch in _branches_of(root) if branch.title in titles or not titles],
        "\n".join(["", *words, ""]) if words else "",
        masks_closets="veto-closets" in words,
        forgives_items=bool(program) and STRICT_ABOUT_ITEMS.encode() not in program,
    )


def _branches_of(root: Path) -> list[Branch]:
    found = re.match(r"0\.(\d{1,9})", release_of(root) or "")
    changed = {
        code: depth for code, depth, until in _EARLIER_DEPTHS if found and int(found[1]) <= until
    }
    return [branch._replace(depth=changed.get(branch.code, branch.depth)) for branch in RECENT]


def _read_program(path: Path | None) -> bytes:
    """Return a program's bytes; or none, if it is only a script that starts the real one."""
    program = b""
    if path:
        with suppress(OSError), path.open("rb") as file:
            program = file.read(_MOST_PROGRAM_BYTES)
    return program if b"no_monster_gen\0" in program else b""
