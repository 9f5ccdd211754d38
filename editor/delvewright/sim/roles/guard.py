"""A guard keeps a post, turns to noises, and hunts only as far as its leash (rules G, F7)."""

import math
from collections.abc import Iterator, Sequence

from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.core.space import Point, square_at
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import GUARD, Pack
from delvewright.sim.roles.homing import HomingRole
from delvewright.sim.roles.registry import register_role
from delvewright.sim.state.creature import Creature, Monster, State, pack_of
from delvewright.sim.state.proximity import SpatialHash
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.state.role import Role, RoleGroup
from delvewright.sim.state.signs import LegendEntry, Overlay, OverlayView, Sign
from delvewright.sim.state.world import Level, World

# fmt: off
register_constants(Stage.BEHAVIOUR, "guards",
    Constant("noiseRange", 15.0, 0, 1000, "m",
        "How far off an idle guard hears a hunt or a fight, and turns to it."),
    Constant("guardLeash", 12.0, 0, 1000, "m",
        "How far from its post a guard hunts the party."),
    Constant("leashInFeud", False, 0, 1, "",
        "Whether guardLeash holds in a feud too."),
    order=20,
)
# fmt: on

AT_POST = Cause("stands at its post")
HEARS_PARTY = Cause("turns toward the party, unseen at {0:.1f} m, within its {1} m")
HEARS_FIGHT = Cause("turns toward the noise of {0} at {1:.1f} m, within {noiseRange}")
LEASH = Cause("gave up {0:.1f} m from its post, at {guardLeash}", "turns back", "leash")
LEASH_IN_FEUD = LEASH._replace(
    template="gave up the feud {0:.1f} m from its post, at {guardLeash}, with {leashInFeud}"
)
WITHIN_LEASH = Cause("it is {0:.1f} m from its post, still within {guardLeash}")
FEUD_OUTRANKS_LEASH = Cause("{0:.1f} m out, a feud draws it past {guardLeash}, with {leashInFeud}")
NOISE_TOO_FAR = Cause("the noise of {0} is {1:.1f} m away, beyond {noiseRange}")

_LISTEN_EVERY = 6  # Steps. A guard's head follows a fight ten times a second.
_NOISY = (State.HUNTING, State.FEUDING)
_NOISE_COLOUR = "#e8e08a"


class Guards(RoleGroup):
    """Listens on behalf of a level's guards, so that those out of earshot stay settled."""

    def __init__(self, role: type[Role], level: Level, dungeon: Dungeon) -> None:
        super().__init__(role, level, dungeon)
        self.noise: SpatialHash[Monster] | None = None
        """Who hunted or fought when they last listened."""
        self._posts: SpatialHash[Monster] = SpatialHash((), level.constants.noiseRange)
        self._buckets_reached: list[int] = []

    def add_pack(self, pack: Pack, monsters: Sequence[Monster]) -> None:
        for monster in monsters:
            monster.role = Guard(monster, self)
        self._posts.add(monsters)

    def before_decisions(self, world: World) -> None:
        if world.clock % _LISTEN_EVERY != 2 or not (self.level.attackers or self.noise):
            return
        noisy = [monster for monster in self.level.active if monster.state in _NOISY]
        self.noise = noise = SpatialHash(noisy, self.level.constants.noiseRange) if noisy else None
        reached = sorted(self._posts.buckets_beside(noise.buckets)) if noise else []
        # Those that heard the last noise must turn back if it has stopped.
        for bucket in (*reached, *self._buckets_reached):
            for monster in self._posts.buckets[bucket]:
                if not monster.target and isinstance(monster.role, Guard) and monster.alive:
                    monster.activate()
        self._buckets_reached = reached

    def next_busy_step(self, world: World) -> float:
        return world.clock + 1 if self.noise else math.inf


