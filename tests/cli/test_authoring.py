"""What a vault's author asks: what it holds, where things are, and why a square is as it is."""

import pytest

import delvewright as dw
from delvewright.analysis.square_story import story_of
from delvewright.vault.guide import guide_for
from delvewright.vault.new_vaults import with_template
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roller import roll_cells
from tests import samples
from tests.games import INSTALL, hut, needs_crawl

MARSH = """\
{{
function den(e)
  e.tags("fen_entry")
  if crawl.coinflip() then e.mons("fen hound") else e.kmons("1 = " .. pick()) end
  e.item("flask of tea w:3 / lantern")
end
function pick() return "moss rat" end
function deep(e) e.depth("D:9") e.weight(7) end
}}
default-depth: D:2-4
# A kennel by the water.
NAME: kennel
: den(_G)
MAP
@1d
ENDMAP

NAME: pond
WEIGHT: 5 (D:3), 2
KFEAT: _ = altar_heron
KMONS: s = bog sentry ; oilskin
SUBVAULT: A : island
MAP
@_sAA
ENDMAP

NAME: isle
TAGS: island
CHANCE: 3%
: deep(_G)
MAP
tT
ENDMAP
"""


@pytest.fixture
def marsh(write):
    return write("marsh.des", MARSH)


def vault_of(path, index, game=None):
    book = dw.open_vaults(path)
    context = RollContext((book,), game=game)
    return book.vaults[index], context, guide_for(book.vaults[index], context)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('mons:"fen hound"', {"kennel": "monster fen hound, from den"}),
        ("mons:rat kennel", {"kennel": "monster moss rat, from pick; its name"}),
        ("tag:fen_entry", {"kennel": "tag fen_entry, from den"}),
        ("item:tea", {"kennel": "item flask of tea, from den"}),
        ("item:oilskin", {"pond": "item oilskin"}),
        ("mons:oilskin", {}),
        ("feature:heron", {"pond": "feature altar_heron"}),
        ("feature:fountain", {"isle": "feature fountain"}),
        ('"by the water"', {"kennel": "line 11: # A kennel by the water."}),
        ("depth:D:3", {"kennel": "weight 10 on D:3", "pond": "weight 5 on D:3"}),
        ("depth:D:4 <5x1 mons:sentry", {"pond": "size 5x1; monster bog sentry; weight 2 on D:4"}),
        ("depth:9", {"isle": "chance 3% on D:9"}),
    ],
)
def test_a_search_sees_into_helpers_and_says_why(as_json, marsh, query, expected):
    found = as_json("list", marsh, "--find", query)["vaults"]
    assert {each["name"]: "; ".join(each["why"]) for each in found} == expected


@pytest.mark.parametrize(("query", "cause"), [("depth:Liar:2", "Lair"), ("is:odd", "is:changed")])
def test_a_search_that_makes_no_sense_is_refused(cli, marsh, query, cause):
    status, _, err = cli("list", marsh, "--find", query)
    assert status == 2
    assert cause in err


def test_stats_give_the_mean_the_range_and_the_share(as_json, write):
    header = "MONS: rat w:1 / bat col:red w:3\nITEM: dagger ego:venom\nNSUBST: ? = 1:$ / *:.T"
    stats = as_json("stats", write("hut.des", hut(header, "@11d??")), "hut", "--rolls", 800)
    assert stats["monsters"]["rat"] == pytest.approx(
        {"mean": 0.5, "min": 0, "max": 2, "share": 7 / 16}, abs=0.06
    )
    assert stats["monsters"]["rat"]["mean"] + stats["monsters"]["bat"]["mean"] == pytest.approx(2)
    assert stats["items"].keys() == {"dagger", "gold"}
    assert stats["features"]["fountain"]["share"] == pytest.approx(0.5, abs=0.06)
    assert [stats["totals"][name]["mean"] for name in ("monsters", "items", "gold")] == [2, 1, 1]


def test_stats_follow_the_level_and_use_the_games_numbers(write, checkout):
    (checkout / "dat/mons/moss-rat.yaml").write_text('name: "moss rat"\nhd: 3\nexp: 40\n')
    lua = ": mons(you.depth() < 3 and 'nothing' or 'moss rat')"
    vault = dw.open_vaults(write("hut.des", hut(lua, "@119", depth="DEPTH: D:2-3"))).vaults[0]
    shallow, deep = dw.stats(vault, rolls=3, game=checkout).levels
    assert (shallow.place, "experience" in shallow.totals) == ("D:2", False)
    assert (deep.totals["experience"].mean, deep.totals["hitDice"].mean) == (80, 6)
    assert (shallow.totals["level"].max, deep.totals["level"].max) == (7, 8)


def test_stats_count_kharnes_digits_as_out_of_depth(write):
    vault = dw.open_vaults(write("a.txt", "#####\n#33.:\n#####\n"), "kharne").vaults[0]
    stats = dw.stats(vault, rolls=2)
    assert stats.monsters["any monster +3"].mean == 2
    assert [level.totals["level"].max for level in stats.levels] == [*range(4, 21), 20, 20, 20]


