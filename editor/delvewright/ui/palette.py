"""Every action by name, and the help. Both are made from the keys that the panes declare."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from textual.app import SystemCommand
from textual.binding import Binding
from textual.dom import DOMNode

from delvewright.core import shipped
from delvewright.ui.keys import own_bindings
from delvewright.ui.map.map_key import MAP_KEY
from delvewright.ui.panes.floor.party_mode import PARTY_KEYS
from delvewright.ui.panes.vault.commands import menus
from delvewright.ui.widgets.captions import Pane

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp


def _key_name(app: WorkbenchApp, binding: Binding) -> str:
    first = binding.key.split(",")[0]
    return first if first.startswith("ctrl+") else app.get_key_display(Binding(first, ""))


def _panes(app: WorkbenchApp) -> list[Pane]:
    return list(dict.fromkeys((app.pane, *app.panes.values(), app.plan_pane)))


def commands(app: WorkbenchApp) -> Iterator[SystemCommand]:
    async def run(binding: Binding, node: DOMNode) -> None:
        if node is app.plan_pane:
            app.action_go("constants")
            app.choose_view(insist=True)
        elif isinstance(node, Pane) and node is not app.pane:
            app.action_go(node.id)
        await app.run_action(binding.action, node)

    def in_vault_pane(act: Callable[[], object]) -> None:
        app.action_go("vault")
        app.vault_pane.attempt(act)

    def in_floor_pane(mode: str, key: str) -> None:
        pane = app.floor_pane
        app.action_go("floor")
        pane.action_mode(mode)
        for item in (item for item in pane.mode.items() if item.key == key):
            pane.attempt(item.run)

    first, *others = _panes(app)
    for node in (first, app, *others):
        for binding in own_bindings(type(node)):
            keys = _key_name(app, binding)
            where = keys if node is app else f"{keys} in the {node.id} pane"
            yield SystemCommand(binding.tooltip, where, partial(run, binding, node))
    for key, meaning in PARTY_KEYS[1:]:
        where = f"{key} while playing the party"
        yield SystemCommand(f"Party: {meaning}", where, partial(in_floor_pane, "party", key))
    for menu, items in menus(app.vault_pane).items():
        for item in (item for item in items if not item.hint.startswith(("ctrl+", "F"))):
            where = f"{item.key} in the vault pane's {menu} menu"
            yield SystemCommand(f"{menu}: {item.label}", where, partial(in_vault_pane, item.run))
    errands = app.errands
    for title, about, act in (
        (
            "Freeze the floor",
            "Make a generated floor a drawn one",
            partial(in_floor_pane, "packs", "Z"),
        ),
        ("Sweep", "The statistics of many seeds", errands.sweep),
        ("Go to a seed", "By its number", errands.ask_seed),
        ("Export the floor", "As a sheet, text, JSON, Tiled, REXPaint or SVG", errands.export),
        ("Light or dark", "Change the theme; --light starts light", app.action_toggle_light),
        ("Recover unsaved work", "Of a run that was killed", app.keeper.offer_all),
        ("Save as", "Save this pane's file under another name", app.action_save_as),
        ("Save all", "Every file with changes", app.action_save_all),
    ):
        yield SystemCommand(title, about, act)
    for sheet in shipped.SCENES:
        title = f"Example: {sheet.stem.replace('_', ' ')}"
        yield SystemCommand(title, "Open this shipped sheet", partial(app.open, sheet))


def help_sections(app: WorkbenchApp) -> dict[str, list[tuple[str, str]]]:
    def keys_of(node: DOMNode) -> list[tuple[str, str]]:
        return [(_key_name(app, each), each.tooltip) for each in own_bindings(type(node))]

    sections = {"Anywhere": [*keys_of(app), ("ctrl+p", "Every action, by name")]}
    for pane in _panes(app):
        sections[f"The {pane.id} pane"] = [*pane.GESTURES, *keys_of(pane)]
        if pane is app.floor_pane:
            sections["On the map"] = list(MAP_KEY)
            sections["Playing the party"] = list(PARTY_KEYS)
    return sections
