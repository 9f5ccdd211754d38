"""What is read from the user's own game, and what `check` makes of it."""

import errno
import os
from pathlib import Path

import pytest

import delvewright as dw
from delvewright.analysis.vault_analysis import analyse
from delvewright.core.disk_cache import cache_path
from delvewright.vault.dialects.crawl.game import game as games
from delvewright.vault.guide import guide_for
from delvewright.vault.rolling.context import RollContext
from tests.games import hut, make_checkout
from tests.samples import angband

CLOSET = ("@....", ".xxx.", ".x.x.", ".xxx.")


@pytest.fixture
def check(checkout):
    def check(text, **options):
        path = checkout / "dat/des/mine.des"
        path.write_text(text)
        return dw.check(path, **options)

    return check


def named(findings):
    return [
        (finding.severity, finding.rule) for finding in findings if "undefined" not in finding.rule
    ]


@pytest.mark.parametrize(
    ("header", "wrong", "right"),
    [
        ("MONS: moss rta", "moss rta", "moss rat"),
        ("MONS: moss rta zombie", "moss rta", "moss rat"),
        ("MONS: old hespr", "old hespr", "Old Hesper"),
        ("MONS: moss rat patroling", "patroling", "patrolling"),
        ("MONS: moss rat col:umbre", "umbre", "umber"),
        ("MONS: moss rat god:the_herron", "the_herron", "the_heron"),
        ("MONS: bog sentry spells:mire_blot.20", "mire_blot", "mire_bolt"),
        ("MONS: bog sentry ; boat hok", "boat hok", "boat hook"),
        ("ITEM: flask of tee / oilskin", "flask of tee", "flask of tea"),
        ("ITEM: boat hook ego:kean", "kean", "keen"),
        ("ITEM: any trinkt", "trinkt", "trinket"),
        ("ITEM: lantren", "lantren", "lantern"),
        ("KFEAT: x = deep water", "deep water", "deep_water"),
        ("KFEAT: x = snare trap", "snare trap", "trap_snare"),
        ("KFEAT: x = rpoe shop", "rpoe", "rope"),
        ("KPROP: . = no_tele_in", "no_tele_in", "no_tele_into"),
        ("KMASK: . = opaqe", "opaqe", "opaque"),
        ("COLOUR: x = teel", "teel", "teal"),
        ("FTILE: . = floor_mudd", "floor_mudd", "floor_mud"),
        ("PLACE: Fenland:2", "Fenland", "Fen"),
        ("WEIGHT: 5 (Fne)", "Fne", "Fen"),
        (": kmons('x = ' .. 'moss rta')", "moss rta", "moss rat"),
        (": if false then mons('moss rta') end", "moss rta", "moss rat"),
        (": if you.in_branch('Fenn') then end", "Fenn", "Fen"),
        (": jety(_G)", "jety", "jetty"),
        (": you.shoesize()", "you.shoesize", "you.shoe_size"),
    ],
)
def test_a_wrong_name_is_an_error_with_a_guess_and_a_repair(check, header, wrong, right):
    (found,) = (each for each in check(hut(header)) if each.severity == "error")
    assert (found.line, found.column) == (3, header.index(wrong) + 1)
    assert f"did you mean {right}?" in found.message
    assert found.repair == ((3, header.replace(wrong, right)),)
    assert not any(each.severity == "error" for each in check(hut(header), fix=True))


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("MONS: mere phantom", "has no monster"),
        ("MONS: moss rat ; oilskin", "cannot use items"),
        ("MONS: 0 ; oilskin", "cannot be given items"),
        ("ITEM: lantern:5 / oilskin", "a weight is written w:5"),
        ("MONS: moss rat # a pet", "a comment needs a line"),
        ("MONS: moss rat w:2 w:3", "has w: twice"),
        ("MONS: moss rat hd:3", "does not know 'hd:'"),
        ("MONS: 9", "one character"),
        ("MONS: moss rat,", "a comma has no entry"),
        ("MONS: bog sentry ; oilskin ; oilskin", "2 semicolons"),
        ("ITEM: oilskin ego:keen", "suits no armour"),
        ("ITEM: flask of tea ego:keen", "takes no ego"),
        ("ITEM: oilskin w:0 / boat hook", "weight is 1 or more"),
        ("ITEM: 3 oilskins", "q:3"),
        ("KFEAT: x = lava, . = floor", "is no feature"),
        ("KMASK: . = opaque no_monster_gen", "parted by slashes"),
        ("PLACE: D:3..8", "no level or range"),
        ("PLACE: D:8-3", "runs backwards"),
        ("PLACE: D3", "a colon parts"),
        ("WEIGHT: 5 Fen", "needs a number"),
        ("CHANCE: 150%", "0% to 100%"),
        ("TAGS: one, two", "cannot hold ,"),
        ("FLAGS: no_rotate", "no header word"),
        ("MARKER: x. = feat:lava", "one glyph"),
        ("SUBVAULT: x = well", "takes a colon"),
        (": orient('flaot')", "no orientation"),
        (": subst('. = ' .. nowhere)", "concatenate"),
        (": unpack({})", "attempt to call"),
        (": if is_validating() then error('only at the start') end", "as the game starts"),
        ("TAGS: temple_overflow_generic_2", "without one"),
    ],
)
def test_what_the_loader_refuses_is_an_error(check, header, cause):
    errors = [each for each in check(hut(header)) if each.severity == "error"]
    assert [each.line for each in errors] == [3]
    assert cause in errors[0].message


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (hut("TAGS: transparent", depth=""), "no-depth"),
        (hut("", "xxx", "x.x", "xxx"), "no-exit"),
        (hut("", "@" + "." * 53), "size-mismatch"),
        (hut("TAGS: abyss", "@" + "." * 28), "size-mismatch"),
        (hut("").replace("hut", "shipped_well"), "syntax"),
        (hut("").replace("\nMAP", "\n MAP"), "syntax"),
        ("DEPTH: D\n" + hut(""), "syntax"),
        ("default-depth: Fne\n" + hut(""), "unknown-name"),
        ("\ufeff" + hut(""), "syntax"),
    ],
)
def test_a_map_that_the_loader_refuses_as_a_whole_is_an_error(check, text, rule):
    assert named(check(text)) == [("error", rule)]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (hut("", depth="DEPTH: Fen:4-6"), "never-placed"),
        (hut("WEIGHT: 0"), "never-placed"),
        (hut("validate {{ return false }}"), "never-placed"),
        (hut("SUBVAULT: x : pond"), "never-placed"),
        (hut("SUBVAULT: A : well", "@AA"), "subvault-size"),
        (hut("WEIGHT: 99999"), "testing-weight"),
        (hut("KMASK: ; = opaque"), "unused-directive"),
        (hut("MONS: " + ", ".join(["moss rat"] * 8)), "unused-directive"),
        (hut("TAGS: temple_altars_2", "@B", depth="PLACE: Temple"), "altar-count"),
        (hut("MARKER: x = lua:mist {}"), "lua"),
        (hut("SUBST: x = .w . = W"), "bad-substitution"),
        (hut("", *CLOSET), "closet"),
    ],
)
def test_what_loads_and_cannot_work_is_a_warning(check, text, rule):
    assert named(check(text)) == [("warning", rule)]


