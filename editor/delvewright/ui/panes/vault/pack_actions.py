"""Placing packs on a common vault, and drawing their routes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.core.geometry import COMPASS
from delvewright.dungeon.bestiary import FACTIONS, built_in_bestiary
from delvewright.dungeon.floor import GUARD, PATROL, ROLES
from delvewright.ui.widgets.menus import Item, Picker
from delvewright.vault.dialects.common import packs
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.common.packs import DrawnPack, packs_of
from delvewright.vault.tiles import GAPS, GROUND, UNDEFINED
from delvewright.workspace.editors.vault_editor import Tool

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane


class PackActions:
    def __init__(self, pane: VaultPane) -> None:
        self._pane, self._easel = pane, pane.easel

    def under_cursor(self) -> int | None:
        found = (
            n for n, pack in enumerate(packs_of(self._easel.vault)) if pack.at == self._easel.cursor
        )
        return next(found, None)

    def take_tool(self, tool: Tool) -> None:
        if self._easel.vault.dialect != Common.name:
            raise InputError("only the common format has packs: convert this vault to it")
        if (pack := self.under_cursor()) is not None:
            self._easel.pack = pack
        self._easel.tool = tool

    def _chosen(self) -> tuple[int, DrawnPack]:
        if self._easel.pack is None:
            raise InputError("choose a pack first: press enter on it, or click it")
        return self._easel.pack, packs_of(self._easel.vault)[self._easel.pack]

    def _set(self, **fields: object) -> None:
        self._easel.commit(packs.with_pack_fields(self._easel.vault, {self._chosen()[0]: fields}))

    def press(self) -> None:
        easel, found = self._easel, self.under_cursor()
        ground = easel.vault.script.glyphs.get(easel.glyph, UNDEFINED).terrains
        if found is None and not (GROUND | GAPS) & set(ground):
            raise InputError(f"nothing can stand on {easel.vault.legend[easel.glyph].text}")
        if easel.tool is Tool.ROUTE and found in (None, easel.pack):
            self._set(role=PATROL, route=[*self._chosen()[1].route, easel.cursor])
        elif found is None:
            self._pick_monster("The first member of a new pack:", self._place)
        else:
            easel.pack = found
            if easel.tool is Tool.PACK:
                self._pane.show_menu("This pack", self._menu())

    def drop_last_stop(self) -> None:
        self._set(route=self._chosen()[1].route[:-1] or None)

    def _pick_monster(self, question: str, then: Callable[[str], None]) -> None:
        self._pane.ask(Picker(question, [species.name for species in built_in_bestiary()]), then)

    def _place(self, name: str) -> None:
        easel, faction = self._easel, built_in_bestiary()[name].faction
        values = {"members": [name], "at": easel.cursor, "role": GUARD} | (
            {"faction": faction} if faction else {}
        )
        easel.commit(packs.with_pack(easel.vault, values))
        easel.pack = self.under_cursor()

    def _choose(self, field: str, choices: tuple[str, ...]) -> None:
        def chosen(choice: str) -> None:
            # Only a patrol has a use for a route.
            unrouted = {"route": None} if field == "role" and choice != PATROL else {}
            self._set(**{field: None if choice == "none" else choice}, **unrouted)

        self._pane.ask(Picker(f"Its {field}:", choices), chosen)

    def _remove(self) -> None:
        index, self._easel.pack = self._chosen()[0], None
        self._easel.commit(packs.without_pack(self._easel.vault, index))

    def _menu(self) -> list[Item]:
        _, pack = self._chosen()

        def add(name: str) -> None:
            self._set(members=[*pack.members, name])

        fewer = (
            partial(self._set, members=pack.members[:-1]) if len(pack.members) > 1 else self._remove
        )
        return [
            Item(
                "a",
                "Add a member",
                partial(self._pick_monster, "Another member:", add),
                str(len(pack.members)),
            ),
            Item("l", "Take out the last member", fewer),
            Item("r", "Role", partial(self._choose, "role", (*ROLES, "none")), pack.role or "none"),
            Item(
                "f",
                "Faction",
                partial(self._choose, "faction", (*FACTIONS, "none")),
                pack.faction or "none",
            ),
            Item("c", "Facing", partial(self._choose, "facing", COMPASS)),
            Item("w", "Draw its route", partial(self.take_tool, Tool.ROUTE)),
            Item("x", "Clear its route", partial(self._set, route=None)),
            Item("d", "Delete the pack", self._remove),
        ]
