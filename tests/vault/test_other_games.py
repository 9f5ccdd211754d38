"""A file of an unknown variant, or of a game that is not read, is never taken for a known one."""

import gzip
import json
import re

import pytest

import delvewright as dw
from delvewright.vault import editing
from delvewright.vault.library import read_book
from tests import samples

BOX = "D:%%%%%\nD:%...%\nD:%%%%%\n"


def records(header, count=3, rows=BOX):
    return "".join(f"N:{n}:Room {n}\n{header}\n{rows}\n" for n in range(1, count + 1))


UNKNOWN = {
    "other fields": "name:Cell\ntype:Interesting room\ndepth:2\nrarity:6\nD:$$$\nD:$?$\nD:$$$\n",
    "other types": samples.angband("%%%", "%.%", "%%%", header="type:Shaped room") * 3,
    "two depths": "N:Hall\nT:ROOM:NORMAL\nW:3:2\nM:%%%\nM:%.%\nM:%%%\n",
    "a second layer": records("X:7:5:3:5", 1, BOX + "M:-----\nM:--&--\nM:-----\n"),
    "another version": "V:2.7.5\n" + records("X:7:5:3:5", 1),
    "more numbers": "V:3.0.10\n" + records("X:7:5:3:5:0:1:0"),
    "a third type": records("X:7:5:3:5") + records("X:9:5:3:5"),
    "gates": "N:0:Gates\nX:7:5:3:5\n" + BOX.replace("...", "1X1"),
    "a glyph by habit": records("X:7:5:3:5", 3, BOX.replace("...", ".~.")),
}
FOREIGN = {
    "fort.des": ("MAZE:\"fort\",' '\nMAP\n---\n|.|\n---\nENDMAP\n", "NetHack"),
    "fort.lua": (
        'des.level_init({ style = "mazegrid" });\ndes.map([[\n---\n|.|\n]]);\n',
        "NetHack",
    ),
    "hut.json": ('[\n{ "type": "mapgen", "rows": [\n"###",\n"#.#",\n"###"\n] }\n]\n', "Cataclysm"),
    "cave.tmx": ('<?xml version="1.0"?>\n<map width="2" tilewidth="8">\n1,1,\n1,1\n', "Tiled"),
    "cave.tmj": ('{ "layers": [{ "type": "tilelayer" }], "tilewidth": 8 }', "Tiled"),
    "art.xp": (gzip.compress(bytes(40)), "REXPaint"),
}
HENGBAND = """\
// Ours.
{
  "vaults": [
    {
      "id": 0,
      "name": "Reed",
      "type": 7,
      "rating": 5,
      "height": 3,
      "width": 5,
      "layout": [
        "%%%%%",
        "%.*.%",
        "%%%%%",
      ],
    },
  ],
}
"""


@pytest.mark.parametrize("text", UNKNOWN.values(), ids=UNKNOWN)
def test_an_unknown_variant_is_said_to_be_so_once_and_gets_no_rule(write, text):
    (finding,) = dw.check(path := write("vault.txt", text))
    assert (finding.rule, finding.severity) == ("unknown-variant", "warning")
    forced = finding.message.partition("--dialect ")[2].split()[0]
    assert dw.open_vaults(path, forced).variant != "unknown"
    assert len(dw.open_library(path).problems) == 1


