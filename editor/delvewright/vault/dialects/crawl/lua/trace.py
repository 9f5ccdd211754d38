"""Reads what a run left: the directives and calls that it reached, and how it ended."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.directives import SUBSTITUTIONS, ScriptBuilder, shortened
from delvewright.vault.dialects.crawl.lua.process import CAPS, REASONS
from delvewright.vault.dialects.crawl.syntax import Call, Directive, VagueCall, first_arm_header
from delvewright.vault.model import Vault
from delvewright.vault.rolling.roll import Variant
from delvewright.vault.script import Paint

_ENDINGS = ("peek", "cap", "unsupported", "unsound", "error")
"""An unsound call is no error to Lua, but the game may crash on it."""
_UNDEFINED_GLOBAL = re.compile(r"a nil value \(global '(\w+)'\)")
_QUOTED_NAME = re.compile(r"(field |method )?'([\w.]+)'")
_PLAIN_MISUSE = re.compile(r"attempt to (?!.*\b(table|nil)\b).*\b(string|number|boolean)\b")
"""An error that no stand-in can have caused, since a stand-in is a table, and may give nil."""
_NIL_CALL = re.compile(r"attempt to call (a nil value \()?(global|field) '")


class Fault(NamedTuple):
    """Says what stopped a map's Lua, or what it passed to the game in vain."""

    line: int
    """The vault's own, from 0."""
    message: str
    kind: str
    """That of the ending, or else "marker", "slip" or "substitution"."""
    missed: tuple[str, ...] = ()
    """The names that the run read and nothing defines, one of which may be the cause."""


@dataclass(frozen=True)
class LuaVariant(Variant):
    header: tuple[Directive, ...] = ()
    """The directives that its Lua reached or called."""
    faults: tuple[Fault, ...] = ()
    dice: frozenset[str] = frozenset()
    """The sizes of the dice that a probe threw."""
    stop: str = ""
    """Why its Lua did not run to the end, if it did not."""


class Ending(NamedTuple):
    kind: str
    """One of `_ENDINGS`."""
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
        if self.records and self.records[-1][0] in _ENDINGS:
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
    def names_sought(self) -> set[str]:
        """Return the names that the run lacked, and that another file may define."""
        quoted = _QUOTED_NAME.findall(self.ending.message if self.ending else "")
        in_error = (f".{name}" if is_field else name for is_field, name in quoted)
        return {*self.subjects["missed"], *self.subjects["unknown value"], *in_error}

    @property
    def is_refused(self) -> bool:
        """Return whether the map's own `validate` refused the roll."""
        return "invalid" in self.subjects and not self.unknown and not self.ending

    @property
    def unknown(self) -> dict[str, str]:
        """Return each unknown name, and whether it is a "call" or a "value"."""
        subjects = self.subjects
        found = dict.fromkeys(subjects["unknown value"], "value")
        found |= dict.fromkeys(subjects["unknown call"], "call")
        parents = {name.rpartition(".")[0] for name in found}
        kept = (name for name, kind in found.items() if kind == "call" or name not in parents)
        return {shortened(name): found[name] for name in kept}

    def steps(self, written: Mapping[str, Directive]) -> list[Directive | Paint]:
        steps: list[Directive | Paint] = []
        for record in self.records:
            match record:
                case ["directive", line] if line in written:
                    steps.append(written[line])
                case ["call" | "vague call" as kind, word, text, line]:
                    call = Call if kind == "call" else VagueCall
                    steps.append(call(word, " ".join(text.split()), max(0, int(line) - 1)))
                case ["clear", word, *_]:
                    steps = [each for each in steps if isinstance(each, Paint) or each.word != word]
                case ["paint", squares]:
                    found = re.findall(r"(\d+),(\d+)=(\d+)", squares)
                    glyphs = "".join(chr(int(code)) for _, _, code in found)
                    at = tuple((int(column), int(row)) for column, row, _ in found)
                    steps.append(Paint(at, glyphs))
        return steps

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


