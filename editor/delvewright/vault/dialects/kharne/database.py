"""Kharne's SQLite file, which is only read. Each of its vaults is spelt out as lines."""

from collections.abc import Iterator
from contextlib import closing

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.files import MAX_FILE_BYTES
from delvewright.core.text import chomp, split_lines
from delvewright.vault.dialects.base import Dialect, Lines, register_dialect
from delvewright.vault.floor_glyphs import DEEPEST
from delvewright.vault.records import Facts, Record, RowSpan, UnknownFormat
from delvewright.vault.script import Script
from delvewright.vault.tiles import T, glyph_table, item, monster, odds

_MAGIC = b"SQLite format 3\0"
_JOURNAL_MODE = slice(18, 20)
_LONGEST_VALUE = 4 * limits.VAULT_SIDE.most**2
_GLYPHS = glyph_table(
    (".^ ", "floor"),
    ("X", "hard wall", T.HARD_WALL),
    ("#%$", "diggable wall", T.WALL),
    ("+", "shut door", T.DOOR),
    ("*K", "item", item()),
    (",", "monster +1 or item +3", odds((monster(1), 50), (item(3), 50))),
    ("&", "monster +2", monster(2)),
    ("@", "monster +5", monster(5)),
    ("9", "monster +4, with an item", monster(4), item(4)),
)


def _records(data: bytes) -> Iterator[tuple[int, list[str]]]:
    """Return each vault's ID and lines. Raises InputError."""
    import sqlite3  # Slow to load.

    image = bytearray(data)
    image[_JOURNAL_MODE] = b"\1\1"  # A database in memory can have no write-ahead log.
    rows = []
    size = 0
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(bytes(image))
            # A generated column is a program, which a small file can make as costly as it likes.
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
            database.set_progress_handler(lambda: True, limits.DATABASE_STEPS.most)
            database.text_factory = lambda text: text.decode("utf-8", "replace")
            found = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND upper(name) = 'VAULT'"
            if not database.execute(found).fetchone():
                raise UnknownFormat("is an SQLite database with no table VAULT")
            cursor = database.execute("SELECT * FROM VAULT")
            columns = [column[0].upper() for column in cursor.description]
            for row in cursor:
                rows.append(dict(zip(columns, row, strict=True)))
                limits.VAULTS.check(len(rows))
                size += sum(len(value) for value in row if isinstance(value, str | bytes))
                if size > MAX_FILE_BYTES:
                    raise InputError(limits.FILE_MEGABYTES.exceeded())
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise InputError(limits.DATABASE_STEPS.exceeded()) from None
        raise InputError(f"is a damaged SQLite database: {error}") from None
    if "VAULTMAP" not in columns:
        raise InputError("has a table VAULT with no column VAULTMAP")
    return (_spelt_out(row, number) for number, row in enumerate(rows, 1))


def _spelt_out(row: dict[str, object], number: int) -> tuple[int, list[str]]:
    texts = {k: v.decode("utf-8", "replace") if isinstance(v, bytes) else v for k, v in row.items()}
    fields = {name: str(text) for name, text in texts.items() if text is not None}
    drawn = [chomp(line) for line in split_lines(fields.pop("VAULTMAP", ""))]
    lines = [f"{name}={' '.join(value.split())}\n" for name, value in fields.items()]
    lines += (f"D:{line.removeprefix('D:')}\n" for line in drawn if line)
    return id_ if isinstance(id_ := row.get("ID"), int) else number, lines


def field(lines: Lines, name: str) -> str:
    return next((line.partition("=")[2] for line in lines if line.startswith(f"{name}=")), "")


def number(lines: Lines, name: str) -> int | None:
    return int(text[:9]) if (text := field(lines, name)).isdecimal() else None


@register_dialect
class KharneDatabase(Dialect):
    name = "kharne-db"
    title = "Kharne"
    order = 70
    suffixes = (".db3",)
    read_only_reason = "Kharne's database is read only: convert it to edit its vaults"
    read_only_advice = "convert to kharne, for plain grids"
    player_digs = True
    surrounding_glyphs = " "
    rules_package = f"{__package__}.rules"

    @classmethod
    def binary_records(cls, data: bytes) -> Iterator[tuple[int, list[str]]] | None:
        return _records(data) if data.startswith(_MAGIC) else None

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        return False

    def record_starts(self, lines: Lines) -> list[int]:
        raise InputError("is not an SQLite database")

    def read_record(self, lines: Lines) -> Record:
        spans = (RowSpan(n, 2, len(line)) for n, line in enumerate(lines) if line.startswith("D:"))
        return Record(field(lines, "VAULTNAME"), tuple(spans))

    def script(self, lines: Lines) -> Script:
        return Script(_GLYPHS, deepest=DEEPEST)

    def facts(self, lines: Lines) -> Facts:
        ecology = field(lines, "VAULTECOLOGY")
        tags = (ecology,) if ecology else ()
        return Facts(tags=tags, shallowest=number(lines, "VAULTLEVEL") or None)

    def own_fields(self, lines: Lines) -> list[str]:
        return ["VAULTSCORE"]
