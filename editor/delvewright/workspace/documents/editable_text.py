"""Lines as a text editor can hold them, and the way back to their own bytes."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import count

from delvewright.core.text import chomp, line_ending

_PRIVATE_USE = 0xE000
_HARMLESS = set("\t\xa0\u202f")


class EditableText:
    """An editor would break lines at some characters and obey others, so each has a double."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        odd = {char for line in lines for char in chomp(line) if not char.isprintable()}
        doubles = (code for code in count(_PRIVATE_USE) if chr(code) not in odd)
        table = dict(zip(map(ord, sorted(odd - _HARMLESS)), doubles, strict=False))
        self._originals = {double: code for code, double in table.items()}
        self._shown = [chomp(line).translate(table) for line in lines]
        if not lines or lines[-1] != chomp(lines[-1]):
            self._shown.append("")
        self.text = "\n".join(self._shown)

    def lines_for(self, text: str) -> list[str]:
        """Each line keeps the ending that it had, or takes the usual one."""
        new, usual = text.split("\n"), line_ending(self._lines)
        endings = [usual] * len(new)
        for _, start, end, new_start, new_end in SequenceMatcher(
            None, self._shown, new
        ).get_opcodes():
            for line, place in zip(self._lines[start:end], range(new_start, new_end), strict=False):
                endings[place] = line[len(chomp(line)) :] or usual
        endings[-1] = ""
        lines = (
            line.translate(self._originals) + end for line, end in zip(new, endings, strict=True)
        )
        return list(filter(None, lines))
