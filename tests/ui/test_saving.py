"""A save does what it says, and replaces nothing of the user's without keeping a copy."""

import tomllib

import pytest

from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.workspace.events import Notice
from tests import samples
from tests.screens import shown, until

FLOOR = "# The only floor.\n[[floor]]\nmap = '#....#'  # Small.\n"
TOPS = {
    "none": "",
    "table": "\n# Ours.\n[constants]  # Tuned.\nfeud_sight = 9  # Far.\njoinDist = 7\n\n",
    "braces": "constants = { feudSight = 9, joinDist = 7 }  # Tuned.\n",
    "dotted": "constants.feudSight = 9  # Far.\nseed = 2\nconstants.joinDist = 7\n",
    "file": "constants = 'own.constants'  # Ours.\n",
}


@pytest.fixture(autouse=True)
def in_its_folder(tmp_path, monkeypatch, write):
    monkeypatch.chdir(tmp_path)
    write("own.constants", "feudSight = 9\njoinDist = 7\n")


def sheet_with(write, kind):
    return write("a.toml", f"# A test.\nformat = 1\n{TOPS[kind]}{FLOOR}")


def comments(path):
    return {line.rpartition("# ")[2] for line in path.read_text().splitlines() if "# " in line}


async def tune(app, pilot, *keys):
    """Set feudSight to 5, and then press the keys."""
    await pilot.press("f3")
    app.constants_pane.set_values({"feudSight": 5})
    app.constants_pane.go_to("feudSight")
    await pilot.press(*keys)


async def save_as(app, pilot, name):
    app.action_save_as()
    await pilot.pause()
    await pilot.press(*name, "enter")


@pytest.mark.parametrize("new_name", [None, "new.constants"])
@pytest.mark.parametrize("kind", TOPS)
async def test_tuned_constants_reach_the_sheet_that_was_played(opened, write, kind, new_name):
    path = sheet_with(write, kind)
    before = comments(path)
    async with opened(path) as (app, pilot):
        await tune(app, pilot)
        await (save_as(app, pilot, new_name) if new_name else pilot.press("ctrl+s"))
        assert app.workspace.files.unsaved == []
        assert load_recipe(path)[0].constants == app.workspace.dungeon.recipe.constants
    assert load_recipe(path)[0].constants.feudSight == 5
    assert comments(path) == before
    assert not new_name or tomllib.loads(path.read_text())["constants"] == new_name


async def test_saving_constants_keeps_the_moment_of_play(opened, write):
    path = write("a.toml", (shipped.DUNGEONS / "guard.toml").read_text())
    async with opened(path) as (app, pilot):
        app.workspace.dungeon.playback.timeline.seek(60)
        await tune(app, pilot, "ctrl+s")
        await save_as(app, pilot, "new.constants")
        while app.workspace.dungeon.is_building:
            await pilot.pause(0.02)
        assert app.workspace.dungeon.world.clock == 60
        assert app.workspace.dungeon.world.dungeon.sheet.constants.name == "new.constants"


async def test_a_comment_typed_in_a_sheets_constants_is_saved_in_the_sheet(opened, write):
    async with opened(path := sheet_with(write, "none")) as (app, pilot):
        await tune(app, pilot, *" # why", "ctrl+s", "ctrl+up", "ctrl+s")
    assert "[constants]\nfeudSight = 6.0\n# feudSight: why\n\n" in path.read_text()


async def test_a_bad_line_is_not_dropped_on_its_way_into_a_sheet(opened, write):
    async with opened(path := sheet_with(write, "none")) as (app, pilot):
        await tune(app, pilot, "x", "ctrl+q", "s")
        await until(pilot, "cannot")
        assert not app.quit_by_user
    assert "constants" not in path.read_text()


async def test_a_change_of_the_sheets_table_elsewhere_joins_what_is_tuned(opened, write):
    async with opened(path := sheet_with(write, "table")) as (app, pilot):
        await tune(app, pilot)
        path.write_text(path.read_text().replace("joinDist = 7", "joinDist = 21"))
        await until(pilot, "Reloaded")
        await pilot.press("ctrl+s")
    assert dict(load_recipe(path)[0].sheet.settings) == {"feudSight": 5, "joinDist": 21}


