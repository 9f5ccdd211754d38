"""The Lua in a stranger's file can do no harm."""

import os
import signal
import subprocess
import sys

import pytest

from delvewright.vault.dialects.crawl.lua import process, runner
from delvewright.vault.dialects.crawl.places import RECENT
from delvewright.vault.dialects.crawl.rolling import roller
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roller import roll_vault
from tests.processes import command_of, descendants, needs_proc, wait_until
from tests.samples import crawl

RUNAWAY_PATTERN = "string.find(('a'):rep(50), ('a*'):rep(25) .. 'b')"


def roll_of(code, before=""):
    text = before + crawl(f"SUBST: a = x\n{{{{ {code} }}}}", "ab")
    return read_book(text.encode()).vaults[0].roll()


def is_reachable(expression):
    roll = roll_of(f"if {expression} then subst('b = w') end")
    assert roll.exact, roll.skipped
    return roll.rows == ("xw",)


@pytest.mark.parametrize(
    "name",
    "io os package require dofile loadfile load loadstring debug python coroutine collectgarbage"  # noqa: SIM905
    " string.dump ('').dump getmetatable('') getmetatable(nil) math.randomseed".split(),
)
def test_nothing_that_reaches_outside_is_there(name):
    assert not is_reachable(name)


def test_all_that_a_map_can_reach_is_plain_lua():
    # An object of Python's would be userdata, and Lua's own globals hold `load`.
    search = """(function()
        local met, count = {}, 0
        local function search(value)
          if type(value) == 'userdata' or type(value) == 'thread' then return true end
          if type(value) ~= 'table' or met[value] then return false end
          met[value], count = true, count + 1
          for key, inner in pairs(value) do
            if key == SOUGHT or search(key) or search(inner) then return true end
          end
          return search(getmetatable(value))
        end
        return search(_ENV) or search({ _directive, select(2, pcall(error)) })
      end)()"""
    assert is_reachable(search.replace("SOUGHT", "'coinflip'"))
    assert not is_reachable(search.replace("SOUGHT", "'load'"))


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("io.open('FILE', 'w'):write('x')", "io.open"),
        ("os.execute('touch FILE')", "os.execute"),
        ("io.popen('touch FILE')", "io.popen"),
        ("require('io').open('FILE', 'w')", "require"),
        ("package.loadlib('libc.so.6', 'puts')", "package.loadlib"),
        ('python.eval(\'open("FILE", "w")\')', "python.eval"),
        ('load(\'io.open("FILE", "w")\')()', "load"),
        ("load(string.dump(function() end))", "load"),
    ],
)
def test_an_attempt_does_nothing_and_is_named(code, name, tmp_path):
    roll = roll_of(code.replace("FILE", str(tmp_path / "made")))
    assert name in roll.unknown
    assert list(tmp_path.iterdir()) == []


def test_the_games_require_reads_no_file(write):
    path = write("library.lua", "function from_disk() end")
    assert roll_of(f"crawl_require('{path}') from_disk()").unknown == ("from_disk",)


def test_a_chunk_that_looks_like_bytecode_is_read_as_text():
    assert "syntax error" in roll_of("", before="{{\x1bLuaT}}\n").skipped[0]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("while true do end", "instructions"),
        ("while true do pcall(function() while true do end end) end", "instructions"),
        ("xpcall(error, function() while true do end end)", "instructions"),
        ("local _ <close> = setmetatable({}, { __close = function() ::a:: goto a end })", "instr"),
        ("local s = 'x' while true do s = s .. s end", "memory"),
        ("pcall(string.rep, 'x', 1 << 30)", "memory"),
        ("local t = {} for n = 1, 1e6 do t[n] = ('x'):rep(1e4) .. n end", "memory"),
        (RUNAWAY_PATTERN, "time"),
        ("table.move({}, 1, 1 << 60, 1)", "time"),
        ("for n = 1, 1e5 do subst('b = w') end", "directives"),
        ("subst('b = ' .. ('w'):rep(1e6))", "directives"),
        ("for n = 1, 9 do nsubst('b = ' .. ('w/'):rep(999)) end", "directives"),
        ("for n = 1, 99 do subst('b = w') local _ = mapgrd[0][0] end", "looks"),
        ("local function deeper() deeper() end deeper()", "memory"),
        ("extend_map{ width = 1e6, height = 1e6 }", "larger than a level"),
        ("setmetatable({}, { __gc = function() while true do end end })", "withheld"),
        ("error(setmetatable({}, { __tostring = function() while true do end end }))", "error"),
    ],
)
def test_a_runaway_is_inexact_with_the_reason_and_harms_no_later_roll(code, reason):
    roll = roll_of(code)
    assert roll.rows == ("xb",)
    assert len(roll.skipped) == 1
    assert reason in roll.skipped[0]
    assert is_reachable(f"#'{reason}' > 0")


