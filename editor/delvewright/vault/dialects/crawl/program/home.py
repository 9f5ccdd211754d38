"""Makes the private folder in which the real game runs, and the command that starts it there."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import TimeoutExpired

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.child_processes import Child
from delvewright.core.disk_cache import cache_path, digest
from delvewright.core.errors import InputError
from delvewright.core.files import stamp_of

TOLD = "delvewright\t"
"""Begins each line that our own Lua writes from inside the game."""
_OPTIONS = """\
name = delvewright
species = Hu
background = Fi
weapon = unarmed
wiz_mode = yes
show_more = false
force_more_message =
flash_screen_message =
restart_after_game = false
restart_after_save = false
pregen_dungeon = false
{
local steps, done = { %s }, 0
function ready()
  done = done + 1
  if steps[done] then steps[done]() end
end
}
"""
_KEPT_VARIABLES = ["PATH", "TERM", "TERMINFO", "TERMINFO_DIRS", "COLORTERM", "LD_LIBRARY_PATH"]
_KEPT_VARIABLES += ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "LANG", "LC_ALL"]
_DATA_FOLDERS = ("dat", "docs", "settings")
_WARMING_SECONDS = 600
_POLL_SECONDS = 0.1


def lua_text(text: str) -> str:
    """Return text as a Lua string of digits and escapes, which an options file cannot misread."""
    return '"' + "".join(f"\\{byte:03d}" for byte in text.encode()) + '"'


def lua_list(texts: Sequence[str]) -> str:
    return "{" + ", ".join(map(lua_text, texts)) + "}"


def lua_of(*names: str) -> str:
    """Return the text of some of this folder's scripts."""
    files = (Path(__file__).with_name(f"{name}.lua") for name in names)
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def in_dungeon_lua(code: str) -> str:
    """Return a step that runs code in the game's dungeon Lua, and tells of any error."""
    guarded = (
        f"local finished, fault = pcall(function() {code}\nend) "
        'if not finished then crawl.stderr("delvewright\\tfault\\t" .. tostring(fault)) end'
    )
    return f"crawl.call_dlua({lua_text(guarded)})"


class Home:
    """Holds all that one run of the game may write."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder

    @property
    def environment(self) -> dict[str, str]:
        """Return the game's environment, which names no folder or options file of the user's."""
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        return {"LANG": "C.UTF-8", **kept, "HOME": str(self.folder)}

    def command(self, *flags: str) -> list[str]:
        return [str(self.program), "-dir", str(self.folder), *flags]

    def command_to_run(self, steps: Sequence[str]) -> list[str]:
        """Write the options that start a game and run a step of user Lua each time it waits."""
        options = self.folder / "options.txt"
        functions = ", ".join(f"function() {step} end" for step in steps)
        options.write_text(_OPTIONS % functions, encoding="ascii")
        return self.command("-rc", str(options), "-no-save", "-no-gdb", "-no-throttle")


@contextmanager
def private_home(program: Path) -> Iterator[Home]:
    """Give a new home, with the tables that the game takes some seconds to build at first."""
    kept = cache_path(f"crawl-{digest([program])}")
    version = digest([stamp_of(program)])
    try:
        with tempfile.TemporaryDirectory(prefix="delvewright-", ignore_cleanup_errors=True) as name:
            home = Home(program, Path(name).resolve() / "home")
            if (kept / version).is_dir():
                shutil.copytree(kept / version, home.folder)
                _link_data(home)
            else:
                home.folder.mkdir()
                _link_data(home)
                if _build_tables(home):
                    _keep(home.folder, kept, version)
            yield home
    except OSError as error:
        raise InputError(f"cannot be started: {error.strerror or error}", program) from None


def _link_data(home: Home) -> None:
    """Link to the data that lies beside a program. Recent releases complain of a folder without."""
    beside = Path(os.path.realpath(home.program)).parent
    for name in _DATA_FOLDERS:
        places = (folder / name for folder in (beside, beside.parent))
        if (beside / "dat").is_dir() and (found := next(filter(Path.is_dir, places), None)):
            with suppress(OSError):  # The game finds them anyway, after its complaint.
                (home.folder / name).symlink_to(found, target_is_directory=True)


def _build_tables(home: Home) -> bool:
    game = Child(home.command("-builddb"), home.folder, environment=home.environment)
    try:
        for _ in range(round(_WARMING_SECONDS / _POLL_SECONDS)):
            raise_if_cancelled()
            with suppress(TimeoutExpired):
                game.communicate(timeout=_POLL_SECONDS)
                return game.returncode == 0
        return False
    finally:
        game.close()


def _keep(folder: Path, kept: Path, version: str) -> None:
    """Replace what is cached for a program. The rename keeps a half-made copy from being used."""
    shutil.rmtree(kept, ignore_errors=True)
    with suppress(OSError):
        partial = kept / f"partial-{os.getpid()}"
        shutil.copytree(folder, partial, ignore=shutil.ignore_patterns(*_DATA_FOLDERS))
        partial.rename(kept / version)
