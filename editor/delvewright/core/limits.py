"""Caps what could exhaust time or memory. A test checks that docs/limits.md states each cap."""

from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError


class Limit(NamedTuple):
    most: int
    of: str

    def exceeded(self, count: int | None = None, advice: str = "") -> str:
        """Return the part of a message that says that something is over this limit."""
        found = "" if count is None else f", with {count:,}"
        message = f"is over the limit of {self.most:,} {self.of}{found}"
        return f"{message}: {advice}" if advice else message

    def check(
        self, count: int, path: Path | str | None = None, line: int | None = None, advice: str = ""
    ) -> None:
        if count > self.most:
            raise InputError(self.exceeded(count, advice), path, line)


FILE_MEGABYTES = Limit(32, "MB for one file")
FILE_LINES = Limit(1_000_000, "lines in one file")
FOLDER_MEGABYTES = Limit(128, "MB of vault files in one folder")
TOML_CHARACTERS = Limit(8_000_000, "characters of TOML")
NESTING = Limit(32, "levels of nesting")
CONSTANTS_LINES = Limit(10_000, "lines in a constants file")
GENERATIONS = Limit(100, "values for one constant")

VAULTS = Limit(100_000, "vaults in one file or sheet")
VAULT_LINE = Limit(100_000, "characters in a line of a vault file")
VAULT_LINES = Limit(20_000, "lines in one vault")
VAULT_SIDE = Limit(500, "squares on a side of a vault")
DATABASE_STEPS = Limit(10_000_000, "SQLite steps to read a database")
ROLL_WORK = Limit(20_000_000, "squares times steps in one roll")
ROLLS = Limit(100_000, "rolls of one vault")
ROLLED_SQUARES = Limit(100_000_000, "squares times rolls of one vault")
FLOOD_WORK = Limit(1_000_000_000, "squares visited to follow one vault's passages")
GAME_FILES = Limit(5_000, "Lua and vault files in one game")
GAME_MEGABYTES = Limit(128, "MB of data files in one game")
BRANCH_LEVELS = Limit(100, "levels in one branch of a game")

DUNGEON_SQUARES = Limit(2_000_000, "squares on all floors together")
GENERATOR_OUTPUT = Limit(16_000_000, "bytes that a generator prints for one map")
GENERATOR_MESSAGES = Limit(64_000_000, "bytes of messages from a generator for one map")
MONSTERS = Limit(30_000, "monsters in one dungeon")
CROWDING = Limit(1_000_000, "taken squares passed over to place one floor's monsters")
SPECIES = Limit(1_000, "kinds of monster in one file")
VAULT_PATHS = Limit(1_000, "vault paths in one sheet")
REQUIRED_VAULTS = Limit(50, "required vaults on one floor")
FRIENDS = Limit(200, "names in friends")
ORDERS = Limit(10_000, "orders")
STOPS = Limit(1_000, "stops in one route")
ROUTE_SEARCH = Limit(50_000_000, "squares to search for one floor's routes")

RUNS = Limit(250_000, "floors or runs in one batch")
COMBINATIONS = Limit(400, "combinations of varied values")
WANTS = Limit(30, "wants at once")
ADJUSTED = Limit(12, "values to adjust at once")
CLIP_SECONDS = Limit(300, "game seconds in a clip")
RECORDS = Limit(500_000, "frames times creatures in JSON")
EVENTS = Limit(500_000, "events in JSON")
