"""Describes one creature in words: what it is, what it does and why, and why not more."""

from collections.abc import Iterator

from delvewright.sim.explain import timers, why_not
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.events import Event
from delvewright.sim.state.party import Party
from delvewright.sim.state.world import World
from delvewright.ui.map.tokens import bar, colour_of, health_colour, letter_of
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText

_Parts = list[tuple[str, str | None]]
"""A text in parts, each with the name of the constant that it shows, if any."""


class CreatureReport:
    def __init__(self, world: World, creature: Creature, headline: Event | None = None) -> None:
        """Describe a creature, or what it has just done if there is a `headline`."""
        self.creature = creature
        self._why: _Parts = (
            [(_party_activity(creature), None)] if isinstance(creature, Party) else []
        )
        self._why_not: list[_Parts] = []
        if isinstance(creature, Monster):
            reason = (headline and headline.reason) or creature.reason
            self._why = [("It ", None), *reason.parts(world.constants), (".", None)]
            for why in why_not(world, creature):
                self._why_not.append([*why.parts(world.constants), (".", None)])
        self._timers: _Parts = []
        for timer in timers(world, creature):
            self._timers += [("; " if self._timers else "", None), *timer.parts(world.constants)]

    @property
    def constants(self) -> list[str]:
        """The constants that it names. Those that decided come first."""
        texts = self._why, *self._why_not, self._timers
        return list(dict.fromkeys(name for parts in texts for _, name in parts if name))

    @property
    def is_decided_by_one(self) -> bool:
        return sum(name is not None for _, name in self._why) == 1

    def heading(self) -> StyledText:
        creature = self.creature
        style = f"bold {colour_of(creature)}"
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
            (" poisoned" if creature.poison else "", colours.POISON),
        ]

    def _stats(self) -> str:
        creature = self.creature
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

    def _sections(self) -> Iterator[tuple[str, _Parts]]:
        yield "Why", self._why
        if isinstance(self.creature, Party):
            yield "Has", [(_gains(self.creature), None)]
        yield from (("Why not", parts) for parts in self._why_not)
        if self._timers:
            yield "Timers", self._timers
        yield "Stats", [(self._stats(), None)]

    def sections(self) -> list[tuple[str, str]]:
        return [(title, "".join(text for text, _ in parts)) for title, parts in self._sections()]

    def brief(self) -> StyledText:
        pieces = [*self.heading(), "\n", *_styled(self._why, "")]
        if self._why_not:
            pieces += _styled([("\nWhy not: ", None), *self._why_not[0]], colours.MUTED)
        elif isinstance(self.creature, Party):
            pieces.append((f"\n{_gains(self.creature)}", colours.MUTED))
        return pieces

    def whole(self) -> StyledText:
        pieces = self.heading()
        for title, parts in self._sections():
            pieces.append("\n" if title == "Why" else (f"\n{title}: ", colours.MUTED))
            pieces += _styled(parts, colours.MUTED if title == "Stats" else "")
        return pieces


def _styled(parts: _Parts, style: str) -> StyledText:
    return [(text, f"underline {colours.TORCH}" if name else style) for text, name in parts]


def _gains(party: Party) -> str:
    keys = party.level.keys_taken
    return f"{party.xp} XP, treasure {party.treasure}, loot {party.loot}, keys of this floor {keys}"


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
