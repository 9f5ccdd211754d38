"""Reviewing changes: `diff`, and `check --since`."""

import pytest

import delvewright as dw
from tests.games import hut
from tests.repositories import commit, git, needs_git

pytestmark = needs_git
HELPER = "{{\nfunction fill(e) e.subst('? = .') end\n}}\n"


def named(name, header="", *rows):
    return hut(header, *rows).replace("hut", name) + "\n"


FLAWED = named("flawed", "", "@.Q")
SOUND = named("sound", ": fill(_G)", "@?.", "...")


@pytest.fixture
def des(write, tmp_path):
    path = write("des/a.des", FLAWED + SOUND)
    write("des/helpers.des", HELPER)
    commit(tmp_path)
    return path


def changes(*arguments):
    return {each.name: each.change for each in dw.diff(*arguments, rolls=20).vaults}


def new_findings(path):
    return [(each.vault, each.rule) for each in dw.check(path, since="HEAD", rolls=20)]


def test_diff_gives_the_squares_and_what_they_did(as_json, des):
    des.write_text(FLAWED + SOUND.replace("...\n", "..0\nxxx\nx.x\nxxx\n"))
    (vault,) = as_json("diff", "HEAD", des)["vaults"]
    assert (vault["name"], vault["change"], vault["squares"][:2]) == (
        "sound",
        "changed",
        [[2, 1], [0, 2]],
    )
    assert vault["totals"]["monsters"]["after"]["mean"] == 1


def test_diff_tells_added_from_removed_from_moved(des, write):
    des.write_text("# More lines.\n\n" + named("fresh", "", "@t"))
    write("des/untracked.des", SOUND)
    assert changes("HEAD", des.parent) == {"fresh": "added", "flawed": "removed"}


def test_diff_takes_one_commit_or_a_range(des, tmp_path):
    des.write_text(FLAWED + SOUND.replace("@?.", "@?t"))
    commit(tmp_path)
    des.write_text(SOUND.replace("@?.", "@?t"))
    commit(tmp_path)
    assert changes("HEAD~1^!", des) == {"sound": "changed"}
    assert changes("HEAD~2..HEAD", des) == {"sound": "changed", "flawed": "removed"}
    assert changes("HEAD", des) == {}


def test_an_old_finding_is_not_new_for_having_moved(des, tmp_path):
    des.write_text("# More lines.\n" + SOUND + FLAWED.replace("@.Q", "....\n@..Q"))
    assert new_findings(des) == []
    git(tmp_path, "mv", des, des.with_name("b.des"))
    assert new_findings(des.parent) == []


def test_a_second_fault_of_the_same_rule_is_new(cli, des):
    des.write_text(FLAWED.replace("@.Q", "@ZQ") + SOUND)
    status, out, err = cli("check", des, "--since", "HEAD", "--strict")
    assert (status, out.count("\n"), "'Z'" in out) == (1, 1, True)
    assert "1 vault in 1 file" in err


def test_a_changed_helper_affects_the_vaults_that_call_it(des):
    des.with_name("helpers.des").write_text(HELPER.replace("? = .", "? = Z"))
    assert new_findings(des.parent) == [("sound", "undefined-glyph")]
    (vault,) = dw.diff("HEAD", des.parent, rolls=5).vaults
    assert (vault.name, vault.helpers) == ("sound", ("fill",))


def test_a_changed_subvault_affects_its_parents(des, write, tmp_path):
    write("des/parent.des", named("parent", "SUBVAULT: A : part", "@A"))
    child = write("des/child.des", named("child", "TAGS: part", "."))
    commit(tmp_path)
    child.write_text(named("child", "TAGS: part", "..", ".."))
    assert ("parent", "never-placed") in new_findings(des.parent)


def test_only_the_changed_lines_of_a_constants_file_are_new(write, tmp_path):
    path = write("a.constants", "joinDist = far\n")
    commit(tmp_path)
    path.write_text("maxCrawlers = many\njoinDist = far\n")
    assert [each.line for each in dw.check(path, since="HEAD")] == [1]


@pytest.mark.parametrize("command", [("diff", "{}"), ("check", "--since={}")])
def test_no_repository_and_a_bad_revision_are_said_to_be(cli, write, tmp_path, command):
    path = write("a.des", SOUND)

    def error(revision):
        status, _, err = cli(command[0], command[1].format(revision), path)
        assert status == 2
        return err

    assert "is not in a git repository" in error("HEAD")
    commit(tmp_path)
    assert "no revision called 'nonesuch'" in error("nonesuch")


def test_a_revision_is_never_taken_for_one_of_gits_flags(des, tmp_path):
    with pytest.raises(dw.InputError, match="no revision"):
        dw.diff(f"--output={tmp_path}/written", des)
    assert not (tmp_path / "written").exists()


def test_other_line_ends_and_a_byte_order_mark_change_no_vault(des):
    des.write_bytes(des.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert changes("HEAD", des.parent) == {}
    assert new_findings(des.parent) == []
