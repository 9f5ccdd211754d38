"""Asks a generator for a map, in a process that can be killed."""

import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired
from tempfile import TemporaryFile

from delvewright.core import limits
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.child_processes import Child, take_idle
from delvewright.core.constants.generator import Generator
from delvewright.core.errors import InputError, Problem
from delvewright.dungeon.floor import MAX_SIZE

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.5
"""A request that nobody wants may take so long to end, since a new process would take longer."""
_LAST_WORDS = 2000  # Bytes.
_LAST_LINES = 6


class _Program(Child):
    def __init__(self, generator: Generator) -> None:
        self._errors = TemporaryFile()  # noqa: SIM115 (it lives as long as the process)
        command = _command(generator)
        try:
            super().__init__(command, generator.folder, self._errors)
        except OSError as error:
            self._errors.close()
            raise InputError(f"{command[0]} cannot be started: {error.strerror}") from None
        self._output = bytearray()

    def ask(self, request: Mapping[str, object], stays_alive: bool, timeout: float) -> bytes:
        """Return what it prints: all of it, or if it stays alive, up to an empty line."""
        self._output = bytearray()
        self._errors.seek(0)
        self._errors.truncate()
        started = time.monotonic()
        talk = threading.Thread(target=self._talk, args=(request, stays_alive), daemon=True)
        talk.start()
        while not self._has_answered(talk, stays_alive):
            if os.fstat(self._errors.fileno()).st_size > limits.GENERATOR_MESSAGES.most:
                raise self._failure(f"it {limits.GENERATOR_MESSAGES.exceeded()}, and was stopped")
            if time.monotonic() - started > _GRACE_SECONDS:
                raise_if_cancelled()
            if time.monotonic() - started > timeout:
                cause = (
                    f"it gave no map in {timeout:g} s, which is generatorTimeout, and was stopped"
                )
                raise self._failure(cause)
        if len(self._output) > limits.GENERATOR_OUTPUT.most:
            raise InputError(f"its output {limits.GENERATOR_OUTPUT.exceeded()}")
        if status := self.poll():
            raise self._failure(f"it ended with status {status}")
        if not self._output.strip():
            raise self._failure("it printed no map")
        return bytes(self._output)

    def _has_answered(self, talk: threading.Thread, stays_alive: bool) -> bool:
        """Wait a moment for the end of its answer, and then for its own end if that is due."""
        talk.join(_POLL_SECONDS)
        if talk.is_alive():
            return False
        if self._has_printed_enough(stays_alive):
            return True
        with suppress(TimeoutExpired):
            self.wait(_POLL_SECONDS)
        return self.returncode is not None

    def _talk(self, request: Mapping[str, object], stays_alive: bool) -> None:
        with suppress(OSError, ValueError):  # A program need not read what it is sent.
            self.stdin.write(json.dumps(request).encode() + b"\n")
            self.stdin.flush()
            if not stays_alive:
                self.stdin.close()
        with suppress(OSError, ValueError):
            while chunk := os.read(self.stdout.fileno(), 1 << 16):
                self._output += chunk
                if self._has_printed_enough(stays_alive):
                    return

    def _has_printed_enough(self, stays_alive: bool) -> bool:
        """Tell whether it has passed the limit, or ended a map with an empty line."""
        ends_a_map = stays_alive and self._output.endswith((b"\n\n", b"\n\r\n"))
        return ends_a_map or len(self._output) > limits.GENERATOR_OUTPUT.most

    def _failure(self, cause: str) -> InputError:
        """Return an error that ends with the last lines of the program's own messages."""
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LAST_WORDS))
        lines = self._errors.read().decode(errors="replace").splitlines()
        # A stack trace would crowd out the message, which Node prints above it.
        said = [line.rstrip() for line in lines if line.strip() and not line.startswith("    at ")]
        if not said:
            return InputError(cause)
        quoted = (Problem(f"  {line}", rule="generator") for line in said[-_LAST_LINES:])
        return InputError(Problem(f"{cause}. It said:"), *quoted)

    def close(self) -> None:
        super().close()
        self._errors.close()


def _command(generator: Generator) -> list[str]:
    if not generator.function:
        program, *arguments = generator.command
        beside = generator.folder / program
        found = str(beside) if Path(program).name != program else shutil.which(program)
        return [found or program, *arguments]
    path, name = generator.function
    if not path.is_file():
        raise InputError("there is no such file", path)
    python = os.environ.get("DELVEWRIGHT_PYTHON") or sys.executable
    worker = Path(__file__).with_name("worker.py")
    return [python, "-B", str(worker), str(path), name, str(max(MAX_SIZE))]


def ask(
    generator: Generator, request: Mapping[str, object], stays_alive: bool, timeout: float
) -> bytes:
    """Send one request, and return what is printed. Raises InputError."""
    if not generator.is_trusted:
        raise InputError("it is named by a file, and so is run only with --trust")
    idle = take_idle(generator) if stays_alive else None
    program = idle if isinstance(idle, _Program) else _Program(generator)
    try:
        answer = program.ask(request, stays_alive, timeout)
    except BaseException:
        program.close()
        raise
    if stays_alive:
        program.rest(generator)
    else:
        program.close()
    return answer
