"""The menu of a pack, which is the same on a floor and in a vault."""

from collections.abc import Callable, Iterable
from functools import partial

from delvewright.core.geometry import COMPASS, Square
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.members import format_members
from delvewright.dungeon.roles import ROLES
from delvewright.ui.commands import COMMANDS
from delvewright.ui.widgets.dialogs import MenuItem, Picker, Prompt, Prompter, numbered
from delvewright.workspace.editors.pack_editor import PackEditor

Action = Callable[[], object]
_NONE = "none"


def compass_point(pack: Pack) -> str:
    return COMPASS[round(pack.facing / 45) % 8]


def _ask_monster(editor: PackEditor, prompter: Prompter, then: Callable[[str], object]) -> None:
    names = {
        f"{species.name:20} level {species.level:<3} {species.faction or ''}": species.name
        for species in sorted(editor.bestiary, key=lambda species: species.level)
    }
    prompter.ask(Picker("Which monster?", list(names)), lambda label: then(names[label]))


def place_pack(editor: PackEditor, prompter: Prompter, square: Square) -> None:
    editor.check_square(square)
    _ask_monster(editor, prompter, lambda name: editor.place(name, square))


def _numbered(choices: Iterable[str], then: Callable[[str], object]) -> list[MenuItem]:
    return numbered((choice, partial(then, choice)) for choice in choices)


def pack_menu(
    editor: PackEditor, index: int, prompter: Prompter, move: Action, draw_route: Action
) -> list[MenuItem]:
    """List the commands of the scope "pack". `move` and `draw_route` use the map's cursor."""
    pack = editor.packs[index]

    def ask_members() -> None:
        names = [kind.name for kind in editor.bestiary]
        question = f"Its members, such as: 2 {names[0]}, {names[-1]}"
        prompt = Prompt(question, "Set", format_members(pack.members))
        prompter.ask(prompt, partial(editor.set_members, index))

    def set_facing(facing: str) -> None:
        editor.change(index, {"facing": facing})

    def set_role(role: str) -> None:
        editor.set_role(index, None if role == _NONE else role)

    def set_faction(name: str) -> None:
        editor.change(index, {"faction": None if name.lower() == _NONE else name})

    def choose_faction() -> None:
        def ask_name() -> None:
            prompter.ask(Prompt("The faction's name:", "Set"), set_faction)

        names = dict.fromkeys((*editor.factions, *editor.bestiary.factions, _NONE))
        another = MenuItem("a", "Another", ask_name)
        prompter.choose("Faction", [*_numbered(names, set_faction), another])

    actions: dict[str, Action] = {
        "move": move,
        "add_member": lambda: _ask_monster(editor, prompter, partial(editor.add_member, index)),
        "set_members": ask_members,
        "set_facing": lambda: prompter.choose("Facing", _numbered(COMPASS, set_facing)),
        "set_role": lambda: prompter.choose("Role", _numbered((*ROLES, _NONE), set_role)),
        "set_faction": choose_faction,
        "draw_route": draw_route,
        "clear_route": lambda: editor.change(index, {"route": None}),
        "remove": lambda: editor.remove(index),
    }
    settings = {
        "set_members": str(len(pack.members)),
        "set_facing": compass_point(pack),
        "set_role": pack.role or _NONE,
        "set_faction": (pack.faction or _NONE)[:20],
    }
    return [
        MenuItem(key, title, actions[name], settings.get(name, ""))
        for key, name, title, *_ in COMMANDS["pack"]
    ]
