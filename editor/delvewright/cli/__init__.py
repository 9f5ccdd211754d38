"""The command line: each command parses, calls and prints."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from delvewright.cli.output import complain, prepare_streams, silence_streams
from delvewright.core.errors import InputError, did_you_mean

_BAD_INPUT, _OWN_FAULT, _BROKEN_PIPE = 2, 70, 141
_NAMES = ("open", "list", "show", "check", "convert", "generate", "sweep", "simulate", "balance")


def main(arguments: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["help"] and not Path("help").exists():
        words = [*words[1:2], "--help"]
    implied = not words or words[0] not in (*_NAMES, "-h", "--help", "--version")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy then loads in half the time.
    prepare_streams()
    try:
        _run(words, implied)
    except BrokenPipeError:
        silence_streams()
        sys.exit(_BROKEN_PIPE)


def _dispatch(words: list[str], implied: bool) -> None:
    """Bare paths need no parser, whose loading is a fifth of the app's start."""
    if implied and not any(word.startswith("-") for word in words):
        from delvewright.cli.starting import start_app

        start_app(list(map(Path, words)))
        sys.exit(0)
    from delvewright.cli.commands import app

    app(["open", *words] if implied else words, prog_name="delvewright")


def _run(words: list[str], implied: bool) -> None:
    try:
        try:
            _dispatch(words, implied)
        except SystemExit as leaving:
            if isinstance(leaving.__context__, BrokenPipeError):  # Typer would make it status 1.
                raise leaving.__context__ from None
            raise
        finally:
            sys.stdout.flush()
    except InputError as error:
        for problem in error.problems:
            slip = implied and words and str(problem) == f"{words[0]}: no such file"
            complain(f"{problem}{did_you_mean(words[0], _NAMES) if slip else ''}")
        sys.exit(_BAD_INPUT)
    except BrokenPipeError:
        raise
    except MemoryError:
        complain("delvewright ran out of memory")
        sys.exit(_OWN_FAULT)
    except Exception as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # As inside a lock's own code.
            raise error.__context__ from None
        if os.environ.get("DELVEWRIGHT_DEBUG"):
            raise
        complain(f"delvewright failed: {type(error).__name__}: {error}")
        complain("Set DELVEWRIGHT_DEBUG=1 and run it again to see where.")
        sys.exit(_OWN_FAULT)
