"""The floor follows every file that it depends on."""

import pytest

from delvewright.vault import library
from delvewright.vault.library import open_found
from delvewright.workspace import events
from delvewright.workspace.workspace import Workspace
from tests.workspace.test_workspace import collect, crawl_file, stamped

FILES = {
    "a.toml": "format = 1\nconstants = 'own.constants'\nbestiary = 'beasts.toml'\n"
    "vaults = ['a.des', 'more']\n",
    "own.constants": "vaultsPerFloor = 8\n",
    "beasts.toml": "[[monster]]\nname = 'Ghoul'\nhealth = 12\n",
    "a.des": crawl_file("alpha"),
    "more/b.des": crawl_file("beta"),
}


@pytest.fixture
def workspace(write, tmp_path):
    for name, text in FILES.items():
        write(name, text)
    workspace = Workspace([tmp_path / "a.toml"])
    workspace.check_files()
    return workspace


def notices_of_polls(workspace, polls=4):
    seen = collect(workspace, events.Notice)
    for _ in range(polls):
        workspace.check_files()
    workspace.wait()
    return [notice.text for notice in seen]


def species(workspace):
    return [kind.name for kind in workspace.dungeon.world.dungeon.sheet.bestiary]


def test_the_floor_follows_the_bestiary_and_an_undo_brings_back_no_old_one(workspace, write):
    workspace.dungeon.edit_sheet(lambda text: text.set_top({"name": "Edited"}))
    write("beasts.toml", FILES["beasts.toml"].replace("Ghoul", "Skeleton"))
    assert notices_of_polls(workspace) == ["Reloaded beasts.toml, which another program changed."]
    assert species(workspace) == ["Skeleton"]
    workspace.files.sheet_document.undo()
    workspace.dungeon.edit_sheet(lambda text: text.set_top({"about": "Edited again"}))
    workspace.wait()
    assert workspace.dungeon.world.dungeon.sheet.name != "Edited"
    assert species(workspace) == ["Skeleton"]


@pytest.mark.parametrize("name", ["a.toml", "beasts.toml", "a.des"])
def test_a_broken_file_is_reported_once_and_is_a_trouble_until_mended(workspace, write, name):
    write(name, "<<<<<<< HEAD\n")
    assert len(notices_of_polls(workspace)) == 1
    assert name in workspace.troubles[0]
    write(name, FILES[name])
    notices_of_polls(workspace)
    assert workspace.troubles == []


@pytest.mark.parametrize("name", FILES)
def test_a_deletion_is_reported_once_and_a_save_writes_the_file_back(workspace, tmp_path, name):
    (path := tmp_path / name).unlink()
    report = f"{path.name} was deleted or renamed. ctrl+s writes it back."
    assert notices_of_polls(workspace) == [report]
    [document] = workspace.files.unsaved
    workspace.save(document, document.path)
    assert path.read_text() == FILES[name]
    assert notices_of_polls(workspace) == []
    assert workspace.troubles == []
    assert stamped(workspace) == ["alpha", "beta"]


def test_a_rename_is_reported_with_the_new_name(workspace, tmp_path):
    (tmp_path / "a.des").rename(tmp_path / "z.des")
    assert notices_of_polls(workspace) == ["a.des was renamed to z.des. ctrl+s writes it back."]


def test_a_file_that_comes_back_is_saved_again(workspace, tmp_path, write):
    (tmp_path / "a.des").unlink()
    notices_of_polls(workspace)
    assert len(workspace.files.unsaved) == 1
    write("a.des", crawl_file("gamma"))
    notices_of_polls(workspace)
    assert workspace.files.unsaved == []
    assert stamped(workspace) == ["beta", "gamma"]


def test_an_editors_rename_and_replace_is_no_deletion(workspace, tmp_path, write):
    (tmp_path / "own.constants").rename(tmp_path / "own.constants~")
    assert notices_of_polls(workspace, polls=1) == []
    write("own.constants", "joinDist = 4\n")
    assert notices_of_polls(workspace) == ["Reloaded own.constants, which another program changed."]


def test_a_sheet_can_be_edited_while_its_constants_file_is_gone(workspace, tmp_path):
    (tmp_path / "own.constants").unlink()
    workspace.dungeon.edit_sheet(lambda text: text.set_top({"name": "Edited"}))
    assert workspace.dungeon.recipe.sheet.name == "Edited"


def test_the_floor_and_the_list_follow_a_folder(workspace, write, tmp_path):
    write("more/below/c.des", "")
    notices_of_polls(workspace)
    write("more/below/c.des", crawl_file("gamma"))
    notices_of_polls(workspace)
    assert stamped(workspace) == ["alpha", "beta", "gamma"]
    assert "gamma" in [ref.vault.name for ref in workspace.search.matches]
    (tmp_path / "more/b.des").rename(tmp_path / "more/d.des")
    notices_of_polls(workspace)
    assert stamped(workspace) == ["alpha", "beta", "gamma"]


def test_a_lua_helper_that_is_added_to_an_open_folder_reaches_the_roll(write, tmp_path):
    write("a.des", crawl_file("alpha").replace("\nMAP", "\n: decor(_G)\nMAP"))
    workspace = Workspace([tmp_path])
    write("helper.des", "{{ function decor(e) e.subst('. = w') end }}\n")
    notices_of_polls(workspace)
    assert [cell[0] for cell in workspace.analyser.result.rolled.cells[1]] == list("+www+")


@pytest.mark.parametrize(("old", "new"), [("own.constants", "new.constants"), ("a.des", "new.des")])
def test_a_file_that_the_sheet_names_before_it_exists_is_waited_for(workspace, write, old, new):
    write("a.toml", FILES["a.toml"].replace(old, new))
    notices_of_polls(workspace)
    assert new in workspace.troubles[0]
    write(new, FILES[old])
    notices_of_polls(workspace)
    assert workspace.troubles == []
    assert stamped(workspace) == ["alpha", "beta"]


def test_a_file_added_to_a_folder_is_the_only_one_that_is_read(workspace, write, monkeypatch):
    def spy(path, *arguments):
        read.append(path.name)
        return open_found(path, *arguments)

    read = []
    monkeypatch.setattr(library, "open_found", spy)
    write("more/c.des", crawl_file("gamma"))
    assert notices_of_polls(workspace) == ["Opened c.des, which another program added."]
    assert read == ["c.des"]