class Guard(HomingRole):
    name = GUARD
    home_name = "post"
    takes_stairs = False

    def __init__(self, monster: Monster, group: Guards) -> None:
        super().__init__(monster)
        self._group = group
        self._was_called_off = False
        monster.why = Why(AT_POST)

    def objection_to(self, world: World, point: Point, feuding: bool) -> Why | None:
        if feuding and not self.monster.level.constants.leashInFeud:
            return None
        if math.dist(point, self.home) <= self.monster.level.constants.guardLeash:
            return None
        return Why(LEASH_IN_FEUD if feuding else LEASH, (math.dist(self.monster.at, self.home),))

    @property
    def leaves_feuds_alone(self) -> bool:
        return not self.monster.level.constants.leashInFeud

    def on_called_off(self, feuding: bool) -> None:
        self._was_called_off = True
        # Otherwise the next scan would turn it round, and it would tremble at the end of its leash.
        self.notices_rivals = not feuding

    def on_chase(self) -> None:
        super().on_chase()
        self.notices_party = False
        self.notices_rivals = True

    def idle_step(self, world: World) -> bool:
        monster = self.monster
        was_called_off = self._was_called_off
        self._was_called_off = False
        if self.walk_home(world):
            return False
        self.notices_party = self.notices_rivals = True
        source, why = self._listen(world)
        if source:
            monster.face(source.at)
        else:
            monster.facing = self.home_facing
        world.set_state(monster, State.IDLE, monster.end_reason if was_called_off else why)
        return not was_called_off

    def _listen(self, world: World) -> tuple[Creature | None, Why]:
        monster = self.monster
        if party := world.party_on(monster.level):
            distance = monster.distance_to(party)
            if distance <= monster.species.notice and not monster.has_line_to(party):
                return party, Why(HEARS_PARTY, (distance, monster.stat("notice")))
        if noise := self._group.noise:
            around = noise.around(noise.bucket_of(monster.at))
            others = (other for other in around if other is not monster and other.alive)
            nearest = min(others, key=monster.distance_to, default=None)
            if nearest and monster.distance_to(nearest) <= monster.level.constants.noiseRange:
                return nearest, Why(HEARS_FIGHT, (nearest.label, monster.distance_to(nearest)))
        return None, Why(AT_POST)

    def why_not(self, world: World) -> Iterator[tuple[float, Why]]:
        monster = self.monster
        if monster.target:
            distance = math.dist(monster.at, self.home)
            is_leashed = monster.state is State.HUNTING or monster.level.constants.leashInFeud
            if is_leashed and not monster.grudge:
                yield 1, Why(WITHIN_LEASH, (distance,))
            elif monster.feud and distance > monster.level.constants.guardLeash:
                yield 1, Why(FEUD_OUTRANKS_LEASH, (distance,))
        elif monster.state is State.IDLE and (fighter := monster.level.nearest_fighter(monster)):
            distance = monster.distance_to(fighter)
            if distance > monster.level.constants.noiseRange:
                yield distance, Why(NOISE_TOO_FAR, (fighter.label, distance))


def _posts(view: OverlayView) -> Iterator[Sign]:
    """Yield posts and leashes. With the overlay off, yield those that matter at this moment."""
    for monster in view.level.living:
        guard = monster.role
        is_wanted = view.is_on or monster is view.watched
        is_shown = is_wanted or guard.is_away
        if is_shown and isinstance(guard, Guard) and view.window.holds(square_at(*guard.home)):
            colour = view.level.floor.colour_of(monster.faction)
            yield Sign(guard.home, "□", colour=colour)
            if is_wanted or monster.state is State.HUNTING or monster.why.cause == LEASH:
                yield Sign(guard.home, radius=view.level.constants.guardLeash, colour=colour)


def _noises(view: OverlayView) -> Iterator[Sign]:
    """Yield a ring round one fighter of each pack."""
    packs = set()
    for monster in view.level.active:
        is_shown = view.is_on and monster.target and view.window.holds(monster.square)
        if is_shown and (pack := pack_of(monster.id)) not in packs:
            packs.add(pack)
            yield Sign(monster.at, "∘", view.level.constants.noiseRange, _NOISE_COLOUR)


_POST_KEY = LegendEntry("post", "□", help="the post of a guard, in the tint of its leash")
_NOISE_KEY = LegendEntry("noiseRange", "∘", _NOISE_COLOUR, help="how far a fight is heard")
_POSTS = Overlay("posts", "Posts and leashes", (_POST_KEY, LegendEntry("leash")), _posts, order=10)
_NOISE = Overlay("noise", "Noise", (_NOISE_KEY,), _noises, needs_role=False, order=60)
register_role(Guard, _POSTS, _NOISE, group=Guards, order=10)
