"""One creature in words: what it is, what it does and why, and why it does no other."""

import re
from collections.abc import Iterator, Sequence

from delvewright.core.constants.table import TABLE
from delvewright.sim.explain import timers, why_not
from delvewright.sim.party.party import Party
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.world import World
from delvewright.ui.map.tokens import bar, colour_of, health_colour, letter_of
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Pieces

_CONSTANT = re.compile(rf"\b((?:{'|'.join(TABLE)}) (?:true|false|-?\d+(?:\.\d+)?))")


class CreatureReport:
    def __init__(self, world: World, creature: Creature, headline: str | None = None) -> None:
        """`headline` is what it has just done, if that is over too soon to read."""
        self.creature, constants = creature, world.constants
        doubts = why_not(world, creature) if isinstance(creature, Monster) else []
        self.why_not = [why.text(constants) for why in doubts]
        self.timers = [why.text(constants) for why in timers(world, creature)]
        if isinstance(creature, Monster):
            why = (
                headline.removeprefix(creature.label)
                if headline
                else f" {world.explain(creature)}."
            )
            self.why = f"It{why}"
        else:
            self.why = _doing(creature) if isinstance(creature, Party) else ""

    @property
    def constants(self) -> list[str]:
        """Those that decided come first."""
        told = " ".join((self.why, *self.why_not, *self.timers))
        return list(dict.fromkeys(found.split()[0] for found in _CONSTANT.findall(told)))

    @property
    def is_decided_by_one(self) -> bool:
        return len(_CONSTANT.findall(self.why)) == 1

    def heading(self) -> Pieces:
        creature, style = self.creature, f"bold {colour_of(self.creature)}"
        full, empty = bar(creature.health / creature.full_health, 8)
        facts = ""
        if isinstance(creature, Monster):
            side = " ".join(filter(None, (creature.faction, creature.role.name)))
            facts = f"  {'ally' if creature.is_ally else side or 'no role'}, {creature.state}"
        return [
            (f"{letter_of(creature) if creature.alive else 'x'} ", style),
            (creature.label[0].upper() + creature.label[1:], style),
            (f"{facts}  ", colours.MUTED),
            (full, health_colour(creature)),
            (f"{empty} {creature.health}/{creature.full_health}", colours.MUTED),
            (" poisoned" * bool(creature.poison), colours.POISON),
        ]

    def stats(self) -> str:
        creature, kind = self.creature, self.creature.species
        told = [
            f"speed {creature.speed}",
            f"strength {creature.strength}",
            f"pace {kind.pace:g} m/s",
        ]
        if isinstance(creature, Party):
            told += (
                f"knows that {name} resists {share:.0%} {damage}"
                for (name, damage), share in creature.known.items()
            )
            return ", ".join(told)
        unusual = {
            f"range {kind.range:g} m": kind.range,
            f"soak {kind.soak}": kind.soak,
            "size 2": kind.size > 1,
            f"{kind.mind} mind": kind.mind != "chase",
            f"{kind.damage} damage": kind.damage != "physical",
            "poisonous": kind.poisonous,
            **{f"resists {share:.0%} {damage}": True for damage, share in kind.resist},
        }
        usual = (f"level {kind.level}", *told, f"notice {kind.notice:g} m")
        return ", ".join([*usual, *(text for text, holds in unusual.items() if holds)])

    def brief(self) -> Pieces:
        aside = f"\nWhy not: {self.why_not[0]}." if self.why_not else ""
        if not aside and isinstance(self.creature, Party):
            aside = f"\n{_gains(self.creature)}"
        return [*self.heading(), *_marked(f"\n{self.why}", ""), *_marked(aside, colours.MUTED)]

    def sections(self) -> Iterator[tuple[str, str]]:
        yield "Why", self.why
        if isinstance(self.creature, Party):
            yield "Has", _gains(self.creature)
        yield from (("Why not", f"{text}.") for text in self.why_not)
        if self.timers:
            yield "Timers", "; ".join(self.timers)
        yield "Stats", self.stats()

    def whole(self) -> Pieces:
        pieces = self.heading()
        for title, text in self.sections():
            pieces += ("\n",) if title == "Why" else ((f"\n{title}: ", colours.MUTED),)
            pieces += _marked(text, colours.MUTED if title == "Stats" else "")
        return pieces


def _marked(text: str, style: str) -> Sequence[tuple[str, str]]:
    parts = _CONSTANT.split(text)
    return [
        (part, f"underline {colours.TORCH}" if n % 2 else style) for n, part in enumerate(parts)
    ]


def _gains(party: Party) -> str:
    keys = party.level.keys_taken
    return f"{party.xp} XP, treasure {party.treasure}, loot {party.loot}, keys of this floor {keys}"


def _doing(party: Party) -> str:
    if not party.alive:
        return "It is dead. Go back in time to try another way."
    if party.target and party.target.alive:
        return f"It fights {party.target.label}."
    if party.quarry:
        return f"It goes for {party.quarry.label}."
    peace = "" if party.fights else ", and strikes only when told to"
    if party.is_delving:
        return f"It delves, making for the goal by itself{peace}."
    errand = (
        f" to the stairs {party.errand.word}"
        if party.errand and party.errand.verb == "stairs"
        else ""
    )
    return f"It walks{errand}{peace}." if party.way else f"It stands{peace}."
