"""Holds the party's gains, and how far it has got with its orders."""

from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.space import centre
from delvewright.dungeon.sheet.model import Order, PartyPlan
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.level import Level


class Party(Creature):
    def __init__(self, plan: PartyPlan, level: Level, at: Square, dice: Dice) -> None:
        super().__init__("party", plan.species, level, centre(at), dice)
        self.plan = plan
        self.fights = plan.fights
        self.xp = self.treasure = self.loot = self.orders_obeyed = 0
        self.known: dict[tuple[str, str], float] = {}
        """The resistances that it has met, by species and kind of damage."""
        self.is_delving = plan.orders == "delve"
        self.on_arrival: Order | None = None  # To take stairs, or to raise a body.
        self.quarry: Monster | None = None

    @property
    def label(self) -> str:
        return "the party"

    @property
    def script(self) -> tuple[Order, ...]:
        return () if self.plan.orders == "delve" else self.plan.orders

    @property
    def is_busy(self) -> bool:
        return self.alive and bool(self.way or self.on_arrival or self.quarry or self.is_delving)
