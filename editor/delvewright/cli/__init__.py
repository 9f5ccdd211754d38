"""The command line. Each command parses its arguments, makes a call and prints the result."""

import errno
import glob
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from delvewright.cli.output import prepare_streams, print_note, silence_streams
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.files import expand_home, is_folder
from delvewright.core.registry import PLUGINS

COMMANDS = {
    "open": "parser:open_app",
    "new": "projects:new",
    "list": "vaults:list_vaults",
    "show": "vaults:show",
    "check": "check:check",
    "stats": "reviews:stats",
    "diff": "reviews:diff",
    "play": "vaults:play",
    "convert": "vaults:convert",
    "generate": "dungeons:generate",
    "sweep": "sweep:sweep",
    "influence": "tuning:influence",
    "tune": "tuning:tune",
    "simulate": "dungeons:simulate",
    "balance": "balance:balance",
    "arena": "balance:arena",
    "difficulty": "difficulty:difficulty",
}
"""The module and the function of each command, in the order of the help."""
_WORDS_FOR_TYPER = (*COMMANDS, "-h", "--help", "--version")
_BAD_INPUT = 2
_OWN_FAULT = 70
_BROKEN_PIPE = 141


def main(arguments: Sequence[str] | None = None) -> None:
    typed = sys.argv[1:] if arguments is None else arguments
    words = [word for each in typed for word in _expand(each)]
    if words[:1] == ["help"] and not Path("help").exists():
        words = [*words[1:2], "--help"]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy then loads in half the time.
    prepare_streams()
    try:
        _run_and_report(words)
    except OSError as error:
        if not _is_broken_pipe(error):
            raise
        silence_streams()
        sys.exit(_BROKEN_PIPE)


def _expand(word: str) -> list[str]:
    """Expand `~`, `*`, `?` and `**` in a word that names no file, as Windows' shells do not."""
    if word.startswith("-") or os.path.lexists(word):
        return [word]
    if word == "~" or word.startswith(("~/", f"~{os.sep}")):
        word = str(expand_home(word))
    if "\0" in word or not {"*", "?"} & set(word):
        return [word]
    pattern = word.replace("[", "[[]")  # Windows' own wildcards have no brackets.
    return sorted(glob.glob(pattern, recursive=True)) or [word]  # noqa: PTH207 (may be absolute)


def _is_broken_pipe(error: BaseException) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.filename is None:
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return isinstance(error, BrokenPipeError)


def _dispatch(words: list[str]) -> None:
    if not words or words[0] not in _WORDS_FOR_TYPER:
        # Bare paths need no parser, and loading one would add a tenth or more to the app's start.
        if not any(word.startswith("-") for word in words):
            from delvewright.cli.starting import start_app

            start_app(list(map(Path, words)))
            sys.exit(0)
        words = ["open", *words]
    from delvewright.cli.parser import create_parser

    words = _with_optional_values(words)
    needed = {words[0]: COMMANDS[words[0]]} if words[0] in COMMANDS else COMMANDS
    try:
        create_parser(needed)(words, prog_name="delvewright")
    except SystemExit as leaving:
        if isinstance(leaving.__context__, BrokenPipeError):  # Typer would make it status 1.
            raise leaving.__context__ from None
        raise


def _with_optional_values(words: list[str]) -> list[str]:
    """Give `--in-game` an empty value unless a program follows it, since Typer demands one."""
    filled = []
    for word, following in zip(words, [*words[1:], "-"], strict=True):
        is_bare = word == "--in-game" and not _may_be_program(following)
        filled.append("--in-game=" if is_bare else word)
    return filled


def _may_be_program(word: str) -> bool:
    if word.startswith("-") or is_folder(Path(word)):
        return False
    return Path(word).suffix.lower() not in (".des", ".txt", ".toml", ".constants", ".vault")


def _run_and_report(words: list[str]) -> None:
    try:
        try:
            _dispatch(words)
        finally:
            sys.stdout.flush()
    except InputError as error:
        first = words[0] if words else ""
        may_be_misspelt = first not in COMMANDS and not os.path.lexists(first)
        guess = did_you_mean(first, COMMANDS) if may_be_misspelt else ""
        if may_be_misspelt and first.endswith(".des"):
            guess = f"; to start it, run delvewright new {shlex.quote(first)}"
        for problem in error.problems:
            print_note(f"{problem}{guess if str(problem.path) == first else ''}")
        sys.exit(_BAD_INPUT)
    except MemoryError:
        print_note("delvewright ran out of memory")
        sys.exit(_OWN_FAULT)
    except Exception as error:
        if _is_broken_pipe(error):
            raise
        if isinstance(error.__context__, KeyboardInterrupt):  # As inside a lock's own code.
            raise error.__context__ from None
        if os.environ.get("DELVEWRIGHT_DEBUG"):
            raise
        print_note(f"{PLUGINS.culprit(error)} failed: {type(error).__name__}: {error}")
        print_note("Set DELVEWRIGHT_DEBUG=1 and run it again to see where.")
        sys.exit(_OWN_FAULT)