@pytest.fixture
def short_time_cap(monkeypatch):
    """These tests wait for the cap several times. The test above waits for the real one."""
    monkeypatch.setitem(process.CAPS, "seconds", 0.2)
    setup = process.LuaSetup.of("5.4", RECENT, {}, {}, {}, ())
    for module in (roller, runner):
        monkeypatch.setattr(module, "NO_GAME", setup)


def test_a_prelude_that_hangs_is_found_for_each_map(short_time_cap):
    text = f"{{{{ {RUNAWAY_PATTERN} }}}}\n" + "".join(
        f"NAME: m{n}\n: tags('t')\n" for n in range(40)
    )
    findings = check_book(read_book(text.encode()))
    assert [(finding.rule, "time" in finding.message) for finding in findings] == [
        ("lua", True)
    ] * 40


def test_a_hang_in_some_rolls_is_found_with_its_seed(short_time_cap):
    book = read_book(crawl(f": if crawl.one_chance_in(9) then {RUNAWAY_PATTERN} end", ".").encode())
    (found,) = check_book(book)
    assert found.seed > 1
    assert [book.vaults[0].roll(seed).exact for seed in (1, found.seed)] == [True, False]


def test_a_roll_gives_up_on_subvaults_that_keep_running_away():
    cells = "".join(f"NAME: c{n}\nTAGS: cell\n: while true do end\n" for n in range(200))
    book = read_book((crawl("SUBVAULT: A : cell", "A") + cells).encode())
    assert "passed their caps" in book.vaults[0].roll(1, book).skipped[-1]


def test_a_context_turns_lua_off_for_itself_alone():
    off = RollContext(run_lua=False)
    vault = read_book(crawl("SUBST: a = x\n: subst('b = w')", "ab").encode()).vaults[0]
    roll = roll_vault(vault, 1, off)
    assert roll.rows == ("xb",)
    assert roll.skipped[0] == "Lua is turned off"
    assert check_book(read_book(crawl(": if", ".").encode()), context=off) == []
    assert vault.roll().rows == ("xw",)


@pytest.mark.parametrize(("value", "row"), [("1", "xb"), ("0", "xw"), ("", "xw")])
def test_the_environment_sets_whether_lua_runs_by_default(monkeypatch, value, row):
    monkeypatch.setenv("DELVEWRIGHT_NO_LUA", value)
    assert roll_of("subst('b = w')").rows == (row,)


PROGRAM = """
import sys, delvewright as dw
from delvewright.vault.lint.linter import check_book
book = dw.open_vaults(sys.argv[1])
book.vaults[0].roll(1, book)
if sys.argv[2] == "check":
    check_book(book)
print("lupa" in sys.modules, flush=True)
input()
"""


@needs_proc
@pytest.mark.parametrize(
    ("header", "work", "off", "workers"),
    [
        ("SUBST: a = x", "check", "", 0),
        ('MARKER: a = lua:transp_loc("t")', "check", "", 0),
        (": subst('a = x')", "check", "1", 0),
        (": subst('a = x')", "roll", "", 1),
    ],
)
@pytest.mark.parametrize("is_killed", [False, True])
def test_lupa_loads_only_for_a_map_that_needs_it_and_goes_with_the_program(
    write, header, work, off, workers, is_killed
):
    command = [sys.executable, "-c", PROGRAM, write("a.des", crawl(header, "a")), work]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, env=os.environ | {"DELVEWRIGHT_NO_LUA": off}, **pipes
    ) as program:
        assert program.stdout.readline() == "False\n"
        children = descendants(program.pid)
        if is_killed:
            program.kill()
        else:
            program.communicate("\n")
    assert len(children) == workers
    wait_until(lambda: not any(map(command_of, children)))


@needs_proc
def test_a_check_that_is_killed_leaves_no_process(write):
    maps = "".join(f"NAME: m{n}\n: {RUNAWAY_PATTERN}\n" for n in range(60))
    files = [write(f"{n}.des", maps + "# Enough to be worth a pool.\n" * 4000) for n in range(2)]
    command = [sys.executable, "-m", "delvewright", "check", "--jobs", "2", *files]
    with subprocess.Popen(command) as program:

        def once_in_lua():
            children = descendants(program.pid)
            return sum(b"worker.py" in command_of(pid) for pid in children) == 2 and children

        try:
            children = wait_until(once_in_lua)
        finally:
            program.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(map(command_of, children)))
