"""The menu of a pack, which is the same on a floor and in a vault."""

from collections.abc import Callable, Iterable
from functools import partial

from delvewright.core.geometry import COMPASS, Square
from delvewright.dungeon.factions import default_factions
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.roles import ROLES
from delvewright.ui.commands import COMMANDS
from delvewright.ui.prompts.prompter import Prompter
from delvewright.ui.widgets.dialogs import Prompt
from delvewright.ui.widgets.menu import MenuItem
from delvewright.ui.widgets.pickers import Picker
from delvewright.workspace.editors.pack_editor import PackEditor, format_members

_NONE = "none"


def compass_point(pack: Pack) -> str:
    return COMPASS[round(pack.facing / 45) % 8]


def _ask_monster(editor: PackEditor, prompter: Prompter, then: Callable[[str], object]) -> None:
    names = {
        f"{species.name:20} level {species.level:<3} {species.faction or ''}": species.name
        for species in sorted(editor.store.bestiary, key=lambda species: species.level)
    }
    prompter.ask(Picker("Which monster?", list(names)), lambda label: then(names[label]))


def place_pack(editor: PackEditor, prompter: Prompter, square: Square) -> None:
    editor.store.check_square(square, "the square")
    _ask_monster(editor, prompter, lambda name: editor.place(name, square))


def _numbered(choices: Iterable[str], then: Callable[[str], object]) -> list[MenuItem]:
    return [
        MenuItem(str(key), choice, partial(then, choice)) for key, choice in enumerate(choices, 1)
    ]


class PackMenu:
    """Has a method for each command of the scope "pack"."""

    def __init__(
        self,
        editor: PackEditor,
        index: int,
        prompter: Prompter,
        move: Callable[[], object],
        draw_route: Callable[[], object],
    ) -> None:
        """`move` and `draw_route` hand the pack to the map's cursor, which chooses the squares."""
        self._editor = editor
        self._index = index
        self._prompter = prompter
        self._pack = editor.store.packs[index]
        self._change = partial(editor.store.change, index)
        self.move = move
        self.draw_route = draw_route

    def items(self) -> list[MenuItem]:
        settings = {
            "set_members": str(len(self._pack.members)),
            "set_facing": compass_point(self._pack),
            "set_role": self._pack.role or _NONE,
            "set_faction": (self._pack.faction or _NONE)[:20],
        }
        return [
            MenuItem(key, title, getattr(self, method), settings.get(method, ""))
            for key, method, title, *_ in COMMANDS["pack"]
        ]

    def add_member(self) -> None:
        _ask_monster(self._editor, self._prompter, partial(self._editor.add_member, self._index))

    def set_members(self) -> None:
        question = "Its members, such as: 2 Serpent, Line Archer"
        prompt = Prompt(question, "Set", format_members(self._pack.members))
        self._prompter.ask(prompt, partial(self._editor.set_members, self._index))

    def set_facing(self) -> None:
        items = _numbered(COMPASS, lambda facing: self._change({"facing": facing}))
        self._prompter.choose("Facing", items)

    def set_role(self) -> None:
        def set_role(role: str) -> None:
            self._editor.set_role(self._index, None if role == _NONE else role)

        self._prompter.choose("Role", _numbered((*ROLES, _NONE), set_role))

    def set_faction(self) -> None:
        def set_faction(name: str) -> None:
            self._change({"faction": None if name.lower() == _NONE else name})

        def ask_name() -> None:
            self._prompter.ask(Prompt("The faction's name:", "Set"), set_faction)

        names = dict.fromkeys((*self._editor.factions, *default_factions(), _NONE))
        items = [*_numbered(names, set_faction), MenuItem("a", "Another", ask_name)]
        self._prompter.choose("Faction", items)

    def clear_route(self) -> None:
        self._change({"route": None})

    def remove(self) -> None:
        self._editor.store.remove(self._index)
