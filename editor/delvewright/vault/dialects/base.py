"""What a dialect, one game's vault format, has to provide, and how the right one is found."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Sequence
from pathlib import Path
from typing import ClassVar, TypeVar

from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.registry import Registry
from delvewright.core.toml.reader import Table
from delvewright.vault.convert.draft import Draft
from delvewright.vault.games.game import Game
from delvewright.vault.records import Facts, Record
from delvewright.vault.script import Script, glyphs_read_by
from delvewright.vault.tiles import ANY, Glyphs, Kind, Meaning, Terrain, meaning_of

Lines = Sequence[str]
"""Lines with no endings: those of one record, unless a hook says that they are a file's."""
NO_PACKS = "only the common format has packs: convert this vault to it"
UNKNOWN_VARIANT = "unknown"
"""The variant of a file that has a dialect's layout, and is of none of its games."""


class Dialect(ABC):
    """Reads, edits and writes one vault format. Only the abstract methods must be given."""

    name: ClassVar[str]
    title: ClassVar[str] = ""
    """The game, as a message names it. Registering sets it to the name if it is empty."""
    variants: ClassVar[Sequence[str]] = ()
    """The games or releases that differ within it. The first is the usual one."""
    has_unknown_variants: ClassVar[bool] = False
    """Whether `guess_variant` may return "unknown"."""
    order: ClassVar[int] = 0
    """Files are offered to the lowest first. The built-in dialects are all above 0."""
    suffixes: ClassVar[tuple[str, ...]] = (".txt",)
    """The files to try in a folder. A new file gets the first."""
    trusts_suffix: ClassVar[bool] = False
    """Whether a file with its suffix is its own, if no dialect finds a header there."""
    has_header: ClassVar[bool] = True
    """False for bare rows, which other files can pass for. Those are tried last."""
    holds_one_vault: ClassVar[bool] = False
    """Whether a file is a single vault, named after the file."""
    read_only_reason: ClassVar[str | None] = None
    read_only_advice: ClassVar[str] = "convert to another dialect"
    is_written_anew: ClassVar[bool] = True
    """False if its files can be edited, but none can be begun or converted to."""
    kinds: ClassVar[Sequence[str]] = ()
    """The kinds of record, besides plain vaults, that a new file may be begun with."""
    row_prefix: ClassVar[str] = ""
    trims_rows: ClassVar[bool] = False
    """Whether rows are written without their trailing spaces."""
    comment_prefixes: ClassVar[tuple[str, ...]] = ()
    tab_stop: int | None = None
    """The game expands tabs to multiples of this."""
    new_wall_and_door: ClassVar[tuple[Terrain, Terrain]] = (Terrain.WALL, Terrain.DOOR)
    """What the empty room of a new vault is made of."""
    is_native: ClassVar[bool] = False
    """Whether it is this project's own format: drawn for floors, and able to hold any other."""
    has_packs: ClassVar[bool] = False
    uses_floor_glyphs: ClassVar[bool] = False
    """Whether its rows can be stamped into a floor with no roll."""
    is_tried_on_opening: ClassVar[bool] = False
    """Whether the app stamps a vault into the floor as soon as it is opened by itself."""
    lends_helpers: ClassVar[bool] = False
    """Whether its files hold code that the vaults of other files call."""
    player_digs: ClassVar[bool] = False
    moves_diagonally: ClassVar[bool] = False
    surrounding_glyphs: ClassVar[str] = ""
    """The floor glyphs that stand for the level round the vault, from which it is dug into."""
    defines_glyphs_with: ClassVar[str | None] = None
    """Completes the advice "define it with ..."."""
    errors_spoil_legend: ClassVar[bool] = False
    """Whether a vault with a reading error has no legend, so that its map cannot be checked."""
    game_sign: ClassVar[str] = ""
    """What `game_at` looks for, as a message would name it."""
    has_program: ClassVar[bool] = False
    """Whether the real game can be started, by the class that `program_class` names."""

    # These parts are only named here, so that each is imported when a vault first needs it.
    roller_class: ClassVar[str] = "delvewright.vault.rolling.context:GameRoller"
    guide_class: ClassVar[str] = "delvewright.vault.guide:Guide"
    program_class: ClassVar[str]
    rules_package: ClassVar[str | None] = None
    """The package whose modules register its own lint rules."""
    unchecked_reason: str | None = None
    """Why no lint rule applies. What its glyphs mean is then only assumed."""
    caveats: Sequence[Problem] = ()
    """Warnings of how its file was read, which `for_file` sets. Each is shown once."""
    is_worth_finding: bool = True
    """`for_file` clears it if the file is to be opened only by name, and not with its folder."""

    def __init__(self, variant: str | None = None) -> None:
        self.variant = variant or next(iter(self.variants), None)

    @property
    def full_name(self) -> str:
        return f"{self.name}:{self.variant}" if self.variant else self.name

    @classmethod
    def game_at(cls, folder: Path) -> Game | None:
        """Return the copy of its game that this very folder is, if the dialect can read one."""
        return None

    # Reading a file

    @classmethod
    @abstractmethod
    def recognises(cls, lines: Lines) -> bool:
        """Return whether a file is in this dialect."""

    @classmethod
    def is_certain(cls, lines: Lines) -> bool:
        """Return whether a file is in this dialect, even if it could pass for a sheet."""
        return cls.has_header and cls.recognises(lines)

    @classmethod
    def binary_records(cls, data: bytes) -> Iterable[tuple[int, Lines]] | None:
        """Return the ID and the ended lines of each vault, if this is a binary file of its own."""
        return None

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> "Dialect":
        """Return the dialect, set up for a file. An InputError from here needs no path."""
        return cls(variant)

    def respelt(self, lines: Lines) -> "tuple[Dialect, str, Sequence[int]] | None":
        """Spell out a file whose vaults have no lines of their own, if this is one.

        Return a read-only dialect, the text for it to read, and each vault's line in the file.
        """
        return None

    @classmethod
    def guess_variant(cls, lines: Lines) -> str | None:
        return None

    @abstractmethod
    def record_starts(self, lines: Lines) -> list[int]:
        """Return the line on which each vault of a file begins. It runs to the next."""

    def read_preamble(self, lines: Lines) -> list[Problem]:
        """Return what is wrong with the lines before the first vault."""
        return []

    def shared_text(self, lines: Lines, starts: Sequence[int]) -> Hashable:
        """Return all of a file that a roll may depend on, besides the vault's own record."""
        return tuple(lines[: starts[0]] if starts else lines)

    def sets_default(self, line: str) -> bool:
        """Return whether a line ends a vault, and sets a default for those that follow."""
        return False

    # Reading a record

    @abstractmethod
    def read_record(self, lines: Lines) -> Record:
        """Find a vault's name and rows."""

    @abstractmethod
    def script(self, lines: Lines) -> Script:
        """Return what the glyphs of a vault mean, and what is rolled."""

    def facts(self, lines: Lines) -> Facts:
        return Facts()

    def has_lua(self, lines: Lines) -> bool:
        return False

    def kind_of(self, lines: Lines) -> str | None:
        """Return which of `kinds` a record is, or None for a plain vault."""
        return None

    def serial(self, lines: Lines) -> int | None:
        """Return a record's serial number, in a format where those must rise through the file."""
        return None

    def pack_table(self, lines: Lines) -> Table:
        """Return the TOML table that holds a vault's packs. Raises InputError."""
        raise InputError(NO_PACKS)

    def keywords(self, lines: Lines) -> tuple[str, str]:
        """Return a vault's tags, and the monsters that it names."""
        text = "\n".join(lines)
        definitions = self.script(lines).glyphs.values()
        monsters = {tile.monster for definition in definitions for tile in definition.tiles}
        named = sorted(name for name in monsters if name and name in text and name != ANY)
        return " ".join(self.facts(lines).tags), " ".join(named)

    def own_fields(self, lines: Lines) -> list[str]:
        """List what a vault's header says that neither its facts nor its script do."""
        return []

    def legend(self, lines: Lines) -> dict[str, Meaning]:
        script = self.script(lines)
        legend = {glyph: meaning_of(definition) for glyph, definition in script.glyphs.items()}
        for glyph in "".join(map(glyphs_read_by, script.steps)):
            legend.setdefault(glyph, Meaning(Kind.RANDOM, "replaced by a step"))
        return legend

    @classmethod
    def pasted_rows(cls, lines: Lines) -> tuple[Lines, str] | None:
        """Return the rows of pasted text that is a whole record, and a note of what was taken."""
        return None

    # Editing a record

    def glyph_error(self, glyph: str) -> str | None:
        """Return why this format cannot hold a glyph, if it cannot."""
        return None

    def name_error(self, name: str, taken: Collection[str]) -> str | None:
        """Return why a vault cannot have a name, in a file whose other vaults have `taken`."""
        return None

    def with_name(self, lines: Lines, old: str, new: str) -> Lines:
        """Return a record renamed. The caller reads it back, and rejects it if that went wrong."""
        first = lines[0].rstrip()
        if (start := first.rfind(old)) < 0:
            return lines
        return [first[:start] + new + first[start + len(old) :], *lines[1:]]

    def with_size(self, lines: Lines, width: int, height: int) -> Lines:
        """Return a record, or its header, with whatever states its size corrected."""
        return lines

    def with_serial(self, lines: Lines, serial: int) -> Lines:
        return lines

    def map_lines(self, rows: Sequence[str]) -> list[str]:
        """Return the lines that spell a whole map."""
        return [self.row_prefix + row for row in rows]

    def with_map(self, lines: Lines, rows: Lines) -> Lines | None:
        """Return a record with another map; or None, to have only the changed rows replaced."""
        return None

    # Writing a new or converted vault

    def file_head(self) -> str:
        """Return the text that a new file begins with."""
        return ""

    def palette(self) -> Glyphs:
        """Return the glyphs that a draft may be drawn with."""
        return self.script(()).glyphs

    def draw_with_odds(self, draft: Draft, rows: Lines, script: Script, own_names: bool) -> bool:
        """Draw a vault into a draft with its randomness kept. Return False to get one roll of it.

        `own_names` is whether the names of its monsters, items and features may be this game's.
        """
        return False

    def overrides_default(self, line: str, lines_before: Lines) -> bool:
        """Return whether a line of a new vault would override a default that its file has set."""
        return False

    def write_record(self, draft: Draft) -> Iterable[str]:
        """Return the lines of a draft, and add to its losses whatever must change to fit."""
        raise InputError(f"the dialect {self.name} does not say how to write a vault")


