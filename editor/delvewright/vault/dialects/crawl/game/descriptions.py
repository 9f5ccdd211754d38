"""Reads the names that head the entries of `dat/descript`, which every copy of the game has."""

import re
from pathlib import Path

from delvewright.vault.games.game import text_of

FILES = ("monsters", "items", "unrand", "spells", "gods", "skills", "branches")
_HEADING = re.compile(r"^%%%%\n(?:[ \t]*\n|#.*\n)*(?!%%%%)(.+)", re.MULTILINE)


def description_files(root: Path) -> list[Path]:
    return [root / "dat" / "descript" / f"{subject}.txt" for subject in FILES]


def described(root: Path, subject: str) -> list[str]:
    text = text_of(root / "dat" / "descript" / f"{subject}.txt")
    return [heading.strip() for heading in _HEADING.findall(text)]


def lowered(names: list[str]) -> list[str]:
    return [name.lower() for name in names]


def god_names(root: Path) -> list[str]:
    names = lowered(described(root, "gods"))
    return [name for name in names if not name.endswith((" powers", " wrath", " extra"))]


def artefact_spellings(names: list[str]) -> list[str]:
    """Return the ways to ask for each artefact: by its name, or by the part of it in quotes."""
    quoted = [part for name in names for part in re.findall(r'"(.+?)"', name)]
    return [plain_artefact(name) for name in (*names, *quoted)]


def plain_artefact(name: str) -> str:
    """Return an artefact's name as the game compares it."""
    return name.lower().replace("_", " ").replace("'", "")
