"""The check and the rolls beside the real Crawl, and beside what it has said of small files."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import delvewright as dw
from delvewright.vault import editing
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.program.copies import Copy
from tests import samples
from tests.conversions import converted
from tests.games import INSTALL, hut, needs_crawl
from tests.processes import command_of, descendants, needs_proc, wait_until
from tests.screens import Terminal

APP = [sys.executable, "-m", "delvewright"]
SHIPPED = Path(__file__).parents[2] / "vaults"


def has_error(findings):
    return any(finding.severity == "error" for finding in findings)


def from_the_game(findings):
    return [(each.line, each.severity) for each in findings if each.rule == "in-game"]


@pytest.mark.parametrize("game", [pytest.param("crawl", marks=needs_crawl), "angband"])
def test_what_the_game_refused_gets_an_error_and_what_is_correct_gets_nothing(corpus, game):
    folder = corpus.parent / "verdicts"
    verdicts = [
        each for each in json.loads((folder / "verdicts.json").read_text()) if each["game"] == game
    ]
    wrong = []
    for each in verdicts:
        paths = [folder / file for file in each["files"]]
        findings = dw.check(paths, game=INSTALL if game == "crawl" else None)
        is_right = {
            "refused": has_error(findings),
            "correct": not findings,
            "never placed": findings,
        }
        if not is_right.get(each["verdict"], True):
            wrong.append(each["files"])
    assert verdicts
    assert wrong == []


def test_each_reported_fault_is_found_before_its_fix_and_not_after(corpus):
    fixed = sorted((corpus.parent / "reports").glob("*/after.*"))

    def rules(path):
        return {finding.rule for finding in dw.check(path)}

    assert fixed
    assert [
        path.parent.name for path in fixed if not rules(path.with_stem("before")) - rules(path)
    ] == []


@needs_crawl
@pytest.mark.parametrize(
    "file", ["branches/orc.des", "altar/overflow.des", "portals/icecave.des", "portals/trove.des"]
)
def test_the_games_own_vaults_get_no_error(file):
    assert not has_error(dw.check(INSTALL / "dat/des" / file, rolls=8))


@needs_crawl
def test_the_samples_the_template_and_converted_vaults_load_in_the_game(write):
    files = [*SHIPPED.glob("*.des"), write("new.des", editing.new_file(Crawl(), "made_new"))]
    for number, (name, text) in enumerate(samples.ALL.items()):
        if not name.endswith(".des"):
            book, _ = converted(text, "crawl")
            renamed = book.to_bytes().replace(b"NAME:    ", b"NAME:    n%d_" % number)
            files.append(write(f"{number}.des", renamed))
    for number, path in enumerate(sorted(SHIPPED.glob("*.t*"))):
        book, _ = converted(dw.open_vaults(path), "crawl")
        files.append(
            write(
                f"s{number}.des", book.to_bytes().replace(b"NAME:    ", b"NAME:    s%d_" % number)
            )
        )
    findings = dw.check(files, game=INSTALL, in_game=True)
    assert [
        str(each) for each in findings if each.severity == "error" or each.rule == "in-game"
    ] == []
    assert findings.unchecked == []


@needs_crawl
def test_the_game_reports_each_maps_error_at_its_line(write):
    headers = ["MONS: jelly zombie", "", ": if crawl.game_started() then error('late') end"]
    headers += ["validate {{ return not crawl.game_started() }}"]
    text = "".join(hut(header).replace("hut", f"hut{n}") for n, header in enumerate(headers))
    findings = dw.check(write("huts.des", text), in_game=True)
    assert from_the_game(findings) == [(3, "error"), (15, "error"), (19, "warning")]


@needs_crawl
def test_a_file_that_the_game_has_loaded_already_can_be_asked_about():
    findings = dw.check(INSTALL / "dat/des/serial/gnoll_camp.des", in_game=True, rolls=1)
    assert not has_error(findings)


@needs_crawl
def test_the_game_is_started_only_when_asked_and_writes_nothing_of_the_users(
    write, tmp_path, monkeypatch
):
    program = write(
        "bin/crawl", f'#!/bin/sh\ntouch {tmp_path}/started\nexec /usr/games/crawl "$@"\n'
    )
    program.chmod(0o755)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CRAWL_DIR", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    path = write("hut.des", hut(""))
    dw.check(path)
    assert not (tmp_path / "started").exists()
    assert dw.check(path, in_game=True) == []
    assert (tmp_path / "started").exists()
    assert list((tmp_path / "home").iterdir()) == []


@needs_crawl
@needs_proc
def test_a_check_that_is_killed_leaves_no_game_running(write):
    path = write("hut.des", hut(": while true do end"))
    with subprocess.Popen([*APP, "check", path, "--in-game", "--no-lua"]) as program:

        def once_watched():
            commands = {pid: command_of(pid) for pid in descendants(program.pid)}
            return any(b"stdin.read" in text for text in commands.values()) and commands

        try:
            children = wait_until(once_watched)
        finally:
            program.send_signal(signal.SIGKILL)
    wait_until(lambda: not any(map(command_of, children)))


def test_a_program_that_is_missing_or_a_game_that_is_not_built_is_said_to_be(write, checkout):
    path = write("hut.des", hut(""))
    with pytest.raises(dw.InputError, match="is no program"):
        dw.check(path, in_game=path.with_name("absent"))
    with pytest.raises(dw.InputError, match="has no built crawl"):
        dw.check(path, game=checkout, in_game=True)


@needs_crawl
def test_one_key_plays_the_unsaved_vault_and_comes_back(write):
    text = hut("TAGS: no_rotate no_hmirror no_vmirror", "@.......", "xxxxxxxx")
    path = write("hut.des", text)
    with Terminal([*APP, path, "--game", INSTALL]) as terminal:
        terminal.wait_for("no findings, for Crawl")
        terminal.press("right", "G", "f10")
        terminal.wait_for("This is hut")
        terminal.wait_for("Dungeon:2")
        terminal.wait_for("8...")  # The statue, as the game draws it.
        terminal.press("ctrl+s")
        terminal.wait_for("back from playing hut")
    assert path.read_text() == text


@needs_crawl
def test_play_tells_of_a_map_that_the_game_refuses(write):
    path = write("hut.des", hut("MONS: jelly zombie"))
    with Terminal([*APP, "play", path, "hut"], (200, 24)) as terminal:
        assert terminal.exit_status() == 2
    assert "hut.des:3: Crawl refuses this" in terminal.text


def test_an_error_that_the_game_gives_at_the_maps_end_goes_to_the_line_that_it_quotes(write):
    path = write("hut.des", hut("ITEM: oilskin plus:two"))
    copy = Copy(dw.open_vaults(path), path.parent, 0, None)
    assert copy.line_of_cause(6, "Error parsing 'oilskin plus:two': no") == 3
    assert copy.line_of_cause(6, "Map 'hut' has no exit") == 6
