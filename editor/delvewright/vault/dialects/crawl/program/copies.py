"""Copies vault files for the game to load, and traces its messages back to the originals."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from delvewright.core.text import chomp
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.program.home import lua_list, lua_text
from delvewright.vault.model import Book, Vault

_SUFFIX = "_edited"
_ENOUGH_STEPS_UP = 16


def _even_if_wrapped(text: str) -> str:
    """Return a pattern for a path, which the game's screen may break at any place."""
    return r"\s*".join(map(re.escape, text))


class Copy:
    """Holds a book as the game is to load it. Each line has the number that it has in the book.

    The game has loaded its own files already, and refuses a name twice. So a map that the game has
    from this same file gets another name in the copy.
    """

    def __init__(self, book: Book, folder: Path, number: int, game: CrawlGame | None) -> None:
        self.book = book
        # The game spins for ever on a file that has no folder called des in its path.
        self.path = folder / "des" / f"copy{number}.des"
        self.path.parent.mkdir(exist_ok=True)
        self._from_root = self.path.relative_to(self.path.anchor).as_posix()
        files = game.des_files if game else {}
        own = files.get(os.path.realpath(book.path or ""))
        namesakes = (
            file for file in files.values() if book.path and Path(file.path).name == book.path.name
        )
        earlier = own or next(namesakes, None)
        self._superseded = list(earlier.maps) if earlier else []

    def name_of(self, vault: Vault) -> str:
        return vault.name + _SUFFIX if vault.name in self._superseded else vault.name

    def write(self, left_out: Collection[Vault] = ()) -> None:
        lines = list(self.book.preamble)
        for vault in self.book.vaults:
            if vault in left_out:
                lines += ["\n"] * len(vault.lines)
            else:
                ending = vault.lines[0].removeprefix(chomp(vault.lines[0]))
                lines += [f"NAME: {self.name_of(vault)}{ending}", *vault.lines[1:]]
        self.path.write_bytes(self.book.source.encode("".join(lines)))

    @property
    def code_to_load(self) -> str:
        # The game looks for a file below its own data, wherever that is.
        path = "../" * _ENOUGH_STEPS_UP + self._from_root
        return f"stage.load({lua_text(path)}, {lua_list(self._superseded)})\n"

    def vault_at(self, line: int) -> Vault | None:
        return next((vault for vault in reversed(self.book.vaults) if vault.line <= line), None)

    def place_in(self, message: str) -> tuple[int, str] | None:
        """Return the line that one of the game's messages names in this copy, and the cause."""
        found = re.search(
            rf"{_even_if_wrapped(self.path.name)}\s*:\s*(\d+)(?: \(map [^)]*\))?:? *(.*)", message
        )
        return (int(found[1]), found[2]) if found else None

    def line_of_cause(self, line: int, cause: str) -> int:
        """Return the line that an error quotes, where the game gives only the end of its map."""
        vault = self.vault_at(line)
        if vault and "".join(vault.text[line - vault.line :][:1]).strip() == "ENDMAP":
            for _, quoted in re.findall(r"""(['"])(.{3,}?)\1""", cause):
                for number, text in enumerate(vault.text):
                    if quoted in text and not text.lstrip().startswith(("#", "NAME:")):
                        return vault.line + number
        return line

    def reworded(self, message: str) -> str:
        """Return a message with the book's own path and names in place of the copy's."""
        path = rf"\S*/\.\.[./\s]*{_even_if_wrapped(self._from_root)}"
        message = re.sub(path, lambda _: str(self.book.path), message)
        return message.replace(_SUFFIX, "")
