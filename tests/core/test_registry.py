"""Plug-ins that go wrong, or that load at an awkward moment. Each test has its own process."""

import json

import pytest

from tests.plugins import PluginFolder

PRELUDE = """\
from delvewright.core.constants.table import CONSTANT_TABLE, Constant, Stage, register_constants
from delvewright.core.registry import Registry


def register(name):
    register_constants(Stage.WALLS, "test", Constant(name, 1, 0, 9, "", "Nothing."))


"""


@pytest.fixture
def plugins(tmp_path):
    return PluginFolder(tmp_path, cwd=tmp_path)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("import no_such_module", "ModuleNotFoundError: No module named 'no_such_module'"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("register('guard_leash')", "there is already a constant called 'guardLeash'"),
    ],
)
def test_a_plug_in_that_fails_is_named_and_left_out_whole(plugins, fault, cause):
    plugins.install("bad", f"{PRELUDE}register('early')\n{fault}")
    plugins.install("good", f"{PRELUDE}register('late')")
    finished = plugins.python(
        f"{PRELUDE}print('early' in CONSTANT_TABLE, 'late' in CONSTANT_TABLE)"
    )
    assert finished.stdout == "False True\n"
    assert (
        finished.stderr == f"delvewright: warning: the plug-in 'bad' (bad) is left out: {cause}\n"
    )


def test_a_command_works_on_without_a_plug_in_that_fails(plugins):
    plugins.install("bad", "this is not Python!")
    finished = plugins.command("generate", "--set", "joinDist=3", "--json")
    assert json.loads(finished.stdout)["rows"]
    [warning] = finished.stderr.splitlines()
    assert "the plug-in 'bad' (bad) is left out: SyntaxError" in warning


def test_a_built_in_name_wins_though_another_registry_is_read_first(plugins):
    plugins.install("bad", f"{PRELUDE}register('guardLeash')")
    program = (
        f"{PRELUDE}len(Registry('other', sort_key=id))\nprint(CONSTANT_TABLE['guardLeash'].topic)"
    )
    finished = plugins.python(program)
    assert finished.stdout == "guards\n"
    assert "already a constant called 'guardLeash'" in finished.stderr


def test_a_plug_in_outlives_another_that_imports_it_and_then_fails(plugins):
    plugins.install("bad", "import good\n1 / 0")
    plugins.install("good", f"{PRELUDE}register('kept')")
    assert plugins.python(f"{PRELUDE}print('kept' in CONSTANT_TABLE)").stdout == "True\n"


def test_damaged_entry_points_leave_the_built_in_things_working(plugins):
    plugins.install("bad", "")
    (plugins.path / "bad-1.0.dist-info/entry_points.txt").write_text("[group]\nno equals sign\n")
    finished = plugins.python(f"{PRELUDE}print('joinDist' in CONSTANT_TABLE)")
    assert finished.stdout == "True\n"
    assert "the entry points cannot be read" in finished.stderr


@pytest.mark.parametrize("first", ["", "import curious"])
def test_a_plug_in_may_read_a_registry_while_it_is_imported(plugins, first):
    plugins.install("curious", f"{PRELUDE}register(CONSTANT_TABLE['joinDist'].name + 'Again')")
    plugins.install("later", f"{PRELUDE}register('later')")
    finished = plugins.python(
        f"{PRELUDE}{first}\nprint('joinDistAgain' in CONSTANT_TABLE, 'later' in CONSTANT_TABLE)"
    )
    assert finished.stdout == "True True\n"
    assert finished.stderr == ""


def test_a_second_thread_waits_for_the_plug_ins_that_the_first_is_importing(plugins):
    slow = """
import __main__

len(CONSTANT_TABLE)
__main__.second.start()
__main__.second.join(0.5)  # It ends in that time only if it does not wait.
register("slow")
"""
    program = """
import threading

second = threading.Thread(target=lambda: print("slow" in CONSTANT_TABLE))
len(CONSTANT_TABLE)
second.join()
"""
    plugins.install("slow", PRELUDE + slow)
    finished = plugins.python(PRELUDE + program)
    assert finished.stdout == "True\n"
    assert finished.stderr == ""


def test_threads_that_read_first_at_once_all_see_everything(plugins):
    program = """
import sys
from concurrent.futures import ThreadPoolExecutor

sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(4) as pool:
    views = list(pool.map(list, [CONSTANT_TABLE] * 4))
print(views == [list(CONSTANT_TABLE)] * 4, "extra" in CONSTANT_TABLE)
"""
    plugins.install("extra", f"{PRELUDE}register('extra')")
    assert plugins.python(PRELUDE + program).stdout == "True True\n"


def test_adding_a_name_that_cannot_clash_imports_no_built_in_package(plugins):
    program = """
import sys

Registry("thing", "delvewright.sim.roles", sort_key=str, names_can_clash=False).add("mine", 1)
print("delvewright.sim.roles" in sys.modules)
"""
    assert plugins.python(PRELUDE + program).stdout == "False\n"