@pytest.mark.parametrize("text", UNKNOWN.values(), ids=UNKNOWN)
def test_an_unknown_variant_is_edited_without_loss_and_its_meanings_are_not_facts(text):
    book = read_book(text.encode())
    vault = book.vaults[0]
    assert book.to_bytes() == text.encode()
    painted = book.replace(vault.with_glyph(1, 1, "Q"))
    assert sum(a != b for a, b in zip(painted.to_bytes(), text.encode(), strict=True)) == 1
    assert editing.duplicated(painted, 0, "Copy")[0].variant == "unknown"
    assert all(re.search("taken for|assumed", meaning.text) for meaning in vault.legend.values())
    assert not vault.roll().exact
    with pytest.raises(dw.InputError, match="unknown variant"):
        editing.with_rows(vault, ["%%", "%%"])


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (samples.ANGBAND.replace("rows:", "row:").replace("columns:", "colums:"), "syntax"),
        (samples.ANGBAND.replace("rows:3", "rows:3\ndepth:5"), "syntax"),
        (samples.ANGBAND.replace("Lesser vault", "Lesser valut") * 4, "syntax"),
        (samples.ANGBAND * 5 + samples.ANGBAND.replace("Lesser vault", "Pit\nmood:3"), "syntax"),
        (samples.NXD.replace("X:7:5:5:7", "X:7:5:7"), "syntax"),
        (samples.NXD.replace("X:7", "Z:7"), "syntax"),
        (samples.NXD.replace("&", "1"), "undefined-glyph"),
        (samples.FROG.replace("W:5:*:2", "W:5:*"), "syntax"),
        (samples.crawl("DEPHT: D:1", "."), "syntax"),
        (samples.crawl("MONSTERS: rat", "."), "syntax"),
        (samples.crawl("COLOR: . = red", "."), "syntax"),
    ],
)
def test_a_slip_in_a_known_games_file_is_still_a_slip(write, text, rule):
    rules = {finding.rule for finding in dw.check(write("vault.txt", text))}
    assert rule in rules
    assert "unknown-variant" not in rules


def test_a_crawl_forks_header_is_one_warning_with_no_advice_to_remove_it(write):
    one = samples.crawl("MINDIFF: 1", "@.")
    (finding,) = dw.check(write("fork.des", one + one.replace("test", "other")))
    assert (finding.severity, finding.line) == ("warning", 2)
    assert "remove" not in finding.message


@pytest.mark.parametrize("name", FOREIGN)
def test_another_games_file_is_refused_by_name_and_mentioned_in_a_folder(write, tmp_path, name):
    data, game = FOREIGN[name]
    with pytest.raises(dw.InputError, match=f"{game}.*does not read"):
        dw.open_vaults(write(name, data))
    write("ours.des", samples.CRAWL)
    library = dw.open_library(tmp_path)
    assert [book.path.name for book in library.books] == ["ours.des"]
    assert [game in problem.message for problem in library.problems] == [True]


def test_a_broken_link_in_a_folder_is_mentioned(write, tmp_path):
    write("ours.des", samples.CRAWL)
    (tmp_path / "gone.des").symlink_to(tmp_path / "nowhere")
    assert [problem.path.name for problem in dw.open_library(tmp_path).problems] == ["gone.des"]


def test_hengbands_json_is_read_checked_and_painted(write):
    book = dw.open_vaults(path := write("VaultDefinitions.jsonc", HENGBAND))
    (vault,) = book.vaults
    assert (vault.name, vault.rows) == ("Reed", ("%%%%%", "%.*.%", "%%%%%"))
    assert list(dw.check(path)) == []
    painted = book.replace(vault.with_glyph(2, 1, "&"))
    assert painted.to_bytes().decode() == HENGBAND.replace("*", "&")


@pytest.mark.parametrize(
    ("old", "new", "rule"), [('"width": 5', '"width": 6', "size-mismatch"), ("7,", "7", "syntax")]
)
def test_a_fault_in_hengbands_json_is_found(write, old, new, rule):
    findings = dw.check(write("a.jsonc", HENGBAND.replace(old, new)))
    assert [finding.rule for finding in findings] == [rule]


def test_hengbands_json_stays_json_through_every_edit():
    book = read_book(HENGBAND.encode())
    book = book.replace(editing.with_rows(book.vaults[0], ["%%%", "%.%"]))
    book, index = editing.duplicated(book, 0, 'A "copy"')
    book, index = editing.with_new_vault(book, index, "New")
    book, index = editing.with_new_vault(book, index, "Gone")
    book = editing.without(book, index)
    strict = re.sub(r"//.*|,(?=\s*[\]}])", "", book.to_bytes().decode())
    vaults = [(v["id"], v["name"], v["width"], v["height"]) for v in json.loads(strict)["vaults"]]
    assert vaults == [(0, "Reed", 3, 2), (1, 'A "copy"', 3, 2), (2, "New", 15, 9)]


def test_deleting_a_vault_leaves_the_files_include():
    book = read_book(f"{samples.FROG}\n%:rooms.txt\n\n{samples.FROG}".encode())
    assert b"%:rooms.txt" in editing.without(book, 0).to_bytes()
