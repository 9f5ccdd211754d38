"""What `check` finds in maps with Lua."""

import pytest
from pytest import approx

from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.rolling.context import RollContext
from tests.samples import crawl

CELL = ("xxxxx", "x.a..", "xxxxx")


def findings(text, **settings):
    return check_book(read_book(text.encode()), **settings)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "NAME: a\n: x = = 1 --HERE\n",
        "NAME: a\nSUBST: a = \\\n  b\n# note\n\nMAP\n.\nENDMAP\n: subst('a = b) --HERE\n",
        "NAME: a\n{{\n  local fine = 1\n  local 2 --HERE\n}}\n",
        "NAME: a\n: if true then --HERE\nSUBST: a = b\n: else\nSUBST: a = c\n",
        "NAME: a\nSUBST: a = b\n: end --HERE\nSUBST: a = c\n",
        "NAME: a\n: if true --HERE\nSUBST: a = b\n: end\n",
        "NAME: a\n: tags('t')\nveto {{\n  return not not --HERE }}\n",
        "NAME: a\n{{ local text = [[ --HERE\nmore\n}}\n",
        "NAME: a\nMARKER: a = lua:props_marker { x = } --HERE\n",
        "{{ function fine() end }}\n{{\nfunction (broken) --HERE\n}}\nNAME: a\n: fine()\n",
        "NAME: a\ndefault-depth: D\n{{ 1 --HERE }}\nNAME: b\n",
    ],
)
def test_a_syntax_error_is_found_on_its_line(text, ending):
    text = "# Two lines\n\n" + ("NAME: z\n: tags('t')\n" if text.startswith("NAME") else "") + text
    line = 1 + text[: text.index("--HERE")].count("\n")
    (found,) = findings(text.replace("\n", ending))
    assert found.rule == "syntax"
    assert found.severity == "error"
    assert found.line == line


def test_a_syntax_errors_other_line_is_the_files_too():
    (found,) = findings("#\n#\nNAME: a\n: tags(\n: 't'\n: local x\n")
    assert found.line == 6
    assert "to close '(' at line 4" in found.message


@pytest.mark.parametrize(
    ("header", "rules"),
    [
        (": subst('a = .')", []),
        (": subst('a = x')", ["closet"]),
        (": kprop('. = no_tele_into') subst('a = x')", []),
        (": tags('no_tele_into') subst('a = x')", []),
        (": mapgrd[2][1] = 'x'", ["closet"]),
        (": tags('sprint_wing') subst('a = x')", []),
        (": subst('a = d')", ["undefined-slot"]),
        (": subst('a = d') ftile('d = sand')", []),
        (": subst('a = e') ftile('e = sand') item('rope')", ["undefined-slot"]),
        (": subst('a = e') lua_marker('e', props_marker{}) item('rope')", []),
        (": tags('plain')", ["undefined-glyph"]),
        (": kmons('a = rat')", []),
        (": subst('a = 2') mons('rat')", ["undefined-slot"]),
        (": subst('a = 2') mons('rat') mons('bat')", []),
        (": subst('a = x:0')", ["bad-substitution"]),
        (": lua_marker('a', transp_loc('far')) subst('a = .')", ["unpaired-transporter"]),
        (": subst('a = ' .. {})", ["lua"]),
        (": while true do end", ["lua"]),
        (": define_it_somehow(_G)", []),
        ("DEPTH: D:4\n: if you.depth() > 3 then subst('a = .') end", []),
        ("DEPTH: D:2\n: if you.depth() > 3 then subst('a = .') end", ["undefined-glyph"]),
    ],
)
def test_the_rules_of_the_map_see_what_lua_did(header, rules):
    assert [finding.rule for finding in findings(crawl(header, *CELL))] == rules


def test_a_transporter_that_lua_links_is_a_way_out():
    header = ": lua_marker('a', transp_loc('t')) lua_marker('b', transp_dest_loc('t'))"
    assert findings(crawl(header, "xxxxx", "x.axb", "xxxxx")) == []


def test_a_rare_fault_has_its_rate_and_a_seed_that_shows_it():
    header = """: kmons('z = rat hd:' .. crawl.random2(1000))
: if crawl.one_chance_in(5) then\nSUBST: a = x.\n: else\nSUBST: a = .\n: end"""
    book = read_book(crawl(header, *CELL).encode())
    (found,) = check_book(book, rolls=100)
    walled = [book.vaults[0].roll(seed).rows[1] == "x.x.." for seed in range(1, 101)]
    assert found.rate == approx(sum(walled) / 100)
    assert found.seed == walled.index(True) + 1


def test_a_finding_names_the_level_if_the_map_asked_for_it():
    text = crawl("DEPTH: D\n: subst(you.in_branch('Lair') and 'a = x' or 'a = .')", *CELL)
    assert findings(text) == []
    (found,) = findings(text, context=RollContext(branch="Lair", depth=2))
    assert found.message.startswith("closet at 1,1 on Lair:2:")


@pytest.mark.parametrize(("row", "rules"), [(".'.", ["undefined-glyph"]), ("''''", [])])
def test_a_mark_that_is_drawn_all_over_is_a_second_floor(row, rules):
    assert [finding.rule for finding in findings(crawl("", row))] == rules


def test_a_whole_level_that_serves_as_a_subvault_has_an_edge():
    piece = crawl("ORIENT: encompass\nTAGS: wing", "<x.")
    assert [finding.rule for finding in findings(piece)] == ["closet"]
    assert findings(piece + "NAME: parent\nSUBVAULT: A : wing\n") == []