@pytest.mark.parametrize(
    "text",
    [
        hut("MONS: w:3 moss rat / patrolling bog sentry ; boat hook ego:keen . oilskin", "@1"),
        hut("ITEM: lantern / any trinket / gold q:3", "@d"),
        hut(": reeds(_G) jetty(_G) item(dgn.picnic) tags(util.twice('a'))", "@drj"),
        hut("SUBVAULT: A : well", "@A"),
        hut("MARKER: x = lua:mist { thick = 2 }"),
        hut("TAGS: no_exits", "xxx"),
        hut(": if you.in_branch('the sunken fen') then subst('x = t') end"),
    ],
)
def test_a_sound_map_is_checked_whole(check, text):
    findings = check(text)
    assert findings == []
    assert findings.unchecked == []


@pytest.mark.parametrize(("lua", "refused"), [("5.1", "7 // 2"), ("5.4", "math.pow(2, 2)")])
def test_each_game_has_its_own_version_of_lua(tmp_path, write, lua, refused):
    games = {version: make_checkout(tmp_path / version, version) for version in ("5.1", "5.4")}
    path = write("hut.des", hut(f": local n = {refused}"))
    assert {version for version in games if dw.check(path, game=games[version])} == {lua}


def test_every_level_on_which_the_lua_acts_anew_is_checked(check):
    header = ": subst(you.in_branch('Fen') and you.depth() == 3 and 'a = x' or 'a = .')"
    text = hut(header, "@.a.x", "xxxxx", depth="DEPTH: D, Fen").replace("@.a.x", "xxxxx\n@.a.x")
    (found,) = check(text)
    assert found.message.startswith("closet at 3,1 on Fen:3")
    assert check(text, branch="D") == []


