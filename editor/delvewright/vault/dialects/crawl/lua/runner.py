"""Runs one map for some seeds. A run that lacks a helper or a grid is given it, and run again."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from zlib import crc32

from delvewright.core.dice import key
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.lua.chunks import Helpers, Prelude, blocks_of, prelude_of
from delvewright.vault.dialects.crawl.lua.process import Halted, ask
from delvewright.vault.dialects.crawl.lua.syntax_errors import syntax_errors
from delvewright.vault.dialects.crawl.lua.trace import Ending, Trace, variant_of
from delvewright.vault.dialects.crawl.places import DUNGEON, BranchLevel
from delvewright.vault.dialects.crawl.syntax import Directive, own_tokens
from delvewright.vault.model import Vault
from delvewright.vault.rolling.batch import SUBVAULT, Batch
from delvewright.vault.rolling.variant import Outcome
from delvewright.vault.tiles import WALKABLE

_MOST_PEEKS, _MOST_TRIES = 12, 20
_MOST_SECONDS = 10
"""For all the tries together, each of which has caps of its own."""
_TOO_LATE = Ending("cap", f"its tries passed the cap of {_MOST_SECONDS} s of time")
Grid = Mapping[str, Sequence[str]]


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


def _job(preludes: Sequence[Prelude], place: BranchLevel) -> dict[str, object]:
    return {
        "preludes": [
            {"name": each.path, "text": each.text, "seed": 1 + crc32(ascii(each.text).encode())}
            for each in preludes
        ],
        "place": {"code": place.branch.code, "title": place.branch.title, "depth": place.depth},
    }


def _ascii(rows: Sequence[str]) -> list[str]:
    """Lua counts bytes."""
    return [row.encode("ascii", "replace").decode() for row in rows]


@lru_cache(maxsize=1024)
def _objection_to(prelude: Prelude) -> Ending | None:
    """Found once, or a prelude that hangs would cost each of its file's maps the whole cap."""
    for line, message in syntax_errors([prelude.text], 1):
        return Ending("unsupported", f"syntax error: {message}", prelude.path, line + 1)
    job = _job([prelude], BranchLevel(DUNGEON, 1)) | {"blocks": {}, "width": 0, "height": 0}
    try:
        ask({"job": job, "rolls": [_Try(1).request]})
    except Halted as halt:
        return Ending("cap", f"{halt}, in the Lua before the maps") if halt.is_cap else None
    return None


class LuaRunner:
    def __init__(self, vault: Vault, reader: Crawl, place: BranchLevel, helpers: Helpers) -> None:
        self._vault, self._place, self._helpers = vault, place, helpers
        tokens = own_tokens(vault.text)
        self._blocks = blocks_of(tokens)
        directives = {str(each.line): each for each in tokens if isinstance(each, Directive)}
        self._trace = cache(Trace)
        self._variant = cache(lambda trace: variant_of(vault, reader, directives, trace))
        self._found: dict[int, Outcome] = {}
        self._first_seed = 1
        self._deadline = time.monotonic() + _MOST_SECONDS

    def outcomes(self, seeds: Sequence[int]) -> list[Outcome]:
        """Of the first seed, and of as many more as a reasonable amount of work allows."""
        own, self._first_seed = prelude_of(self._vault.source), seeds[0]
        self._settle([_Try(seed) for seed in seeds], (own,) if own else ())
        reached = next((n for n, seed in enumerate(seeds) if seed not in self._found), None)
        return [self._found[seed] for seed in seeds[:reached]]

    @property
    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _settle(self, tries: Sequence[_Try], preludes: tuple[Prelude, ...]) -> None:
        again: defaultdict[tuple[Prelude, ...], list[_Try]] = defaultdict(list)
        helpers_for = cache(lambda trace: self._helpers.defining(trace.lacks, preludes))
        for attempt, trace in zip(tries, self._traces(tries, preludes), strict=False):
            more = helpers_for(trace)
            if self._is_late and (more or trace.wants_grid or trace.is_refused):
                if attempt.seed == self._first_seed:
                    self._after(attempt, trace.ended_by(_TOO_LATE))
            elif more:  # Its own file comes last, and so has the last word.
                again[*more, *preludes].append(replace(attempt, grids=()))
            elif later := self._after(attempt, trace):
                again[preludes].append(later)
        for needed, retries in again.items():
            self._settle(retries, needed)

    def _after(self, attempt: _Try, trace: Trace) -> _Try | None:
        """The try that must follow; or none, once the outcome is noted."""
        variant, excuse = self._variant(trace), None
        if trace.wants_grid and not variant.is_capped:
            batch = Batch(variant.rows, variant.script, [attempt.script_seed])
            if SUBVAULT in batch.marks:
                excuse = "it reads the map after a subvault is placed"
            elif len(attempt.grids) >= _MOST_PEEKS:
                excuse = f"it passed the cap of {_MOST_PEEKS} looks at what a substitution left"
            else:
                return replace(attempt, grids=(*attempt.grids, _grid(batch)))
        elif trace.is_refused:
            if attempt.number + 1 < _MOST_TRIES:
                return _Try(attempt.seed, attempt.number + 1)
            excuse = f"validate refused {_MOST_TRIES} rolls in a row"
        if excuse:
            variant = self._variant(trace.ended_by(Ending("unsupported", excuse)))
        if attempt.grids or attempt.number:
            variant = variant._replace(asks=variant.asks | {"dice"})
        self._found[attempt.seed] = Outcome(attempt.seed, variant, attempt.script_seed)
        return None

    def _traces(self, tries: Sequence[_Try], preludes: tuple[Prelude, ...]) -> list[Trace]:
        if objection := next(filter(None, map(_objection_to, preludes)), None):
            return [Trace(ending=objection)]
        vault = self._vault
        job = _job(preludes, self._place) | {"blocks": self._blocks, "name": vault.name}
        job |= {"rows": _ascii(vault.rows), "width": vault.width, "height": vault.height}
        try:
            texts = ask({"job": job, "rolls": [attempt.request for attempt in tries]})
        except Halted as halt:
            if len(tries) == 1:
                return [Trace(ending=Ending("cap" if halt.is_cap else "unsupported", str(halt)))]
            return self._up_to_the_halt(tries, preludes)
        return [self._checked(self._trace(text)) for text in texts]

    def _up_to_the_halt(self, tries: Sequence[_Try], preludes: tuple[Prelude, ...]) -> list[Trace]:
        traces: list[Trace] = []
        for attempt in tries:
            traces += self._traces([attempt], preludes)
            if (ending := traces[-1].ending) and ending.kind == "cap":
                break
        return traces

    def _checked(self, trace: Trace) -> Trace:
        """A syntax error is told as the linter tells it."""
        if trace.ending and trace.ending.kind == "error" and not trace.ending.line:
            for line, message in syntax_errors(self._blocks.values(), self._vault.first_line):
                cause = f"syntax error: {message}"
                return Trace(ending=Ending("unsupported", cause, map_line=line + 1))
        return trace


def _grid(batch: Batch) -> Grid:
    codes = batch.codes.reshape(batch.shape).tolist()
    flags = batch.made_of(WALKABLE).reshape(batch.shape).tolist()
    return {
        "rows": _ascii(["".join(batch.alphabet[code] for code in row) for row in codes]),
        "walkable": ["".join("01"[flag] for flag in row) for row in flags],
    }
