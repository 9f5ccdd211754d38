"""Checks a map's Lua: that it compiles, and that it runs on every level that the map allows."""

import re
from collections import defaultdict
from collections.abc import Iterator

from delvewright.core.errors import Problem, Severity, nearest_word, surely_meant
from delvewright.vault.dialects.crawl.lua.chunks import prelude_of, syntax_errors
from delvewright.vault.dialects.crawl.lua.runner import ALWAYS_REFUSED, sandbox_names
from delvewright.vault.dialects.crawl.lua.trace import Fault, LuaVariant
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.reporting import (
    CRAWL,
    find_fragment,
    game_of,
    indent_of,
)
from delvewright.vault.dialects.crawl.rules.runs import (
    LevelRun,
    Runs,
    can_compile,
    for_rules_of_the_map,
    has_lua_markers,
    runs_of,
)
from delvewright.vault.dialects.crawl.syntax import Call
from delvewright.vault.lint.findings import Finding, Unchecked
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.model import Book
from delvewright.vault.rolling.context import RollContext

_MAX_FAULTS = 3
_NEW_CHARACTER = "a new human character"
_MOST_NAMED = 3
_REFUSED = "Lua refuses this: "
_NEED_THE_SQUARES = ("closet", "disconnected", "undefined-glyph", "undefined-slot", "no-exit")
_NEED_EVERY_ARM = ("lua", "unknown-name")
_SEVERITIES: dict[str, Severity] = {"error": "error", "substitution": "error"}
_FUNCTION = re.compile(r"\bfunction\s+([\w.]+)")
_CALLED_IN_VAIN = re.compile(r"attempt to call .*?(?:global|field) '(\w+)'")


@register_rule("syntax", "error", "file", CRAWL, order=40)
def prelude_syntax(book: Book, context: RollContext) -> Iterator[Finding]:
    if can_compile(book.preamble, context) and (prelude := prelude_of(book.source)):
        setup = roller_of(context).surroundings_of(book.source).setup
        for line, message in syntax_errors(setup, [prelude.text], 1):
            yield Finding.of(Problem(_REFUSED + message, book.path, line + 1), None)


@register_rule("syntax", "error", "text", CRAWL, order=40)
def lua_syntax(check: VaultCheck) -> None:
    for line, message in runs_of(check).syntax_errors:
        check.report(line, indent_of(check.vault.text[line]), _REFUSED + message)


@register_rule("lua", "error", "text", CRAWL, order=41)
def run_lua(check: VaultCheck) -> None:
    """Report what stops the Lua, and leave its rolls for the rules of the map."""
    runs = runs_of(check)
    vault = check.vault
    rules = (*_NEED_EVERY_ARM, *(_NEED_THE_SQUARES if vault.has_lua else ()))
    if runs.failure:
        path = vault.source.path
        check.unchecked.append(Unchecked.for_lack_of(runs.failure, path, "syntax", *rules))
    elif not check.context.run_lua and (vault.has_lua or has_lua_markers(vault)):
        check.leave_unchecked("Lua is turned off", *rules)
    elif vault.has_lua and not runs.full:
        check.leave_unchecked("its Lua does not compile", *rules)
    _report_faults(check, runs)
    _report_misspelt_unknowns(check, runs)
    for run in runs.full:
        if vault.width and _is_whole(check, run):
            check.runs.append(for_rules_of_the_map(run))
    _say_what_was_left(check, runs)
    check.level_name = None


def _report_faults(check: VaultCheck, runs: Runs) -> None:
    """Report each fault once: for the first level that shows it, with its odds there."""
    lua_rule = check.rule
    reported: set[tuple[str, int]] = set()
    for run in (*runs.full, *runs.probes):
        check.level_name = run.level_name
        by_seed: defaultdict[tuple[str, int], dict[int, Fault]] = defaultdict(dict)
        for seed, variant in enumerate(run.variants, 1):
            for fault in variant.faults:
                by_seed[fault.kind, fault.line].setdefault(seed, fault)
        for key in [key for key in by_seed if key not in reported][: _MAX_FAULTS - len(reported)]:
            reported.add(key)
            seed, fault = next(iter(by_seed[key].items()))
            rate = len(by_seed[key]) / len(run.variants)
            # A stand-in or an assumption may have led the run where the game never goes.
            variant = run.variants[seed - 1]
            is_guessed = variant.unknown or set(variant.assumed) - {_NEW_CHARACTER}
            if is_guessed and not (runs.loaded and runs.loaded.faults):
                fault = fault._replace(kind="unsure")
            _report_fault(check, fault, check.odds(rate, seed).strip(), rate, seed)
            check.rule = lua_rule
    for fault in runs.loaded.faults if runs.loaded else ():
        if (fault.kind, fault.line) not in reported and len(reported) < _MAX_FAULTS:
            _report_fault(check, fault, "as the game starts" if runs.full else "")
            check.rule = lua_rule


