"""Each rule: a vault that breaks it, and the nearest that do not."""

import pytest
from pytest import approx

from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from tests import samples
from tests.samples import angband, crawl

POCKET = ("@....", ".xxx.", ".xax.", ".xxx.")
ISLAND = ("@....", ".www.", ".w.w.", ".www.")
SEALED_STAIRS = ("@....", ".xxx.", ".x{x.", ".xxx.")
BOX = ("%%%", "%.%", "%%%")
FLOOR = "SUBST: a = ."
GO = 'MARKER: {} = lua:transp_loc("t")'
LAND = 'MARKER: {} = lua:transp_dest_loc("t")'
PAIR = f"{GO.format('P')}\n{LAND.format('Q')}"


def common(*rows, more=""):
    return f"format = 1\n[[vault]]\nname = 'a'\nmap = {list(rows)}\n{more}"


def findings(text, **settings):
    return check_book(read_book(text if isinstance(text, bytes) else text.encode()), **settings)


BROKEN = [
    ("syntax", crawl("SUBTS: a = b", "."), (2, 1)),
    ("syntax", crawl("Subst: a = b", "."), (2, 1)),
    ("syntax", crawl("WEIGHT: ten", "."), (2, 9)),
    ("syntax", crawl("", ".") * 2, (6, 1)),
    ("syntax", crawl("ORIENT: flaot", "."), (2, 9)),
    ("syntax", crawl("KFEAT: a", "."), (2, 8)),
    ("syntax", crawl("{{", "."), (2, 1)),
    ("syntax", crawl("", ".\t."), (4, 2)),
    ("syntax", "NAME: a\nMAP\n.\n", (2, 1)),
    ("syntax", angband(*BOX, header="type:Lesser vault\nratng:5"), (3, 1)),
    ("syntax", angband(*BOX, header="type:Lesser vault\nrating:x"), (3, 8)),
    ("syntax", angband(*BOX, header="type:Small vault"), (2, 6)),
    ("syntax", "rating:5\n" + angband(*BOX), (1, 1)),
    ("syntax", samples.TEMPLATE.replace("tval:0", "tval:spoon"), (7, 6)),
    ("syntax", samples.NXD.replace("X:7:5:", "X:7:five:"), (4, 3)),
    ("syntax", samples.FROG.replace("ROOM", "HALL"), (2, 3)),
    ("syntax", common("+.", more="mirror = 'sideways'"), (5, 1)),
    ("size-mismatch", angband(*BOX).replace("%.%", "%.% "), (6, 6)),
    ("size-mismatch", angband(*BOX).replace("rows:3", "rows:2"), (7, 3)),
    ("size-mismatch", angband("%" * 23), (5, 3)),
    ("size-mismatch", samples.FROG.replace("%a.b%", "%a.b%%"), (8, 8)),
    ("size-mismatch", crawl("ORIENT: float", "." * 54), (4, 1)),
    ("size-mismatch", "#+#\n#.##\n###\n", (2, 4)),
    ("size-mismatch", samples.database(("a", 3, 2, ["...", ".."])), (7, 5)),
    ("undefined-glyph", crawl("", "._"), (4, 2)),
    ("undefined-glyph", crawl("SUBST: a = .Z", "a"), (4, 1)),
    ("undefined-glyph", angband("%%%", "%x%", "%%%"), (6, 4)),
    ("undefined-glyph", samples.TEMPLATE.replace("8", "k"), (10, 6)),
    ("undefined-glyph", common("+Z"), (4, 10)),
    ("undefined-slot", crawl("MONS: rat / bat", "12"), (4, 2)),
    ("undefined-slot", crawl("ITEM: axe\nNSUBST: . = 1:e", "d.."), None),
    *(
        ("bad-substitution", crawl(header, "."), (2, column))
        for header, column in [
            ("SUBST: a", 8),
            ("SUBST: a =", 8),
            ("SUBST: a = x:0", 12),
            ("SUBST: a = 1:x *:.", 12),
            ("SUBST: a = x b = c", 14),
            ("SUBST: a = x / .", 14),
            ("SUBST: a = xc:5 .", 12),
            ("SUBST: a b = x", 8),
            ("NSUBST: a = 0:x", 13),
            ("NSUBST: a = 1=x *=.", 17),
            ("SHUFFLE: ab/c", 10),
        ]
    ),
    ("closet", crawl(FLOOR, *POCKET), (6, 3)),
    ("closet", crawl("KMONS: a = rat", *POCKET), (6, 3)),
    ("closet", crawl("SUBST: a = w", *POCKET), (6, 3)),
    ("closet", crawl(f"{FLOOR}\nKPROP: a = no_tele_into", *POCKET), (7, 3)),
    ("closet", crawl("", *ISLAND), (6, 3)),
    ("closet", crawl("", "www", "w.w", "www"), (5, 2)),
    ("closet", crawl(f"{GO.format('@')}\n{LAND.format('a')}", *POCKET), (7, 3)),
    ("closet", angband("%%%%%", "%@@@%", "%@.@%", "%@@@%", "%%%%%"), (7, 5)),
    ("closet", "#+##\n#.##\n##,#\n####\n", (3, 3)),
    ("closet", common("#+##", "#.##", "##,#", "####"), None),
    ("disconnected", crawl("", *SEALED_STAIRS), (6, 3)),
    ("disconnected", crawl("ORIENT: encompass", "xxxxx", "x{x}x", "xxxxx"), (5, 4)),
    ("disconnected", crawl(": setup(_G)", " @", "xxx", "x.+"), (4, 2)),
    ("disconnected", angband("###", "#.#", "###"), (5, 3)),
    ("disconnected", angband("%%@%%", "%.@.%", "%%@%%"), (5, 6)),
    ("disconnected", "###\n#.#\n###\n", (2, 2)),
    ("exit-not-on-edge", crawl("", "...", ".@.", "..."), (5, 2)),
    ("unpaired-transporter", crawl(GO.format("P"), "P."), (4, 1)),
    ("unpaired-transporter", crawl(LAND.format("P"), "P."), (4, 1)),
    ("unpaired-transporter", crawl(PAIR, "PQQ"), (5, 3)),
    ("unpaired-transporter", crawl(f"{GO.format('P')}\n{LAND.format('P')}", "P."), (5, 1)),
    ("unpaired-transporter", crawl("KFEAT: P = transporter", "P."), (4, 1)),
    *(
        ("unknown-tag", crawl(f"TAGS: mine {tag}", "."), (2, 12))
        for tag in (
            "no_rotat",
            "transparant",
            "extraa",
            "alolw_dup",
            "no_rotateallow_dup",
            "uniqe_a",
        )
    ),
    ("unknown-tag", angband(*BOX, header="type:Lesser vault\nflags:FEW_ENTRANCE"), (3, 7)),
    ("unknown-tag", crawl("KPROP: . = blody", "."), (2, 12)),
    ("door-count", samples.TEMPLATE.replace("doors:2", "doors:1"), (9, 7)),
    ("hole", angband("%%%%", "%. %", "%%%%"), (6, 5)),
    ("hole", crawl("ORIENT: encompass", "xxxxx", "x. {x", "xxxxx"), (5, 3)),
    ("leak", angband(" %%", "%.%", "%%%"), (6, 4)),
    ("leak", samples.TEMPLATE.replace("%x(", "xx("), (10, 3)),
    ("stray-character", crawl("", ".\xa0."), (4, 2)),
    ("stray-character", angband("%%%", "%\u200b%", "%%%"), (6, 4)),
    ("lost-padding", crawl("", "x@x", "x...x", "x.....x", "x...x", "xxx"), (4, 1)),
    ("lost-padding", crawl("", ".......", ".x...x.", ".x*x.", ".x...x.", "......."), (6, 1)),
]


