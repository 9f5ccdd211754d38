"""Finds the program of the user's Crawl, and offers the two things that are done with it."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, Popen

from delvewright.core.child_processes import cleaned_up_after_us
from delvewright.core.errors import InputError
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.game.install import program_of
from delvewright.vault.dialects.crawl.program.asking import Inquiry, refusal_of, start_failure
from delvewright.vault.dialects.crawl.program.copies import Copy
from delvewright.vault.dialects.crawl.program.home import (
    TOLD,
    Home,
    in_dungeon_lua,
    lua_of,
    lua_text,
    private_home,
)
from delvewright.vault.dialects.crawl.program.unseen import run_unseen
from delvewright.vault.games.finding import game_around
from delvewright.vault.games.game import Game
from delvewright.vault.games.programs import GameProgram
from delvewright.vault.lint.findings import Verdict
from delvewright.vault.model import Book, Source, Vault
from delvewright.vault.rolling.context import RollContext

_SEARCH_PATH = ("/usr/games", "/usr/local/games")
_GREETING = "This is {name}. You cannot die here, and & gives wizard commands. Ctrl-S goes back."


def _find_path(named: Path | None, game: Game | None) -> Path:
    if named:
        if not (found := shutil.which(named) or shutil.which(named.absolute())):
            raise InputError("is no program that can be run", named)
    elif game:
        if not (found := shutil.which(program_of(game.root) or game.root / "crawl")):
            raise InputError("has no built crawl; build it with make, or name a program", game.root)
    else:
        folders = os.pathsep.join([os.environ.get("PATH", ""), *_SEARCH_PATH])
        if not (found := shutil.which("crawl", path=folders)):
            raise InputError("no crawl was found: install it, or name its folder as the game")
    return Path(found).absolute()


class CrawlProgram(GameProgram):
    def __init__(self, path: Path, context: RollContext) -> None:
        self.path = path
        self._context = context
        game = game_around(path, Crawl)
        self._game = game if isinstance(game, CrawlGame) else None

    @classmethod
    def find(cls, source: Source, context: RollContext, named: Path | None) -> "CrawlProgram":
        """Return the program that is named, or else the game's own, or else that on the PATH."""
        return cls(_find_path(named, context.game_of(source)), context)

    def _level_of(self, vault: Vault) -> str:
        return self._context.roller_for(vault).level_of(vault).name or "D:1"

    def check(self, books: Sequence[Book], progress: Callable[[float], object]) -> Verdict:
        with private_home(self.path) as home:
            return Inquiry(home, self._game, books, self._level_of, progress).verdict()

    @contextmanager
    def visit(self, book: Book, vault: Vault) -> Iterator[Callable[[], None]]:
        with private_home(self.path) as home:
            copy = Copy(book, home.folder, 0, self._game)
            copy.write()
            name = lua_text(copy.name_of(vault))
            level = lua_text(self._level_of(vault))
            _rehearse(home, copy, vault, f"stage.try({name}, {level}, 5)")
            greeting = lua_text(_GREETING.format(name=vault.name))
            setting = f"{lua_of('stage', 'visit')}\n{copy.code_to_load}stage.clear({level})"
            # Only the wizard's own command finishes a map off, with its transporters.
            keys = lua_text(f"&L{copy.name_of(vault)}\r")
            steps = [
                f"{in_dungeon_lua(setting)} crawl.sendkeys({keys})",
                in_dungeon_lua(f"stage.enter({name}, {greeting})") + " crawl.redraw_screen()",
            ]
            yield partial(_play, home, home.command_to_run(steps))


def _rehearse(home: Home, copy: Copy, vault: Vault, placing: str) -> None:
    """Try it all unseen first, so that an error is told properly. Raises InputError."""
    code = f'{lua_of("stage", "place")}\nstage.tell("started")\n{copy.code_to_load}{placing}'
    heard = run_unseen(home, code)
    told = [line.split("\t")[1:] for line in heard.lines if line.startswith(TOLD)]
    said = [line for line in heard.lines if line.strip() and not line.startswith(TOLD)]
    if not told:
        raise start_failure(home, said)
    match told[-1]:
        case ["started"] | ["fault", *_]:
            line, cause = refusal_of(copy, [*said, *told[-1][1:]], heard)
            raise InputError(f"Crawl refuses this: {cause}", copy.book.path, line)
        case ["placed", _, "0", *failure]:
            cause = copy.reworded(" ".join(failure))
            raise vault.error(f"Crawl cannot place {vault.name}: {cause}")
        case ["placing", _]:
            raise vault.error(f"Crawl {heard.ending} while placing {vault.name}")


def _play(home: Home, command: list[str]) -> None:
    """Lend the terminal to the game. If this process is interrupted, the game is killed."""
    with Popen(command, cwd=home.folder, env=home.environment, stderr=DEVNULL) as game:
        try:
            with cleaned_up_after_us(game.pid, home.folder.parent):
                game.wait()
        finally:
            game.kill()
