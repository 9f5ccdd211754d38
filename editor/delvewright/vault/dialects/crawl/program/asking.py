"""Has the real game load some files and place their maps, and turns what it says into findings.

The game stops at its first error. So each map that stops it is left out, and it is asked again.
"""

import os
import re
from collections.abc import Callable, Sequence

from delvewright.core.errors import InputError, Severity
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.program.copies import Copy
from delvewright.vault.dialects.crawl.program.home import TOLD, Home, lua_of, lua_text
from delvewright.vault.dialects.crawl.program.unseen import Heard, run_unseen
from delvewright.vault.lint.findings import Finding, Unchecked, Verdict
from delvewright.vault.model import Book, Vault

RULE = "in-game"
_PLACINGS = 5
_MOST_STARTS = 30
_OWN_FILE = re.compile(r"([^\s:]*\bdes/[^\s:]+\.des):(\d+)(?: \(map [^)]*\))?: *(.*)")
_IN_CHUNK = re.compile(r'\[string "\w+"\]:\d+: ')


class Inquiry:
    def __init__(
        self,
        home: Home,
        game: CrawlGame | None,
        books: Sequence[Book],
        level_of: Callable[[Vault], str],
        progress: Callable[[float], object],
    ) -> None:
        self._home = home
        self._game = game
        self._level_of = level_of
        self._progress = progress
        self._copies = [Copy(book, home.folder, number, game) for number, book in enumerate(books)]
        self._left_out: set[Vault] = set()
        self._waiting = {
            vault: copy for copy in self._copies for vault in copy.book.vaults if vault.width
        }
        self._count = len(self._waiting)
        self._results: list[Finding | Unchecked] = []

    def verdict(self) -> Verdict:
        for _ in range(_MOST_STARTS):
            if not self._copies or self._ask():
                break
        else:
            for copy in self._copies:
                self._give_up(copy, f"the game stopped {_MOST_STARTS} times; mend those first")
        return Verdict(self._results)

    def _ask(self) -> bool:
        """Start the game once. Return whether it got through all that was left."""
        code = lua_of("stage", "place") + '\nstage.tell("started")\n'
        for copy in self._copies:
            copy.write(self._left_out)
            _forget_cached(self._home, copy)
            code += f'stage.tell("loading", {lua_text(copy.path.name)})\n{copy.code_to_load}'
        names = {copy.name_of(vault): vault for vault, copy in self._waiting.items()}
        for name, vault in names.items():
            code += f"stage.try({lua_text(name)}, {lua_text(self._level_of(vault))}, {_PLACINGS})\n"
        placed = self._count - len(names)

        def count(line: str) -> None:
            nonlocal placed
            if line.startswith(f"{TOLD}placed"):
                placed += 1
                self._progress(placed / self._count)

        return self._read(run_unseen(self._home, code, count), names)

    def _read(self, heard: Heard, names: dict[str, Vault]) -> bool:
        stage = ["none"]
        said: list[str] = []
        for line in heard.lines:
            match line.removeprefix(TOLD).split("\t") if line.startswith(TOLD) else None:
                case ["placed", name, times, *failure]:
                    self._note_placing(names[name], said, int(times), " ".join(failure))
                    stage = ["between"]
                    said = []
                case ["fault", *cause]:
                    said += cause
                    heard = heard._replace(ending="stopped")
                case [*step]:
                    stage = step
                    said = []
                case None if line.strip():
                    said.append(line)
        if not heard.ending:
            return True
        match stage:
            case ["loading", name]:
                copy = next(each for each in self._copies if each.path.name == name)
                self._note_refusal(copy, said, heard)
            case ["placing", name]:
                self._note_crash(names[name], said, heard)
            case _:
                self._note_no_start(said)
        return False

    def _report(
        self, book: Book, vault: Vault | None, line: int, severity: Severity, message: str
    ) -> None:
        name = vault.name if vault else None
        for copy in self._copies:  # It may speak of another file too.
            message = copy.reworded(message)
        self._results.append(Finding(book.path, name, line, 1, RULE, severity, message))

    def _give_up(self, copy: Copy, reason: str) -> None:
        self._results.append(Unchecked(copy.book.path, None, (RULE,), reason))
        self._copies = [each for each in self._copies if each is not copy]
        self._waiting = {vault: own for vault, own in self._waiting.items() if own is not copy}

    def _note_refusal(self, copy: Copy, said: list[str], heard: Heard) -> None:
        line, cause = refusal_of(copy, said, heard)
        vault = copy.vault_at(line)
        self._report(copy.book, vault, line, "error", f"Crawl refuses this: {cause}")
        if vault is None or vault in self._left_out:
            self._give_up(copy, "the game does not get past the error in this file")
        else:
            self._left_out.add(vault)
            self._waiting.pop(vault, None)

    def _note_placing(self, vault: Vault, said: list[str], times: int, failure: str) -> None:
        copy = self._waiting.pop(vault)
        level = self._level_of(vault)
        complaints = [each for each in said if "error" in each.lower()]
        located = next(filter(None, map(copy.place_in, (*said, failure))), None)
        if located:
            line, cause = located
            message = f"Crawl cannot place it on {level}: {cause}"
            self._report(copy.book, copy.vault_at(line), line, "error", message)
        elif complaints:
            message = f"Crawl complains on {level}: {_IN_CHUNK.sub('', complaints[0])}"
            self._report(copy.book, vault, vault.line, "warning", message)
        elif not times:
            cause = failure or "it gives no reason"
            message = f"Crawl did not place it in {_PLACINGS} tries on an empty {level}: {cause}"
            self._report(copy.book, vault, vault.line, "warning", message)

    def _note_crash(self, vault: Vault, said: list[str], heard: Heard) -> None:
        copy = self._waiting.pop(vault)
        cause = next((each for each in said if "ASSERT" in each or "rror" in each), "")
        message = f"Crawl {heard.ending} while placing it on {self._level_of(vault)}"
        message += f": {cause}" if cause else ""
        self._report(copy.book, vault, vault.line, "error", message)

    def _note_no_start(self, said: list[str]) -> None:
        """Report that the game's own files stop it, which may be those that are being checked."""
        found = next(filter(None, map(_OWN_FILE.search, said)), None)
        for copy in self._copies:
            path = os.path.realpath(copy.book.path or "").replace(os.sep, "/")
            if found and path.endswith(found[1][found[1].rfind("des/", 0, -4) :].lstrip("./")):
                line = int(found[2])
                message = f"Crawl refuses this: {found[3]}"
                self._report(copy.book, copy.vault_at(line), line, "error", message)
                break
        else:
            raise start_failure(self._home, said)
        for copy in list(self._copies):
            self._give_up(copy, "the game does not start until that error is mended and saved")


def _forget_cached(home: Home, copy: Copy) -> None:
    """Remove what the game kept of a copy, since it tells a change only to the second."""
    for file in home.folder.rglob(f"*{copy.path.stem}.*"):
        if file != copy.path:
            file.unlink()


def refusal_of(copy: Copy, said: Sequence[str], heard: Heard) -> tuple[int, str]:
    """Return the line at which the game refused a copy, and why."""
    for index, message in enumerate(said):
        if located := copy.place_in(message):
            line, cause = located
            if cause.endswith(":"):  # The cause goes on in the next line.
                cause = " ".join([cause, *said[index + 1 : index + 2]])
            line = copy.line_of_cause(min(line, len(copy.book.lines)), cause)
            return line, copy.reworded(cause)
    return 1, copy.reworded(said[0]) if said else f"it {heard.ending} without a word"


def start_failure(home: Home, said: Sequence[str]) -> InputError:
    cause = " ".join(said[:2]) or "it says nothing; is it a console build with wizard mode?"
    return InputError(f"the game does not start: {cause}", home.program)
