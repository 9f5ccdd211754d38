"""What Windows does differently. On other systems, each test stands in for the difference."""

import errno
import ntpath
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from textual.app import App

from delvewright import cli as command_line
from delvewright.analysis.runners import processes
from delvewright.cli import starting
from delvewright.ui.widgets import dialogs
from tests import samples
from tests.screens import APP

VAULT = samples.crawl("DEPTH: D", "x@x", "x.x", "xxx")


@pytest.fixture
def folder(write, tmp_path, monkeypatch):
    for name in ("b.des", "a.des", "old [2]/c.des", "old [2]/deep/d.des"):
        write(name, VAULT)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("pattern", "files"),
    [("*.des", 2), ("?.des", 2), ("old [2]/*.des", 1), ("**/*.des", 4), ("~/*.des", 2)],
)
def test_a_wildcard_that_no_shell_expanded_is_expanded(folder, cli, monkeypatch, pattern, files):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    _, out, err = cli("check", pattern)
    assert f"in {files} file" in out + err


def test_a_wildcard_that_matches_nothing_is_named(folder, cli):
    status, _, err = cli("list", "*.txt")
    assert status == 2
    assert err.startswith("*.txt: ")


def test_the_app_opens_what_a_bare_wildcard_matches(folder, cli, monkeypatch):
    opened = []
    monkeypatch.setattr(starting, "start_app", opened.extend)
    cli("*.des")
    assert list(map(str, opened)) == ["a.des", "b.des"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_file_named_like_a_wildcard_is_only_itself(folder, cli, write):
    write("*.des", VAULT)
    _, out, err = cli("check", "*.des")
    assert "in 1 file" in out + err


def test_windows_gets_no_more_workers_than_its_pool_takes(monkeypatch):
    sizes = []
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))
        monkeypatch.setattr(processes, "_work", abs, raising=False)
        monkeypatch.setattr(processes, "_pool", lambda n, _: sizes.append(n) or nullcontext(pool))
        runner = processes.ProcessRunner(64, workers_only=True)
        assert runner.map(abs, range(100), lambda _: None) == list(range(100))
    assert sizes == [61]


def test_piped_output_is_utf8_whatever_the_code_page(write):
    path = write("a.des", VAULT.replace("NAME: ", "NAME: 龍≈"))
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "龍≈" in subprocess.check_output([*APP, "list", path], env=western).decode("utf-8")


def test_windows_own_error_for_a_closed_pipe_ends_a_command_in_silence(cli, monkeypatch):
    def write_to_a_closed_pipe(_):
        raise OSError(errno.EINVAL, "Invalid argument")

    windows = SimpleNamespace(platform="win32", stdout=sys.stdout, exit=sys.exit)
    monkeypatch.setattr(command_line, "sys", windows)
    monkeypatch.setattr(command_line, "_dispatch", write_to_a_closed_pipe)
    monkeypatch.setattr(command_line, "silence_streams", lambda: None)
    assert cli("list") == (141, "", "")


@pytest.mark.parametrize("separator", ["\\", "/"])
async def test_the_open_dialog_completes_after_either_separator(folder, monkeypatch, separator):
    def scandir(path):
        return os.scandir(str(path).replace("\\", "/"))

    monkeypatch.setattr(dialogs, "os", SimpleNamespace(path=ntpath, scandir=scandir))
    dialog = dialogs.OpenDialog()
    async with App().run_test() as pilot:
        await pilot.app.push_screen(dialog)
        await pilot.press(*f"old [2]{separator}de")
        assert list(dialog.rows.items) == [
            f"old [2]{separator}deep{separator}",
            f"old [2]{separator}c.des",
        ]
        await pilot.press("down", "enter")
        assert dialog.input.value == f"old [2]{separator}deep{separator}"
        assert dialog.rows.items[-1] == f"old [2]{separator}deep{separator}d.des"
