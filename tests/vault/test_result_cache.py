"""A second check reuses the first's findings, and yet is never stale."""

import pytest

import delvewright as dw
from delvewright.core.disk_cache import cache_path
from delvewright.vault.dialects.crawl.lua import process, runner
from delvewright.vault.dialects.crawl.rolling import roller
from delvewright.vault.lint import linter
from delvewright.vault.rolling.roller import _search_cache
from tests.games import hut

ROOM = "NAME: nook\nTAGS: nook allow_dup\nMAP\n{}\nENDMAP\n"
PARENT = hut("SUBVAULT: A : nook", "xxxxxx", "@AAA.x", "xxxxxx")


@pytest.fixture
def maps(checkout, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = checkout / "dat" / "des" / "own"
    folder.mkdir(parents=True)
    return folder


def report(folder, **options):
    findings = dw.check(folder, rolls=10, **options)
    return list(findings), findings.unchecked


def fresh_report(folder, **options):
    for entry in cache_path("").iterdir():
        entry.unlink()
    return report(folder, **options)


def test_only_the_file_that_was_edited_is_checked_again(maps, monkeypatch):
    (maps / "a.des").write_text(hut("MONS: mos rat", "@1x.x"))
    (maps / "b.des").write_text(ROOM.format("..."))
    first = report(maps)
    assert any(finding.repair for finding in first[0])
    checked = []
    check_vault = linter.check_vault
    monkeypatch.setattr(
        linter,
        "check_vault",
        lambda vault, *more: checked.append(vault.name) or check_vault(vault, *more),
    )
    (maps / "b.des").write_text(ROOM.format(".w."))
    assert report(maps) == first
    assert checked == ["nook"]


HELPER = "{{{{\nfunction fill(e) e.mons('{}') end\n}}}}\n"
CHANGES = {
    "a subvault": (PARENT, ROOM.format("..."), ROOM.format(".....")),
    "a subvault's tags": (
        PARENT,
        ROOM.format("..."),
        ROOM.format("...").replace("S: nook", "S: x"),
    ),
    "a helper": (hut(": fill(_G)", "@1.x"), HELPER.format("moss rat"), HELPER.format("mos rat")),
    "a name that is taken": (
        hut(""),
        ROOM.format("."),
        ROOM.format(".").replace("E: nook", "E: hut"),
    ),
    "a colour that is added": (
        hut("COLOUR: x = dusk"),
        hut("").replace("hut", "shed"),
        hut(": colour.add_colour('dusk', nil)").replace("hut", "shed"),
    ),
}


@pytest.mark.parametrize(("own", "before", "after"), CHANGES.values(), ids=CHANGES)
def test_an_edit_of_another_file_shows_in_this_ones_findings(maps, own, before, after):
    def of_own_file(result):
        return [each for part in result for each in part if each.path.endswith("a.des")]

    (maps / "a.des").write_text(own)
    (maps / "b.des").write_text(before)
    first = report(maps)
    (maps / "b.des").write_text(after)
    second = report(maps)
    assert of_own_file(second) != of_own_file(first)
    assert second == fresh_report(maps)


def test_a_monster_that_the_game_gains_is_no_longer_wrong(maps, checkout):
    (maps / "a.des").write_text(hut("MONS: peat imp", "@1.x"))
    assert report(maps)[0]
    (checkout / "dat/mons/peat-imp.yaml").write_text('name: "peat imp"\n')
    assert report(maps)[0] == []


def test_other_settings_are_not_given_the_stored_findings(maps):
    (maps / "a.des").write_text(hut(": mons('mos rat')", "@1.x"))
    assert report(maps) != report(maps, run_lua=False) == fresh_report(maps, run_lua=False)


def test_a_damaged_cache_is_made_again(maps):
    (maps / "a.des").write_text(hut("MONS: mos rat", "@1.x"))
    first = report(maps)
    for entry in cache_path("").iterdir():
        entry.write_bytes(entry.read_bytes().replace(b"rat", b"cat")[:-3])
    assert report(maps) == first


def test_the_helpers_are_digested_once_for_all_the_files(maps):
    for number in range(4):
        (maps / f"{number}.des").write_text(HELPER.format(f"rat {number}"))
    roller._digest_in_order.cache_clear()
    report(maps)
    assert roller._digest_in_order.cache_info().misses == 1


def test_what_was_found_while_lua_could_not_start_is_not_stored(maps, monkeypatch):
    def fail(setup, request):
        raise process.Halted("unsupported", "its process could not start: no memory")

    (maps / "a.des").write_text(hut("SUBVAULT: A : well", "@A"))
    (maps / "b.des").write_text(hut(": mons('mos' .. ' rat')", "@1").replace("hut", "shed"))
    with monkeypatch.context() as broken:
        broken.setattr(runner, "ask", fail)
        assert report(maps)[1]
    for in_memory in (roller._run_once, roller._listing, _search_cache):  # As in a new process.
        in_memory.cache_clear()
    findings, unchecked = report(maps)
    assert [(each.vault, each.rule) for each in findings] == [("shed", "unknown-name")]
    assert unchecked == []
