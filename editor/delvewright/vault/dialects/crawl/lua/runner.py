"""Runs one map's Lua for some seeds.

If the Lua calls a helper from another file, we load that file and run the map again. If it reads
the map, we roll the map as far as it got, and run it again with that grid.
"""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import takewhile
from typing import Literal, NamedTuple
from zlib import crc32

from delvewright.core.dice import key
from delvewright.vault.dialects.crawl.lua import chunks
from delvewright.vault.dialects.crawl.lua.chunks import Prelude, Preludes, syntax_errors
from delvewright.vault.dialects.crawl.lua.process import NO_GAME, Halted, LuaSetup, ask
from delvewright.vault.dialects.crawl.lua.trace import Ending, Trace, variant_of
from delvewright.vault.dialects.crawl.places import BranchLevel
from delvewright.vault.dialects.crawl.syntax import own_tokens, written_header
from delvewright.vault.model import Vault
from delvewright.vault.rolling.batch import Batch
from delvewright.vault.rolling.roll import Outcome
from delvewright.vault.script import SUBVAULT
from delvewright.vault.tiles import WALKABLE

_MAX_PEEKS = 12
_MAX_TRIES = 20
_MAX_SECONDS = 10
"""This bounds all the tries together, each of which has caps of its own."""
ALWAYS_REFUSED = f"validate refused {_MAX_TRIES} rolls in a row"
_TOO_LATE = Ending("cap", f"its tries passed the cap of {_MAX_SECONDS} s of time")
Grid = Mapping[str, Sequence[str]]
Purpose = Literal["roll", "probe", "load", "veto"]
"""A probe is a roll that also tries the map's markers, and notes what dice it threw. A load is the
run that the game makes as it starts, before there is a level. A veto runs only that block."""


class LuaSurroundings(NamedTuple):
    """Holds all that a map's Lua can draw on, besides its own file."""

    setup: LuaSetup
    helpers: Preludes
    """The preludes of other files. The game runs them all; a roll, those that it needs."""


@dataclass(frozen=True)
class _Try:
    seed: int
    number: int = 0
    grids: tuple[Grid, ...] = ()

    @property
    def script_seed(self) -> int:
        return key(self.seed, "again", self.number) if self.number else self.seed

    @property
    def request(self) -> tuple[int, tuple[Grid, ...]]:
        return key(self.script_seed, "lua") - 2**63, self.grids


def _job(preludes: Sequence[Prelude], level: BranchLevel) -> dict[str, object]:
    place = {"code": level.branch.code, "title": level.branch.title, "depth": level.depth}
    seeds = {text: 1 + crc32(ascii(text).encode()) for _, text, _ in preludes}
    files = [{"name": path, "text": text, "seed": seeds[text]} for path, text, _ in preludes]
    return {"preludes": files, "place": place, "blocks": {}, "width": 0, "height": 0}


@lru_cache(maxsize=8)
def sandbox_names(setup: LuaSetup) -> list[str]:
    """List the functions and tables that the sandbox itself gives to a map."""
    try:
        return ask(setup, {"job": _job((), BranchLevel(1))})[0].split()
    except Halted:
        return []


def _ascii(rows: Sequence[str]) -> list[str]:
    """Replace whatever is not ASCII, since Lua counts bytes."""
    return [row.encode("ascii", "replace").decode() for row in rows]


@lru_cache(maxsize=1024)  # Or a prelude that hangs would cost each of its maps the whole cap.
def _failure_of(setup: LuaSetup, prelude: Prelude) -> Ending | None:
    for line, message in syntax_errors(setup, [prelude.text], 1):
        return Ending("unsupported", f"syntax error: {message}", prelude.path, line + 1)
    try:
        ask(setup, {"job": _job([prelude], BranchLevel(1)), "rolls": [_Try(1).request]})
    except Halted as halt:
        if (ending := Ending(*halt.args)).kind == "cap":
            return Ending("cap", f"{ending.message}, in the Lua before the maps")
    return None


