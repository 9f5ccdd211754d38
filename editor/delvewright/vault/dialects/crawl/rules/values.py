"""Checks the values of directives and Lua calls: their grammar, and every name in them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from delvewright.core.errors import Problem, is_one_slip, nearest_word, surely_meant
from delvewright.core.text import chomp
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.game.names import (
    ALL_NAMES,
    Doubt,
    Names,
    Wrong,
    names_for,
    question_about,
)
from delvewright.vault.dialects.crawl.lua.chunks import prelude_of
from delvewright.vault.dialects.crawl.places import RECENT
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.header import finding_in_preamble
from delvewright.vault.dialects.crawl.rules.reporting import (
    CRAWL,
    Spot,
    find_fragment,
    is_for_old_release,
)
from delvewright.vault.dialects.crawl.rules.runs import runs_of
from delvewright.vault.dialects.crawl.specs import items, monsters
from delvewright.vault.dialects.crawl.specs.reading import Early, Flaw, Kind, Note, Use, bare_note
from delvewright.vault.dialects.crawl.specs.values import directives_in, notes_on
from delvewright.vault.dialects.crawl.syntax import Directive, VagueCall, scan
from delvewright.vault.games.game import NO_GAME_FOUND
from delvewright.vault.lint.findings import Finding, Unchecked
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.model import Book, Source
from delvewright.vault.rolling.context import Question, RollContext

_NAME_RULE = "unknown-name"
_NEED_A_GAME = (_NAME_RULE, "lua", "no-depth", "no-exit", "never-placed")
_OLD_RELEASE = "it is for Crawl 0.4, whose names and values are not known"
_TAKE_ANY_NAME = ("LFLOORTILE", "LROCKTILE")
"""The game loads a wrong name in these, and shows the usual tile."""
_MOST_DOUBTS = 3
_FLAGS = {Kind.MONSTER: monsters.FLAGS, Kind.ITEM: items.FLAGS}
_MISSPELT_IN_WORDS = (Kind.MONSTER, Kind.ITEM, Kind.SPELL)
_SHORTEST_NAME = 7
"""Shorter names are too often one letter from another that is right."""
_VERY_LIKE = 0.85
Result = tuple[Spot, Problem] | Doubt


@register_rule(_NAME_RULE, "error", "file", CRAWL, order=33)
def values_outside_maps(book: Book, context: RollContext) -> Iterator[Finding | Unchecked]:
    if is_for_old_release(book.source, context):
        yield Unchecked(book.path, None, (_NAME_RULE, "syntax"), _OLD_RELEASE)
        return
    if not context.game_of(book.source):
        yield Unchecked(book.path, None, _NEED_A_GAME, NO_GAME_FOUND, game_can_tell=True)
    lines = list(map(chomp, book.preamble))
    for result in _judge(lines, directives_in(scan(lines)), book.source, context):
        if not isinstance(result, Doubt):  # A map that uses the value says so.
            yield finding_in_preamble(book, *result)


@register_rule(_NAME_RULE, "error", "text", CRAWL, order=45)
def values_of_a_map(check: VaultCheck) -> None:
    vault = check.vault
    directives = list(directives_in(scan(vault.text)))
    if is_for_old_release(vault.source, check.context):
        directives = [each for each in directives if each.word in ("ORIENT", "CHANCE")]
    directives += (directive for variant in runs_of(check).variants for directive in variant.header)
    doubts = []
    name_rule = check.rule
    for result in _judge(vault.text, directives, vault.source, check.context):
        if isinstance(result, Doubt):
            doubts.append(result.question)
        else:
            (line, column, repair), problem = result
            check.rule = name_rule._replace(name=problem.rule, severity=problem.severity)
            check.report(line, column, problem.message, repair=repair)
    if doubts:
        more = f", and {len(doubts) - _MOST_DOUBTS} more" if doubts[_MOST_DOUBTS:] else ""
        questions = ", or ".join(doubts[:_MOST_DOUBTS]) + more
        reason = f"the game's files do not say whether {questions}; check --in-game asks the game"
        check.leave_unchecked(reason, _NAME_RULE, game_can_tell=True)


def _judge(
    lines: Sequence[str], directives: Iterable[Directive], source: Source, context: RollContext
) -> Iterator[Result]:
    """Yield what is wrong or unsure in some directives, each thing once for each line."""
    game = roller_of(context).game_of(source)
    judged: set[tuple[int, Note]] = set()
    doubts: set[Doubt] = set()
    for directive in dict.fromkeys(each for each in directives if not isinstance(each, VagueCall)):
        for note in notes_on(directive):
            if (directive.line, note) in judged:
                continue
            judged.add((directive.line, note))
            for judgement in _judgements(note, source, game, roller_of(context).questions):
                if isinstance(judgement, Doubt):
                    yield from {judgement} - doubts
                    doubts.add(judgement)
                else:
                    rule, (message, fragment, replacement, severity) = judgement
                    is_forgiven = isinstance(note, Early) and game and game.catalogue.forgives_items
                    if directive.word in _TAKE_ANY_NAME or is_forgiven:
                        severity = "warning"
                    spot = find_fragment(lines, directive, fragment, replacement)
                    if not any(fragment in line for line in lines):
                        message += _place_in_helper(fragment, source, context)
                    yield spot, Problem(message, rule=rule, severity=severity)


def _place_in_helper(fragment: str, source: Source, context: RollContext) -> str:
    """Say where a text that a map gets from a Lua helper is written, if in just one place."""
    quoted = re.compile(rf"""["'].*(?<!\w){re.escape(fragment)}(?!\w)""")
    preludes = {prelude_of(source), *roller_of(context).surroundings_of(source).helpers}
    places = {
        f"{Path(prelude.path).name}:{number}"
        for prelude in preludes
        if prelude and fragment in prelude.text
        for number, line in enumerate(prelude.text.split("\n"), 1)
        if quoted.search(line)
    }
    return f" (written at {places.pop()})" if len(places) == 1 else ""