D = TypeVar("D", bound=type[Dialect])
DIALECTS: Registry[type[Dialect]] = Registry(
    "dialect", "delvewright.vault.dialects", sort_key=lambda dialect: (dialect.order, dialect.name)
)
_NEUTRAL_SUFFIXES = (".txt", ".vault")
"""A file of any dialect may have these."""


def register_dialect(dialect: D) -> D:
    """Add a subclass of Dialect, and return it. Raises InputError if it is incomplete."""
    if not (isinstance(dialect, type) and issubclass(dialect, Dialect)):
        raise InputError(f"a dialect is a subclass of Dialect, not {dialect!r}")
    if missing := sorted(dialect.__abstractmethods__):
        raise InputError(f"the dialect {dialect.__name__} must define {', '.join(missing)}")
    if not re.fullmatch(r"[a-z0-9._-]+", str(getattr(dialect, "name", ""))):
        raise InputError(f"the dialect {dialect.__name__} needs a name: one word, in lower case")
    if not (isinstance(dialect.suffixes, tuple) and dialect.suffixes):
        raise InputError(f'the suffixes of {dialect.name} must be a tuple, such as (".txt",)')
    dialect.title = dialect.title or dialect.name
    DIALECTS.add(dialect.name, dialect)
    return dialect


def find_dialect(full_name: str) -> tuple[type[Dialect], str | None]:
    """Return the class and the variant for `dialect` or `dialect:variant`. Raises InputError."""
    name, _, variant = full_name.strip().lower().partition(":")
    if name not in DIALECTS:
        known = f"the dialects are {', '.join(DIALECTS)}{did_you_mean(name, DIALECTS)}"
        raise InputError(f"no dialect is called {name!r}: {known}")
    variants = DIALECTS[name].variants
    is_unknown = variant == UNKNOWN_VARIANT and DIALECTS[name].has_unknown_variants
    if variant and variant not in variants and not is_unknown:
        known = f"its variants are {', '.join(variants)}" if variants else "it has none"
        raise InputError(f"{name} has no variant {variant!r}: {known}")
    return DIALECTS[name], variant or None