@pytest.mark.parametrize(("rule", "text", "place"), BROKEN, ids=lambda value: str(value)[:20])
def test_a_fault_is_found_at_its_place(rule, text, place):
    places = [(finding.line, finding.column) for finding in findings(text) if finding.rule == rule]
    assert places
    assert place in (None, places[0])


@pytest.mark.parametrize(
    "text",
    [
        *(text for name, text in samples.ALL.items() if name != "cells.des"),
        crawl("# SUBTS: a\nSUBST: a = \\\n  x", "a."),
        crawl("ORIENT: north", "." * 80),
        crawl("", "....", ".", "..."),
        crawl(": setup(_G)", *POCKET, "_2e"),
        crawl("KPROP: ' = bloody\nCOLOUR: - = red", "'-"),
        crawl("SUBST: 2 = 1\nMONS: rat\nKMONS: 3 = bat", "123089"),
        crawl("SUBST: = = +, : = x=, ? = . x:5\nNSUBST: a = 2 = x. / ., b = 1 = x:5 *:9", "=:?ab"),
        crawl(f"KPROP: a = no_tele_into\n{FLOOR}", *POCKET),
        crawl(f"KPROP: a = no_rtele_into\n{FLOOR}", *POCKET),
        crawl(f"TAGS: no_tele_into\n{FLOOR}", *POCKET),
        crawl("KMASK: a = allow_tele_closets", *POCKET),
        crawl("SUBST: a = >", *POCKET),
        crawl("KFEAT: a = enter_abyss", *POCKET),
        crawl(f"{GO.format('a')}\n{LAND.format('@')}", *POCKET),
        crawl("SUBVAULT: a : cell", *POCKET),
        crawl("", "@.xx", "xx.x", "xxxx"),
        crawl("", "xxxxx", "x.x.x", "xxxxx"),
        crawl("KMASK: { = opaque", *SEALED_STAIRS),
        crawl(f"{GO.format('@')}\n{LAND.format('{')}", *SEALED_STAIRS),
        crawl("", "@.x.@"),
        crawl("", "xxxx", "+.m@", "xxxx"),
        crawl("CLEAR: a", "...", ".@a", "..."),
        crawl(PAIR, "PPQ"),
        crawl(GO.format("P"), "P.") + crawl(LAND.format("Q"), "Q.").replace("test", "other"),
        crawl("TAGS: my_own_tag uniq_mine no_rotate", "."),
        crawl("", ".....", ".. ..", "....."),
        crawl("# delvewright: ignore closet, hole", *ISLAND),
        samples.TEMPLATE.replace("doors:2", "doors:3"),
        angband("%%%%%", "%###%", "%#.#%", "%###%", "%%%%%"),
        angband("%%%%%", "%.#%%", "%# #%", "%%#%%"),
    ],
)
def test_what_is_legal_and_usual_gets_no_finding(text):
    assert findings(text) == []


