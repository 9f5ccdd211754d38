"""Floors and histories come out as released. A seed that someone has noted must stay theirs.

If a change is meant to move them, say so in the commit, and write them again:
DELVEWRIGHT_RESTORE=1 ./dev test tests/test_stored_play.py
"""

import os
from pathlib import Path

import pytest

from delvewright.cli import main
from delvewright.core import shipped

FOLDER = Path(__file__).parent / "stored" / "played"
COMMANDS = {
    "floor-1": "generate --seed 1",
    "floor-2-deep-with-vaults": "generate --seed 2 --floor 9 --vault ../vaults/keeps.vault.toml",
    "floor-3-warren": "generate --seed 3 --size 50x30 --constants warren.constants",
    "floor-4-temple": "generate --seed 4 --size 50x30 --constants temple.constants",
    "history-feud-1": "simulate feud.toml --seconds 30 --every 15",
    "history-feud-2": "simulate feud.toml --seconds 30 --every 15 --dice-seed 2",
    "history-toll-gate": "simulate toll_gate.toml --seconds 30 --every 15",
    "history-delve": "simulate delve.toml --seconds 45 --every 45",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_it_comes_out_as_it_was_stored(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(shipped.DUNGEONS)
    words = COMMANDS[name].split()
    sheet = tmp_path / "floor.toml"
    with pytest.raises(SystemExit):
        main([*words, "-o", str(sheet)] if words[0] == "generate" else words)
    made = sheet.read_text("utf-8") if words[0] == "generate" else capsys.readouterr().out
    stored = FOLDER / f"{name}.txt"
    if os.environ.get("DELVEWRIGHT_RESTORE"):
        stored.write_text(made, "utf-8")
    assert made
    assert made == stored.read_text("utf-8")
