"""Reads and writes a pack as TOML, which a sheet's floor and a common vault hold alike."""

from collections.abc import Iterable

from delvewright.core import limits
from delvewright.core.errors import did_you_mean
from delvewright.core.geometry import COMPASS
from delvewright.core.toml.reader import Table
from delvewright.dungeon.bestiary import Bestiary, default_factions, folded, warn_if_misspelt
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.keys import MOST_MEMBERS
from delvewright.dungeon.roles import ROLES
from delvewright.dungeon.sheet.model import PackPlan


class PackReader:
    """Reads [[pack]] tables. With no bestiary, members' names are taken as they are written."""

    def __init__(self, bestiary: Bestiary | None, factions: Iterable[str] = ()) -> None:
        self.bestiary = bestiary
        known = (*(bestiary.factions if bestiary else default_factions()), *factions)
        self.spellings = {folded(name): name for name in known}

    def faction(self, name: str) -> str:
        """Return a faction's name as it was first spelt."""
        return self.spellings.setdefault(folded(name), name.strip())

    def packs(self, table: Table) -> tuple[PackPlan, ...]:
        return tuple(map(self._pack, table.tables("pack")))

    def _pack(self, table: Table) -> PackPlan:
        table.check_keys("facing", "role", "faction", "route", "raids", required=("members", "at"))
        if not (members := [name.strip() for name in table.texts("members")]):
            raise table.value_error("members", "at least one monster's name")
        if len(members) > MOST_MEMBERS:
            raise table.location("members").error(f"a pack has at most {MOST_MEMBERS:,} members")
        facing = table.facing()
        role = table.choice("role", "none", (*ROLES, "none"))
        pack = Pack(
            members=tuple(self._member(name, table) for name in members),
            at=table.pair("at"),
            facing=facing,
            role=None if role == "none" else role,
            faction=self._faction_at("faction", table),
            route=table.squares("route"),
            raids=self._faction_at("raids", table),
        )
        table.check_limit("route", len(pack.route), limits.STOPS)
        return PackPlan(pack, table.location("at"))

    def _faction_at(self, key: str, table: Table) -> str | None:
        name = table.text(key, "").strip()
        if self.bestiary and folded(name) not in self.spellings:
            warn_if_misspelt(table, key, name, self.spellings.values())
        return self.faction(name) or None

    def _member(self, name: str, table: Table) -> str:
        if self.bestiary is None:
            return name
        if name not in self.bestiary:
            nearest = did_you_mean(name, (species.name for species in self.bestiary))
            raise table.location("members").error(f"no monster is called {name!r}{nearest}")
        return self.bestiary[name].name


def pack_values(pack: Pack) -> dict[str, object]:
    """Return what has to be written for the pack to be read back the same."""
    eighths, rest = divmod(pack.facing, 45)
    facing = pack.facing if rest else COMPASS[int(eighths) % 8]
    optional = {
        "role": pack.role,
        "faction": pack.faction,
        "route": pack.route,
        "raids": pack.raids,
    }
    given = {key: value for key, value in optional.items() if value}
    return {"members": pack.members, "at": pack.at, "facing": facing, **given}
