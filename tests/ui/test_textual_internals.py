"""Each use of Textual's private names still works, and no other source file has one."""

import ast
import importlib
import inspect
import sys
from functools import cache
from pathlib import Path

import pytest
from textual.app import App
from textual.binding import Binding
from textual.geometry import Size
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.widgets import Input, Static, TextArea

import delvewright
from delvewright.ui.widgets import textual_internals
from delvewright.ui.widgets.textual_internals import (
    QuietCrashApp,
    SparingRestyler,
    SparingScreen,
    bindings_for,
    set_virtual_size,
)
from tests.screens import PATIENCE, Terminal, wait_for

PACKAGE = Path(delvewright.__file__).parent
OTHER_SYSTEM = "posix" if sys.platform == "win32" else "windows"

WORD_APP = """
from textual.app import App
from textual.widgets import Static

from delvewright.ui.widgets.textual_internals import write_to_terminal


class Word(Static):
    DEFAULT_CSS = "Word { margin: 2 5; }"
    word = "before"

    def render(self):
        return self.word

    def write(self, word):
        self.word = word
        self.refresh()
        write_to_terminal(self, self.size.region)
        self.word = "erased"
        self.refresh()


class Demo(App):
    def compose(self):
        yield Word()

    def key_w(self):
        self.query_one(Word).write("direct")

    def key_t(self):
        self.notify("toast", timeout=600)



Demo().run()
"""


class CrashingApp(QuietCrashApp):
    def key_x(self):
        raise ValueError("broken")


def test_a_crash_ends_the_app_and_is_kept_but_not_printed(capfd):
    async def crash(pilot):
        pilot.app.simulate_key("x")

    app = CrashingApp()
    app.run(headless=True, auto_pilot=crash)
    assert repr(app.fault) == "ValueError('broken')"
    assert app.return_code == 1
    assert "broken" not in capfd.readouterr().err


def test_bindings_are_found_without_the_focus_and_include_inherited_ones():
    class Field(Input):
        BINDINGS = (Binding("f2,f3", "bell"),)

    field = Field()
    assert [binding.action for binding in bindings_for(field, "f3")] == ["bell"]
    assert [binding.action for binding in bindings_for(field, "left")] == ["cursor_left"]
    assert bindings_for(field, "f4") == []


@pytest.fixture
def terminal(write):
    with Terminal([sys.executable, write("demo.py", WORD_APP)]) as terminal:
        terminal.wait_for("before")
        yield terminal


def test_a_widget_is_written_to_the_terminal_ahead_of_the_next_frame(terminal):
    terminal.press("w")
    terminal.child.expect_exact("direct", timeout=PATIENCE)
    terminal.feed(terminal.child.before + terminal.child.after)
    assert terminal.screen.display[2].startswith("     direct")


def test_a_widget_is_not_written_over_a_toast(terminal):
    terminal.press("t")
    terminal.wait_for("toast")
    terminal.press("w")
    terminal.child.expect_exact("erased", timeout=PATIENCE)
    assert b"direct" not in terminal.child.before


class TallView(ScrollView):
    """Counts how often it asks for the screen to be laid out."""

    DEFAULT_CSS = "TallView { overflow: hidden scroll; }"
    layouts = 0

    def refresh(self, *regions, layout=False, **options):
        self.layouts += layout
        return super().refresh(*regions, layout=layout, **options)


async def test_a_view_scrolls_to_its_new_size_without_a_layout():
    view = TallView()
    set_virtual_size(view, Size(0, 50))

    class Demo(App):
        def compose(self):
            yield view

    async with Demo().run_test(size=(20, 10)) as pilot:
        await pilot.pause()
        assert view.max_scroll_y == 40
        view.layouts = 0
        set_virtual_size(view, Size(0, 100))
        assert view.layouts == 0
        assert view.vertical_scrollbar.window_virtual_size == 100
        assert view.max_scroll_y == 90


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def attributes_in(tree):
    return [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]


def is_self(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) == "super"
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