def writable_dialects() -> list[Dialect]:
    """List every variant of every dialect in which a new file can be written."""
    writable = [d for d in DIALECTS.values() if d.is_written_anew and not d.read_only_reason]
    return [dialect(variant) for dialect in writable for variant in dialect.variants or [""]]


def detect(lines: Lines, path: Path | None) -> type[Dialect] | None:
    """Return the dialect of a text file: by a header, else by its suffix, else by bare rows."""
    known = DIALECTS.values()
    name = path.name.lower() if path else ""
    by_header = (dialect for dialect in known if dialect.has_header and dialect.recognises(lines))
    by_suffix = (d for d in known if d.trusts_suffix and name.endswith(d.suffixes))
    by_rows = (dialect for dialect in known if not dialect.has_header and dialect.recognises(lines))
    return next(by_header, None) or next(by_suffix, None) or next(by_rows, None)


def is_certainly_vaults(lines: Lines) -> bool:
    return any(dialect.is_certain(lines) for dialect in DIALECTS.values())


def has_vault_header(lines: Lines) -> bool:
    return any(dialect.has_header and dialect.recognises(lines) for dialect in DIALECTS.values())


def vault_suffixes() -> tuple[str, ...]:
    """List the files to try in a folder.

    A game's checkout holds thousands of others, and source code can quote a map.
    """
    own = (suffix for dialect in DIALECTS.values() for suffix in dialect.suffixes)
    return tuple(sorted({*own, *_NEUTRAL_SUFFIXES}))


def dialect_for_output(path: Path) -> str | None:
    """Return the name of the dialect that the last suffix of a file to write asks for, if any."""
    wanted = path.suffix.lower()
    if not wanted or wanted in _NEUTRAL_SUFFIXES:
        return None
    names = (d.name for d in writable_dialects() for own in d.suffixes if own.endswith(wanted))
    return next(names, None)


def rows_of_record(lines: Lines) -> tuple[Lines, str] | None:
    """Return the rows of pasted text that is a record of any dialect, and what was taken."""
    return next(filter(None, (dialect.pasted_rows(lines) for dialect in DIALECTS.values())), None)
