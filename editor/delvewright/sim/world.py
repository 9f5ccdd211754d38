"""Every floor of a dungeon in play, and the step that moves them all."""

from delvewright.dungeon.build import Dungeon
from delvewright.sim.combat import resolve, roll_attacks
from delvewright.sim.creature import Creature, Monster, State
from delvewright.sim.decide import decide
from delvewright.sim.events import Event, EventKind
from delvewright.sim.feud import Rivals
from delvewright.sim.level import Level
from delvewright.sim.muster import Muster, check_orders, place_party, unplayed_traits
from delvewright.sim.party import Party
from delvewright.sim.reasons import Cause, Why


class World:
    def __init__(self, dungeon: Dungeon, dice_seed: int | None = None) -> None:
        """Raises InputError if the party or an order does not fit the floors."""
        sheet = dungeon.sheet
        self.dungeon, self.constants = dungeon, dungeon.constants
        self.dice_seed = sheet.seed if dice_seed is None else dice_seed
        self.clock = 0
        self.events: list[Event] = []
        self.levels = [
            Level(floor, len(floor.factions) > 1 and frozenset(floor.factions) not in sheet.friends)
            for floor in dungeon.floors
        ]
        party = place_party(sheet.party, self.levels, self.dice_seed) if sheet.party else None
        self.party: Party | None = party
        self.warnings: list[str] = []
        for level in self.levels:
            keep_free = [party.square] if party and party.level is level else []
            Muster(dungeon, level, self.dice_seed).place_packs(keep_free)
            self.warnings += level.warnings
        self.monsters = [monster for level in self.levels for monster in level.living]
        self.by_id = {monster.id: monster for monster in self.monsters}
        self.warnings += unplayed_traits(self.monsters)
        if party:
            self.warnings += check_orders(party, self.by_id)
        self.warnings = list(dict.fromkeys(self.warnings))

    def step(self) -> None:
        self.clock += 1
        party = self.party if self.party and self.party.alive else None
        if party:
            party.decide(self)
        scans = (self.clock - 1) % self.constants.feudScanSteps == 0
        for level in self.levels:
            level.listen()
            for march in level.marches:
                march.keep_time(self)
            looking = scans and level.at_war
            rivals = Rivals(level.living, self.constants.feudSight) if looking else None
            for monster in level.living:
                decide(self, monster, rivals)
        fighters: list[Creature] = []
        for level in self.levels:
            for monster in level.living:
                if monster.next_at is not monster.at:
                    monster.at = monster.next_at
                    if monster.trail:
                        monster.trail.note(monster.at)
                if monster.target:
                    fighters.append(monster)
        if party:
            party.at = party.next_at
            party.choose_target(self)
            fighters.append(party)
        if fighters:
            resolve(self, roll_attacks(self, fighters))

    def run_to(self, step: int) -> None:
        while self.clock < step:
            self.step()

    def enter(self, monster: Monster, state: State, why: Why) -> None:
        monster.why = why
        if state is not monster.state:
            monster.state = state
            reason = self.explain(monster)
            told = {"text": reason, "constants": why.constants}
            text = f"{monster.label} {reason}."
            self.report(
                EventKind.STATE, monster, monster.target, text, why.cause, state=state, why=told
            )

    def explain(self, monster: Monster) -> str:
        text = monster.why.text(self.constants)
        if monster.state is State.RETURNING:
            text += f"; back to its {monster.role.haunt}"
        return text

    def report(
        self,
        kind: EventKind,
        actor: Creature,
        target: Creature | None,
        text: str,
        cause: Cause | None = None,
        **details: object,
    ) -> None:
        floor, target_id = actor.level.floor.number, target.id if target else None
        self.events.append(
            Event(self.clock, kind, floor, actor.id, target_id, text, details, cause)
        )
