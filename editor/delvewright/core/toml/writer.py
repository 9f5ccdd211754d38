"""Writes TOML as a person would."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

_LONGEST_LINE = 96


def _quoted(text: str) -> str:
    """JSON's escapes are TOML's too, but for DEL. No TOML can hold a byte that was not text."""
    encodable = text.encode("utf-8", "replace").decode()
    return json.dumps(encodable, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(key: str) -> str:
    """A single character is a glyph, which reads better in quotes; or a time or an axis."""
    is_bare = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]+|[txy]", key)
    return key if is_bare else format_toml(key)


def format_toml(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{_key(key)} = {format_toml(each)}" for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, str):
        plain = value.isprintable() and "'" not in value and bool({'"', "\\"} & set(value))
        return f"'{value}'" if plain else _quoted(value)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(format_toml, value))}]"
    return str(value).lower()


def assignment(key: str, value: object, *, by_line: bool = False) -> str:
    line = f"{_key(key)} = {format_toml(value)}"
    if isinstance(value, list | tuple) and value and (by_line or len(line) > _LONGEST_LINE):
        items = "".join(f"  {format_toml(each)},\n" for each in value)
        return f"{_key(key)} = [\n{items}]"
    return line


def table(header: str, values: Mapping[str, object]) -> str:
    return "\n".join([header, *(assignment(*pair) for pair in values.items())])


def map_assignment(rows: Sequence[str]) -> str:
    """As a drawing, unless it has blanks that only an array keeps."""
    text = "".join(f"{row.rstrip()}\n" for row in rows)
    keeps_size = all(map(str.strip, rows)) and any(row == row.rstrip() for row in rows)
    if rows and keeps_size and "'''" not in text and "".join(rows).isprintable():
        return f"map = '''\n{text}'''"
    return assignment("map", list(rows), by_line=True)


def joined(parts: Iterable[str]) -> str:
    return "\n\n".join(parts) + "\n"


def item(value: object) -> object:
    """For a tomlkit document, spelt as we spell it."""
    import tomlkit  # Slow to load, and only an edit needs it.

    return tomlkit.value(format_toml(value))
