"""What Crawl's Lua does to a roll."""

import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context

import pytest
from pytest import approx

import delvewright as dw
from delvewright.vault.dialects.crawl.places import BranchLevel
from delvewright.vault.dialects.crawl.rolling.roller import CrawlRoller
from delvewright.vault.library import read_book
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.tiles import T
from tests.samples import crawl

D1 = BranchLevel(1)
ROLLER = CrawlRoller(RollContext(run_lua=True))


def vault_of(header, *rows, before=""):
    return read_book((before + crawl(header, *rows or ["a"])).encode()).vaults[0]


def library_of(*texts):
    return dw.Library(tuple(read_book(text.encode()) for text in texts))


def value_of(expression, header="", **where):
    """Return what Lua makes of an expression, carried out as a monster's name."""
    roll = vault_of(f"{header}\n: kmons('a = is ' .. tostring({expression}))").roll(**where)
    assert roll.exact, roll.skipped
    return roll.monsters[0].name.removeprefix("is ")


@pytest.mark.parametrize(
    ("header", "row", "rolled"),
    [
        ("SUBST: a = b\n: subst('b = c')\nSUBST: c = x", "a", ("x",)),
        (": subst('b = c')\nSUBST: a = b", "a", ("b",)),
        (": if false then\nSUBST: a = b\n: elseif true then\nSUBST: a = c\n: end", "a", ("c",)),
        (": for n = 1, 2 do\nNSUBST: a = 1:b / *:a\n: end\nSUBST: a = b", "aa", ("bb",)),
        ("{{ local to = 'x'\n}}\n: subst('a = ' .. to)", "a", ("x",)),
        (": if true then return end\nSUBST: a = b", "a", ("a",)),
        (": --[[\nSUBST: a = b\n: --]]", "a", ("a",)),
        (": subst('a = x', 'b = ,')", "ab", ("x,",)),
        (": subst('a = \\\n:   x')", "a", ("x",)),
        (": nsubst('a = 2:x / *:.') clear('b') shuffle('cc')", "aabc", ("xx c",)),
        (": mons = 'a name that is also a function'\nMONS: rat", "1", ("1",)),
        (
            "TAGS: wet\n: if has_tag('wet') and not has_tag('dry') then subst('a=w') end",
            "a",
            ("w",),
        ),
        (": subst('b = c')\nprelude {{ subst('a = b') }}", "a", ("c",)),
        (": hook('main', function() subst('b = c') end)\nSUBST: a = b", "a", ("c",)),
        ("epilogue {{ subst('a = b') crawl.mpr('too late') }}", "a", ("a",)),
        ("veto {{ return you.uniques('Somebody') }}", "a", ("a",)),
        (": mapgrd[1][0] = 'b'\nSUBST: b = x", "aa", ("ax",)),
        ("SUBST: a = b\n: mapgrd[1][0] = mapgrd[0][0]", "a.", ("bb",)),
        ("SUBST: . = x\n: map('.+.')", ".", ("x  ", ".+.")),
        (": extend_map{ width = 2, height = 2 }", ".", (".x", "xx")),
        (
            ": extend_map{ width = 3, height = 3 } fill_area{ fill = 'w', border = 'c' }",
            ".",
            ("ccc", "cwc", "ccc"),
        ),
        (": fill_area{ x1 = 1, x2 = width() - 2 }", "....", (".xx.",)),
    ],
)
def test_lua_and_directives_run_as_one_program(header, row, rolled):
    roll = vault_of(header, row).roll()
    assert roll.rows == rolled
    assert roll.skipped == ()


def test_a_call_rolls_what_its_directive_rolls():
    lines = {"subst": "a = xw.", "nsubst": "b = 2:1 / *:d", "mons": "rat / bat", "kfeat": "d = l/x"}
    called = vault_of("\n".join(f": {word}('{text}')" for word, text in lines.items()), "aaabbbb")
    written = vault_of("\n".join(f"{w.upper()}: {text}" for w, text in lines.items()), "aaabbbb")
    assert all(called.roll(seed) == written.roll(seed) for seed in range(20))


def test_each_call_fills_one_slot():
    roll = vault_of("MONS: rat\n: mons(('bat; yak'):gsub(';', ','))\nMONS: eel", "123").roll()
    assert [monster.name for monster in roll.monsters] == ["rat", "bat, yak", "eel"]


def test_the_games_decor_defines_glyphs():
    header = """{{ vault_metal_statue_setup(_G, 'a', 'idol') decorative_floor(_G, 'x', 'rug')
        dgn.delayed_decay(_G, 'c', 'rat corpse') single_cloud(_G, 'w', 'mist') }}"""
    statue, rug, corpse, pool = vault_of(header, "axcw").roll().tiles[0]
    assert statue.terrain == T.STATUE
    assert rug.terrain == T.FEATURE
    assert pool.terrain == T.DEEP_WATER
    assert corpse.items == ("rat corpse",)


