"""Writes TOML as a person would."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

_LONGEST_LINE = 96


def _format_string(text: str) -> str:
    if text.isprintable() and "'" not in text and ('"' in text or "\\" in text):
        return f"'{text}'"
    # JSON's escapes are TOML's too, but for DEL. No TOML can hold a byte that was not text.
    encodable = text.encode("utf-8", "replace").decode()
    return json.dumps(encodable, ensure_ascii=False).replace("\x7f", "\\u007f")


def _format_key(key: str) -> str:
    # A single character is a glyph, which reads better in quotes, unless it is a time or an axis.
    is_bare = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]+|[txy]", key)
    return key if is_bare else _format_string(key)


def format_toml(value: object) -> str:
    """Return a value as TOML, on one line."""
    if isinstance(value, Mapping):
        pairs = (f"{_format_key(key)} = {format_toml(item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, str):
        return _format_string(value)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(format_toml, value))}]"
    return str(value).lower()


def assignment(key: str, value: object, *, by_line: bool = False) -> str:
    """Return `key = value`. An array gets a line for each item if it is long, or `by_line`."""
    line = f"{_format_key(key)} = {format_toml(value)}"
    if isinstance(value, list | tuple) and value and (by_line or len(line) > _LONGEST_LINE):
        items = "".join(f"  {format_toml(item)},\n" for item in value)
        return f"{_format_key(key)} = [\n{items}]"
    return line


def table(header: str, values: Mapping[str, object]) -> str:
    """Return a header, such as `[party]`, and an assignment for each value."""
    return "\n".join([header, *(assignment(key, value) for key, value in values.items())])


def map_assignment(rows: Sequence[str]) -> str:
    """Return `map = ...` as a drawing, unless the map has blanks that only an array keeps."""
    text = "".join(f"{row.rstrip()}\n" for row in rows)
    keeps_size = all(map(str.strip, rows)) and any(row == row.rstrip() for row in rows)
    if rows and keeps_size and "'''" not in text and "".join(rows).isprintable():
        return f"map = '''\n{text}'''"
    return assignment("map", list(rows), by_line=True)


def joined(parts: Iterable[str]) -> str:
    """Return the text of a file that has these parts, with a blank line between each two."""
    return "\n\n".join(parts) + "\n"
