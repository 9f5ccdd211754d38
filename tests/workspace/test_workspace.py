"""The app's central loops, with no screen."""

import subprocess
import sys
import threading

import pytest

from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.sim import records
from delvewright.sim.step import run_to
from delvewright.workspace import events, rebuild
from delvewright.workspace.recovery import RecoveryFile
from delvewright.workspace.workspace import Workspace

GUARD = shipped.DUNGEONS / "guard.toml"
SHEET = "format = 1\nvaults = ['a.des']\n"


def crawl_file(*names, prelude=""):
    maps = (f"NAME: {name}\nMAP\nxxxxx\n+...+\nxxxxx\nENDMAP\n\n" for name in names)
    return prelude + "".join(maps)


def stamped(workspace):
    workspace.wait()
    return sorted(vault.name for vault in workspace.dungeon.level.floor.vaults)


def collect(workspace, *kinds):
    seen = []
    for kind in kinds:
        workspace.events.subscribe(kind, seen.append)
    return seen


def test_editing_a_constant_rebuilds_and_replays_the_moment():
    workspace = Workspace([GUARD])
    seen = collect(workspace, events.BuildStarted, events.BuildFinished)
    workspace.dungeon.playback.timeline.seek(600)
    workspace.dungeon.selected = "1.1"
    before = records.frame(workspace.dungeon.world)

    workspace.files.constants_document.set_values({"guardLeash": 6})
    workspace.wait()

    straight = load_recipe(GUARD, settings=["guardLeash=6"])[0].create_world()
    run_to(straight, 600)
    assert records.frame(workspace.dungeon.world) == records.frame(straight) != before
    assert workspace.dungeon.selected == "1.1"
    assert workspace.dungeon.build.summary == "Played again to 0:10.0"
    assert [type(event) for event in seen] == [events.BuildStarted, events.BuildFinished]


def test_that_loop_imports_no_screen():
    program = f"""
import runpy, sys
runpy.run_path({__file__!r})["test_editing_a_constant_rebuilds_and_replays_the_moment"]()
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "delvewright.workspace.rebuild" in modules
    assert not {"textual", "rich"} & set(modules)


def test_vaults_alone_open_without_the_code_of_layouts_or_of_play():
    program = f"""
import sys
from pathlib import Path
from delvewright.ui.app import WorkbenchApp
from delvewright.workspace.workspace import Workspace
WorkbenchApp(Workspace([Path({str(shipped.VAULTS / "toll_house.txt")!r})]))
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "delvewright.ui.panes.vault.canvas" in modules
    assert not {"delvewright.dungeon.build", "delvewright.sim.state.world"} & set(modules)


def test_vaults_open_though_their_floor_cannot_be_built(write, monkeypatch):
    def refuse(*_):
        raise InputError("no room")

    monkeypatch.setattr("delvewright.dungeon.build.lay_out", refuse)
    monkeypatch.setattr(rebuild, "_OPENING_DELAY", 0)
    workspace = Workspace([write("a.des", crawl_file("alpha"))])
    workspace.dungeon.wait()
    assert workspace.troubles == ["The floor cannot be built: no room"]
    with pytest.raises(InputError, match="no room"):
        Workspace([shipped.DEFAULT_CONSTANTS])


def test_the_floor_in_view_is_announced_before_its_monsters_are_set_out():
    workspace = Workspace([shipped.DEFAULT_CONSTANTS])
    before = workspace.dungeon.built_floor
    seen = collect(workspace, events.FloorBuilt, events.BuildFinished)
    workspace.files.constants_document.set_values({"minCorrWidth": 4})
    workspace.wait()
    early, _ = seen
    assert early.built is workspace.dungeon.built_floor
    assert early.previous is before


def test_a_constant_of_the_walls_starts_play_afresh():
    workspace = Workspace([shipped.DEFAULT_CONSTANTS])
    workspace.dungeon.playback.timeline.seek(60)
    workspace.files.constants_document.set_values({"minCorrWidth": 4})
    workspace.wait()
    assert workspace.dungeon.world.clock == 0
    assert workspace.dungeon.build.summary.endswith("squares changed")


def test_no_edit_is_built_on_the_thread_that_made_it(write, monkeypatch):
    write("a.des", crawl_file("alpha"))
    workspace = Workspace([write("a.toml", SHEET)])
    threads = []
    build = rebuild.prepare_floors

    def spy(*arguments):
        threads.append(threading.current_thread())
        return build(*arguments)

    monkeypatch.setattr(rebuild, "prepare_floors", spy)
    for edit in (
        lambda: workspace.dungeon.set_seed(2),
        lambda: workspace.editor.apply("c"),
        lambda: workspace.dungeon.pack_editor.place(
            "Serpent", workspace.dungeon.level.floor.rooms[0].middle
        ),
        lambda: workspace.dungeon.pack_editor.freeze(),
        workspace.dungeon.undo_sheet,
    ):
        edit()
        workspace.wait()
    assert len(threads) == 5
    assert threading.current_thread() not in threads


