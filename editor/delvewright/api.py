"""The calls that scripts make. Each checks its arguments, and hands the work to `analysis`."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice
from numbers import Real
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TypeVar

from delvewright.analysis.arena import arena_recipe
from delvewright.analysis.balance import USUAL_SECONDS, BalanceGroup, run_balance
from delvewright.analysis.convert import ConversionResult, convert_to_path
from delvewright.analysis.export import check_scene_path, prepare_export, write_export
from delvewright.analysis.feuds import FEUD_SECONDS, USUAL_TRIES, Feud, find_feud
from delvewright.analysis.input_files import open_books, open_one_book
from delvewright.analysis.projects import create_project
from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.analysis.runners.processes import MOST_JOBS, ProcessRunner, Progress, Runner
from delvewright.analysis.settings import checked_value, full_name
from delvewright.analysis.sweep import SweepGroup, run_sweep
from delvewright.analysis.variations import Combination, combinations, distinct
from delvewright.core import limits
from delvewright.core.arguments import SEED_RANGE, argument_error, integer, whole
from delvewright.core.backups import WrittenFile, backup_notes, write_file
from delvewright.core.constants.table import Constants
from delvewright.core.errors import InputError, Problem
from delvewright.core.text import check_encoding
from delvewright.dungeon.build import Dungeon, constants_argument, size_argument
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.sim import clock, records
from delvewright.sim.creation import create_world
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.step import run_to
from delvewright.vault.dialects.base import find_dialect
from delvewright.vault.games.finding import check_game
from delvewright.vault.model import Book, Library, Vault
from delvewright.vault.rolling.context import MAX_DEPTH, RollContext, lua_enabled, parse_level

if TYPE_CHECKING:  # The linter loads NumPy, so `check` imports it when it is called.
    from delvewright.analysis.check import FindingList
    from delvewright.analysis.review import Review
    from delvewright.analysis.vault_stats import VaultStats

T = TypeVar("T")
AnyPath = str | os.PathLike[str]


def new_project(folder: AnyPath) -> Path:
    """Write a small playable project into a folder, and return its sheet. It overwrites nothing."""
    return create_project(_path("folder", folder))


def open_dungeon(
    path: AnyPath | None = None,
    seed: int | None = None,
    constants: Mapping[str, object] | None = None,
    *,
    constants_file: AnyPath | None = None,
    vaults: AnyPath | Iterable[AnyPath] = (),
    size: tuple[int, int] | None = None,
    run_lua: bool = True,
    encoding: str | None = None,
    generator: str | None = None,
    trust: bool = False,
) -> Dungeon:
    """Read a sheet or a project's folder, and build its floors. With none, generate one floor.

    `generator` is `FILE.py:FUNCTION` or a command. One that a file names runs only with `trust`.
    """
    values = constants_argument(constants)
    sheet = _optional(_path, "path", path)
    file = _optional(_path, "constants_file", constants_file)
    seed = _optional(_seed, "seed", seed)
    pool = _each(_path, "vaults", vaults)
    recipe, _ = load_recipe(
        sheet,
        seed,
        file,
        (),
        pool,
        run_lua=run_lua,
        encoding=_encoding(encoding),
        generator=_optional(_text, "generator", generator),
        trust=trust is True,
    )
    if file:  # So that no export replaces it.
        recipe = replace(recipe, sheet=replace(recipe.sheet, constants=file))
    if size is not None:
        recipe = recipe.with_size(size_argument(size))
    return recipe.with_values(values).build()


class Simulation:
    """Plays a dungeon with no screen. What it reports has the fields of `simulate --json`."""

    def __init__(self, dungeon: Dungeon, dice_seed: int | None = None) -> None:
        self._recipe = _recipe_of(dungeon)
        self._events: list[SimpleNamespace] = []
        self.world = create_world(dungeon, _optional(_seed, "dice_seed", dice_seed))
        self.warnings = [*dungeon.warnings, *self.world.warnings]

    def run(self, seconds: float) -> None:
        """Play on for that many game seconds."""
        run_to(self.world, self.world.clock + clock.steps(_seconds(seconds)))

    def save(self, path: AnyPath) -> WrittenFile:
        """Write this moment as a sheet that plays on from it."""
        out = _path("path", path)
        if not self._recipe.sheet.scene:
            self._recipe.check_not_an_input(out)
        check_scene_path(out)
        return write_file(out, scene_text(self.world).encode())

    @property
    def events(self) -> list[SimpleNamespace]:
        new = self.world.events[len(self._events) :]
        self._events += (_with_attributes(records.event(event)) for event in new)
        return self._events[:]

    @property
    def frame(self) -> Any:
        """Return the present moment: `t`, `party` and `monsters`."""
        return _with_attributes(records.frame(self.world))

    @property
    def monsters(self) -> list[SimpleNamespace]:
        return list(self.frame.monsters)

    @property
    def routes(self) -> list[SimpleNamespace]:
        return [_with_attributes(route) for route in records.routes(self.world)]


def check(
    paths: AnyPath | Iterable[AnyPath],
    *,
    rolls: int | None = None,
    disable: str | Iterable[str] = (),
    fix: bool = False,
    dialect: str | None = None,
    encoding: str | None = None,
    library: AnyPath | Iterable[AnyPath] = (),
    branch: str | None = None,
    depth: int | None = None,
    run_lua: bool = True,
    game: AnyPath | None = None,
    in_game: bool | AnyPath = False,
    since: str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> "FindingList":
    """Lint vault files, constants files, sheets, bestiaries and folders of them.

    With `in_game`, the real Crawl is asked too: the game's own, or the program that is given.
    With `since`, a git revision, only the findings that are new since then are returned.
    """
    from delvewright.analysis import check as checking
    from delvewright.analysis.check_since import check_since
    from delvewright.analysis.in_game import ask_the_game

    usual = checking.CheckOptions.rolls
    rolls = usual if rolls is None else whole("rolls", rolls, 1, limits.ROLLS.most)
    disabled = checking.known_rules(_each(_text, "disable", disable), "disable")
    if dialect is not None:
        find_dialect(_text("dialect", dialect))
    depth = None if depth is None else whole("depth", depth, 1, MAX_DEPTH)
    branch, depth, _ = parse_level(_optional(_text, "branch", branch), depth)
    encoding = _encoding(encoding)
    books = open_books(_each(_path, "library", library), dialect, encoding).books
    context = RollContext(books, branch, depth, run_lua and lua_enabled(), _game(game))
    options = checking.CheckOptions(rolls, disabled, dialect, fix, context, encoding)
    if not (named := _each(_path, "paths", paths)):
        raise argument_error("paths", "one path or more", paths)
    files = checking.list_files(*named)
    jobs = whole("jobs", jobs, 1, MOST_JOBS)
    if since is None:
        reports = checking.check_files(files, options, jobs, _progress(progress))
    elif in_game:
        raise InputError("the game is asked about whole files: leave out in_game", "since")
    else:
        reports = check_since(_text("since", since), files, options, _progress(progress))
    if in_game:
        program = None if in_game is True else _path("in_game", in_game)
        reports = ask_the_game(files, reports, options, program, _progress(progress))
    findings = checking.FindingList(files, reports)
    if errors := checking.failures(named, reports):
        raise InputError(*errors, *map(Problem, backup_notes(findings.files)))
    return findings


def stats(
    vault: Vault,
    *,
    rolls: int = 200,
    library: Library | Book | None = None,
    branch: str | None = None,
    depth: int | None = None,
    game: AnyPath | None = None,
    run_lua: bool = True,
) -> "VaultStats":
    """Count a vault's monsters, items and features over many rolls, on each level that it allows.

    Subvaults and Lua helpers come from `library`, and from the game.
    """
    from delvewright.analysis.vault_stats import vault_stats

    if not isinstance(vault, Vault):
        raise argument_error("vault", "a vault, such as book.vaults[0]", vault)
    if not isinstance(library, Library | Book | None):
        raise argument_error("library", "what open_library or open_vaults returns", library)
    books = library.books if isinstance(library, Library) else (library,) if library else ()
    depth = None if depth is None else whole("depth", depth, 1, MAX_DEPTH)
    branch, depth, _ = parse_level(_optional(_text, "branch", branch), depth)
    context = RollContext(books, branch, depth, run_lua and lua_enabled(), _game(game))
    context.roller_for(vault).check_level(branch, depth, [vault.source.text])
    return vault_stats(vault, context, whole("rolls", rolls, 1, limits.ROLLS.most))


def diff(
    revision: str,
    paths: AnyPath | Iterable[AnyPath] = ".",
    *,
    rolls: int = 200,
    game: AnyPath | None = None,
    run_lua: bool = True,
    dialect: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> "Review":
    """List the vaults that changed since a git revision, with what each change did.

    `revision` may also be a range, `OLD..NEW`, or one commit, `REV^!`.
    """
    from delvewright.analysis.changes import compare_files
    from delvewright.analysis.review import review

    rolls = whole("rolls", rolls, 1, limits.ROLLS.most)
    if dialect is not None:
        find_dialect(_text("dialect", dialect))
    if not (named := _each(_path, "paths", paths)):
        raise argument_error("paths", "one path or more", paths)
    context = RollContext(run_lua=run_lua and lua_enabled(), game=_game(game))
    revision = _text("revision", revision)
    comparison = compare_files(revision, named, context, dialect, _encoding(encoding))
    return review(comparison, rolls, _progress(progress))


def _game(game: object) -> Path | None:
    return check_game(_optional(_path, "game", game), "game")


def convert(
    source: Book | AnyPath,
    out: AnyPath,
    to: str | None = None,
    *,
    names: str | Iterable[str] = (),
    seed: int = 1,
    run_lua: bool = True,
    encoding: str | None = None,
) -> ConversionResult:
    """Write a book's vaults in another dialect, and say what was lost."""
    if not isinstance(source, Book):
        source = open_one_book(_path("source", source), encoding=_encoding(encoding))
    to = _optional(_text, "to", to)
    chosen = _each(_text, "names", names)
    seed = integer("seed", seed)
    return convert_to_path(source, _path("out", out), to, chosen, seed, run_lua)


