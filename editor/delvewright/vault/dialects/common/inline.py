"""Reads a common file whose vaults are in braces, as `vault = [{ name = ... }]`.

To TOML that is the same as `[[vault]]` tables, and programs write it. But a vault is its own lines,
and these may share one. So they are spelt out as tables, and the file itself is only read.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from delvewright.core.errors import InputError
from delvewright.core.toml import writer
from delvewright.core.toml.reader import parse_toml
from delvewright.core.toml.sections import find_sections, outside_strings

READ_ONLY_REASON = "vaults in braces are read only: convert the file to another .vault.toml to edit"
_ASSIGNMENT = re.compile(r"""\s*["']?vault["']?\s*=\s*(\{|\[\s*($|[]{#]))""")
_HEADER = re.compile(r"""\s*(\[\[?)\s*["']?vault["']?\s*\]""")
_TOKEN = re.compile(
    r"""'{3}.*?'{3,5}|"{3}(?:\\.|[^\\])*?"{3,5}|'[^']*+'|"(?:\\.|[^"\\])*+"|#[^\n]*|[{}\n]""",
    re.DOTALL,
)


def is_inline(lines: Sequence[str]) -> bool:
    """Return whether a file has a table or tables called `vault`, but no `[[vault]]` header.

    A single table is a mistake, which `with_headers` then names.
    """
    if not any(_ASSIGNMENT.match(line) or _HEADER.match(line) for line in lines):
        return False
    statements = [line for _, line in outside_strings(lines)]
    if brackets := {found[1] for found in map(_HEADER.match, statements) if found}:
        return brackets == {"["} and any(line.lstrip().startswith("format") for line in statements)
    return any(map(_ASSIGNMENT.match, takewhile(lambda line: line[:1] != "[", statements)))


def with_headers(lines: Sequence[str]) -> tuple[str, list[int]]:
    """Return the file with `[[vault]]` tables, and each vault's real line. Raises InputError."""
    vaults = parse_toml("\n".join(lines), None).tables("vault")
    span = find_sections(lines)[0].assignments.get("vault")
    if not (vaults and span):
        raise InputError("holds no vault")
    head = "\n".join([*lines[: span.start], *lines[span.stop :]]).rstrip()
    text = writer.joined([head, *(_with_header(vault.values) for vault in vaults)])
    return text, list(_opening_lines(lines, span))


def _with_header(vault: Mapping[str, object]) -> str:
    written = {key: writer.assignment(key, value) for key, value in vault.items()}
    if isinstance(drawing := vault.get("map"), str):
        rows = [row.rstrip() for row in drawing.split("\n") if row.strip()]
        written["map"] = writer.map_assignment(rows)
    return "\n".join(["[[vault]]", *written.values()])


def _opening_lines(lines: Sequence[str], span: range) -> Iterator[int]:
    """Yield the line, from 1, of each outermost opening brace."""
    number = span.start + 1
    depth = 0
    for token in _TOKEN.findall("\n".join(lines[span.start : span.stop])):
        if token == "{" and not depth:
            yield number
        depth += (token == "{") - (token == "}")
        number += token.count("\n")
