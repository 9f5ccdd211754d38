"""The example dialect in the running app, in a pseudo-terminal."""

import sys

import delvewright as dw
from tests.screens import Terminal

ROOMS = "== Cell ==\n|WWWWW\n|D...W\n|WWWWW\n"


def test_the_example_dialect_opens_paints_lints_renames_and_converts(plugin, write, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", plugin("dialect").env["PYTHONPATH"])
    path = write("keep.rooms", ROOMS)
    with Terminal([sys.executable, "-m", "delvewright", path.name], cwd=path.parent) as terminal:
        terminal.wait_for("no findings")
        terminal.press("down", "right", "right", "W")
        terminal.wait_for("closet")
        for keys, words in (
            ("\x0e", "Rename the vault"),
            ("r", "new name"),
            ("Crypt\r", "*Crypt"),
            ("ctrl+s", "Saved keep.rooms"),
            ("\x0e", "Convert the vault"),
            ("c", "of this dialect"),
            ("crawl", "crawl"),
            ("\r", "1 vault as crawl"),
            ("\r", "Crypt.des"),
            ("\r", "not on disk"),
            ("ctrl+s", "Saved Crypt.des"),
        ):
            terminal.press(keys)
            terminal.wait_for(words)
    assert path.read_text() == ROOMS.replace("Cell", "Crypt").replace("D...W", "D.W.W")
    assert dw.open_vaults(path.with_name("Crypt.des")).vaults[0].rows[1] == "+.x.x"