@pytest.mark.parametrize(("answer", "sight"), [("u", 5), ("l", 9)])
async def test_saving_constants_that_the_sheet_does_not_use_asks(opened, write, answer, sight):
    path = sheet_with(write, "file")
    async with opened(path, write("other.constants", "")) as (app, pilot):
        await tune(app, pilot, "ctrl+s")
        assert "a.toml does not use other.constants" in shown(app)
        await pilot.press(answer)
    assert load_recipe(path)[0].constants.feudSight == sight


@pytest.mark.parametrize("name", ["tour.toml", "guard.toml"])
async def test_a_tuned_example_is_saved_as_a_copy_that_uses_the_values(opened, tmp_path, name):
    before = (shipped.DUNGEONS / name).read_bytes()
    async with opened() as (app, pilot):
        app.workspace.replace_files(app.workspace.load([shipped.DUNGEONS / name]))
        for document in app.workspace.files.documents:  # As in an installed package.
            document.needs_new_path = True
        await tune(app, pilot, "ctrl+s")
        while len(app.screen_stack) > 1:
            await pilot.press("enter")
        assert app.workspace.files.unsaved == []
    assert load_recipe(tmp_path / name)[0].constants.feudSight == 5
    assert (shipped.DUNGEONS / name).read_bytes() == before


async def test_a_new_sheet_names_the_constants_that_it_was_played_under(opened, tmp_path):
    async with opened(tmp_path / "own.constants") as (app, pilot):
        await pilot.press("f4")
        await save_as(app, pilot, "b.toml")
    assert load_recipe(tmp_path / "b.toml")[0].constants.joinDist == 7


async def test_save_as_gives_the_book_its_new_path(opened, write):
    async with opened(old := write("nook.txt", samples.KHARNE)) as (app, pilot):
        await pilot.press("%")
        await save_as(app, pilot, "cell.txt")
        assert app.workspace.editor.vault.name == "cell"
        await pilot.press("ctrl+z")
        assert app.workspace.editor.ref.document.book.path.name == "cell.txt"
        assert [path.name for path in app.workspace.files.paths] == ["cell.txt"]
    assert old.read_text() == samples.KHARNE


async def test_save_as_keeps_a_copy_of_the_file_that_it_replaces(opened, write, tmp_path):
    write("other.txt", "theirs")
    async with opened(write("nook.txt", samples.KHARNE)) as (app, pilot):
        await save_as(app, pilot, "other.txt")
        await pilot.press("o")
        await until(pilot, "other.txt.~1~")
    assert (tmp_path / "other.txt.~1~").read_text() == "theirs"


async def test_an_export_keeps_a_copy_of_the_vault_file_that_it_replaces(opened, write, tmp_path):
    write("vault.txt", samples.KHARNE)
    async with opened(sheet_with(write, "none")) as (app, pilot):
        app.action_export()
        await pilot.pause()
        await pilot.press("1", *"vault.txt", "enter", "o")
        await until(pilot, "Wrote")
    assert (tmp_path / "vault.txt.~1~").read_text() == samples.KHARNE


async def test_a_save_after_undoing_a_reload_asks_and_keeps_the_other_version(opened, write):
    async with opened(path := write("nook.txt", samples.KHARNE)) as (app, pilot):
        path.write_text(theirs := samples.KHARNE.replace("3", "45")[:-1])
        await until(pilot, "Reloaded")
        await pilot.press("ctrl+z", "ctrl+s")
        assert path.read_text() == theirs
        assert "undone" in shown(app)
        await pilot.press("o")
    assert path.read_text() == samples.KHARNE
    assert path.with_name("nook.txt.~1~").read_text() == theirs


async def test_an_ordinary_save_leaves_no_copy(opened, write, tmp_path):
    async with opened(path := write("nook.txt", samples.KHARNE)) as (_, pilot):
        path.write_text(samples.KHARNE.replace("3", "4") + "#####\n")
        await until(pilot, "Reloaded")
        await pilot.press("ctrl+z", "ctrl+y", "%", "ctrl+s")
    assert path.read_text()[0] == "%"
    assert list(tmp_path.glob("*~")) == []


async def test_a_save_of_two_files_names_both(opened, write):
    async with opened(sheet_with(write, "file"), size=(200, 55)) as (app, pilot):
        notices = []
        app.workspace.events.subscribe(Notice, notices.append)
        app.workspace.dungeon.edit_sheet(lambda text: text.set_top({"name": "Keep"}))
        app.workspace.dungeon.set_values({"feudSight": 10})
        await pilot.press("ctrl+s")
        assert not app.workspace.files.unsaved
        assert "a.toml" in notices[-1].text
        assert "own.constants" in notices[-1].text
