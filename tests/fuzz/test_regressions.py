"""Checks each fault that fuzzing found, and runs the targets on their seeds."""

import json

import pytest

import delvewright as dw
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.wants import parse_want
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.workspace.recovery import recovery_files
from delvewright.workspace.user_state import recent_files
from tests.fuzz.harness import EXAMPLES, scratch_folder
from tests.fuzz.targets import TARGETS
from tests.games import hut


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


@pytest.mark.parametrize("text", ["rooms=0.00001..", "rooms=..12345678901", "openShare=0.1%..57%"])
def test_a_want_is_written_as_it_can_be_typed(text):
    assert str(parse_want(text)) == text


@pytest.mark.parametrize(
    ("made", "cause"),
    [
        ("itertools.repeat('...')", "over the limit of 1000x1000 squares"),
        ("[itertools.repeat(0)]", "over the limit of 1000x1000 squares"),
        ("[0, 1, 0]", "each row must be text or a list of squares, not int"),
    ],
)
def test_rows_that_never_end_or_are_no_rows_are_refused(write, made, cause):
    path = write("g.py", f"import itertools\ndef make(): return {made}\n")
    recipe, _ = load_recipe(None, generator=f"{path}:make")
    with pytest.raises(dw.InputError, match=cause):
        recipe.build()


def test_each_line_of_a_generators_last_words_is_a_line_of_the_error(write):
    path = write("g.py", "import os\ndef make(): os.write(2, b'one\\ntwo'); os._exit(3)\n")
    recipe, _ = load_recipe(None, generator=f"{path}:make")
    with pytest.raises(dw.InputError) as caught:
        recipe.build()
    assert [problem.message for problem in caught.value.problems[1:]] == ["  one", "  two"]


def test_tile_sheets_that_include_each_other_are_read_once(checkout, write):
    (checkout / "rltiles/dc-floor.txt").write_text("%include more.txt\n")
    (checkout / "rltiles/more.txt").write_text("%include dc-floor.txt\nmud0 FLOOR_MUD\n")
    assert list(dw.check(write("a.des", hut("FTILE: . = floor_mud")), game=checkout)) == []
    (finding,) = dw.check(write("a.des", hut("FTILE: . = floor_mod")), game=checkout)
    assert "floor_mod" in finding.message


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("mapdef.cc", "/* never closed\n" * 100_000),
        ("colour.cc", "#if TAG_MAJOR_VERSION > 34\n" * 100_000),
        ("l-you.cc", "luaL_Reg you_clib[] =\n" * 100_000),
        ("branch-data.h", "{ BRANCH_A, B, 1, 1, 1, 1,\n" * 20_000),
        ("branch-data.h", f'{{ BRANCH_A, B, 1, 1, {"9" * 5000}, 1, "A", "the A", "A" }}'),
        ("dat/mons/moss-rat.yaml", f"size: a{' ' * 500_000}b"),
    ],
    ids=["comment", "condition", "table", "rows", "number", "spaces"],
)
def test_damage_at_the_end_of_a_games_file_hides_nothing_before_it(checkout, write, name, damage):
    """Each of these took time in the square of its length, or could not be made a number."""
    with (checkout / name).open("a") as file:
        file.write(f"\n{damage}")
    vault = hut("MONS: moss rat", "@.1x")
    assert list(dw.check(write("a.des", vault), game=checkout)) == []


def test_a_band_too_large_for_any_level_is_left_out(checkout, write):
    table = checkout / "mon-place.cc"
    table.write_text(table.read_text().replace("{2, 4}", "{999999990, 999999999}"))
    path = write(checkout / "dat/des/a.des", hut("MONS: fen hound leader band", "@.1.x"))
    book = dw.open_vaults(path)
    assert book.vaults[0].roll(1, book).rows == ("@.1.x",)
