"""A project's vaults are checked against its own bestiary, however they are reached."""

import pytest

import delvewright as dw
from delvewright.analysis.vault_analysis import analyse
from delvewright.dungeon.bestiary import Bestiary, Species
from delvewright.vault.rolling.context import RollContext

VAULT = """\
format = 1
[[vault]]
name = "Den"
map = '''
#####
+...#
#####
'''
[[vault.pack]]
members = ["{}"]
at = [2, 1]
"""
SHEET = 'format = 1\nbestiary = "beasts.toml"\nvaults = ["{}"]\n[[floor]]\nmap = "#<.#"\n'
PLACES = {
    "beside": ("game.toml", "den.vault.toml", "den.vault.toml"),
    "in a named folder": ("game.toml", "rooms/den.vault.toml", "rooms"),
    "deep in a project": ("dungeon.toml", "a/b/c/den.vault.toml", "a/b/c/den.vault.toml"),
}


@pytest.fixture
def project(tmp_path):
    def project(member, sheet="dungeon.toml", vault="den.vault.toml", named=None):
        (tmp_path / vault).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / vault).write_text(VAULT.format(member))
        (tmp_path / sheet).write_text(SHEET.format(named or vault))
        (tmp_path / "beasts.toml").write_text('[[monster]]\nname = "Wight"\n')
        return {"folder": tmp_path, "sheet": tmp_path / sheet, "vault": tmp_path / vault}

    return project


@pytest.mark.parametrize("given", ["folder", "sheet", "vault"])
@pytest.mark.parametrize("place", PLACES)
def test_a_vault_may_hold_its_projects_monsters(project, place, given):
    assert dw.check(project("Wight", *PLACES[place])[given]) == []


@pytest.mark.parametrize("given", ["folder", "sheet", "vault"])
@pytest.mark.parametrize("member", ["Wigt", "Serpent"])
def test_a_monster_that_the_project_lacks_is_found_once(project, member, given):
    paths = project(member)
    [finding] = dw.check(paths[given])
    assert (finding.path, finding.line, finding.rule) == (str(paths["vault"]), 10, "pack")
    assert f"no monster is called {member!r}" in finding.message


def test_a_vault_file_that_the_project_does_not_name_yet_has_its_monsters(project, write):
    project("Wight")
    assert dw.check(write("draft.vault.toml", VAULT.format("Wight"))) == []


def test_a_sheet_that_names_other_vaults_lends_no_monsters(project, write):
    project("Wight", "game.toml")
    assert dw.check(write("other.vault.toml", VAULT.format("Serpent"))) == []


def test_a_sheet_in_another_folder_counts_when_both_are_checked(project, tmp_path):
    project("Wight", "game.toml", "rooms/den.vault.toml", "../rooms/den.vault.toml")
    (tmp_path / "sheets").mkdir()
    for name in ("game.toml", "beasts.toml"):
        (tmp_path / name).rename(tmp_path / "sheets" / name)
    assert dw.check(tmp_path) == []


def test_a_broken_sheet_leaves_the_packs_unchecked_and_says_so(project, write):
    paths = project("Wight", "game.toml")
    write("beasts.toml", '[[monster]]\nname = "Wight"\nhealth = "lots"\n')
    [finding] = dw.check(paths["vault"])
    assert "packs are not checked" in finding.message
    assert "beasts.toml:3" in finding.message


def test_the_vault_pane_checks_against_the_bestiary_as_it_is_being_edited(project):
    book = dw.open_vaults(project("Wight")["vault"])
    given = book, book.vaults[0], 1, RollContext()
    from_disk = analyse(*given)
    assert from_disk.findings == []
    [placed] = analyse(*given, from_disk, Bestiary([Species("Wraith")])).findings
    assert "no monster is called 'Wight'" in placed.finding.message