@cache
def own_private_names(textual_class):
    """Return the private names that a class defines, or sets on its instances."""
    tree = ast.parse(Path(inspect.getfile(textual_class)).read_text(encoding="utf-8"))
    names = set(vars(textual_class))
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and node.name == textual_class.__name__:
            names |= {use.attr for use in attributes_in(node) if is_self(use.value)}
    return set(filter(is_private, names))


def textual_names_of(kind):
    bases = [base for base in kind.__mro__ if base.__module__.startswith("textual.")]
    return set().union(*map(own_private_names, bases))


def private_uses(source, namespace):
    """Return the private names of Textual that a module imports, uses or overwrites."""
    tree = ast.parse(source)
    found = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            paths = [prefix + alias.name for alias in node.names]
            found |= {path for path in paths if path.startswith("textual.") and "._" in path}
        elif isinstance(node, ast.ClassDef) and node.name in namespace:
            used = {use.attr for use in attributes_in(node) if is_self(use.value)}
            used |= {method.name for method in node.body if hasattr(method, "name")}
            found |= used & textual_names_of(namespace[node.name])
    if any(word in source for word in ("textual", "delvewright.ui")):
        # Another object's type is unknown, so any name of these classes counts.
        names = set().union(*map(textual_names_of, (App, Screen, TextArea, Input, Static)))
        uses = [use for use in attributes_in(tree) if ast.unparse(use) != "os._exit"]
        found |= {use.attr for use in uses if not is_self(use.value)} & names
    return found


async def test_a_change_of_class_restyles_what_it_selects_and_nothing_else(monkeypatch):
    class Demo(App, SparingRestyler):
        CSS = ".-tall #one { height: 5; } #two { height: 2; }"

        def compose(self):
            yield Static(id="one")
            yield Static(id="two")

    app = Demo()
    async with app.run_test():
        one, two = app.query(Static)
        app.add_class("-settled")  # The classes that Textual gave it at the start count once.
        restyled = []
        monkeypatch.setattr(two, "notify_style_update", lambda: restyled.append(two))
        app.add_class("-tall")
        assert one.styles.height.value == 5
        app.remove_class("-tall")
        assert one.styles.height.is_auto
        assert restyled == []


async def test_a_frame_draws_only_the_widgets_that_a_change_touches():
    drawn = []

    class Word(Static):
        DEFAULT_CSS = "Word { height: 1; }"

        def render_lines(self, crop):
            drawn.append(self.id)
            return super().render_lines(crop)

    class Demo(App):
        def get_default_screen(self):
            return SparingScreen()

        def compose(self):
            return (Word(name, id=name) for name in ("top", "middle", "bottom"))

    app = Demo()
    async with app.run_test() as pilot:
        await pilot.pause(0.1)
        drawn.clear()
        for word in app.query("#top, #bottom"):
            word.update("changed", layout=False)
        await wait_for(pilot, lambda: len(drawn) > 1)
        assert set(drawn) == {"top", "bottom"}


def test_no_other_source_file_uses_a_private_name_of_textual():
    found = {}
    for path in sorted(set(PACKAGE.rglob("*.py")) - {Path(textual_internals.__file__)}):
        relative = path.relative_to(PACKAGE).with_suffix("")
        namespace = {}
        if relative.parts[0] == "ui" and relative.name != OTHER_SYSTEM:  # Only ui has subclasses.
            namespace = vars(importlib.import_module(".".join(["delvewright", *relative.parts])))
        if names := private_uses(path.read_text(encoding="utf-8"), namespace):
            found[str(relative)] = names
    assert found == {}


def test_the_search_finds_every_private_name_in_the_module_that_has_them():
    assert private_uses(inspect.getsource(textual_internals), vars(textual_internals)) == {
        "textual._compositor.ChopsUpdate",
        "textual._compositor.Compositor",
        "textual._compositor.LayoutUpdate",
        "_compositor",
        "_dirty_regions",
        "_get_renders",
        "_fatal_error",
        "textual._xterm_parser.XTermParser",
        "_handle_exception",
        "_print_error_renderables",
        "_exit_renderables",
        "_driver",
        "_bindings",
        "_notifications",
        "_display",
        "_scroll_update",
        "_selector_names",
    }
