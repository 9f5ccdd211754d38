"""The one table of commands. It feeds the keys, the footer, the menus, the palette and the help."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import format_key

from delvewright.core.shapes import Symmetry
from delvewright.sim.clock import STEPS_PER_SECOND as SECOND

BATCHES = {
    "Sweep": "The figures of many seeds",
    "Influence": "Which constants move which figures",
    "Tune": "Find the values that give the figures you want",
    "Balance": "Who wins the feud, over many runs",
    "Difficulty": "How a delving party fares on each floor",
}


class Command(NamedTuple):
    keys: str
    """Textual's names of its keys, with commas. If it has no action, these are plain words."""
    action: str
    """The Textual action that it runs. In the scopes party and pack, only a name."""
    title: str = ""
    """What the help and the palette call it. They leave it out if this is empty."""
    footer: str = ""
    menu: tuple[str, str, str] | None = None
    """The menu that offers it, its letter there, and its label."""
    hint: str = ""
    """What is shown beside it in place of its first key."""
    is_urgent: bool = False
    """Whether it acts before the widget with the focus sees the key, or the next key."""

    @property
    def key_name(self) -> str:
        if not self.action:
            return self.keys
        first = self.keys.split(",")[0]
        return first if first.startswith("ctrl+") else format_key(first)


def _in_menu(menu: str, letter: str, label: str, action: str, hint: str = "") -> Command:
    return Command("", action, menu=(menu, letter, label), hint=hint)


_SYMMETRIES = dict(zip("0hvb4", Symmetry, strict=True))

