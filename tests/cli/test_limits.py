import os
import subprocess
import sys
from pathlib import Path

import pytest

import delvewright as dw
from delvewright.core import limits
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.vault.editing import with_rows
from tests import samples
from tests.cli.past_limits import CASES, GAME_CASES, hall, pack, sheet, snake
from tests.games import hut

LIMITS = {name: value for name, value in vars(limits).items() if isinstance(value, limits.Limit)}
NAMES = {limit: name for name, limit in LIMITS.items()}
SLOW_TO_REACH = (limits.EVENTS, limits.CROWDING, limits.FLOOD_WORK)


@pytest.mark.parametrize("case", CASES, ids=lambda case: NAMES[case.limit])
def test_past_a_limit_the_error_names_it(cli, write, monkeypatch, case):
    limit = case.limit
    words = case.command.split()
    if limit in SLOW_TO_REACH:
        limit = limit._replace(most=limit.most // 100)
        monkeypatch.setattr(limits, NAMES[case.limit], limit)
    if case.content:
        words[1] = write(words[1], case.content())
    status, out, err = cli(*words)
    assert status == (1 if words[0] == "check" else 2)
    assert f"over the limit of {limit.most:,} {limit.of}" in out + err


@pytest.mark.parametrize("command", ["simulate a.toml --seconds 1", "generate a.toml -o a.tmj"])
@pytest.mark.parametrize(
    "route", ["route = [[1, 13]]", "route = [[0, 0]]"], ids=["winding", "walled"]
)
def test_the_search_for_routes_is_counted_as_it_is_made(
    cli, write, tmp_path, monkeypatch, command, route
):
    monkeypatch.chdir(tmp_path)
    maze = f"[[floor]]\nmap = '''\n{snake(100)}'''"
    monkeypatch.setattr(limits, "ROUTE_SEARCH", limits.ROUTE_SEARCH._replace(most=10_000))
    write("a.toml", sheet(maze, pack(1, "role = 'patrol'", route)))
    assert cli(*command.split())[0] == 0
    write("a.toml", sheet(maze, *[pack(1, "role = 'patrol'", route)] * 30))
    status, _, err = cli(*command.split())
    assert status == 2
    assert "floor 1 is over the limit of 10,000 squares to search" in err


@pytest.mark.parametrize("case", GAME_CASES, ids=lambda case: NAMES[case.limit])
def test_a_game_that_is_past_a_limit_is_refused_by_name(cli, checkout, write, case):
    for name, content in case.files.items():
        with (checkout / name).open("w") as file:
            if isinstance(content, str):
                file.write(content)
            else:
                file.truncate(content * 2**20)
    status, _, err = cli("show", write("a.des", hut("MONS: moss rat")), "--game", checkout)
    assert status == 2
    assert f"{case.at_fault}: " in err
    assert f"over the limit of {case.limit.most:,} {case.limit.of}" in err


def test_a_folder_is_limited_as_a_whole(cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FOLDER_MEGABYTES", limits.FOLDER_MEGABYTES._replace(most=1))
    text = samples.CRAWL + f"# {'x' * 999}\n" * 600
    write("a.des", text)
    assert cli("list", tmp_path)[0] == 0
    write("b.des", text)
    assert "over the limit of 1 MB of vault files in one folder" in cli("list", tmp_path)[2]


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    for limit in LIMITS.values():
        assert f"| {limit.most:,} {limit.of} |" in page


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
@pytest.mark.parametrize(
    "text", ["\n" * 30_000_000, "a." * 100_000 + "a = 1"], ids=["lines", "key"]
)
def test_what_would_fill_the_memory_is_refused_under_a_cap(write, text):
    command = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "-", sys.executable, "-m"]
    command += ["delvewright", "generate", write("a.toml", sheet(text))]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 2
    assert "over the limit" in done.stderr


@pytest.mark.parametrize(
    ("parts", "floors"),
    [
        (["[[floor]]\nsize = [200, 200]"] * 20, 20),
        (["[[floor]]\nsize = [1000, 1000]"] * 2, 2),
        ([hall(200), *[pack(1000)] * 30], 1),
        ([f"a = {'[' * 32}{']' * 32}"], 1),
    ],
)
def test_up_to_a_limit_a_sheet_opens(parts, floors):
    assert len(parse_sheet(sheet(*parts)).floors) == floors


def test_a_vault_that_is_too_large_hides_no_other_and_is_saved_whole(cli, write):
    text = samples.crawl("", "x" * 501).replace("test", "wide") + samples.crawl("", "x" * 500)
    path = write("a.des", text)
    book = dw.open_vaults(path)
    assert [vault.width for vault in book.vaults] == [0, 500]
    assert book.to_bytes() == text.encode()
    with pytest.raises(dw.InputError, match=r"a\.des:1: .*500 squares on a side"):
        book.vaults[0].roll()
    with pytest.raises(dw.InputError, match="500 squares on a side"):
        with_rows(book.vaults[0], ["x"])
    losses = cli("convert", path, path.with_name("a.vault.toml"))[1]
    assert losses.startswith("wide: left out: is over the limit of 500 squares")
    status, _, err = cli("generate", "--vault", path)
    assert status == 0
    assert "500 squares on a side" in err


@pytest.mark.parametrize("value", ["-1", "nan", "inf", "many", "9" * 30])
@pytest.mark.parametrize(
    "command",
    [
        *("generate --floor", "generate --size", "sweep --jobs", "check a --rolls"),
        *("check a --jobs", "show a --depth", "simulate a --seconds", "simulate a --every"),
        *("balance a --runs", "balance a --seconds"),
    ],
)
def test_a_bad_flag_is_refused_by_name(cli, command, value):
    status, _, err = cli(*command.split(), value)
    assert status == 2
    assert command.split()[-1] in err


@pytest.mark.parametrize("command", ["generate --seed", "simulate a --dice-seed", "sweep --seeds"])
def test_a_seed_that_no_sheet_could_hold_is_refused(cli, command):
    status, _, err = cli(*command.split(), 2**64)
    assert status == 2
    assert command.split()[-1] in err
    assert str(2**64 - 1) in err


@pytest.mark.parametrize(
    "value", ["-400", "nan", "inf", "'x'", "{}", "0x" + "f" * 4000], ids=lambda v: v[:4]
)
@pytest.mark.parametrize(
    "where",
    [
        *(
            f"[[monster]]\nname = 'a'\n{key}"
            for key in ("level", "health", "pace", "notice", "size")
        ),
        *(f"[party]\n{key}" for key in ("floor", "at", "speed", "pace", "fights")),
        *("[[floor]]\nsize", "[[floor]]\ndepth", "[scene]\nt", "[constants]\nguardLeash"),
        "[[party.orders]]\nheal = true\nt",
    ],
)
def test_a_bad_value_in_a_sheet_is_refused_by_name_and_line(where, value):
    line = 2 + where.count("\n")
    key = where.split()[-1]
    with pytest.raises(dw.InputError, match=rf"^a\.toml:{line}: .*\b{key} must be"):
        parse_sheet(sheet(f"{where} = {value}"), Path("a.toml"))