@pytest.mark.parametrize(
    ("expression", "odds"),
    [
        ("crawl.coinflip()", {"true": 0.5, "false": 0.5}),
        ("crawl.one_chance_in(4)", {"true": 0.25, "false": 0.75}),
        ("crawl.x_chance_in_y(3, 4)", {"true": 0.75, "false": 0.25}),
        ("crawl.random2(3)", dict.fromkeys("012", 1 / 3)),
        ("crawl.random2(0)", {"0": 1}),
        ("crawl.random_range(2, 4)", dict.fromkeys("234", 1 / 3)),
        ("crawl.roll_dice(2, 2)", {"2": 0.25, "3": 0.5, "4": 0.25}),
        ("crawl.div_rand_round(5, 4)", {"1": 0.75, "2": 0.25}),
        ("crawl.random_real() < 0.2", {"true": 0.2, "false": 0.8}),
        ("math.random(2)", {"1": 0.5, "2": 0.5}),
        ("util.random_from({ 'x', 'y' })", {"x": 0.5, "y": 0.5}),
        ("util.random_weighted_from('w', { { 1, w = 30 }, { 2 } })[1]", {"1": 0.75, "2": 0.25}),
        ("util.random_choose_weighted({ { 1, 1 }, { 2, 0 }, { 3, 3 } })", {"1": 0.25, "3": 0.75}),
        ("util.join('', util.random_subset({ 1, 2 }, 2))", {"12": 0.5, "21": 0.5}),
    ],
)
def test_the_games_dice_have_the_games_odds(expression, odds):
    outcomes = ROLLER.outcomes(vault_of(f": tags(tostring({expression}))"), 600, D1)
    counts = Counter(outcome.variant.facts.tags[0] for outcome in outcomes)
    assert {value: count / 600 for value, count in counts.items()} == approx(odds, abs=0.06)


WANDERING = """{{
  local glyphs = { wall = 'x', water = 'w', lava = 'l', tree = 't', statue = 'G' }
  local order = {}
  for _, glyph in pairs(glyphs) do order[#order + 1] = glyph end
  for x = 0, crawl.random2(4) do mapgrd[x][0] = order[math.random(#order)] end
}}
SUBST: a = .$"""


def test_a_seed_is_one_roll_alone_in_a_batch_and_on_every_machine():
    vault = vault_of(WANDERING, "aaaaa")
    alone = [ROLLER.outcome(vault, seed, D1) for seed in range(1, 61)]
    assert ROLLER.outcomes(vault, 60, D1) == alone
    assert [vault.roll(seed).rows[0] for seed in (1, 2**70)] == ["GG$.$", "G.$$."]


def test_threads_and_other_processes_roll_the_same():
    vault = vault_of(WANDERING + "\n: helper(_G)", "aaaaa", before="{{ function helper() end }}\n")
    rolls = [vault.roll(seed) for seed in range(100, 150)]
    roll = partial(dw.Vault.roll, pickle.loads(pickle.dumps(vault)))
    assert all(result.exact for result in rolls)
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(roll, range(100, 150))) == rolls
    for method in ("fork", "spawn"):
        with ProcessPoolExecutor(2, get_context(method)) as pool:
            assert list(pool.map(roll, range(100, 150))) == rolls


@pytest.mark.parametrize(
    "place",
    [
        "left",
        "_G.left",
        "string.left",
        "math.left",
        "kept.left",
        "getmetatable(_G).__index.left",
        "getmetatable(you).left",
    ],
)
def test_no_roll_leaves_state_for_the_next(place):
    header = f": if {place} or ('').left and not string.left then subst('a = x') end {place} = true"
    vault = vault_of(header, before="{{ kept = {} }}\n")
    assert {(roll.rows, roll.exact) for roll in map(vault.roll, range(3))} == {(("a",), True)}


def test_a_map_that_spoils_its_functions_spoils_no_other():
    spoiler = ": string.rep, crawl.random2, subst, dgn.persist.seen = nil, nil, nil, true"
    assert vault_of(spoiler).roll().exact
    assert value_of("('x'):rep(2) .. crawl.random2(1)") == "xx0"
    assert value_of("dgn.persist.seen") == "nil"