@pytest.mark.parametrize("name", samples.ALL)
def test_stats_work_for_every_dialect(cli, write, name):
    path = write(name, samples.ALL[name])
    vault = next(each for each in dw.open_vaults(path).vaults if each.width)
    stats = dw.stats(vault, rolls=1)
    assert stats.totals["monsters"].mean == len(vault.roll(1, dw.open_vaults(path)).monsters)
    assert cli("stats", path, "--line", vault.line, "--rolls", 2)[0] == 0


def test_a_square_is_traced_through_the_lines_that_changed_it(write):
    header = "SUBST: a = b\nSUBST: . = x\n: subst('b = 2')\nMONS: rat, bat"
    vault, context, _ = vault_of(write("hut.des", hut(header, "@a.")), 0)
    assert story_of(vault, roll_cells(vault, 1, context), (1, 0), context) == [
        "bat",
        "drawn as 'a'",
        "became 'b': line 3, SUBST: a = b",
        "became '2': line 5, : subst('b = 2')",
        "'2' is defined on line 6, MONS: rat, bat",
    ]


def test_a_subvault_knows_its_parents_and_its_squares_name_it(marsh):
    isle, context, guide = vault_of(marsh, 2)
    (pond,) = guide.parents_of(isle)
    context = RollContext(context.books, depth=9, favourite=isle)
    story = story_of(pond, roll_cells(pond, 1, context), (3, 0), context)
    assert "the subvault isle (marsh.des:27): line 22, SUBVAULT: A : island" in story[-1]


def test_a_favourite_subvault_fills_its_hole(write):
    children = (hut(f"TAGS: part\nWEIGHT: {n}", g).replace("hut", g) for g, n in ("t9", "w1"))
    parent, context, _ = vault_of(
        write("a.des", hut("SUBVAULT: A : part", "@A") + "".join(children)), 0
    )
    context = RollContext(context.books, favourite=context.books[0].vaults[2])
    assert {roll_cells(parent, seed, context).cells[0][1][0] for seed in range(20)} == {"w"}


@pytest.mark.parametrize(
    ("line", "typed", "first"),
    [
        ("MONS: moss rat / w:3 fen h", "fen h", "fen hound"),
        ("KMONS: a = patrolling hes", "hes", "Old Hesper"),
        ("MONS: bog sentry ; boat hook . oil", "oil", "oilskin"),
        ("ITEM: boat hook ego:so", "so", "sooty"),
        (': kitem("a = fl', "fl", "flask of tea"),
        ("DEPTH: D:2, !Fe", "Fe", "Fen"),
        (": jet", "jet", "jetty"),
    ],
)
def test_names_complete_from_the_game(marsh, checkout, line, typed, first):
    vault, _, guide = vault_of(marsh, 0, checkout)
    completion = guide.complete(vault, line)
    assert (completion.typed, completion.names[0]) == (typed, first)


@pytest.mark.parametrize("line", ["# MONS: fen", "SUBST: a = f", "KMONS: f", "xx.fe"])
def test_nothing_completes_where_no_name_belongs(marsh, checkout, line):
    vault, _, guide = vault_of(marsh, 0, checkout)
    assert not guide.complete(vault, line).names


def test_helpers_and_subvaults_are_found_where_they_are_written(marsh, checkout):
    vault, _, guide = vault_of(marsh, 0, checkout)

    def found(line):
        return [(each.path.name, each.line) for each in guide.definitions(vault, line, 0)]

    assert found(": den(_G)") == [("marsh.des", 2)]
    assert found(": reeds(_G)") == [("reeds.lua", 1)]
    assert found("SUBVAULT: A : island") == [("marsh.des", 27)]
    assert found("MONS: moss rat") == []


@needs_crawl
@pytest.mark.parametrize("default", ["", "default-depth: Lair\n"])
def test_each_template_is_clean_and_loads_in_the_game(write, default):
    path = write("lair_huts.des", default + hut(""))
    vault, context, guide = vault_of(path, 0)
    book = context.books[0]
    for number, lines in enumerate(guide.templates(vault).values()):
        book, _ = with_template(lines, book, 0, f"made_{number}")
    book.save(path)
    assert (path.read_text().count("DEPTH:") == 1) == bool(default)
    assert list(map(str, dw.check(path, game=INSTALL, in_game=True))) == []


def test_a_search_follows_a_trigger_to_the_monster_that_it_makes(as_json, write):
    lua = '{{\nfunction callback.wake() dgn.create_monster(1, 1, "fen hound") end\n}}\n'
    path = write("a.des", lua + hut('MARKER: x = lua:trigger { func = "callback.wake" }'))
    (found,) = as_json("list", path, "--find", "mons:hound")["vaults"]
    assert found["why"] == ["monster fen hound, from callback.wake"]


def test_a_wrong_name_in_a_helper_is_traced_to_its_line(write, checkout):
    path = write(
        "a.des", '{{\nfunction den(e) e.mons("moss rta") end\n}}\n' + hut(": den(_G)", "@1")
    )
    (found,) = (each for each in dw.check(path, game=checkout) if each.vault == "hut")
    assert found.message.endswith("(written at a.des:2)")
