"""An empty room in any dialect, to begin a new vault or a new file from."""

from delvewright.vault import editing
from delvewright.vault.convert.draft import Draft
from delvewright.vault.convert.palette import Palette
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.dialects.registry import DIALECTS, writable_dialects
from delvewright.vault.model import Book
from delvewright.vault.records import Facts
from delvewright.vault.tiles import Terrain

_WIDTH = 15
_HEIGHT = 9


def new_file_choices() -> dict[str, tuple[Dialect, str | None]]:
    """Map the label of each kind of new file to its dialect and its kind of record."""
    plain = {dialect.full_name: (dialect, None) for dialect in writable_dialects()}
    pairs = ((dialect(), kind) for dialect in DIALECTS.values() for kind in dialect.kinds)
    return {**plain, **{f"{dialect.name} {kind}": (dialect, kind) for dialect, kind in pairs}}


def new_record(dialect: Dialect, name: str, kind: str | None = None) -> list[str]:
    palette = Palette(dialect.palette())
    wall, door, floor = map(palette.glyph_of, (*dialect.new_wall_and_door, Terrain.FLOOR))
    rows = [[wall] + [floor] * (_WIDTH - 2) + [wall] for _ in range(_HEIGHT)]
    rows[0] = [wall] * _WIDTH
    rows[-1] = [wall] * _WIDTH
    rows[_HEIGHT // 2][0] = rows[_HEIGHT // 2][-1] = door
    lines = dialect.write_record(Draft(name, Facts(), palette, rows=rows, kind=kind))
    return [f"{line}\n" for line in "\n".join(lines).rstrip("\n").split("\n")]


def new_file(dialect: Dialect, name: str, kind: str | None = None) -> bytes:
    text = dialect.file_head() + "".join(new_record(dialect, name, kind))
    return text.encode("utf-8", "replace")


def with_new_vault(book: Book, after: int, name: str) -> tuple[Book, int]:
    """Return the book with an empty room after a vault and of its kind, and the room's index."""
    dialect = book.source.dialect
    record = new_record(dialect, "new", dialect.kind_of(book.vaults[after].text))
    added, index = editing.with_record(book, after, record)
    return added.replace(editing.renamed(added, added.vaults[index], name)), index