@pytest.mark.parametrize(
    ("header", "where", "place"),
    [
        ("", {}, "D:1"),
        ("DEPTH: Lair:2-4, D:9", {}, "Lair:2"),
        ("DEPTH: D, !D:1-3", {}, "D:4"),
        ("DEPTH: !D, Snake:$", {}, "Snake:4"),
        ("DEPTH: 7-9", {}, "D:7"),
        ("DEPTH: 25-", {}, "Depths:3"),
        ("DEPTH: D:3\nPLACE: Temple", {}, "Temple"),
        ("DEPTH: Hive:2", {}, "Hive:2"),
        (": depth('Elf:2-')", {}, "Elf:2"),
        ("TAGS: vaults_room", {}, "Vaults:1"),
        ("TAGS: lair_entry", {}, "D:8"),
        ("TAGS: lair_extra snake_entry", {}, "Lair:2"),
        ("TAGS: lair_entry", {"depth": 10}, "D:10"),
        ("DEPTH: D:3, Lair:2-4", {"branch": "lair"}, "Lair:2"),
        ("DEPTH: D:9, Lair:2-4", {"depth": 3}, "Lair:3"),
        ("DEPTH: Lair:2", {"depth": 5}, "Lair:5"),
        ("DEPTH: Lair:2", {"branch": "Pandemonium"}, "Pan"),
        ("DEPTH: Lair:2", {"branch": "Zot", "depth": 4}, "Zot:4"),
        ("DEPTH: D:2, Hive", {"branch": "Hive"}, "Hive:1"),
    ],
)
def test_the_level_is_chosen_or_the_maps_own(header, where, place):
    assert vault_of(header).roll(**where).place == place
    code, _, depth = place.partition(":")
    assert value_of("you.branch() .. you.depth()", header, **where) == code + (depth or "1")


def test_the_levels_that_a_map_allows_are_offered_first():
    choices = ROLLER.level_choices(vault_of("DEPTH: Elf:2-"))
    assert choices[:2] == [
        ("Elf:2", "Elven Halls", "Elf", 2, True),
        ("Elf:3", "Elven Halls", "Elf", 3, True),
    ]
    assert not any(choice.is_allowed for choice in choices[2:])


def test_a_game_with_no_branches_offers_no_level():
    vault = read_book(b"#+#\n").vaults[0]
    assert RollContext().roller_for(vault).level_choices(vault) == []


def test_a_subvault_search_is_not_reused_for_other_books():
    for glyph in "xw":
        library = library_of(crawl("SUBVAULT: A : cell", "A"), crawl("TAGS: cell", glyph))
        assert library.vaults[0].roll(1, library).rows == (glyph,)


def test_one_text_is_rolled_by_the_release_that_it_was_opened_as():
    text = crawl(": tags('t')", "=").encode()
    modern, old = (read_book(text, None, name).vaults[0] for name in ("crawl:modern", "crawl:0.4"))
    assert modern.roll().tiles[0][0].terrain != T.SECRET_DOOR
    assert old.roll().tiles[0][0].terrain == T.SECRET_DOOR


def test_default_depth_is_for_maps_that_set_none():
    text = (
        f"default-depth: Orc:2\n{crawl('', 'a')}NAME: own\nDEPTH: Elf\ndefault-depth: Zot\nNAME: z"
    )
    assert [vault.roll().place for vault in library_of(text).vaults] == ["Orc:2", "Elf:1", "Zot:1"]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("you.in_branch('lair')", "true"),
        ("you.in_branch('D')", "false"),
        ("you.absdepth()", "13"),
        ("dgn.br_depth(you.branch())", "5"),
        ("you.where() .. dgn.level_name(dgn.br_entrance('Zot'))", "Lair:3Depths:4"),
        ("is_validating()", "false"),
    ],
)
def test_a_map_can_ask_about_its_level(expression, value):
    assert value_of(expression, branch="Lair", depth=3) == value


def test_a_level_that_cannot_be_is_refused():
    with pytest.raises(dw.InputError, match="did you mean Lair"):
        vault_of("").roll(branch="Liar")
    with pytest.raises(dw.InputError, match="from 1 to"):
        vault_of("").roll(depth=0)


def test_helpers_come_from_its_own_file_first_and_then_from_the_others():
    user = "{{ function wall() return 'x' end }}\n" + crawl(": build(_G)", "ab")
    builder = "{{ function build(e) e.subst('a = ' .. wall()) e.subst('b = ' .. kit.pool) end }}"
    kit = "{{ kit = { pool = 'w' }\nfunction wall() return 'v' end }}"
    library = library_of(user, builder, kit, "{{ function unused() end while true do end }}")
    roll = library.vaults[0].roll(1, library)
    assert roll.rows == ("xw",)
    assert roll.skipped == ()
    assert library.vaults[0].roll().skipped == ("Lua: unknown call build",)