def _judgements(
    note: Note, source: Source, game: CrawlGame | None, questions: set[Question]
) -> Iterator[tuple[str, Flaw] | Doubt]:
    if isinstance(note, Early):
        yield from _judgements(note.note, source, game, questions)
    elif isinstance(note, Flaw):
        yield "syntax", note
    elif game:
        names = names_for(game, source.path)
        questions.add(question_about(note))
        for judgement in names.judge(note):
            if isinstance(judgement, Wrong):
                questions.add(ALL_NAMES)
                yield _NAME_RULE, _describe_wrong(judgement.use, names, game.title)
            else:
                yield judgement if isinstance(judgement, Doubt) else ("syntax", judgement)
    elif isinstance(note, Use) and (flaw := _likely_slip(note, source.text)):
        yield _NAME_RULE, flaw


@lru_cache(maxsize=256)  # The search for a likely name is slow, and each key in the app repeats it.
def _describe_wrong(use: Use, names: Names, title: str) -> Flaw:
    kind, name, written = use
    known = names.choices(kind)
    if kind is Kind.KEYWORD:
        return Flaw(f"{title} does not know {written!r} here", written)
    if flaw := _misspelt_flag(use, known):
        return flaw
    if kind is Kind.TRAP and (feature := _trap_as_feature(name, names)):
        return Flaw(f"{title} names traps as features; did you mean {feature}?", written, feature)
    if kind is Kind.FEATURE and name.startswith("trap_") and name[5:] in names.known(Kind.TRAP):
        meant = f"{name[5:]} trap"
        message = f"{name} is no trap in {title}, and can crash it; did you mean {meant}?"
        return Flaw(message, written, meant)
    if advice := _advice_on_grammar(use, names):
        return Flaw(f"{title} has no {kind} {written!r}; {advice}", written)
    sure = _sure_guess(use, names)
    guess = sure or nearest_word(name, known)
    tail = f"; did you mean {names.spelt_like(guess, use)}?" if guess else ""
    mended = names.spelt_like(sure, use) if sure else None
    return Flaw(f"{title} has no {kind} {written!r}{tail}", written, mended)