@pytest.mark.parametrize(
    ("call", "sees_closet"),
    [("you.shoe_size()", True), ("item(you.shoe_size())", True), ("smudge { n = 2 }", False)],
)
def test_an_unknown_call_turns_off_only_the_rules_that_it_could_affect(check, call, sees_closet):
    findings = check(hut(f": {call}", *CLOSET))
    (left,) = findings.unchecked
    assert bool(findings) == sees_closet
    assert ("closet" in left.rules) != sees_closet
    assert left.vault == "hut"


def test_what_the_games_files_cannot_tell_is_said_to_be_unchecked(check):
    findings = check(hut("ITEM: boat hook ego:sooty", "@d"))
    assert findings == []
    assert ["boat hook may have the ego sooty" in left.reason for left in findings.unchecked] == [
        True
    ]


@pytest.mark.parametrize(
    ("name", "text"), [("a.des", hut("")), ("vault.txt", angband("%%%", "%.%", "%%%"))]
)
def test_with_no_game_the_check_says_so(write, name, text):
    findings = dw.check(write(name, text))
    assert findings == []
    assert [(left.vault, "no game" in left.reason) for left in findings.unchecked] == [(None, True)]


def test_a_game_that_masks_closets_is_not_told_of_them(tmp_path, write):
    game = make_checkout(tmp_path / "masking", masks_closets=True)
    assert dw.check(write("hut.des", hut("", *CLOSET)), game=game) == []


@pytest.mark.parametrize("below", ["", "..", "../..", "dat/des"])
def test_a_game_may_be_named_by_any_of_its_folders(checkout, write, below):
    assert (
        dw.check(write("hut.des", hut("MONS: moss rta")), game=checkout / below)[0].rule
        == "unknown-name"
    )


def test_a_folder_that_is_no_game_is_refused(write, tmp_path):
    with pytest.raises(dw.InputError, match="is no game: it has neither Crawl's dat/dlua"):
        dw.check(write("hut.des", hut("")), game=tmp_path)


def test_a_change_to_the_game_is_seen_at_once(check, checkout):
    text = hut("MONS: pike", "@1")
    assert named(check(text)) == [("error", "unknown-name")]
    (checkout / "dat/mons/pike.yaml").write_text('name: "pike"\n')
    assert check(text) == []


SOUND = hut("MONS: moss rat\nCOLOUR: x = teal\nSUBVAULT: A : well\n: reeds(_G) jetty(_G)", "@1rjA")


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("dat/mons/moss-rat.yaml", "unknown-name"),
        ("colour.cc", "unknown-name"),
        ("dungeon.cc", "closet"),
        ("dat/dlua/reeds.lua", "lua"),
        ("dat/dlua/reeds.lua", "closet"),
        ("dat/des/shipped.des", "lua"),
        ("util/levcomp.lpp", "syntax"),
    ],
)
def test_what_needs_a_file_that_cannot_be_read_is_not_checked(check, checkout, write, name, rule):
    assert check(SOUND).unchecked == []
    path = write(checkout / name, bytes(100))
    findings = check(SOUND)
    assert findings == []
    (left,) = findings.unchecked
    assert rule in left.rules
    assert f"{path}: is binary" in left.reason


def test_what_needs_no_such_file_is_still_checked(check, checkout):
    (checkout / "colour.cc").write_bytes(bytes(100))
    assert named(check(hut("SUBST: x ="))) == [("error", "bad-substitution")]


