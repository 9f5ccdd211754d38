"""Reads what a run left: the directives and calls that it reached, and how it ended."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.grammar import Refused
from delvewright.vault.dialects.crawl.lua.process import CAPS, REASONS
from delvewright.vault.dialects.crawl.program import SUBSTITUTIONS, one_way_through, script_from
from delvewright.vault.dialects.crawl.syntax import Call, Directive, own_tokens
from delvewright.vault.model import Vault
from delvewright.vault.rolling.variant import Fault, Variant
from delvewright.vault.script import Paint

_UNDEFINED_GLOBAL = re.compile(r"a nil value \(global '(\w+)'\)")
_LONGEST_MESSAGE = 160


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
        self.records = [line.split("\t") for line in text.split("\n") if line]
        self.ending = ending
        if self.records and self.records[-1][0] in ("peek", "cap", "unsupported", "error"):
            kind, message, file, line, map_line = self.records.pop()
            message = REASONS[message] if kind == "cap" else message
            self.ending = Ending(kind, message, file, int(line), int(map_line))
        self._told: defaultdict[str, list[str]] = defaultdict(list)
        for kind, *fields in self.records:
            self._told[kind] += fields[:1]

    def ended_by(self, ending: Ending) -> "Trace":
        ended = copy(self)
        ended.ending = ending
        return ended

    @property
    def wants_grid(self) -> bool:
        return self.ending is not None and self.ending.kind == "peek"

    @property
    def is_refused(self) -> bool:
        """By the map's own `validate`."""
        return "invalid" in self._told and not self.unknown and not self.ending

    @property
    def asks(self) -> frozenset[str]:
        return frozenset(self._told["asked"])

    @property
    def lacks(self) -> list[str]:
        """Names that another file may define."""
        return [*self._told["missed"], *self._told["unknown value"]]

    @property
    def unknown(self) -> dict[str, str]:
        """Each name, and whether it is a "call" or a "value"."""
        told = self._told
        values = told["unknown value"] + [
            f"dgn.persist.{key}" for key in told["recalled"] if key not in told["stored"]
        ]
        values += _UNDEFINED_GLOBAL.findall(self.ending.message if self.ending else "")
        found = dict.fromkeys(values, "value") | dict.fromkeys(told["unknown call"], "call")
        parents = {name.rpartition(".")[0] for name in found}
        return {
            _shortened(name): kind
            for name, kind in found.items()
            if kind == "call" or name not in parents
        }

    def steps(self, directives: Mapping[str, Directive]) -> Iterator[Directive | Paint]:
        for record in self.records:
            match record:
                case ["directive", line] if line in directives:
                    yield directives[line]
                case ["call", word, text, line]:
                    yield Call(word, " ".join(text.split()), max(0, int(line) - 1))
                case ["paint", squares]:
                    found = re.findall(r"(\d+),(\d+)=(\d+)", squares)
                    yield Paint(
                        tuple((int(column), int(row)) for column, row, _ in found),
                        "".join(chr(int(code)) for _, _, code in found),
                    )

    def rows(self, drawn: tuple[str, ...]) -> tuple[str, ...]:
        """With room for what Lua adds."""
        for _, width, height in (each for each in reversed(self.records) if each[0] == "size"):
            rows = drawn + ("",) * (int(height) - len(drawn))
            return tuple(row.ljust(int(width)) for row in rows)
        return drawn


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…"


def variant_of(
    vault: Vault, reader: Crawl, directives: Mapping[str, Directive], trace: Trace
) -> Variant:
    """If the run did not finish, the plain directives stand in for it."""
    unknown = trace.unknown
    skipped = [f"Lua: unknown {kind} {name}" for name, kind in unknown.items()]
    steps: list[Directive | Paint]
    faults = []
    if (ending := trace.ending) and not trace.wants_grid:
        rows, steps = vault.rows, list(one_way_through(own_tokens(vault.text)))
        line = max(0, ending.map_line - 1)
        where = f" at {ending.file}:{ending.line}" if ending.file != "map" else ""
        cause = f"{where}: {_shortened(ending.message)}"
        own_place = f" at line {vault.line_in_file(line)}" if ending.map_line and not where else ""
        skipped.append(f"Lua stopped{own_place}{cause}")
        # What follows an unknown name may be only its stand-in's doing.
        if not unknown and ending.kind != "unsupported":
            faults.append(Fault("lua", line, f"Lua stopped{cause}"))
    else:
        rows, steps = trace.rows(vault.rows), list(trace.steps(directives))
    header = tuple(step for step in steps if isinstance(step, Directive))
    script = script_from(steps, reader.defaults)
    if script.passes > CAPS["records"] and (not ending or trace.wants_grid):
        return variant_of(
            vault, reader, directives, trace.ended_by(Ending("cap", REASONS["output"]))
        )
    if script.skipped and not unknown:
        faults += _refused_calls(header)
    return Variant(
        rows,
        replace(script, skipped=(*skipped, *script.skipped)),
        reader.facts_from(header),
        header,
        not skipped,
        tuple(unknown),
        tuple(faults),
        trace.asks,
        ending is not None and ending.kind == "cap",
    )


def _refused_calls(header: tuple[Directive, ...]) -> Iterator[Fault]:
    for call in header:
        if isinstance(call, Call) and call.word in SUBSTITUTIONS:
            try:
                SUBSTITUTIONS[call.word](call.value)
            except Refused as error:
                yield Fault("bad-substitution", call.line, _shortened(error.args[0]))
