"""Reads what a run left: the directives and calls that it reached, and how it ended."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.directives import SUBSTITUTIONS, ScriptBuilder, shortened
from delvewright.vault.dialects.crawl.lua.process import CAPS, REASONS
from delvewright.vault.dialects.crawl.syntax import Call, Directive, first_arm_header
from delvewright.vault.model import Vault
from delvewright.vault.rolling.roll import Variant
from delvewright.vault.script import Paint

_UNDEFINED_GLOBAL = re.compile(r"a nil value \(global '(\w+)'\)")


class Fault(NamedTuple):
    """Says what stopped a map's Lua, or what it passed to the game in vain."""

    line: int
    """The vault's own, from 0."""
    message: str
    is_bad_substitution: bool = False


@dataclass(frozen=True)
class LuaVariant(Variant):
    header: tuple[Directive, ...] = ()
    """The directives that its Lua reached or called."""
    faults: tuple[Fault, ...] = ()


class Ending(NamedTuple):
    kind: str
    """One of "peek", "cap", "unsupported" and "error"."""
    message: str
    file: str = "map"
    line: int = 0
    map_line: int = 0
    """Lines are Lua's, from 1; 0 if not known."""


class Trace:
    def __init__(self, text: str = "", ending: Ending | None = None) -> None:
        """Read a worker's answer. An `ending` takes the place of the one that it gives."""
        self.text = text
        self.records = [line.split("\t") for line in text.split("\n") if line]
        self.ending = ending
        if self.records and self.records[-1][0] in ("peek", "cap", "unsupported", "error"):
            kind, message, file, line, map_line = self.records.pop()
            message = REASONS[message] if kind == "cap" else message
            self.ending = ending or Ending(kind, message, file, int(line), int(map_line))
        self.subjects: defaultdict[str, list[str]] = defaultdict(list)
        """The first field of the records of each kind."""
        for kind, *fields in self.records:
            self.subjects[kind] += fields[:1]

    @property
    def wants_grid(self) -> bool:
        return self.ending is not None and self.ending.kind == "peek"

    @property
    def is_refused(self) -> bool:
        """Return whether the map's own `validate` refused the roll."""
        return "invalid" in self.subjects and not self.unknown and not self.ending

    @property
    def unknown(self) -> dict[str, str]:
        """Return each unknown name, and whether it is a "call" or a "value"."""
        subjects = self.subjects
        unset = (key for key in subjects["recalled"] if key not in subjects["stored"])
        values = subjects["unknown value"] + [f"dgn.persist.{key}" for key in unset]
        values += _UNDEFINED_GLOBAL.findall(self.ending.message if self.ending else "")
        found = dict.fromkeys(values, "value") | dict.fromkeys(subjects["unknown call"], "call")
        parents = {name.rpartition(".")[0] for name in found}
        kept = (name for name, kind in found.items() if kind == "call" or name not in parents)
        return {shortened(name): found[name] for name in kept}

    def steps(self, written: Mapping[str, Directive]) -> Iterator[Directive | Paint]:
        for record in self.records:
            match record:
                case ["directive", line] if line in written:
                    yield written[line]
                case ["call", word, text, line]:
                    yield Call(word, " ".join(text.split()), max(0, int(line) - 1))
                case ["paint", squares]:
                    found = re.findall(r"(\d+),(\d+)=(\d+)", squares)
                    glyphs = "".join(chr(int(code)) for _, _, code in found)
                    yield Paint(tuple((int(column), int(row)) for column, row, _ in found), glyphs)

    def rows(self, drawn: tuple[str, ...]) -> tuple[str, ...]:
        """Return the drawn rows, with room for what Lua added."""
        for kind, *size in reversed(self.records):
            if kind == "size":
                width, height = map(int, size)
                return tuple(row.ljust(width) for row in drawn + ("",) * (height - len(drawn)))
        return drawn


def dialect_of(vault: Vault) -> Crawl:
    assert isinstance(vault.source.dialect, Crawl)
    return vault.source.dialect


def variant_of(vault: Vault, written: Mapping[str, Directive], trace: Trace) -> LuaVariant:
    """Build the variant that a run made. If it did not finish, the plain directives stand in."""
    unknown = trace.unknown
    skipped = [f"Lua: unknown {kind} {name}" for name, kind in unknown.items()]
    faults = []
    if (ending := trace.ending) and not trace.wants_grid:
        rows = vault.rows
        steps: Sequence[Directive | Paint] = first_arm_header(vault.text)
        line = max(0, ending.map_line - 1)
        where = f" at {ending.file}:{ending.line}" if ending.file != "map" else ""
        cause = f"{where}: {shortened(ending.message)}"
        own_line = f" at line {vault.line_in_file(line)}" if ending.map_line and not where else ""
        skipped.append(f"Lua stopped{own_line}{cause}")
        # What follows an unknown name may be only its stand-in's doing.
        if not unknown and ending.kind != "unsupported":
            faults.append(Fault(line, f"Lua stopped{cause}"))
    else:
        rows = trace.rows(vault.rows)
        steps = list(trace.steps(written))
    header = tuple(step for step in steps if isinstance(step, Directive))
    builder = ScriptBuilder(dialect_of(vault).defaults)
    script = builder.build(steps)
    if script.passes > CAPS["records"] and (not ending or trace.wants_grid):
        return variant_of(vault, written, Trace(trace.text, Ending("cap", REASONS["output"])))
    for call, cause in builder.refused:
        if isinstance(call, Call) and call.word in SUBSTITUTIONS and not unknown:
            faults.append(Fault(call.line, shortened(cause), is_bad_substitution=True))
    return LuaVariant(
        rows,
        replace(script, skipped=(*skipped, *script.skipped)),
        dialect_of(vault).facts_from(header),
        is_complete=not skipped,
        unknown=tuple(unknown),
        is_capped=ending is not None and ending.kind == "cap",
        header=header,
        faults=tuple(faults),
        asks=frozenset(trace.subjects["asked"]),
    )
