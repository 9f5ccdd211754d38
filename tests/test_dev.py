"""The script behind `./dev`, and its two launchers."""

import re
import subprocess
import sys

import pytest

from tools import dev

LAUNCHER = dev.ROOT / ("dev.cmd" if sys.platform == "win32" else "dev")
PROJECT = """
[project]
dependencies = ["numpy>=1.26,<3", "rich[jupyter] <16, >= 14.2"]
optional-dependencies = { dev = ["pexpect>=4.9; os_name == 'posix'", "numpy>=1.26"] }
"""


def test_this_systems_launcher_lists_every_command(tmp_path):
    usage = subprocess.check_output([LAUNCHER], cwd=tmp_path, text=True)
    assert re.findall(r"^  (\w+)", usage, re.MULTILINE) == list(dev.COMMANDS)


def test_the_launcher_passes_on_the_status():
    assert subprocess.run([LAUNCHER, "no such"], capture_output=True).returncode == 2


def test_each_launcher_has_the_line_ends_that_its_shell_needs():
    assert b"\r" not in (dev.ROOT / "dev").read_bytes()
    assert not re.search(rb"(?<!\r)\n", (dev.ROOT / "dev.cmd").read_bytes())


def test_the_lowest_versions_are_the_declared_lower_bounds():
    assert dev.lowest_versions(PROJECT) == ["numpy==1.26", "pexpect==4.9", "rich==14.2"]


def test_a_requirement_with_no_lower_bound_is_refused():
    with pytest.raises(SystemExit, match="no lower bound in 'numpy<3'"):
        dev.lowest_versions(PROJECT.replace("numpy>=1.26,<3", "numpy<3"))


def test_the_quick_tests_exist():
    paths = [dev.ROOT / name.partition("::")[0] for name in dev.QUICK_TESTS]
    assert [path for path in paths if not path.exists()] == []
