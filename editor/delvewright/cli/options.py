"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from delvewright.vault.dialects import named


def known_dialect(name: str | None) -> str | None:
    if name is not None:
        named(name)
    return name


AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[
    int | None,
    Option(metavar="N", help="Decides the floors and their packs. The sheet's otherwise, or 1."),
]
ConstantsFile = Annotated[
    Path | None,
    Option("--constants", metavar="FILE", help="A constants file, in place of the sheet's."),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Set a constant; wins over the file. Repeatable."),
]
DialectName = Annotated[
    str | None,
    Option(
        "--dialect",
        metavar="NAME[:VARIANT]",
        callback=known_dialect,
        help="Read the files as this, such as nxd:sil-q. Told from their content otherwise.",
    ),
]