def _report_fault(
    check: VaultCheck, fault: Fault, when: str, rate: float | None = None, seed: int | None = None
) -> None:
    severity = _SEVERITIES.get(fault.kind, "warning")
    message = f"{fault.message} ({when})" if when else fault.message
    if fault.kind == "substitution":
        check.rule = check.rule._replace(name="bad-substitution")
    if _may_be_in_the_program(check, fault):
        severity = "warning"
        message += "; no Lua of this install calls it, so the game most likely lacks it"
    line = fault.line
    column = indent_of(check.vault.text[line])
    repair = None
    for name in reversed(fault.missed):
        is_involved = re.search(rf"\b{re.escape(name)}\b", check.vault.text[fault.line])
        is_involved = is_involved or re.search(rf"'{name.rpartition('.')[2]}'", fault.message)
        if is_involved and (meant := _name_meant(check, name, only_if_sure=False)):
            message += f"; did you mean {meant}?"
            sure = _name_meant(check, name, only_if_sure=True)
            line, column, repair = find_fragment(check.vault.text, Call("", "", line), name, sure)
            break
    check.report(line, column, message, severity=severity, repair=repair, rate=rate, seed=seed)


def _may_be_in_the_program(check: VaultCheck, fault: Fault) -> bool:
    """Return whether a function that is not known may be one that an install never calls itself."""
    game = game_of(check)
    found = _CALLED_IN_VAIN.search(fault.message)
    if not (game and found) or game.is_checkout:
        return False
    is_luas_own = re.search(rf"\b(string|table|math)\.{found[1]}\b", check.vault.text[fault.line])
    return game.mentions(found[1]) and not is_luas_own


def _name_meant(check: VaultCheck, name: str, only_if_sure: bool) -> str | None:
    setup, helpers = roller_of(check.context).surroundings_of(check.vault.source)
    known = {*sandbox_names(setup), *setup.names}
    known.update(each.removeprefix("dgn.") for each in setup.names)
    for text in (check.vault.source.text, *(helper.text for helper in helpers)):
        known.update(_FUNCTION.findall(text))
    known.update(re.findall(r"\blocal\s+(?:function\s+)?(\w+)", "\n".join(check.vault.text)))
    table, _, member = name.rpartition(".")
    members = [each.rpartition(".")[2] for each in known if each.rpartition(".")[0] == table]
    others = [each for each in members if each != member]
    meant = surely_meant(member, others)
    if not (meant or only_if_sure):
        meant = nearest_word(member, others, 0.7)
    return f"{table}.{meant}".lstrip(".") if meant else None


def _report_misspelt_unknowns(check: VaultCheck, runs: Runs) -> None:
    """Report a name that is one slip from a known one. With no game, any other may be right."""
    if game_of(check):
        return
    for name in dict.fromkeys(name for variant in runs.variants for name in variant.unknown):
        lines = (n for n, line in enumerate(check.vault.text) if name in line)
        line = next(lines, None)
        if line is not None and len(name) > 4 and (meant := _name_meant(check, name, True)):
            spot = find_fragment(check.vault.text, Call("", "", line), name, meant)
            message = f"{name} is not known; did you mean {meant}?"
            check.report(spot.line, spot.column, message, severity="warning", repair=spot.repair)


def _say_what_was_left(check: VaultCheck, runs: Runs) -> None:
    variants = runs.variants
    unknown = list(dict.fromkeys(name for variant in variants for name in variant.unknown))
    more = f" and {len(unknown) - _MOST_NAMED} more" if unknown[_MOST_NAMED:] else ""
    asks = f"its Lua uses {', '.join(unknown[:_MOST_NAMED])}{more}, which cannot be run here"
    assumed = dict.fromkeys(each for variant in variants for each in variant.assumed)
    lost = [run for run in runs.full if not _is_whole(check, run)]
    if lost and check.vault.width:
        stops = (variant.stop for run in lost for variant in run.variants if variant.stop)
        other = "its Lua depends on other maps" if assumed else "its Lua changes the map's size"
        reason = asks if unknown else next(stops, other)
        check.leave_unchecked(reason, *_NEED_EVERY_ARM, *_NEED_THE_SQUARES)
    elif unknown:
        check.leave_unchecked(asks, *_NEED_EVERY_ARM)
    elif stop := next((variant.stop for variant in variants if variant.stop), ""):
        check.leave_unchecked(stop, *_NEED_EVERY_ARM)
    elif assumed:
        check.leave_unchecked(f"its Lua was run only for this case: {'; '.join(assumed)}", "lua")
    if runs.levels_left_out:
        reason = f"its Lua acts anew on too many levels, from {runs.levels_left_out[0]} on"
        check.leave_unchecked(reason, *_NEED_THE_SQUARES)


def _is_whole(check: VaultCheck, run: LevelRun) -> bool:
    """Return whether the rules of the map can trust a run.

    What a map assumes of earlier maps may be a state in which the game never places it.
    """
    is_known = all(each.knows_squares and each.rows == check.vault.rows for each in run.variants)
    return is_known and not any(set(each.assumed) - {_NEW_CHARACTER} for each in run.variants)


@register_rule("never-placed", "warning", "text", CRAWL, order=42)
def never_validated(check: VaultCheck) -> None:
    variants: list[LuaVariant] = [each for run in runs_of(check).probes for each in run.variants]
    if variants and all(ALWAYS_REFUSED in variant.stop for variant in variants):
        lines = (n for n, line in enumerate(check.vault.text) if re.match(r"\s*validate", line))
        check.report(next(lines, 0), 0, "validate refused every roll, so the map is never placed")
