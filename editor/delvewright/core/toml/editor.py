"""Edits TOML text, and keeps its comments and every line that an edit does not change.

tomlkit is given only the section that changes. On a whole file it is slow, and it takes the
comments above the next table away with a table that it removes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from delvewright.core.errors import InputError
from delvewright.core.text import bare_lines, chomp, line_ending, split_lines
from delvewright.core.toml import writer
from delvewright.core.toml.reader import parse_toml
from delvewright.core.toml.sections import Keys, Section, find_sections, outside_strings

Values = Mapping[str, object]
"""In an edit, None takes a key out."""


class TomlEditor:
    """Edits valid TOML, whether its tables have headers, dotted keys or braces.

    A table is named by its keys. An edit that the text cannot take raises InputError.
    """

    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)
        self._ending = line_ending(self.lines)
        self._lacks_last_ending = bool(text) and text == chomp(text)
        if self._lacks_last_ending:
            self.lines[-1] += self._ending

    def __str__(self) -> str:
        text = "".join(self.lines)
        return chomp(text) if self._lacks_last_ending else text

    def update(self, table: Keys, values: Values) -> None:
        """Set or remove keys of a table. A table that is missing is added, unless to an array."""
        section = self._section_of(table)
        if not self._holds(section, table) and isinstance(table[-1], str):
            self._splice(section.end, section.end, f"\n{writer.table(_header(table), values)}")
            return
        with self._parsed(section, table) as parsed:
            for key, value in values.items():
                if value is None:
                    parsed.pop(key, None)
                else:
                    parsed[key] = _tomlkit_value(value)

    def put_assignment(self, table: Keys, text: str) -> None:
        """Write `key = value` as it is given, over any old one, in a table that has a header."""
        key = text.partition(" =")[0]
        section = self._section_of(table)
        old = section.assignments.get(key, range(section.end, section.end))
        self._splice(old.start, old.stop, text)

    def append(self, array: Keys, values: Values) -> None:
        """Add a table to an array of tables. A new header goes after all of its parent's."""
        section = self._section_of(array)
        if self._holds(section, array):
            with self._parsed(section, array) as parsed:
                parsed.append(_tomlkit_value(values))
        else:
            end = self._sections_within(array[:-1])[-1].end
            self._splice(end, end, "\n" + writer.table(f"[{_header(array)}]", values))

    def remove(self, array: Keys, index: int | str) -> None:
        """Take a table out of an array or a table. Under a header, lines of comment stay."""
        sections = self._sections_within((*array, index))
        if not sections:
            with self._parsed(self._section_of(array), array) as parsed:
                parsed.pop(index)
        for section in reversed(sections):
            start = section.body - 1
            lines = outside_strings(self.lines[start : section.end])
            comments = [line for _, line in lines if line.lstrip().startswith("#")]
            if start and not comments and not self.lines[start - 1].strip():
                start -= 1
            self.lines[start : section.end] = comments

    def rearrange(self, array: Keys, order: Sequence[int]) -> None:
        """Rewrite an array as its tables at these indices, which may repeat or leave some out.

        A table takes along its subtables and the comment just above it. Whatever lies between
        the tables stays where it is.
        """
        blocks = self._blocks(array)
        if not blocks:
            raise InputError(f"its tables are written in braces: write them as [{_header(array)}]")
        texts = [self._text_of(block) for block in blocks]
        slots = [[index] for index in order[: len(blocks)]]
        slots += ([] for _ in range(len(blocks) - len(slots)))
        slots[-1] += order[len(blocks) :]
        written: dict[range, str] = {}
        for block, slot in zip(blocks, slots, strict=True):
            written |= dict.fromkeys(block, "")
            written[block[0]] = "\n".join(texts[index] for index in slot)
        for lines in sorted(written, key=lambda lines: lines.start, reverse=True):
            start = lines.start
            if not written[lines] and start and not self.lines[start - 1].strip():
                start -= 1
            self._splice(start, lines.stop, written[lines])

    def _blocks(self, array: Keys) -> list[list[range]]:
        """Return the lines of each table of an array: more than one run, if others interrupt it."""
        blocks: defaultdict[str | int, list[range]] = defaultdict(list)
        depth = len(array)
        for previous, section in pairwise(find_sections(self.lines)):
            if section.keys[:depth] != array:
                continue
            block = blocks[section.keys[depth]]
            start = section.body - 1
            while start > previous.end and self.lines[start - 1].strip():
                start -= 1
            if block and block[-1].stop == previous.end:
                start = block.pop().start
            block.append(range(start, section.end))
        return list(blocks.values())

    def _text_of(self, block: Sequence[range]) -> str:
        return "\n".join("".join(self.lines[lines.start : lines.stop]) for lines in block)

    def _sections_within(self, keys: Keys) -> list[Section]:
        return [found for found in find_sections(self.lines) if found.keys[: len(keys)] == keys]

    def _section_of(self, keys: Keys) -> Section:
        """Return the section that is headed by the most of these keys."""
        sections = find_sections(self.lines)
        parents = (section for section in sections if section.keys == keys[: len(section.keys)])
        return max(parents, key=lambda section: len(section.keys))

    def _body(self, section: Section) -> str:
        return "".join(f"{chomp(line)}\n" for line in self.lines[section.body : section.end])

    def _holds(self, section: Section, keys: Keys) -> bool:
        """Return whether the section is that table, or has it in braces or dotted keys."""
        inner = keys[len(section.keys) :]
        return not inner or inner[0] in parse_toml(self._body(section), None).values

    @contextmanager
    def _parsed(self, section: Section, keys: Keys) -> Iterator[Any]:
        """Lend tomlkit's form of a value in a section, and then write the section back."""
        import tomlkit  # Slow to load, and only an edit needs it.

        try:
            document = tomlkit.parse(self._body(section))
            value: Any = document
            for key in keys[len(section.keys) :]:
                value = value[key]
            yield value
        except tomlkit.exceptions.TOMLKitError as error:
            cause = f"is written in a way that cannot be edited: {error}"
            raise InputError(f"the table from line {max(section.body, 1)} {cause}") from None
        self._splice(section.body, section.end, tomlkit.dumps(document))

    def _splice(self, start: int, end: int, text: str) -> None:
        """Replace some lines. Those that are written again keep their own line endings."""
        old = {chomp(line): line for line in self.lines[start:end]}
        self.lines[start:end] = [old.get(line, line + self._ending) for line in bare_lines(text)]


def _header(keys: Keys) -> str:
    return f"[{'.'.join(key for key in keys if isinstance(key, str))}]"


def _tomlkit_value(value: object) -> object:
    """Return a value that tomlkit will write as `format_toml` does."""
    import tomlkit

    return tomlkit.value(writer.format_toml(value))
