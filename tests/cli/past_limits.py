"""Gives for each limit a command, and a file that takes the command past the limit."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from delvewright.core import limits
from tests import samples
from tests.generators import PYTHON


class Case(NamedTuple):
    limit: limits.Limit
    command: str
    """Its second word names the file, if it has one."""
    content: Callable[[], str | bytes] | None = None


def sheet(*lines):
    return "\n".join(["format = 1", *lines, ""])


def hall(side, glyph="."):
    return "[[floor]]\nmap = '''\n" + f"{glyph * side}\n" * side + "'''"


def pack(members, *more, at=(1, 1)):
    return "\n".join(
        ["[[floor.pack]]", f"members = {['Serpent'] * members}", f"at = {list(at)}", *more]
    )


def snake(side):
    """Draw one passage, which winds through the whole square."""
    inner = side - 2
    bends = ("." * inner, "#" * (inner - 1) + ".", "." * inner, "." + "#" * (inner - 1))
    rows = (f"#{bends[row % 4]}#" for row in range(inner))
    return "\n".join(["#+" + "#" * inner, *rows, "#" * side, ""])


def slow_database():
    with closing(sqlite3.connect(":memory:")) as base:
        base.execute(f"CREATE TABLE VAULT (N, VAULTMAP AS ({'+'.join(['abs(N)'] * 400)}))")
        base.executemany("INSERT INTO VAULT VALUES (?)", [(1,)] * 15_000)
        base.commit()
        return base.serialize()


def values(count):
    return ",".join(map(str, range(count)))


def brawl():
    imp = "[[monster]]\nname = 'Serpent'\nhealth = 1000000000\nrange = 99"
    sides = pack(30, "faction = 'A'"), pack(30, "faction = 'B'", at=(3, 3))
    return sheet("[constants]\nattackEvery = 0.01", imp, hall(9), *sides)


def printing(stream):
    """Return a sheet whose generator never stops printing."""
    program = f"import sys; [print(chr(46) * 9999, file=sys.{stream}) for _ in iter(int, 1)]"
    return sheet(f"generator = '''{PYTHON} -c \"{program}\" '''")


SQUARE = ["a" * 500] * 500
CASES = [
    Case(limits.FILE_MEGABYTES, "list a.des", lambda: b"#" * (32 * 2**20 + 1)),
    Case(limits.FILE_LINES, "list a.des", lambda: "\n" * 30_000_000),
    Case(limits.TOML_CHARACTERS, "generate a.toml", lambda: sheet(f"a = [{'1,' * 4_000_000}]")),
    Case(limits.NESTING, "generate a.toml", lambda: sheet(f"a = {'[' * 33}{']' * 33}")),
    Case(limits.NESTING, "generate a.toml", lambda: sheet(f"a = {'{a=' * 100_000}")),
    Case(limits.NESTING, "generate a.toml", lambda: sheet(f"{'a.' * 100_000}a = 1")),
    Case(limits.NESTING, "generate a.toml", lambda: sheet("[" + '"a" . ' * 100_000 + "a]")),
    Case(limits.CONSTANTS_LINES, "check a.constants", lambda: "joinDist = 1\n" * 10_001),
    Case(limits.GENERATIONS, "check a.constants", lambda: f"maxAge = {'1 ' * 101}"),
    Case(limits.VAULTS, "list a.des", lambda: "NAME: a\n" * 100_001),
    Case(limits.VAULT_LINE, "list a.des", lambda: f"NAME: {'a' * 100_000}"),
    Case(limits.VAULT_LINES, "show a.des", lambda: samples.crawl("TAGS: a\n" * 20_000, "x")),
    Case(limits.VAULT_SIDE, "show a.des", lambda: samples.crawl("", "x" * 501)),
    Case(limits.VAULT_SIDE, "check a.txt", lambda: f"{'#' * 2000}\n" * 2000),
    Case(limits.VAULT_SIDE, "show a.txt", lambda: samples.angband(*["#"] * 501)),
    Case(limits.DATABASE_STEPS, "list a.db3", slow_database),
    Case(limits.ROLL_WORK, "show a.des", lambda: samples.crawl("SUBST: a = ax\n" * 81, *SQUARE)),
    Case(
        limits.ROLLED_SQUARES,
        "check a.des --rolls 401",
        lambda: samples.crawl("SUBST: a = .x", *SQUARE),
    ),
    Case(limits.FLOOD_WORK, "check a.txt", lambda: snake(500)),
    Case(
        limits.DUNGEON_SQUARES,
        "simulate a.toml",
        lambda: sheet(*["[[floor]]\nsize = [1000, 1000]"] * 3),
    ),
    Case(limits.GENERATOR_OUTPUT, "generate a.toml --trust", lambda: printing("stdout")),
    Case(limits.GENERATOR_MESSAGES, "generate a.toml --trust", lambda: printing("stderr")),
    Case(limits.MONSTERS, "simulate a.toml", lambda: sheet(hall(1000, "1"))),
    Case(limits.MONSTERS, "simulate a.toml", lambda: sheet(hall(9), *[pack(1000)] * 31)),
    Case(limits.MONSTERS, "simulate a.toml", lambda: sheet(hall(9), "[[floor.pack]]\n" * 30_001)),
    Case(
        limits.CROWDING,
        "simulate a.toml",
        lambda: sheet(hall(200), *(pack(2, at=(n % 100, n // 100)) for n in range(10_000))),
    ),
    Case(limits.SPECIES, "generate a.toml", lambda: sheet("[[monster]]\nname = 'a'\n" * 1001)),
    Case(limits.VAULT_PATHS, "generate a.toml", lambda: sheet(f"vaults = {['a'] * 1001}")),
    Case(limits.FRIENDS, "generate a.toml", lambda: sheet(f"friends = [{['a'] * 201}]")),
    Case(
        limits.ORDERS,
        "simulate a.toml",
        lambda: sheet(f"party.orders = [{'{heal = true},' * 10_001}]"),
    ),
    Case(
        limits.STOPS,
        "simulate a.toml",
        lambda: sheet(hall(9), pack(1, f"route = {[[1, 1]] * 1001}")),
    ),
    Case(
        limits.ROUTE_SEARCH,
        "simulate a.toml",
        lambda: sheet(hall(500), pack(1, f"route = {[[0, 0], [499, 499]] * 101}")),
    ),
    Case(limits.RUNS, "sweep --seeds 1-250001"),
    Case(limits.RUNS, f"sweep --seeds 1-3000 --vary joinDist={values(100)}"),
    Case(limits.COMBINATIONS, f"sweep --vary joinDist={values(21)} --vary roomProb={values(20)}"),
    Case(limits.WANTS, "sweep" + " --want rooms=1..2" * 31),
    Case(limits.ADJUSTED, "tune --want rooms=1..2" + " --adjust roomProb" * 13),
    Case(limits.CLIP_SECONDS, "simulate a.toml --record a.cast --seconds 300.5", brawl),
    Case(limits.RECORDS, "simulate a.toml --seconds 600 --every 0.01 --json", brawl),
    Case(limits.EVENTS, "simulate a.toml --seconds 9999 --json", brawl),
]


class GameCase(NamedTuple):
    limit: limits.Limit
    files: dict[str, str | int]
    """What to put into a checkout: the text of each file, or else its size in MB."""
    at_fault: str


GAME_CASES = [
    GameCase(limits.GAME_FILES, {f"dat/des/{n}.des": "" for n in range(5000)}, "source"),
    GameCase(limits.FILE_MEGABYTES, {"mapdef.cc": 33}, "mapdef.cc"),
    GameCase(limits.GAME_MEGABYTES, {f"dat/mons/{n}.yaml": 26 for n in range(5)}, "source"),
    GameCase(
        limits.BRANCH_LEVELS,
        {"branch-data.h": '{ BRANCH_FEN, NONE, 0, 0, 999999999, 0, "Fenland", "the Fen", "Fen" }'},
        "branch-data.h",
    ),
]