def test_a_failed_build_keeps_the_last_good_floor_and_says_why(write):
    path = write("a.toml", "format = 1\n[[floor]]\nmap = '#...#'\n")
    workspace = Workspace([path])
    good = workspace.dungeon.build
    seen = collect(workspace, events.Notice)
    path.write_text(path.read_text() + "[[floor.pack]]\nmembers = ['Serpent']\nat = [0, 0]\n")
    workspace.check_files()
    workspace.wait()
    assert workspace.dungeon.build is good
    assert "not open floor" in seen[-1].text


def test_the_editor_stays_on_its_vault_when_another_program_adds_one_above(write):
    path = write("a.des", crawl_file("alpha", "beta"))
    workspace = Workspace([path])
    workspace.editor.open(workspace.files.refs[1], (2, 1))
    path.write_text(crawl_file("new", "alpha", "beta"))
    workspace.check_files()
    workspace.editor.apply("w")
    painted = [ref.vault.name for ref in workspace.files.refs if ref.is_dirty]
    assert painted == ["beta"]
    assert workspace.editor.vault.rows[1] == "+.w.+"


def test_the_user_is_warned_when_another_program_removes_the_vault_in_the_editor(write):
    path = write("a.des", crawl_file("alpha", "beta"))
    workspace = Workspace([path])
    seen = collect(workspace, events.Notice)
    path.write_text(crawl_file("beta"))
    workspace.check_files()
    assert workspace.editor.vault.name == "beta"
    assert seen[-1].text.endswith("It no longer holds alpha.")


def test_the_floor_draws_from_the_vaults_that_the_file_holds_now(write):
    path = write("a.des", crawl_file("alpha", "beta"))
    workspace = Workspace([write("a.toml", SHEET)])
    document = workspace.editor.ref.document
    document.delete(document.refs[0])
    assert stamped(workspace) == ["beta"]
    document.undo()
    path.write_text(crawl_file("alpha", "beta", "gamma"))
    workspace.check_files()
    assert stamped(workspace) == ["alpha", "beta", "gamma"]


def test_a_tried_vault_stays_the_one_that_was_tried(write):
    workspace = Workspace([write("a.des", crawl_file("alpha", "beta", "gamma"))])
    alpha, beta, _ = workspace.files.refs
    workspace.editor.open(beta)
    workspace.try_vault(then=lambda: None)
    alpha.document.delete(alpha)
    assert stamped(workspace) == ["beta"]
    beta.document.delete(beta)
    assert stamped(workspace) == []
    beta.document.undo()
    assert stamped(workspace) == ["beta"]


@pytest.mark.parametrize(("run_lua", "pools"), [(True, 3), (False, 0)])
def test_the_floor_follows_a_lua_helper_that_another_program_changes(write, run_lua, pools):
    def file_with(glyph):
        prelude = f"{{{{ function decor(e) e.subst('. = {glyph}') end }}}}\n"
        return crawl_file("alpha", prelude=prelude).replace("\nMAP", "\n: decor(_G)\nMAP")

    path = write("a.des", file_with("."))
    workspace = Workspace([write("a.toml", SHEET)], run_lua=run_lua)
    assert "~" not in "".join(workspace.dungeon.level.floor.rows)
    path.write_text(file_with("w"))
    workspace.check_files()
    workspace.wait()
    assert "".join(workspace.dungeon.level.floor.rows).count("~") == pools


def test_the_analysis_follows_a_helper_in_another_open_file(write):
    helper = write("helper.des", "{{ function decor(e) e.subst('. = w') end }}\n")
    vaults = write("a.des", crawl_file("alpha").replace("\nMAP", "\n: decor(_G)\nMAP"))
    workspace = Workspace([vaults, helper])
    helper.write_text(helper.read_text().replace("= w", "= l "))
    workspace.wait()
    workspace.check_files()
    workspace.wait()
    assert [cell[0] for cell in workspace.analyser.result.rolled.cells[1]] == list("+lll+")


def test_no_undo_empties_a_file_to_which_another_program_gave_its_first_vault(write):
    helper = write("helper.des", "# Nothing yet.\n")
    workspace = Workspace([write("a.des", crawl_file("alpha")), helper])
    helper.write_text(crawl_file("beta"))
    workspace.check_files()
    workspace.editor.open(workspace.files.refs[1])
    workspace.edit_vault(workspace.editor.undo)
    assert workspace.editor.vault.name == "beta"


def test_a_recovered_sheet_that_cannot_be_read_leaves_the_open_one_in_use(tmp_path):
    workspace = Workspace([GUARD])
    before = workspace.files.sheet_document
    work = RecoveryFile(tmp_path / "a.json", tmp_path / "a.toml", "sheet", b"[", "", False)
    with pytest.raises(InputError):
        workspace.recover(work)
    assert workspace.files.sheet_document is before
    assert before in workspace.files.documents


def test_a_large_dungeon_opens_before_it_is_built_and_is_not_exported_till_then(write):
    sheet = write(
        "a.toml", "format = 1\n[party]\nfloor = 2\n[[floor]]\n[[floor]]\nsize = [200, 200]"
    )
    workspace = Workspace([sheet])
    with pytest.raises(InputError, match="not built yet"):
        workspace.dungeon.require_built()
    workspace.wait()
    workspace.dungeon.require_built()
    assert workspace.dungeon.level is workspace.dungeon.world.party.level
    assert workspace.dungeon.level.floor.width == 200