class LuaRunner:
    def __init__(
        self,
        vault: Vault,
        level: BranchLevel,
        surroundings: LuaSurroundings,
        purpose: Purpose = "roll",
    ) -> None:
        self._vault = vault
        self._level = level
        self._setup, self._helpers = surroundings
        self._purpose = purpose
        self._blocks = chunks.blocks_of(own_tokens(vault.text))
        directives = {str(directive.line): directive for directive in written_header(vault.text)}
        self._trace = cache(Trace)
        self._variant = cache(partial(variant_of, vault, directives, self._setup != NO_GAME))
        self._found: dict[int, Outcome] = {}
        self._first_seed = 1
        self._deadline = time.monotonic() + _MAX_SECONDS

    def outcomes(self, seeds: Sequence[int]) -> list[Outcome]:
        """Run the first seed, and as many more as a reasonable amount of work allows."""
        self._first_seed = seeds[0]
        own = chunks.prelude_of(self._vault.source)
        self._run([_Try(seed) for seed in seeds], (own,) if own else ())
        return [self._found[seed] for seed in takewhile(self._found.__contains__, seeds)]

    def _run(self, tries: Sequence[_Try], preludes: Preludes) -> None:
        @cache
        def helpers_for(trace: Trace) -> list[Prelude]:
            """Return the other files that may define a name that the run missed."""
            names = trace.names_sought
            found = (file for file in self._helpers if names & file.names)
            return [file for file in found if file not in preludes]

        again: defaultdict[Preludes, list[_Try]] = defaultdict(list)
        for attempt, trace in zip(tries, self._traces(tries, preludes), strict=False):
            more = helpers_for(trace)
            is_late = time.monotonic() > self._deadline
            if is_late and (more or trace.wants_grid or trace.is_refused):
                if attempt.seed == self._first_seed:
                    self._next_try(attempt, Trace(trace.text, _TOO_LATE))
            elif more:  # Its own file comes last, and so has the last word.
                again[*more, *preludes].append(replace(attempt, grids=()))
            elif later := self._next_try(attempt, trace):
                again[preludes].append(later)
        for needed, retries in again.items():
            self._run(retries, needed)

    def _next_try(self, attempt: _Try, trace: Trace) -> _Try | None:
        """Return the try that must follow; or note the outcome, and return None."""
        variant = self._variant(trace)
        obstacle = None
        if trace.wants_grid and not variant.is_capped:
            batch = Batch(variant.rows, variant.script, [attempt.script_seed])
            if SUBVAULT in batch.marks:
                obstacle = "it reads the map after a subvault is placed"
            elif len(attempt.grids) >= _MAX_PEEKS:
                obstacle = f"it passed the cap of {_MAX_PEEKS} looks at what a substitution left"
            else:
                return replace(attempt, grids=(*attempt.grids, _grid(batch)))
        elif trace.is_refused and self._purpose != "load":
            if attempt.number + 1 < _MAX_TRIES:
                return _Try(attempt.seed, attempt.number + 1)
            obstacle = ALWAYS_REFUSED
        if obstacle:
            variant = self._variant(Trace(trace.text, Ending("unsupported", obstacle)))
        if attempt.grids or attempt.number:
            variant = replace(variant, asks=variant.asks | {"dice"})
        self._found[attempt.seed] = Outcome(attempt.seed, variant, attempt.script_seed)
        return None

    def _traces(self, tries: Sequence[_Try], preludes: Preludes) -> list[Trace]:
        failures = (_failure_of(self._setup, prelude) for prelude in preludes)
        if failure := next(filter(None, failures), None):
            return [Trace(ending=failure)]
        vault = self._vault
        job = _job(preludes, self._level) | {"blocks": self._blocks, "name": vault.name}
        job |= {"rows": _ascii(vault.rows), "width": vault.width, "height": vault.height}
        job["purpose"] = self._purpose
        try:
            texts = ask(self._setup, {"job": job, "rolls": [attempt.request for attempt in tries]})
            return [self._reworded(self._trace(text)) for text in texts]
        except Halted as halt:
            if len(tries) == 1:
                return [Trace(ending=Ending(*halt.args))]
        traces: list[Trace] = []
        for attempt in tries:  # One by one, to find which of them halts.
            traces += self._traces([attempt], preludes)
            if (ending := traces[-1].ending) and ending.kind == "cap":
                break
        return traces

    def _reworded(self, trace: Trace) -> Trace:
        """Reword a syntax error as the linter words it."""
        if trace.ending and trace.ending.kind == "error" and not trace.ending.line:
            for line, message in syntax_errors(
                self._setup, self._blocks.values(), self._vault.first_line
            ):
                cause = f"syntax error: {message}"
                return Trace(ending=Ending("unsupported", cause, map_line=line + 1))
        return trace


def _grid(batch: Batch) -> Grid:
    codes = batch.codes.reshape(batch.shape).tolist()
    rows = _ascii(["".join(batch.alphabet[code] for code in row) for row in codes])
    flags = batch.made_of(WALKABLE).reshape(batch.shape).tolist()
    return {"rows": rows, "walkable": ["".join(str(int(flag)) for flag in row) for row in flags]}
