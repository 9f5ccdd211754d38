import pytest

from delvewright.workspace.workspace import Workspace
from tests import samples


def found(workspace, query):
    workspace.search.find(query)
    workspace.wait()
    return [ref.vault.name for ref in workspace.search.matches]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("BAT", ["plain_cell"]),
        ("mons:serp", ["Well"]),
        ("mons:orc", ["Pond"]),
        ("tag:wet", ["Well"]),
        ("tag:well", []),
        (">7x5", ["Round hoard"]),
        ("<5x3 hoard", ["Small hoard"]),
        ("size:7x1", ["[bold]brackets[/]"]),
    ],
)
def test_a_query_finds_its_vaults(write, query, names):
    workspace = Workspace([write(name, text) for name, text in samples.ALL.items()])
    assert found(workspace, query) == names


def test_findings_are_found_in_other_files_and_found_again_after_they_change(write):
    faulty = write("a.des", samples.crawl("", "._"))
    workspace = Workspace([write("b.txt", samples.ANGBAND), faulty])
    assert found(workspace, "has:findings") == ["test"]
    faulty.write_text(samples.crawl("", "@.."))
    workspace.check_files()
    assert found(workspace, "has:findings") == []


def test_a_file_that_cannot_be_read_is_not_taken_for_clean(write):
    gone = write("a.des", samples.crawl("", "._"))
    workspace = Workspace([write("b.txt", samples.ANGBAND), gone])
    gone.unlink()
    assert found(workspace, "has:findings") == []
    assert workspace.search.unchecked.startswith(f"1 vault not checked: {gone}")


def test_a_clean_verdict_does_not_outlive_another_programs_change(write):
    path = write("a.des", samples.crawl("", "@.."))
    workspace = Workspace([path, write("b.txt", samples.ANGBAND)])
    workspace.wait()
    workspace.edit_vault(workspace.editor.open, workspace.files.refs[1])
    path.write_text(samples.crawl("", "._"))
    workspace.check_files()
    assert found(workspace, "has:findings") == ["test"]
