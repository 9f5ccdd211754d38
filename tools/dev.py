"""Runs the project from a checkout, in an environment of its own that it makes on first use.

`dev` and `dev.cmd` find a Python and start this script, which needs only the standard library.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

USAGE = """\
usage: ./dev COMMAND [ARGUMENT...]

  run          open the app, or run a subcommand: ./dev run generate --seed 3
  test         run the tests on every core; arguments go to pytest, in place of that
  lowest       run a quick part of the tests on the lowest versions that pyproject.toml allows;
               arguments go to pytest, in place of that part
  check        ruff (lint and format), strict mypy and import-linter
  format       let ruff fix what it can
  fuzz         fuzz the readers with atheris: ./dev fuzz [TARGET...] [--seconds N]
  wheel        build the wheel, install it elsewhere, and open the tour from it
  screenshots  remake screenshots/ from the running app
  snapshots    remake tests/snapshots/, after a change to the look; arguments go to pytest
  docs         remake the manual's pages of constants and of keys, and the vault schema
  bench        measure speed beside the peers; arguments name the benchmarks
               ./dev bench release [REV] measures it beside a released commit"""

ROOT = Path(__file__).resolve().parents[1]
PROJECT = ROOT / "pyproject.toml"
QUICK_TESTS = (
    "tests/core",
    "tests/formats",
    "tests/test_api.py",
    "tests/cli/test_commands.py",
    "tests/cli/test_cluster.py::test_workers_need_none_of_the_files",
    "tests/cli/test_exports.py",
    "tests/cli/test_lua_commands.py",
    "tests/cli/test_mistakes.py",
    "tests/ui/test_terminal.py",
    "tests/ui/test_terminal_input.py",
    "tests/ui/test_textual_internals.py",
    "tests/ui/test_app.py",
    "tests/ui/test_key_order.py",
)
"""Between them, these use every library that the project depends on."""
MADE_PAGES = {
    "constants.md": "constants_page.py",
    "keys.md": "keys_page.py",
    "vault.schema.json": "vault_schema.py",
}
ON_EVERY_CORE = ["-n", str(2 * (os.cpu_count() or 1)), "--dist", "worksteal"]
"""Two workers to a core, since a test of the app waits for half of its time."""


def call(*command: str | Path) -> None:
    """Run a command in the checkout, and end with its status if it fails."""
    if status := subprocess.call(command, cwd=ROOT):
        sys.exit(status if status > 0 else 128 - status)


def lowest_versions(project: str) -> list[str]:
    """Pin each requirement in the text of a pyproject.toml to its lower bound."""
    import tomllib  # Slow to load, and the app's start waits for this script.

    table = tomllib.loads(project)["project"]
    pins = set()
    for requirements in (table["dependencies"], *table["optional-dependencies"].values()):
        for requirement in requirements:
            bound = re.match(r"([\w.-]+)[^;]*?>=\s*([^,;\s]+)", requirement)
            if not bound:
                sys.exit(f"dev: pyproject.toml gives no lower bound in {requirement!r}")
            pins.add(f"{bound[1]}=={bound[2]}")
    return sorted(pins)


class Environment:
    """A virtual environment in the checkout, with the project installed for editing."""

    def __init__(self, name: str, is_lowest: bool = False) -> None:
        self._folder = ROOT / name
        self._is_lowest = is_lowest
        self.programs = self._folder / ("Scripts" if sys.platform == "win32" else "bin")
        self.python = self.programs / ("python.exe" if sys.platform == "win32" else "python")

    def prepare(self, extra: str) -> "Environment":
        """Install the project with an extra, or for "run" with only GIFs, unless that is done."""
        wanted = os.fsencode(f"{ROOT} {zlib.crc32(PROJECT.read_bytes())}")
        enough = ("run", "dev") if extra == "run" else (extra,)
        stamps = [self._folder / f"installed-{each}" for each in enough]
        is_usable = Path(sys.prefix) == self._folder or self._can_run("-c", "")
        if not (
            is_usable and any(each.exists() and each.read_bytes() == wanted for each in stamps)
        ):
            print(f"dev: installing into {self._folder} (once)", file=sys.stderr)
            self._install(".[gif]" if extra == "run" else f".[{extra}]", is_usable)
            stamps[0].write_bytes(wanted)
        return self

    def _can_run(self, *arguments: str) -> bool:
        try:
            return not subprocess.run([self.python, *arguments], capture_output=True).returncode
        except OSError:
            return False

    def _install(self, target: str, is_usable: bool) -> None:
        if not is_usable:
            call(sys.executable, "-m", "venv", "--clear", "--without-pip", self._folder)
        options: list[str | Path] = ["-q", "-e", target]
        if self._is_lowest:
            pins = self._folder / "lowest.txt"
            pins.write_text("\n".join(lowest_versions(PROJECT.read_text("utf-8"))), "utf-8")
            options += ("-c", pins.relative_to(ROOT))
        if uv := shutil.which("uv"):
            call(uv, "pip", "install", "--python", self.python, *options)
        else:
            if not self._can_run("-m", "pip", "--version"):
                subprocess.run([self.python, "-m", "ensurepip"], stdout=subprocess.DEVNULL)
            call(self.python, "-m", "pip", "install", "--disable-pip-version-check", *options)
        call(self.python, "-m", "compileall", "-q", "editor")

    def run(self, module: str, *arguments: str) -> None:
        call(self.python, "-m", module, *arguments)


def tools() -> Environment:
    return Environment(".venv").prepare("dev")


def run(arguments: Sequence[str]) -> None:
    python = Environment(".venv").prepare("run").python
    command = [str(python), "-m", "delvewright", *arguments]
    if sys.platform == "win32":  # Its exec would give the prompt back while the app still runs.
        sys.exit(subprocess.call(command))
    os.execv(python, command)


def lowest(arguments: Sequence[str]) -> None:
    environment = Environment(".venv-lowest", is_lowest=True).prepare("dev")
    environment.run("pytest", *(arguments or ["-q", "-n", "auto", *QUICK_TESTS]))


def check(_: Sequence[str]) -> None:
    environment = tools()
    environment.run("ruff", "check", ".")
    environment.run("ruff", "format", "--check", ".")
    environment.run("mypy")
    call(environment.programs / "lint-imports")


def format_source(_: Sequence[str]) -> None:
    environment = tools()
    environment.run("ruff", "format", "-q", ".")
    environment.run("ruff", "check", "--fix", "-q", ".")
    environment.run("ruff", "format", "-q", ".")


def snapshots(arguments: Sequence[str]) -> None:
    os.environ["DELVEWRIGHT_REMAKE_SNAPSHOTS"] = "1"
    tools().run("pytest", "-q", "tests/ui/test_snapshots.py", *arguments)


def docs(_: Sequence[str]) -> None:
    python = tools().python
    for page, tool in MADE_PAGES.items():
        command = [str(python), "-X", "utf8", f"docs/tools/{tool}"]
        text = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
        (ROOT / "docs" / page).write_text(text, "utf-8", newline="\n")


COMMANDS: dict[str, Callable[[Sequence[str]], None]] = {
    "run": run,
    "test": lambda arguments: tools().run("pytest", *(arguments or ON_EVERY_CORE)),
    "lowest": lowest,
    "check": check,
    "format": format_source,
    "fuzz": lambda arguments: (
        Environment(".venv").prepare("fuzz").run("tests.fuzz.run", *arguments)
    ),
    "wheel": lambda _: tools().run("tests.prove_wheel"),
    "screenshots": lambda arguments: call(tools().python, "docs/tools/screenshots.py", *arguments),
    "snapshots": snapshots,
    "docs": docs,
    "bench": lambda arguments: tools().run("tests.benchmarks", *arguments),
}


def main() -> None:
    command, *arguments = sys.argv[1:] or ["help"]
    if command in ("help", "-h", "--help"):
        print(USAGE)
    elif command in COMMANDS:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: None)  # The command that runs gets Ctrl+C too.
        COMMANDS[command](arguments)
    else:
        print(USAGE, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