def variant_of(
    vault: Vault, written: Mapping[str, Directive], knows_game: bool, trace: Trace
) -> LuaVariant:
    """Build the variant that a run made. If it did not finish, the plain directives stand in."""
    unknown = trace.unknown
    ending = None if trace.wants_grid else trace.ending
    if ending and not knows_game:  # Another file may define it.
        unknown |= dict.fromkeys(_UNDEFINED_GLOBAL.findall(ending.message), "value")
    rows = vault.rows if ending else trace.rows(vault.rows)
    steps = first_arm_header(vault.text) if ending else trace.steps(written)
    header = tuple(step for step in steps if isinstance(step, Directive))
    builder = ScriptBuilder(dialect_of(vault).defaults)
    script = builder.build(steps)
    if script.passes > CAPS["records"] and not ending:
        capped = Trace(trace.text, Ending("cap", REASONS["output"]))
        return variant_of(vault, written, knows_game, capped)
    missed = tuple(trace.subjects["missed"])
    faults = _marker_faults(trace, missed) + _lists_emptied_by_a_slip(vault, trace, missed)
    if ending and _is_the_maps_fault(ending, bool(unknown), knows_game):
        message = f"Lua stopped{_cause(ending)}"
        faults.append(Fault(max(0, ending.map_line - 1), message, ending.kind, missed))
    for call, cause in builder.refused:
        if isinstance(call, Call) and call.word in SUBSTITUTIONS:
            faults.append(Fault(call.line, shortened(cause), "substitution"))
    stop = _describe_stop(vault, ending) if ending else ""
    skipped = [f"Lua: unknown {kind} {name}" for name, kind in unknown.items()]
    skipped += [stop] if stop else []
    return LuaVariant(
        rows,
        replace(script, skipped=(*skipped, *script.skipped)),
        dialect_of(vault).facts_from(header, len(rows[0]) if rows else 0),
        is_complete=not skipped,
        knows_squares=not ending and not trace.subjects["blind"],
        unknown=tuple(unknown),
        assumed=tuple(trace.subjects["assumed"]),
        is_capped=ending is not None and ending.kind == "cap",
        is_vetoed="vetoed" in trace.subjects,
        asks=frozenset(trace.subjects["asked"]),
        header=header,
        faults=tuple(faults),
        dice=frozenset(trace.subjects["die"]),
        stop=stop,
    )


def _marker_faults(trace: Trace, missed: tuple[str, ...]) -> list[Fault]:
    faults = []
    for record in trace.records:
        match record:
            case ["bad marker", cause, line]:
                cause = shortened(re.sub(r"^map:\d+: ", "", cause))
                message = f"the game cannot make this marker: {cause}"
                faults.append(Fault(max(0, int(line) - 1), message, "marker", missed))
    return faults


def _lists_emptied_by_a_slip(vault: Vault, trace: Trace, missed: tuple[str, ...]) -> list[Fault]:
    """Find calls such as `item(name)` with a name that is not defined, which the game lets by."""
    faults = []
    for record in trace.records:
        match record:
            case ["clear", word, line] if 0 < int(line) <= len(vault.text):
                text = vault.text[int(line) - 1]
                for name in missed:
                    if re.search(rf"\(\s*{re.escape(name)}\s*\)", text):
                        message = f"{name} is not defined, so this call empties the map's {word}"
                        faults.append(Fault(int(line) - 1, message, "slip", missed))
    return faults


def _is_the_maps_fault(ending: Ending, has_unknowns: bool, knows_game: bool) -> bool:
    """Return whether the game would stop too. What follows an unknown may be a stand-in's doing."""
    if ending.kind == "unsupported" or not has_unknowns:
        return ending.kind != "unsupported"
    calls_nothing = knows_game and _NIL_CALL.search(ending.message)
    return bool(calls_nothing or _PLAIN_MISUSE.search(ending.message))


def _cause(ending: Ending) -> str:
    where = f" at {ending.file}:{ending.line}" if ending.file != "map" else ""
    return f"{where}: {shortened(ending.message)}"


def _describe_stop(vault: Vault, ending: Ending) -> str:
    is_in_map = ending.map_line and ending.file == "map"
    own_line = f" at line {vault.line_in_file(ending.map_line - 1)}" if is_in_map else ""
    return f"Lua stopped{own_line}{_cause(ending)}"
