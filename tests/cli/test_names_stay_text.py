"""A name from a file never becomes a formula, markup or a terminal's control code."""

import csv
import json
from xml.etree import ElementTree

import pytest

from tests import samples

CONTROL_CODES = "\x1b]0;x\x07\x9b2J\u202e[b]"
SHOWN = "\ufffd]0;x\ufffd\ufffd2J\ufffd[b]"


def duel(name):
    name = json.dumps(name)
    return f"""format = 1
name = {name}
{name} = "an unknown key"
monster = [{{ name = {name}, health = 2, attackVerbs = [{name}] }}]
[[floor]]
map = '#.....#'
pack = [
  {{ members = [{name}], at = [2, 0], faction = "Meat" }},
  {{ members = [{name}], at = [4, 0], faction = {name}, role = "patrol" }},
]
"""


@pytest.mark.parametrize(
    "arguments",
    [
        "list a.des",
        "show a.des",
        "check a.des",
        "convert a.des b.txt --to nxd",
        "generate a.toml",
        "simulate a.toml --seconds 9 --every 9",
        "balance a.toml --runs 2",
        "balance a.toml --runs 2 --csv",
        f"list {CONTROL_CODES}.des",
        f"generate --set {CONTROL_CODES}",
        f"generate --{CONTROL_CODES}",
        f"generate a.toml {CONTROL_CODES}",
    ],
    ids=ascii,
)
def test_no_command_prints_a_control_code(cli, write, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    vault = samples.crawl(
        f"MONS: {CONTROL_CODES}\nORIENT: {CONTROL_CODES}\nSUBST: a = x.", "x@xxx", "x1axZ", "xxxxx"
    )
    write("a.des", vault.replace("test", CONTROL_CODES))
    write("a.toml", duel(CONTROL_CODES))
    printed = "".join(cli(*arguments.split())[1:])
    assert printed.replace("\n", "").isprintable()
    assert "]0;x" in printed


def test_json_holds_the_name_as_it_is_written(cli, write):
    out = cli("generate", write("a.toml", duel(CONTROL_CODES)), "--json")[1]
    assert out.strip().isprintable()
    assert json.loads(out)["factions"] == ["Meat", CONTROL_CODES]


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+A1", "-2+A1", "@SUM(A1)", '=A("x",1)')),
        ("\t=A1", "'=A1"),
        ("a\r\n=A1", "a\ufffd\ufffd=A1"),
        ("a,=A1", "a,=A1"),
    ],
)
def test_a_csv_cell_is_no_formula(cli, write, name, cell):
    out = cli("balance", write("a.toml", duel(name)), "--runs", 1, "--csv")[1]
    assert [row["faction"] for row in csv.DictReader(out.splitlines())] == ["Meat", cell]


@pytest.mark.parametrize(
    ("name", "shown"),
    [(CONTROL_CODES, SHOWN), ('"><script>]]>&a;', '"><script>]]>&a;'), ("<\uffff", "<\ufffd")],
)
def test_svg_holds_every_name_as_text(cli, write, tmp_path, name, shown):
    cli("generate", write("a.toml", duel(name)), "-o", tmp_path / "a.svg")
    picture = ElementTree.parse(tmp_path / "a.svg")
    assert [title.text for title in picture.findall(".//{*}title")] == [
        f"{shown}: seed 1, floor 1",
        f"Meat pack: {shown}",
        f"{shown} patrol: {shown}",
    ]
    tags = {element.tag.rpartition("}")[2] for element in picture.iter()}
    assert tags <= {"svg", "title", "rect", "path", "g", "circle", "text"}