def test_a_rare_closet_is_given_with_its_rate_and_a_seed_that_shows_it():
    book = read_book(crawl("SUBST: ? = x:1 .:9", "@....", ".x?x.", ".x.x.", ".xxx.").encode())
    (found,) = check_book(book, rolls=1000)
    assert found.rate == approx(0.1, abs=0.03)
    assert f"seed {found.seed}" in found.message
    walled = [book.vaults[0].roll(seed).rows[1] == ".xxx." for seed in range(1, 1001)]
    assert walled.index(True) + 1 == found.seed
    assert sum(walled) / 1000 == found.rate


def test_batches_add_up_to_the_same_findings(monkeypatch):
    text = crawl("SUBST: ? = x:1 .:9", "@....", ".x?x.", ".x.x.", ".xxx.")
    whole = findings(text, rolls=203)
    monkeypatch.setattr("delvewright.vault.lint.roll_planes._SQUARES_IN_A_BATCH", 500)
    assert findings(text, rolls=203) == whole


def test_too_few_rows_is_only_a_warning_and_a_bad_flag_an_error():
    too_few = findings(angband(*BOX).replace("rows:3", "rows:4"))
    assert [finding.severity for finding in too_few] == ["warning"]
    assert [finding.severity for finding in findings(angband(*BOX) + "flags:X\n")] == ["error"]


def test_a_legend_that_cannot_be_read_is_one_finding():
    text = common("+abc", more="[vault.legend]\na = '*'\nb = 'Z'\nc = '.'")
    assert [(finding.rule, finding.line) for finding in findings(text)] == [("syntax", 7)]


def test_a_leaking_corner_hides_no_gap():
    leaks = findings(angband(" %%%%%", "%....%", "%.....", "%%%%%%"))
    assert [finding.square for finding in leaks] == [(1, 1), (5, 2)]