@pytest.mark.parametrize("name", ["dat/mons", "dat/des", "dat/dlua"])
def test_a_folder_that_cannot_be_listed_is_not_taken_for_empty(checkout, write, monkeypatch, name):
    list_folder = os.scandir

    def refusing(path):  # Permissions would not stop root.
        if Path(path) == checkout / name:
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return list_folder(path)

    monkeypatch.setattr(os, "scandir", refusing)
    findings = dw.check(write("hut.des", SOUND), game=checkout)
    assert findings == []
    assert {str(checkout / name) in left.reason for left in findings.unchecked} == {True}


def test_a_roll_names_the_file_that_cannot_be_read_and_completion_does_without(checkout, write):
    (checkout / "colour.cc").write_bytes(bytes(100))
    vault = dw.open_vaults(write(checkout / "dat/des/hut.des", SOUND)).vaults[0]
    with pytest.raises(dw.InputError, match=r"colour\.cc: is binary"):
        vault.roll()
    assert guide_for(vault, RollContext()).complete(vault, "MONS: mo").names == ()


def test_the_app_keeps_its_findings_and_rolls_without_a_game_that_cannot_be_read(checkout, write):
    (checkout / "colour.cc").write_bytes(bytes(100))
    book = dw.open_vaults(write(checkout / "dat/des/hut.des", hut("SUBST: x =\n: tags('a')")))
    analysis = analyse(book, book.vaults[0], 1, RollContext())
    assert [placed.finding.rule for placed in analysis.findings] == ["bad-substitution"]
    assert analysis.unchecked
    assert analysis.rolled.cells
    assert "without your game" in analysis.rolled.skipped[0]
    assert "colour.cc: is binary" in analysis.rolled.skipped[0]


def test_an_angband_file_that_cannot_be_read_takes_no_monsters_letter_away(write):
    write("lib/gamedata/dungeon_profile.txt", "name:classic\n")
    write("lib/gamedata/monster_base.txt", bytes(100))
    write("lib/gamedata/monster.txt", "name:bank vole\nbase:vole\n")
    vault = angband("%%%", "%v%", "%%%", header="type:Lesser vault\nmax-depth:0")
    findings = dw.check(write("lib/gamedata/vault.txt", vault))
    assert findings == []
    assert [left.rules for left in findings.unchecked] == [("unknown-name",)]


def test_a_damaged_cache_is_made_again(check):
    text = hut("MONS: moss rta", "@1")
    before = check(text)
    for entry in cache_path("").glob("*.json"):
        entry.write_bytes(entry.read_bytes().replace(b"moss rat", b"moss rta"))
    games._game.cache_clear()
    games._catalogue.cache_clear()
    assert check(text) == before != []


def test_angbands_names_and_kinds_of_level_are_its_own(write):
    write("lib/gamedata/dungeon_profile.txt", "name:classic\nroom:room template:7:11:33\n")
    write("lib/gamedata/monster_base.txt", "name:vole\nglyph:v\n")
    write("lib/gamedata/monster.txt", "name:bank vole\nbase:vole\n")
    write("lib/gamedata/object_base.txt", "name:kettle:Kettle~\n")
    vault = angband("%%%%", "%vq%", "%%%%", header="type:Lesser vault\nmax-depth:0")
    template = angband("%%%", "%.%", "%%%", header="type:1\nrating:1\ndoors:1\ntval:kettle")
    (letter,) = dw.check(write("lib/gamedata/vault.txt", vault))
    (rating,) = dw.check(write("lib/gamedata/room_template.txt", template))
    assert letter.message.endswith("has the symbol q")
    assert (rating.rule, rating.line) == ("never-placed", 3)


def test_a_misspelt_name_that_empties_a_list_is_a_warning_with_a_repair(check):
    (found,) = check(hut(": item(dgn.picnik)"))
    assert (found.line, found.severity) == (3, "warning")
    assert found.repair == ((3, ": item(dgn.picnic)"),)


@pytest.mark.parametrize(
    ("header", "advice"),
    [
        ("MONS: bog sentry ; boat hook, oilskin", "that is an item"),
        ("ITEM: +2 boat hook", "write boat hook plus:2"),
        ("MONS: moss rat or fen hound", "parted by /"),
        ("MONS: moss rat att:freindly", "did you mean friendly?"),
    ],
)
def test_a_finding_says_how_to_write_what_was_meant(check, header, advice):
    assert any(advice in finding.message for finding in check(hut(header, "@1d")))