def _advice_on_grammar(use: Use, names: Names) -> str | None:
    """Say how to write what was meant, if a wrong name is made of good ones."""
    kind, name, _ = use
    known = names.known(kind)
    if kind is Kind.MONSTER and name in names.known(Kind.ITEM):
        return "that is an item: a monster's items follow a ; and are parted by ' . '"
    numbered = re.fullmatch(r"\+?(-?\d+) (.+)", name)
    if kind is Kind.ITEM and numbered and numbered[2] in known:
        return f"write {numbered[2]} {'plus' if name[0] in '+-' else 'q'}:{numbered[1]}"
    parts = re.split(r", *| +or +| *\| *", name)
    if parts[1:] and all(part in known for part in parts):
        return "choices are parted by /"
    return None


def _trap_as_feature(name: str, names: Names) -> str | None:
    if len(names.known(Kind.TRAP)) > 1:
        return None
    traps = (each for each in names.known(Kind.FEATURE) if "trap" in each or "passage" in each)
    return nearest_word(f"trap_{name.replace(' ', '_')}", traps, 0.7)


def _sure_guess(use: Use, names: Names) -> str | None:
    known = names.choices(use.kind)
    if use.kind is Kind.BRANCH and (titled := names.branch_titled(use.name)):
        return titled
    return surely_meant(use.name, known) or nearest_word(use.name, known, _VERY_LIKE)


def _misspelt_flag(use: Use, known: Collection[str]) -> Flaw | None:
    """Tell of a word that would be a modifier, or is one that needs another, beside a good name."""
    flags = _FLAGS.get(use.kind, ())
    words = use.written.split()
    for index, word in enumerate(words if flags else ()):
        if " ".join(words[:index] + words[index + 1 :]).lower() not in known:
            continue
        if word in flags:
            cause = "is given twice, or needs name: or god: beside it"
            return Flaw(f"{word} is read as part of the name: it {cause}", word)
        if meant := nearest_word(word, flags, 0.75):
            return Flaw(f"{word!r} is no modifier; did you mean {meant}?", word, meant)
    return None


def _likely_slip(use: Use, text: str) -> Flaw | None:
    """Warn, with no game, of a name that is one slip from a branch or a name of its file."""
    kind, name, written = use
    meant = None
    if kind in (Kind.BRANCH, Kind.BRANCH_TITLE):
        codes = [branch.code for branch in RECENT]
        is_known = name in codes if kind is Kind.BRANCH else RECENT.called(name) in RECENT
        meant = None if is_known else surely_meant(written, codes)
        where = "a branch of recent releases"
    elif kind in _MISSPELT_IN_WORDS and len(name) >= _SHORTEST_NAME:
        counts = _names_in_file(text)[kind]
        earlier = takewhile(lambda each: each != name, counts)
        likelier = {*earlier, *(each for each in counts if counts[each] > 1)}
        # A rat and a bat, or hydras of two and of three heads, differ in their first letter.
        slips = (
            each for each in sorted(likelier) if each[0] == name[0] and is_one_slip(name, each)
        )
        meant = next(slips, None) if counts[name] == 1 and "_" not in name else None
        where = f"another {kind} in this file"
    if not meant:
        return None
    message = f"{written!r} is very like the name of {where}; did you mean {meant}?"
    return Flaw(message, written, severity="warning")


@lru_cache(maxsize=8)
def _names_in_file(text: str) -> dict[Kind, Counter[str]]:
    """Count the uses of each name, in the order in which a file first uses them."""
    counts: dict[Kind, Counter[str]] = {kind: Counter() for kind in _MISSPELT_IN_WORDS}
    for directive in directives_in(scan(text.splitlines())):
        for note in map(bare_note, notes_on(directive)):
            if isinstance(note, Use) and note.kind in counts:
                counts[note.kind][note.name] += 1
    return counts
