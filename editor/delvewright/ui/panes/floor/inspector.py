"""Describes one creature in words: what it is, what it does and why, and why not more."""

from collections.abc import Iterator

from delvewright.core.text import capitalised
from delvewright.sim.explain import timers, why_not
from delvewright.sim.state.creature import Creature, Monster, Party
from delvewright.sim.state.world import Event, World
from delvewright.ui.map.tokens import BODY, bar, colour_of, glyph_of, health_colour
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText

_Parts = list[tuple[str, str | None]]
"""A text in parts, each with the name of the constant that it shows, if any."""
_Section = tuple[str, _Parts]


class CreatureReport:
    def __init__(self, world: World, creature: Creature, headline: Event | None = None) -> None:
        """Describe a creature, or what it has just done if there is a `headline`."""
        self.creature = creature
        self._sections = list(_sections(world, creature, headline))
        self._why = self._sections[0][1]
        shown = (part for _, parts in self._sections for part in parts)
        self.numbers = {name: text.rpartition(" ")[2] for text, name in shown if name}
        """The value of each constant and stat that it names. Those that decided come first."""
        self.is_decided_by_one = sum(name is not None for _, name in self._why) == 1

    def heading(self) -> StyledText:
        creature = self.creature
        style = f"bold {colour_of(creature)}"
        full, empty = bar(creature.health / creature.full_health, 8)
        facts = ""
        if isinstance(creature, Monster):
            side = " ".join(filter(None, (creature.faction, creature.role.name)))
            facts = f"  {'ally' if creature.is_ally else side or 'no role'}, {creature.state}"
        return [
            (f"{glyph_of(creature) if creature.alive else BODY} ", style),
            (capitalised(creature.label), style),
            (f"{facts}  ", colours.MUTED),
            (full, health_colour(creature)),
            (f"{empty} {creature.health}/{creature.full_health}", colours.MUTED),
            (" poisoned" if creature.poison else "", colours.POISON),
        ]

    def sections(self) -> list[tuple[str, str]]:
        return [(title, "".join(text for text, _ in parts)) for title, parts in self._sections]

    def brief(self) -> StyledText:
        pieces = [*self.heading(), "\n", *_styled(self._why, "")]
        title, parts = self._sections[1]
        if lead := {"Why not": "\nWhy not: ", "Has": "\n"}.get(title):
            pieces += _styled([(lead, None), *parts], colours.MUTED)
        return pieces

    def whole(self) -> StyledText:
        pieces = self.heading()
        for title, parts in self._sections:
            pieces.append("\n" if title == "Why" else (f"\n{title}: ", colours.MUTED))
            pieces += _styled(parts, colours.MUTED if title == "Stats" else "")
        return pieces


def _sections(world: World, creature: Creature, headline: Event | None) -> Iterator[_Section]:
    if isinstance(creature, Party):
        yield "Why", [(_party_activity(creature), None)]
        gains = {
            "XP": creature.xp,
            "treasure": creature.treasure,
            "loot": creature.loot,
            "keys of this floor": creature.level.keys_taken,
            "heals": creature.heals,
        }
        if owned := [f"{name} {count}" for name, count in gains.items() if count]:
            yield "Has", [(", ".join(owned), None)]
    elif isinstance(creature, Monster):
        reason = (headline and headline.reason) or creature.reason
        yield "Why", [("It ", None), *reason.parts(creature.level.constants), (".", None)]
        for why in why_not(world, creature):
            yield "Why not", [*why.parts(creature.level.constants), (".", None)]
    waits: _Parts = []
    for timer in timers(world, creature):
        waits += [("; " if waits else "", None), *timer.parts(creature.level.constants)]
    if waits:
        yield "Timers", waits
    yield "Stats", [(_stats(creature), None)]


def _stats(creature: Creature) -> str:
    kind = creature.species
    stats = f"speed {creature.speed}, strength {creature.strength}, pace {kind.pace:g} m/s"
    if isinstance(creature, Party):
        for (name, damage), share in creature.known.items():
            stats += f", knows that {name} resists {share:.0%} {damage}"
        return stats
    unusual = {
        f"range {kind.range:g} m": kind.range,
        f"soak {kind.soak}": kind.soak,
        "size 2": kind.size > 1,
        f"{kind.mind} mind": kind.mind != "chase",
        f"{kind.damage} damage": kind.damage != "physical",
        "poisonous": kind.poisonous,
        **{f"resists {share:.0%} {damage}": True for damage, share in kind.resist},
    }
    usual = f"level {kind.level}, {stats}, notice {kind.notice:g} m"
    return ", ".join([usual, *(text for text, holds in unusual.items() if holds)])


def _styled(parts: _Parts, style: str) -> StyledText:
    return [(text, f"underline {colours.TORCH}" if name else style) for text, name in parts]


def _party_activity(party: Party) -> str:
    if not party.alive:
        return "It is dead. Go back in time to try another way."
    if party.target and party.target.alive:
        return f"It fights {party.target.label}."
    if party.quarry:
        return f"It goes for {party.quarry.label}."
    peace = "" if party.fights else ", and strikes only when told to"
    if party.is_delving:
        return f"It delves, making for the goal by itself{peace}."
    order = party.on_arrival
    goal = f" to the stairs {order.word}" if order and order.verb == "stairs" else ""
    return f"It walks{goal}{peace}." if party.way else f"It stands{peace}."