def export(dungeon: Dungeon, out: AnyPath, floor: int | None = 1) -> list[WrittenFile]:
    """Write one floor, or with None all, in the format that the suffix of `out` names."""
    floor = None if floor is None else whole("floor", floor, 1, MAX_LEVEL)
    recipe = _recipe_of(dungeon).with_floor(floor or 1)
    out = _path("out", out)
    recipe.check_not_an_input(out)
    return write_export(prepare_export(recipe, floor), out)


def sweep(
    dungeon: Dungeon | Recipe,
    seeds: Iterable[int] = range(1, 201),
    *,
    vary: Mapping[str, Iterable[object]] | None = None,
    floor: int = 1,
    feuds: bool = False,
    seconds: float = FEUD_SECONDS,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[SweepGroup]:
    """Build one floor for each seed and each combination of values, and summarise them.

    With `feuds`, each is also played for `seconds` with no party, to see whether rivals fight.
    """
    chosen = list(dict.fromkeys(_each(_seed, "seeds", seeds)))
    if not chosen:
        raise argument_error("seeds", "one seed or more", seeds)
    floor = whole("floor", floor, 1, MAX_LEVEL)
    recipe = _recipe_of(dungeon).with_floor(floor)
    varied = _combinations(vary, len(chosen), recipe.constants)
    runner = _runner(jobs, scheduler)
    played = _seconds(seconds) if feuds else None
    return run_sweep(recipe, floor, chosen, varied, runner, _progress(progress), played)


def next_feud(
    dungeon: Dungeon | Recipe,
    *,
    floor: int = 1,
    seconds: float = FEUD_SECONDS,
    tries: int = USUAL_TRIES,
    progress: Progress | None = None,
) -> Feud | None:
    """Find the next seed on which rivals trade blows on a floor within `seconds`, or None."""
    floor = whole("floor", floor, 1, MAX_LEVEL)
    recipe = _recipe_of(dungeon).with_floor(floor)
    tries = whole("tries", tries, 1, limits.RUNS.most)
    return find_feud(recipe, floor, _seconds(seconds), tries, _progress(progress))


def balance(
    dungeon: Dungeon | Recipe,
    runs: int = 200,
    *,
    seconds: float = USUAL_SECONDS,
    vary: Mapping[str, Iterable[object]] | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[BalanceGroup]:
    """Play a dungeon's feud with the dice seeds 1 to `runs`, for each combination of values."""
    recipe = _recipe_of(dungeon)
    runs = whole("runs", runs, 1, limits.RUNS.most)
    varied = _combinations(vary, runs, recipe.constants)
    runner = _runner(jobs, scheduler)
    return run_balance(recipe, runs, _seconds(seconds), varied, runner, _progress(progress))


def arena(
    first: str,
    second: str,
    bestiary: AnyPath | None = None,
    constants: Mapping[str, object] | None = None,
    *,
    encoding: str | None = None,
) -> Dungeon:
    """Set two packs, such as "3 Goblin", against each other in a plain hall, for `balance`."""
    sides = _text("first", first), _text("second", second)
    recipe = arena_recipe(
        sides, _optional(_path, "bestiary", bestiary), encoding=_encoding(encoding)
    )
    return recipe.with_values(constants_argument(constants)).build()


def _with_attributes(data: object) -> Any:
    """Turn plain data into what its JSON holds, but with attributes in place of keys."""
    if isinstance(data, dict):
        return SimpleNamespace(**{key: _with_attributes(value) for key, value in data.items()})
    return list(map(_with_attributes, data)) if isinstance(data, list | tuple) else data


def _optional(read: Callable[[str, object], T], name: str, value: object) -> T | None:
    return None if value is None else read(name, value)


def _each(read: Callable[[str, object], T], name: str, values: object) -> list[T]:
    """Read an argument that may be one value or many. An endless iterable is refused."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [read(name, values)]
    items = [read(name, value) for value in islice(values, limits.RUNS.most + 1)]
    if len(items) > limits.RUNS.most:
        raise argument_error(name, f"{limits.RUNS.most:,} values at most", values)
    return items


def _path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise argument_error(name, "a path", value)
    return Path(value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise argument_error(name, "text", value)
    return value


def _encoding(value: object) -> str | None:
    return check_encoding(_optional(_text, "encoding", value))


def _seed(name: str, value: object) -> int:
    return whole(name, value, *SEED_RANGE)


def _seconds(value: Any) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not is_number or not 0 <= value <= LONGEST_PLAY:
        raise argument_error("seconds", f"a number from 0 to {LONGEST_PLAY}", value)
    return float(value)


def _progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise argument_error("progress", "a function of the share that is done", progress)
    return progress or (lambda _: None)


def _recipe_of(dungeon: object) -> Recipe:
    if isinstance(dungeon, Recipe):
        return dungeon
    if not isinstance(dungeon, Dungeon):
        raise argument_error("dungeon", "what open_dungeon returns", dungeon)
    return Recipe(dungeon.sheet, dungeon.constants, dungeon.pool, warnings=dungeon.warnings)


def _combinations(vary: object, runs_each: int, known: Constants) -> list[Combination]:
    if not isinstance(vary, Mapping | None):
        raise argument_error("vary", "a mapping of names to lists of values", vary)
    variations = []
    for name, values in (vary or {}).items():
        name = full_name(_text("a constant's name", name), known)
        given = _each(lambda _, value: value, name, values)
        if not given:
            raise argument_error(name, "varied over one value or more", values)
        variations.append((name, distinct(checked_value(name, value, known) for value in given)))
    return combinations(variations, runs_each)


def _runner(jobs: int, scheduler: str | None) -> Runner:
    if scheduler is None:
        return ProcessRunner(whole("jobs", jobs, 1, MOST_JOBS))
    if jobs != 1:
        raise InputError("jobs counts processes here, and scheduler uses its workers: choose one")
    from delvewright.analysis.runners.cluster import ClusterRunner  # Slow to load.

    return ClusterRunner(_text("scheduler", scheduler))
