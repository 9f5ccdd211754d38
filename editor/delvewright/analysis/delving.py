"""Plays one delve: the party makes its way down until it reaches the last goal, or dies."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from delvewright.analysis.balance import TRAP
from delvewright.analysis.heat import HeatRecorder, Trace
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.sim import clock
from delvewright.sim.state.creature import Party, pack_of
from delvewright.sim.state.world import Event, EventKind, World
from delvewright.sim.step import step

SECONDS_A_FLOOR = 600
"""Unless told otherwise, a delve is called off after so long for each floor of the dungeon."""


class Ending(StrEnum):
    DIED = "died"
    SURVIVED = "survived"
    UNFINISHED = "unfinished"
    """The party lives, but it found no way on, or the time ran out."""


@dataclass
class Visit:
    """Records the party's time on one floor."""

    floor: int
    steps: int = 0
    heals: int = 0
    health_lost: Counter[int | None] = field(default_factory=Counter)
    """By the id of the pack that took it. None stands for the traps."""


class Death(NamedTuple):
    killer: str
    pack: int | None


class Delve(NamedTuple):
    """Says how one run went. It ended on the floor of its last visit."""

    dice_seed: int
    ending: Ending
    visits: list[Visit]
    death: Death | None
    hindrance: str
    """Why it is unfinished."""
    health_left: int
    traces: Counter[Trace] | None

    @property
    def last_floor(self) -> int:
        return self.visits[-1].floor

    @property
    def seconds(self) -> float:
        return clock.seconds(sum(visit.steps for visit in self.visits))


def play_delve(world: World, seconds: float | None = None, with_heat: bool = False) -> Delve:
    """Play a world whose party delves, until that is over or the time is up."""
    party = world.party
    assert party, "Recipe.with_delving_party gives every sheet a party."
    seconds = SECONDS_A_FLOOR * len(world.levels) if seconds is None else seconds
    end = world.clock + clock.steps(seconds)
    log = _PartyLog(world, party)
    recorder = HeatRecorder(world) if with_heat else None
    while party.alive and party.is_delving and world.clock < end:
        step(world)
        raise_if_cancelled()
        log.visits[-1].steps += 1
        for event in world.events:
            log.record(event)
        if recorder:
            recorder.record()
        world.events.clear()
    ending = Ending.SURVIVED if party.has_delved else Ending.UNFINISHED
    if not party.alive:
        ending = Ending.DIED
    hindrance = f"The time ran out after {seconds:g} s." if party.is_delving else log.hindrance
    return Delve(
        world.dice_seed,
        ending,
        log.visits,
        log.death,
        hindrance if ending is Ending.UNFINISHED else "",
        party.health,
        recorder.traces if recorder else None,
    )


class _PartyLog:
    """Notes the events that befall the party."""

    def __init__(self, world: World, party: Party) -> None:
        self._world = world
        self._party = party
        self._health = party.health
        self.visits = [Visit(party.level.floor.number)]
        self.death: Death | None = None
        self.hindrance = ""

    def record(self, event: Event) -> None:
        party = self._party
        if party.id not in (event.actor, event.target):
            return
        if event.actor == party.id and event.floor != self.visits[-1].floor:
            self.visits.append(Visit(event.floor))
        if event.damage and (event.target == party.id or event.kind is EventKind.TRAP):
            lost = min(event.damage, self._health)
            self._health -= lost
            self.visits[-1].health_lost[self._pack_of(event.actor)] += lost
        elif event.kind is EventKind.HEAL:
            self._health = party.full_health
            self.visits[-1].heals += 1
        elif event.kind is EventKind.DEATH:
            id_ = str(event.details["by"])
            killer = self._world.by_id.get(id_)
            self.death = Death(killer.name if killer else TRAP, self._pack_of(id_))
        elif event.kind is EventKind.BLOCKED:
            self.hindrance = event.text

    def _pack_of(self, id_: str) -> int | None:
        return int(pack_of(id_)) if id_ in self._world.by_id else None
