"""Text typed in the vault pane is unsaved work, whether or not it can be applied."""

import signal
import sys
import tomllib

import pytest

from tests import samples
from tests.processes import wait_until
from tests.screens import Terminal, shown, until

FIRST = "NAME: first\nMAP\n...\nENDMAP\n"
SECOND = "# About the second.\nNAME: second\nMAP\nxxx\nENDMAP\n"
BANNER = "##########\n# Section\n##########\n"
TEXT = f"{FIRST}\n{BANNER}{SECOND}"
COMMON = "format = 1\n" + "".join(
    f"\n[[vault]]\nname = \"v{number}\"\nmap = '''\n#.#\n'''\n" for number in range(6)
)
UNAPPLIABLE = ("f7", *"oops", "enter")


@pytest.fixture
def path(write):
    return write("a.des", TEXT)


def typed(app):
    return app.vault_pane.text.text


def names(app):
    return [vault.name for vault in app.workspace.editor.ref.document.book.vaults]


async def test_a_comment_typed_above_the_name_is_saved(opened, path):
    async with opened(path) as (_, pilot):
        await pilot.press("f7", *"# hi", "enter", "end", "enter", *"WEIGHT: 5", "ctrl+s")
    assert path.read_text() == "# hi\n" + TEXT.replace("first\n", "first\nWEIGHT: 5\n")


async def test_the_pane_shows_what_delete_removes(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("f7")
        assert typed(app) == FIRST
        await pilot.press("escape", "pagedown")
        assert typed(app) == SECOND
        await pilot.press("ctrl+n", "x", "ctrl+s")
    assert path.read_text() == f"{FIRST}\n{BANNER}"


async def test_text_typed_below_the_map_stays_in_the_pane(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("f7", *["down"] * 4, "enter", *"# z")
        assert typed(app) == f"{FIRST}\n# z"
        await pilot.press("ctrl+s")
    assert path.read_text() == f"{FIRST}\n# z\n\n{BANNER}{SECOND}"


@pytest.mark.parametrize(
    "away", [("escape", "pagedown", "pageup"), ("f7", "f7"), ("f3", "f2", "f7")]
)
async def test_a_draft_is_marked_and_is_there_on_coming_back(opened, path, away):
    async with opened(path) as (app, pilot):
        await pilot.press(*UNAPPLIABLE, *away)
        assert typed(app) == f"oops\n{FIRST}"
        assert "*first" in shown(app)
        assert "not applied" in shown(app)


@pytest.mark.parametrize("key", ["ctrl+q", "ctrl+r"])
async def test_a_draft_in_another_vault_is_asked_about(opened, path, key):
    async with opened(path) as (app, pilot):
        await pilot.press(*UNAPPLIABLE, "escape", "pagedown", key)
        assert "unsaved changes in a.des" in shown(app)
        await pilot.press("s")
        assert "typed text is not applied" in shown(app)
        await pilot.press("e")
        assert app.focused is app.vault_pane.text
        assert typed(app) == f"oops\n{FIRST}"
    assert path.read_text() == TEXT


@pytest.mark.parametrize(
    ("answer", "saved"),
    [("w", "oops\n" + TEXT.replace("xxx", "wxx")), ("d", TEXT.replace("xxx", "wxx")), ("c", TEXT)],
)
async def test_a_save_asks_what_to_do_with_a_draft(opened, path, answer, saved):
    async with opened(path) as (app, pilot):
        await pilot.press(*UNAPPLIABLE, "f7", "pagedown", "w", "ctrl+s")
        assert "first: line 1 is above" in shown(app)
        assert "Saved" not in shown(app)
        await pilot.press(answer)
    assert path.read_text() == saved


async def test_a_second_vault_typed_in_the_pane_can_be_written(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("f7", *["down"] * 4, *"NAME: new", "ctrl+s")
        assert "3 vaults, not 2" in " ".join(shown(app).replace("│", "").split())
        await pilot.press("w")
        assert names(app) == ["first", "new", "second"]


@pytest.mark.parametrize("keys", [("w",), ("ctrl+n", "d"), ("ctrl+n", "r"), ("ctrl+n", "c")])
async def test_no_other_edit_passes_over_a_draft(opened, path, keys):
    async with opened(path) as (app, pilot):
        await pilot.press(*UNAPPLIABLE, "escape", *keys)
        assert "mend it first" in shown(app)
        assert typed(app) == f"oops\n{FIRST}"


async def test_another_programs_change_does_not_take_a_draft(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press(*UNAPPLIABLE)
        path.write_text(TEXT.replace("...", "www"))
        await until(pilot, "Keep mine")
        await pilot.press("r")
        assert "www" in typed(app)
        await pilot.press("ctrl+z")
        assert typed(app) == f"oops\n{FIRST}"


async def test_a_closing_quote_that_is_cut_short_is_not_saved_unasked(opened, write):
    async with opened(path := write("a.vault.toml", COMMON)) as (app, pilot):
        await pilot.press("f7", *["down"] * 4, "delete", "ctrl+s")
        assert "is not closed" in shown(app)
        assert path.read_text() == COMMON
        await pilot.press("w")
        assert len(names(app)) == 6
        await pilot.press("ctrl+n", "x", "d", "ctrl+s")
    assert len(tomllib.loads(path.read_text())["vault"]) == 5


async def test_deleting_a_vault_that_hides_others_asks_first(opened, write):
    text = f"NAME: open\n{{{{\n\nNAME: hidden\n: f({{{{1}}}}\n\n{FIRST}"
    async with opened(write("a.des", text)) as (app, pilot):
        await pilot.press("pageup", "ctrl+n", "x")
        assert "line 4: NAME: hidden" in shown(app)
        await pilot.press("escape")
        assert names(app) == ["open", "first"]


async def test_a_finding_leads_to_its_line_below_a_comment(opened, write):
    text = SECOND.replace("MAP\nxxx", "WIEGHT: 5\nMAP\n@..")
    async with opened(write("a.des", text)) as (app, pilot):
        await until(pilot, "WIEGHT")
        await pilot.press("f8")
        assert typed(app).split("\n")[app.vault_pane.text.cursor_location[0]] == "WIEGHT: 5"


async def test_a_database_takes_no_text_and_says_why(opened, write):
    async with opened(write("k.db3", samples.database(("a", 3, 1, ["#.#"])))) as (app, pilot):
        await pilot.press("f2", "f7", "q")
        assert "q" not in typed(app)
        assert "✗" in shown(app)
        assert not app.workspace.files.unsaved


def test_a_draft_comes_back_after_a_kill(path, state_folder):
    command = [sys.executable, "-m", "delvewright", path]
    with Terminal(command) as terminal:
        terminal.wait_for("Legend")
        terminal.press("\x1b[18~")
        terminal.wait_for("ENDMAP")
        terminal.press("oops\r")
        terminal.wait_for("line 1 is above")
        copies = "*/recovery/*/*.json"
        wait_until(lambda: any(r"oops\n" in file.read_text() for file in state_folder.glob(copies)))
        terminal.child.kill(signal.SIGKILL)
    with Terminal(command) as terminal:
        terminal.wait_for("Recover")
        terminal.press("r")
        terminal.wait_for("not applied")
        terminal.press("\x1b[18~")
        terminal.wait_for("oops")
    assert path.read_text() == TEXT