# fmt: off
COMMANDS: dict[str, list[Command]] = {
    "app": [
        Command("f1", "help", "Help: every key, and the map's signs"),
        Command("f2", "go('vault')", "Go to the vault pane", is_urgent=True),
        Command("f3", "go('constants')", "Go to the constants pane", is_urgent=True),
        Command("f4", "go('floor')", "Go to the floor pane", is_urgent=True),
        Command("f5", "fill", "Fill the screen with this pane, or stop", is_urgent=True),
        Command("f12", "panes", "Hide, show and resize the panes"),
        Command("ctrl+o", "open", "Open a project, vault file, folder, constants file or sheet"),
        Command("ctrl+r", "reread", "Read the open files again"),
        Command("ctrl+s", "save", "Save this file; if it has no changes, all that have", "Save"),
        Command("ctrl+q", "quit", "Quit", "Quit"),
        Command("ctrl+p", "", "Every action, by name"),
        Command("", "new_project", "New project", hint="A small dungeon of your own"),
        Command("", "edit('monsters')", "Edit the monsters and the party", hint="Add, copy, tune"),
        Command("", "edit('dungeon')", "Edit the floors and the factions",
            hint="Add, reorder, resize, name"),
        Command("", "freeze", "Freeze the floor", hint="Make a generated floor a drawn one"),
        *(Command("", f"batch({name!r})", name, hint=about) for name, about in BATCHES.items()),
        Command("ctrl+a", "accept_proposal", is_urgent=True),
        Command("ctrl+z", "undo_proposal", is_urgent=True),
        Command("ctrl+a ctrl+z", "", "Accept or undo the edit that Tune has proposed"),
        Command("", "ask_seed", "Go to a seed", hint="By its number"),
        Command("", "export", "Export the floor",
            hint="As a sheet, text, JSON, Tiled, REXPaint or SVG"),
        Command("", "toggle_light", "Light or dark", hint="Change the theme; --light starts light"),
        Command("", "recover", "Recover unsaved work", hint="Of a run that was killed"),
        Command("", "save_as", "Save as", hint="Save this pane's file under another name"),
        Command("", "save_all", "Save all", hint="Every file with changes"),
    ],
    "vault": [
        Command("any glyph", "", "Paint it with the tool; it becomes the brush"),
        Command("arrows", "",
            "Move the cursor; with shift, select; with ctrl or alt, move the selection"),
        Command("enter", "", "Use the tool: start or end a shape, paint the brush"),
        Command("delete", "", "Make floor"),
        Command("click, drag", "", "Use the tool; with no brush, select; on a selection, move it"),
        Command("right click", "", "Take that square's glyph as brush; so does the legend"),
        Command("tab", "", "Go to the list and the legend"),
        Command("ctrl+f", "find", "Find vaults by name, depth, contents, tag or change", "Find",
            is_urgent=True),
        Command("ctrl+d", "menu('Draw')", "The Draw menu: tools and symmetry", is_urgent=True),
        Command("ctrl+e", "menu('Edit')", "The Edit menu: rotate, flip, resize, rows, columns",
            is_urgent=True),
        Command("ctrl+n", "menu('Vault')", "The Vault menu: new, duplicate, rename, convert",
            is_urgent=True),
        Command("ctrl+l", "menu('Look')", "The Look menu: rolls, overlays, wide squares",
            is_urgent=True),

        _in_menu("Draw", "p", "Pencil", "tool('pencil')"),
        _in_menu("Draw", "t", "Typing: each glyph moves on", "tool('typing')"),
        _in_menu("Draw", "l", "Line", "tool('line')"),
        _in_menu("Draw", "r", "Rectangle", "tool('rectangle')"),
        _in_menu("Draw", "R", "Filled rectangle", "tool('filled rectangle')"),
        _in_menu("Draw", "e", "Ellipse", "tool('ellipse')"),
        _in_menu("Draw", "E", "Filled ellipse", "tool('filled ellipse')"),
        _in_menu("Draw", "f", "Flood fill", "tool('flood fill')"),
        _in_menu("Draw", "g", "Replace one glyph by another", "tool('replace')"),
        _in_menu("Draw", "x", "Eraser", "tool('eraser')"),
        _in_menu("Draw", "k", "Pick a glyph", "tool('pick')"),
        _in_menu("Draw", "s", "Select", "tool('select')"),
        _in_menu("Draw", "m", "Place and edit packs", "tool('pack')"),
        _in_menu("Draw", "w", "Draw a pack's route", "tool('route')"),
        *(_in_menu("Draw", key, f"Symmetry: {name}", f"symmetry('{name}')")
            for key, name in _SYMMETRIES.items()),

        _in_menu("Look", "l", "The list and the legend", "show_panel(None)", "ctrl+f"),
        Command("f6", "panel('roll')", "Show or hide a roll beside the map", "Roll",
            ("Look", "r", "A roll beside the map"), is_urgent=True),
        Command("f7", "panel('text')", "Show or hide the header as text", "Text",
            ("Look", "h", "The header, as text"), is_urgent=True),
        Command("ctrl+b", "whole_file", "Edit the whole file as text",
            menu=("Look", "a", "The whole file, as text")),
        Command("ctrl+g", "go_to_definition", "In the text, go to this Lua helper or subvault"),
        _in_menu("Look", "s", "Totals over many rolls", "toggle_totals"),
        _in_menu("Look", "y", "The roll as the player sees it", "roll('toggle_player_view')"),
        _in_menu("Look", "v", "What is in sight from a square", "roll('toggle_sight')"),
        _in_menu("Look", "u", "Vaults that hold this subvault", "show_parents"),
        _in_menu("Look", "n", "Next roll", "roll('reroll(1)')"),
        _in_menu("Look", "p", "Previous roll", "roll('reroll(-1)')"),
        _in_menu("Look", "t", "Turn rolls as the game may", "roll('turn_rolls')"),
        _in_menu("Look", "g", "A gallery of rolls", "roll('gallery')"),
        _in_menu("Look", "b", "The branch and depth of rolls", "roll('choose_level')"),
        Command("f8", "next_finding", "Go to the next finding, and its roll", "Finding",
            ("Look", "f", "Go to the next finding")),
        Command("f9", "fix", "Fix a misspelt name, a wrong size field or lost padding",
            menu=("Look", "x", "Fix the findings that offer it")),
        _in_menu("Look", "e", "What the entrances reach", "toggle_reach"),
        _in_menu("Look", "w", "Squares two cells wide", "toggle_wide"),
        Command("pagedown", "next_vault(1)", "Next vault"),
        Command("pageup", "next_vault(-1)", "Previous vault"),

        Command("ctrl+z", "edit('undo')", "Undo in the vault's file", "Undo",
            ("Edit", "u", "Undo")),
        Command("ctrl+y", "edit('redo')", "Redo in the vault's file", menu=("Edit", "y", "Redo")),
        Command("ctrl+a", "edit('select_all')", "Select the whole map",
            menu=("Edit", "a", "Select all")),
        Command("ctrl+x", "edit('cut')", "Cut the selection", menu=("Edit", "x", "Cut")),
        Command("ctrl+c", "edit('copy')",
            "Copy the selection or the map, to the terminal's clipboard too",
            menu=("Edit", "c", "Copy")),
        Command("ctrl+v", "edit('paste_clip')", "Paste what was copied here",
            menu=("Edit", "v", "Paste")),
        _in_menu("Edit", "e", "Erase", "edit('erase')", "delete"),
        _in_menu("Edit", "t", "Rotate clockwise", "rotate(True)"),
        _in_menu("Edit", "T", "Rotate anticlockwise", "rotate(False)"),
        _in_menu("Edit", "f", "Flip left-right", "flip(True)"),
        _in_menu("Edit", "F", "Flip top-bottom", "flip(False)"),
        _in_menu("Edit", "s", "Resize", "prompt('resize')"),
        _in_menu("Edit", "p", "Crop", "edit('crop')"),
        _in_menu("Edit", "r", "Insert a row", "repeat_lines(False, 2)"),
        _in_menu("Edit", "R", "Delete the row", "repeat_lines(False, 0)"),
        _in_menu("Edit", "o", "Insert a column", "repeat_lines(True, 2)"),
        _in_menu("Edit", "O", "Delete the column", "repeat_lines(True, 0)"),

        _in_menu("Vault", "n", "New vault in this file", "prompt('new_vault')"),
        _in_menu("Vault", "t", "New vault from a template", "prompt('from_template')"),
        _in_menu("Vault", "d", "Duplicate the vault", "prompt('duplicate')"),
        _in_menu("Vault", "r", "Rename the vault", "prompt('rename')"),
        _in_menu("Vault", "x", "Delete the vault", "prompt('delete')"),
        _in_menu("Vault", "f", "New file", "prompt('new_file')"),
        _in_menu("Vault", "o", "Open, or a recent file", "app.open", "ctrl+o"),
        _in_menu("Vault", "s", "Save", "app.save", "ctrl+s"),
        _in_menu("Vault", "a", "Save as", "app.save_as"),
        Command("f11", "edit_outside", "Open $EDITOR at this line",
            menu=("Vault", "e", "Open it in $EDITOR")),
        _in_menu("Vault", "v", "Review changes since a revision", "review"),
        _in_menu("Vault", "c", "Convert the vault", "prompt('convert')"),
        _in_menu("Vault", "C", "Convert the whole file", "prompt('convert', True)"),

        Command("ctrl+k", "edit('pick')", "Take the glyph under the cursor as brush"),
        Command("escape", "let_go", "Let go of the selection, the tool, then the brush"),
        Command("f10", "play", "Walk into this vault in the real Crawl, saved or not", "Play",
            ("Look", "c", "Play it in Crawl")),
        Command("", "choose_game", "Name the game to check vaults against",
            menu=("Vault", "g", "Name the game to check against")),
        Command("ctrl+t", "app.try_vault", "Try this vault in a floor",
            menu=("Look", "o", "Try in a floor")),
    ],
    "constants": [
        Command("type", "", "Edit the text; the floor follows every valid edit"),
        Command("tab", "", "Complete a name; otherwise go to the plan and back"),
        Command("wheel", "", "Over a value, nudge it. In a list, only the number under it moves"),
        Command("ctrl+← →", "", "The previous and the next seed"),
        Command("f6 f7", "",
            "Pin this floor to compare with; flip to it, or show the last change again"),
        Command("f8 f9", "", "Watch the floor being built; sweep many seeds"),
        Command("ctrl+up,alt+up", "nudge(1)", "Raise this constant", "Nudge", hint="^↑↓"),
        Command("ctrl+down,alt+down", "nudge(-1)", "Lower this constant"),
        Command("ctrl+g", "reset", "Reset this constant to its default"),
        Command("ctrl+n", "add", "List the constants that the file leaves out, and add one"),
        Command("ctrl+t", "next_page", "The next page: constants, monsters, dungeon", "Page"),
        Command("ctrl+l", "app.switch_constants", "Switch to another constants file"),
        Command("ctrl+z,super+z", "undo", "Undo in the constants"),
        Command("ctrl+y,super+y", "redo", "Redo in the constants"),
        Command("ctrl+right,alt+right", "app.reseed(1)", footer="Seed", hint="^←→"),
        Command("ctrl+left,alt+left", "app.reseed(-1)"),
        Command("f6", "app.plan('pin')", footer="Pin"),
        Command("f7", "app.plan('flip')"),
        Command("f8", "app.plan('watch_building')", footer="Build"),
        Command("f9", "app.batch('Sweep')", footer="Sweep"),
        Command("f10", "app.plan('gallery')", "A gallery of a dozen seeds, or the plan", "Gallery"),
        Command("ctrl+b", "ask_wants", "Say what you want of a floor, in figures"),
        Command("ctrl+f", "next_passing", "Go to the next seed that meets the wants"),
        Command("f11", "app.batch('Tune')", "Search for constants that meet the wants"),
        Command("", "app.run_generator", "Run the generator that the files name"),
    ],
    "form": [
        Command("enter, click", "", "Open an entry, type a value, or press a button"),
        Command("right,plus,ctrl+up,alt+up", "nudge(1)", "Raise this value", "Nudge", hint="←→"),
        Command("left,minus,ctrl+down,alt+down", "nudge(-1)", "Lower this value"),
        Command("ctrl+g,delete", "reset", "Reset this value to its default"),
        Command("escape", "fold", "Close what is open"),
        Command("ctrl+z,super+z", "undo", "Undo in the sheet or its bestiary"),
        Command("ctrl+y,super+y", "redo", "Redo there"),
        Command("b", "app.batch('Balance')", "Balance the feud, varying this number", "Balance"),
    ],
    "floor": [
        Command("arrows, drag", "", "Pan"),
        Command("click", "",
            "On a creature: read why it acts. On the timeline or the log: go to that moment"),
        Command("tab", "", "Go to the roster and the log, where the arrows choose"),
        Command("space", "play", "Play or pause", "Play"),
        Command("full_stop", "jump(1)", "One step on: a sixtieth of a second"),
        Command("comma", "jump(-1)", "One step back"),
        Command("greater_than_sign", f"jump({SECOND})", "One second on"),
        Command("less_than_sign", f"jump(-{SECOND})", "One second back"),
        Command("right_curly_bracket", f"jump({10 * SECOND})", "Ten seconds on"),
        Command("left_curly_bracket", f"jump(-{10 * SECOND})", "Ten seconds back"),
        Command("e", "next_event", "Run to the next line that the log would show", "Event"),
        Command("E", "previous_event", "Back to the line before"),
        Command("r,home", "restart", "Back to the start"),
        Command("end", "to_frontier", "On to the furthest moment played"),
        Command("plus,equals_sign", "speed(1)", "Faster"),
        Command("minus", "speed(-1)", "Slower"),
        Command("z", "zoom", "Zoom: the whole floor, squares, a close-up", "Zoom"),
        Command("n", "select_next(1)", "Watch the next creature", "Next"),
        Command("p", "select_next(-1)", "Watch the previous creature"),
        Command("i", "inspect", "All about this creature: stats, timers, why and why not"),
        Command("c", "cause", "Go to the constant or the stat behind this creature's reason"),
        Command("m", "edit_monster", "Go to this creature's own numbers"),
        Command("escape", "follow", "Let the camera follow the action again"),
        Command("o", "overlays",
            "Overlays: posts, routes, lairs, territory, sight, noise, targets"),
        Command("g", "toggle_letters", "Draw monsters by role letters, or by their own glyphs"),
        Command("R", "toggle_roster", "Hide or show the roster"),
        Command("l", "filter_log", "Filter the log by kind or creature, or enlarge it"),
        Command("1", "mode('watch')", "Watch: arrows pan, and a click asks why"),
        Command("2", "mode('party')", "Play the party: arrows and clicks move it"),
        Command("3", "mode('packs')", "Design the packs: place, move and edit them"),
        Command("ctrl+z", "undo", "Undo in the sheet"),
        Command("ctrl+y", "redo", "Redo in the sheet"),
        Command("b", "app.batch('Balance')", "Balance: who wins the feud, over many runs"),
        Command("D", "app.batch('Difficulty')", "Difficulty: how the party fares, over many runs"),
        Command("T", "app.batch('Tune')", "Tune: even the feud, or set the party's chances"),
        Command("t", "app.tour", "The tour: choose a scene", "Tour"),
        Command("S", "app.save_scene", "Save this moment as a scene"),
        Command("V", "record", "Record a clip, as a GIF or an asciicast"),
        Command("N", "app.new_project"),
        Command("right_square_bracket", "app.reseed(1)", "Next seed"),
        Command("left_square_bracket", "app.reseed(-1)", "Previous seed"),
        Command("f", "next_feud", "Next seed with a feud"),
        Command("pagedown", "app.change_floor(1)", "The floor below"),
        Command("pageup", "app.change_floor(-1)", "The floor above"),
        Command("w", "app.warnings", "List the warnings"),
    ],
    "party": [
        Command("arrows, click", "",
            "Walk, opening doors. A click also strikes, raises a body or takes stairs"),
        Command("s", "strike", "Strike the nearest monster in sight, or the one watched", "strike"),
        Command("h", "heal", "Heal", "heal"),
        Command("a", "raise_body", "Raise the nearest body as an ally", "raise"),
        Command("u", "go_up", "Take the stairs up", "up"),
        Command("d", "go_down", "Take the stairs down", "down"),
        Command("v", "delve", "Delve by itself", "delve"),
        Command("x", "toggle_fighting", "Hold fire, or fight whatever comes in reach", "fight"),
        Command("enter", "stand", "Stand for a second", "stand"),
    ],
    "pack": [
        Command("m", "move", "Move"),
        Command("a", "add_member", "Add a member"),
        Command("s", "set_members", "Set the members"),
        Command("f", "set_facing", "Facing"),
        Command("o", "set_role", "Role"),
        Command("c", "set_faction", "Faction"),
        Command("w", "draw_route", "Draw its route"),
        Command("W", "clear_route", "Clear its route"),
        Command("x", "remove", "Remove"),
    ],
    "plan": [
        Command("arrows, drag", "", "Pan. In the gallery, arrows choose and enter opens"),
        Command("[ ] s e w", "",
            "The previous and the next seed; sweep; export; list the warnings"),
        Command("## ..", "", "Wall that is new, in red; floor that is new, in pale green"),
        Command("p,f6", "pin", "Pin this floor to compare with, or unpin", "Pin"),
        Command("f,f7", "flip",
            "Flip to the pinned floor; with none, mark the last change again"),
        Command("b,f8", "watch_building", "Watch the floor being built", "Build"),
        Command("s,f9", "app.batch('Sweep')", footer="Sweep"),
        Command("g,f10", "gallery", "A gallery of a dozen seeds, or the plan again", "Gallery"),
        Command("e", "app.export", footer="Export"),
        Command("z", "zoom", "Zoom the plan", "Zoom"),
        Command("right_square_bracket", "app.reseed(1)", footer="Seed", hint="[ ]"),
        Command("left_square_bracket", "app.reseed(-1)"),
        Command("pagedown", "app.change_floor(1)"),
        Command("pageup", "app.change_floor(-1)"),
        Command("w", "app.warnings"),
        Command("escape,tab", "app.go('constants')"),
        Command("left", "pan(-8, 0)"),
        Command("right", "pan(8, 0)"),
        Command("up", "pan(0, -4)"),
        Command("down", "pan(0, 4)"),
    ],
}
# fmt: on
_HELP_TITLES = {
    "app": "Anywhere",
    "party": "Playing the party",
    "pack": "A pack's menu",
    "form": "The pages of monsters and of the dungeon",
}