def test_a_book_put_together_from_several_files_has_all_their_helpers():
    user = vault_of(": wall(_G)")
    other = vault_of("", before="{{ function wall(e) e.subst('a = x') end }}\n")
    assert user.roll(1, dw.Book(user.source, (), (other,))).rows == ("x",)


def test_a_function_inside_one_map_is_not_another_maps():
    book = read_book((crawl(": function own() end", "a") + crawl(": own()", "a")).encode())
    assert [vault.roll(1, book).unknown for vault in book.vaults] == [(), ("own",)]


def test_a_subvault_is_picked_by_what_its_lua_says_and_rolled_on_its_parents_level():
    def cell(header, glyph):
        return f"NAME: {glyph}\n: tags('ce' .. 'll')\n{header}\nMAP\n{glyph}\nENDMAP\n"

    cells = cell(": if you.in_branch('Orc') then subst('a = w') end", "a")
    cells += cell(": weight(0)", "b") + cell("DEPTH: Zot", "c") + cell("WEIGHT: 0 (Orc), 9", "d")
    library = library_of(crawl("DEPTH: Orc\n: subvault('A : cell')", "A"), cells)
    rolls = [library.vaults[0].roll(seed, library) for seed in range(20)]
    assert {(roll.rows, roll.exact) for roll in rolls} == {(("w",), True)}


def test_a_subvaults_unknown_call_is_its_parents_too():
    library = library_of(crawl("SUBVAULT: A : cell", "A"), crawl("TAGS: cell\n: odd()", "."))
    roll = library.vaults[0].roll(1, library)
    assert roll.unknown == ("odd",)
    assert not roll.exact


def test_validate_rolls_again_until_it_is_content():
    header = "SUBST: a = .x\nvalidate {{ return has_exit_from_glyph('$') }}"
    vault = vault_of(header, "xxxx", "x$aa", "xxxx")
    assert {(roll.rows[1], roll.exact) for roll in map(vault.roll, range(8))} == {("x$..", True)}
    assert "validate refused" in vault_of("validate {{ return false }}").roll().skipped[0]


@pytest.mark.parametrize(
    ("code", "unknown"),
    [
        (": smear_map{ iterations = 3 }", ["smear_map"]),
        (": first(second(), unset)", ["second", "first"]),
        (": pcall(function() hidden() end)", ["hidden"]),
        (": local alias = aliased\n: alias()", ["aliased"]),
        (": (function(e) return e.tail() end)(_G)", ["tail"]),
        (": if you.gold() > 9 then end", ["you.gold"]),
        (": for at in iter.squares() do at.x() end", ["iter.squares"]),
        (": Marker:new{}:add()", ["Marker.new"]),
        (": kitem('b = ' .. dgn.loot_potions)", ["dgn.loot_potions"]),
        (": subst('a = ' .. glyph_for(1))", ["glyph_for"]),
        (": kitem('b = ' .. LOOT)", ["LOOT"]),
        (": hook('post_place', function() dgn.place_maps{} end)", ["dgn.place_maps"]),
        ("epilogue {{ dgn.terrain_changed(1, 1, 'lava') }}", ["dgn.terrain_changed"]),
        ("validate {{ return is_fine() }}", ["is_fine"]),
    ],
)
def test_an_unknown_name_is_named_and_the_directives_still_apply(code, unknown):
    roll = vault_of(f"{code}\nSUBST: a = x").roll()
    assert roll.rows == ("x",)
    assert not roll.exact
    assert list(roll.unknown) == unknown
    assert all(name in " ".join(roll.skipped) for name in unknown)


def test_an_unknown_call_counts_only_in_the_rolls_that_reach_it():
    vault = vault_of(": if crawl.coinflip() then rare() subst('a = x') end")
    outcomes = {(roll.rows, roll.exact) for roll in map(vault.roll, range(12))}
    assert outcomes == {(("x",), False), (("a",), True)}


def test_an_error_is_placed_and_the_plain_directives_stand_in():
    roll = vault_of("SUBST: a = x\n: subst('x = w')\n: error('no way')", before="#\n").roll()
    assert roll.rows == ("x",)
    assert roll.skipped == ("Lua stopped at line 5: no way",)


def test_most_of_the_games_own_maps_roll_exactly(corpus):
    library = dw.open_library(corpus / "crawl")
    roller = CrawlRoller(RollContext(library.books))
    sample = [vault for vault in library.vaults if vault.width][::10]
    exact = [
        not roller.outcome(vault, 1, D1).variant.script.skipped
        and not any("subvault" in line.lower() for line in vault.text)
        for vault in sample
    ]
    assert sum(exact) >= 0.75 * len(sample)
