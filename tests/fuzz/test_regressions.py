"""Checks each fault that fuzzing found, and runs the targets on their seeds."""

import json

import pytest

from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.user_state import recent_files
from tests.fuzz.targets import EXAMPLES, TARGETS, scratch_folder


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_accepts_its_seeds(tmp_path, name):
    """If it did not, the fuzzer would never get past the reader."""
    with scratch_folder(within=tmp_path):
        for seed in TARGETS[name].seeds:
            TARGETS[name].read(seed)


def test_a_line_of_an_array_is_no_header():
    source = 'format = 1\nfriends = [\n  ["Meat"]\n]\n'
    text = SheetText(source)
    text.set_top({"seed": 9})
    assert str(text) == f"{source}seed = 9\n"


def test_a_party_that_has_only_tables_of_orders_can_be_put_somewhere():
    text = SheetText("format = 1\n[[party.orders]]\ngo = [2, 2]\n")
    text.set_party({"at": (5, 6)})
    party = parse_sheet(str(text)).party
    assert party.at == (5, 6)
    assert [order.square for order in party.orders] == [(2, 2)]


@pytest.mark.parametrize(
    "damage", [{"dialect": 1}, {"path": "a\0"}, {"data": "!"}, {"example": []}, {"format": 2}, None]
)
def test_a_damaged_state_file_is_ignored_and_kept(state_folder, damage):
    whole = json.loads((EXAMPLES / "recovery_vault.json").read_text())
    run = state_folder / "delvewright/recovery/run"
    run.mkdir(parents=True)
    for file in (run / "a.json", state_folder / "delvewright/recent.json"):
        file.write_text(json.dumps(whole | damage) if damage else "[" * 100_000)
    assert list(recovery_files()) == []
    assert recent_files() == []
    assert (run / "a.json").exists() is True
