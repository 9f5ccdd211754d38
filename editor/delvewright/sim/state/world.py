"""Every floor of a dungeon in play, and the step that moves them all."""

from collections.abc import Sequence

from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.ai.activation import make_rounds, set_heed_ranges
from delvewright.sim.ai.decide import decide
from delvewright.sim.combat import resolve, roll_attacks, work_poison
from delvewright.sim.history.scene_loading import resume
from delvewright.sim.movement import stairs as following
from delvewright.sim.party.party import Party
from delvewright.sim.spawning import Spawner, check_orders, place_party
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.events import Event, EventKind
from delvewright.sim.state.level import Level
from delvewright.sim.state.reasons import Cause, Why


class Commands(dict[int, Sequence[Order]]):
    """A player's orders, by the step in which each is obeyed."""


class World:
    def __init__(self, dungeon: Dungeon, dice_seed: int | None = None) -> None:
        """Raises InputError if the party, an order or the scene does not fit the floors."""
        sheet = dungeon.sheet
        self.dungeon, self.constants = dungeon, dungeon.constants
        usual_seed = sheet.scene.dice_seed if sheet.scene else None
        self.dice_seed = next(n for n in (dice_seed, usual_seed, sheet.seed) if n is not None)
        self.clock = 0
        self.events: list[Event] = []
        """Whoever reads them may clear them."""
        self.commands = Commands()
        self.positions_invalidated = True
        """Someone has appeared where nobody could have walked to."""
        self.poisoned: dict[Creature, None] = {}
        self.arriving: list[Monster] = []
        self.levels = list(map(Level, dungeon.floors))
        party = place_party(sheet.party, self.levels, self.dice_seed) if sheet.party else None
        self.party: Party | None = party
        for level in self.levels:
            keep_free = [party.square] if party and party.level is level else []
            Spawner(dungeon, level, self.dice_seed).place_packs(keep_free)
            level.find_enemies(sheet.friends)
        self.warnings = list(dict.fromkeys(text for each in self.levels for text in each.warnings))
        self.monsters = [monster for level in self.levels for monster in level.living]
        self.by_id = {monster.id: monster for monster in self.monsters}
        if sheet.scene:
            resume(self, sheet.scene)
        if party:
            check_orders(party, self.by_id)
        set_heed_ranges(self)

    def creature(self, id_: str | None) -> Creature | None:
        return self.party if id_ == "party" else self.by_id.get(id_ or "")

    def step(self) -> None:
        self.clock += 1
        if (party := self.party) and party.health:
            party.decide(self)
            if party.level.lairs and (room := party.level.floor.room_at(party.square)):
                for lair in party.level.lairs.get(room.id, ()):
                    lair.feel_party(self)
        fighters: list[Creature] = []
        for level in self.levels:
            make_rounds(self, level)
            settled = [each for each in level.active if decide(self, each)] if level.active else ()
            for march in level.marches:
                if march.wakes_at <= self.clock:
                    march.advance(self)
            for monster in level.active:
                if monster.next_at is not monster.at:
                    monster.at = monster.next_at
                    if monster.trail:
                        monster.trail.note(monster.at)
                if monster.target and monster.ready_step <= self.clock:
                    fighters.append(monster)
            for monster in settled:
                del level.active[monster]
        self.positions_invalidated = False
        while self.arriving and (transit := self.arriving[0].transit):
            following.arrive(self, self.arriving.pop(0), transit)
        if party and party.health:
            party.at = party.next_at
            party.choose_target(self)
            if party.target:
                fighters.append(party)
        if fighters and (attacks := list(roll_attacks(self, fighters))):
            resolve(self, attacks)
        if self.poisoned:
            work_poison(self)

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