def bindings(scope: str) -> list[BindingType]:
    return [
        Binding(
            command.keys,
            command.action,
            command.footer,
            show=bool(command.footer),
            key_display=command.hint or None,
            priority=command.is_urgent,
        )
        for command in COMMANDS[scope]
        if command.keys and command.action
    ]


def help_sections(first: str = "vault") -> dict[str, list[tuple[str, str]]]:
    """List the keys of every scope, beginning with the app's and then those of `first`."""
    from delvewright.ui.map.map_key import map_key  # A vault opens sooner without the map's code.

    sections = {}
    with_first = ("floor", "party", "pack") if first == "floor" else (first,)
    for scope in dict.fromkeys(("app", *with_first, *COMMANDS)):
        explained = (each for each in COMMANDS[scope] if each.keys and each.title)
        title = _HELP_TITLES.get(scope, f"The {scope} pane")
        sections[title] = [(command.key_name, command.title) for command in explained]
        if scope == "floor":
            sections["On the map"] = list(map_key())
    return sections


def palette_entries(first: str) -> Iterator[tuple[str, str, str, Command]]:
    """Yield the title, the description and the scope of each command that the palette offers."""
    for scope in dict.fromkeys((first, *COMMANDS)):
        for command in COMMANDS[scope]:
            key = command.key_name if command.keys else ""
            if scope in ("pack", "form") or not command.action:
                continue
            if scope == "party":
                yield f"Party: {command.title}", f"{key} while playing the party", scope, command
            elif scope == "app" and command.title:
                yield command.title, key or command.hint, scope, command
            elif command.title:
                yield command.title, f"{key} in the {scope} pane", scope, command
            elif command.menu and not command.hint.startswith("ctrl+"):
                menu, letter, label = command.menu
                where = f"{letter} in the vault pane's {menu} menu"
                yield f"{menu}: {label}", where, scope, command
