"""The commands print what the public calls return."""

import json

import pytest

import delvewright as dw
from delvewright.core import shipped
from tests import samples

FEUD = shipped.DUNGEONS / "feud.toml"
ISLAND = samples.crawl("", "@....", ".www.", ".w.w.", ".www.")


def assert_has_fields(result, printed):
    """Assert that each field of a command's JSON is an attribute, or a key, of a result."""
    if isinstance(printed, dict):
        for name, value in printed.items():
            field = result[name] if isinstance(result, dict) else getattr(result, name)
            assert_has_fields(field, value)
    elif isinstance(printed, list):
        for item, value in zip(result, printed, strict=True):
            assert_has_fields(item, value)
    else:
        assert result == printed


def test_open_dungeon_builds_the_floor_that_generate_prints(as_json, write):
    file = write("a.constants", "minCorrWidth = 4\njumperLife = 0")
    vault = write("nook.txt", samples.KHARNE)
    dungeon = dw.open_dungeon(
        None, 7, {"minCorrWidth": 1}, constants_file=file, vaults=[vault], size=(50, 30)
    )
    flags = ("--seed", 7, "--set", "minCorrWidth=1", "--constants", file, "--vault", vault)
    [floor] = dungeon.floors
    assert list(floor.rows) == as_json("generate", *flags, "--size", "50x30")["rows"]


@pytest.mark.parametrize("sheet", [FEUD, shipped.DUNGEONS / "toll_gate.toml"], ids=["feud", "gate"])
def test_a_simulation_gives_what_simulate_prints(as_json, sheet):
    simulation = dw.Simulation(dw.open_dungeon(str(sheet), 7, {"feudSight": 9}), dice_seed=1)
    simulation.run(seconds=20)
    earlier = simulation.events
    simulation.run(seconds=10)
    flags = ("--seed", 7, "--set", "feudSight=9", "--dice-seed", 1, "--seconds", 30)
    printed = as_json("simulate", sheet, *flags)
    assert len(earlier) < len(simulation.events)
    assert_has_fields(simulation.events, printed["events"])
    assert_has_fields(simulation.routes, printed["routes"])
    assert_has_fields([simulation.frame], printed["frames"])
    assert_has_fields(simulation.monsters, printed["frames"][0]["monsters"])


def test_check_gives_what_the_command_prints(cli, write, tmp_path):
    write("a.des", ISLAND)
    write("b.txt", samples.NXD.replace("&", "&amp;"))
    write("c.constants", "joinDst = 4")
    findings = dw.check(str(tmp_path))
    assert {"closet", "bad-constant"} <= {finding.rule for finding in findings}
    assert any(finding.repair for finding in findings)
    assert_has_fields(findings, json.loads(cli("check", tmp_path, "--json")[1])["findings"])


def test_convert_writes_and_reports_what_the_command_does(as_json, write, tmp_path):
    source = write("a.des", samples.CRAWL)
    out = write("ours.txt", "earlier")
    result = dw.convert(source, out, "nxd")
    assert result.losses
    assert_has_fields(result, as_json("convert", source, tmp_path / "theirs.txt", "--to", "nxd"))
    assert out.read_text() == (tmp_path / "theirs.txt").read_text()
    assert result.files[0].backup.read_text() == "earlier"


@pytest.mark.parametrize(("sheet", "floor"), [(FEUD, 1), (None, 3)], ids=["sheet", "generated"])
@pytest.mark.parametrize("suffix", [".json", ".tmj"])
def test_export_writes_what_the_command_does(cli, tmp_path, sheet, floor, suffix):
    files = dw.export(dw.open_dungeon(sheet, seed=3), tmp_path / f"ours{suffix}", floor)
    theirs = tmp_path / f"theirs{suffix}"
    cli("generate", *filter(None, [sheet]), "--seed", 3, "--floor", floor, "-o", theirs)
    assert files[0].path.read_bytes() == theirs.read_bytes()
    assert {file.path for file in files} == set(tmp_path.iterdir()) - {theirs}


def test_sweep_gives_what_the_command_prints(as_json):
    shares = []
    vary = {"roomprob": [0, 100], "maxAge": [(9, 4)]}
    dungeon = dw.open_dungeon(size=(40, 30))
    groups = dw.sweep(dungeon, range(1, 4), vary=vary, floor=2, progress=shares.append)
    flags = ("--seeds", "1-3", "--vary", "roomProb=0,100", "--vary", "maxAge=[9,4]", "--floor", 2)
    assert_has_fields(groups, as_json("sweep", "--size", "40x30", *flags)["groups"])
    assert shares[-1] == 1


def test_balance_gives_what_the_command_prints(as_json):
    groups = dw.balance(dw.open_dungeon(FEUD), 2, seconds=60, vary={"reach": [1, 2]})
    printed = as_json("balance", FEUD, "--runs", 2, "--seconds", 60, "--vary", "reach=1,2")
    assert_has_fields(groups, printed["groups"])
