"""A tiny made-up game in the shape of a Crawl checkout, and the real Crawl if it is installed."""

import shutil
from pathlib import Path

import pytest

INSTALL = Path("/usr/share/crawl")
needs_crawl = pytest.mark.skipif(
    not (shutil.which("crawl", path="/usr/games") and INSTALL.is_dir()),
    reason="Debian's crawl package is not installed",
)

_MONSTERS = {
    "moss rat": "",
    "bog sentry": "uses: weapons_armour",
    "reed eel": "habitat: water",
    "cinder newt": "habitat: lava",
    "marsh gull": "flags: [flies]",
    "Old Hesper": "flags: [unique]\nuses: starting_equipment",
    "mere phantom": "flags: [cant_spawn]",
    "fen hound": "",
    "fen hound leader": "",
}
_FILES = {
    "../docs/changelog.txt": "Stone Soup 0.99\n",
    "mapdef.cc": """
int str_to_ego(int type) {
    const char* armour_egos[] = { "snug", nullptr };
    const char* weapon_brands[] = { "keen", "sooty", nullptr };
}
void item_list::parse_random_by_class(string c) { if (c == "trinket") return; }
void masks() { static string flag_list[] = {"opaque", "no_monster_gen", ""}; }
void words() { read("w:", "q:", "ego:", "col:", "god:", "spells:", "band", "patrolling", "shop",
                    " zombie", "Error parsing '%s':"); }
""",
    "fprop.cc": 'int str_to_fprop(string s) { if (s == "no_tele_into") return 1; }',
    "colour.cc": 'const char* cols[2] = { "umber", "teal" };',
    "shopping.cc": 'const char *shop_types[] = { "rope" };',
    "item-prop.cc": '{ WPN_HOOK, "boat hook", 1 },\n{ ARM_CAPE, "oilskin", 1 },',
    "art-data.txt": 'NAME: hook "Lantern"\n',
    "spl-data.h": '{ SPELL_MIRE, "Mire Bolt", 1 }',
    "feature-data.h": "".join(
        f'{{ DNGN_X, "a thing", "{name}" }},\n'
        for name in ("floor", "lava", "deep_water", "trap_snare")
    ),
    "branch-data.h": """
{ BRANCH_DUNGEON, NUM_BRANCHES, 0, 0, 9, 0, x, "Dungeon", "the Dungeon", "D", },
{ BRANCH_FEN, BRANCH_DUNGEON, 2, 3, 3, 4, x, "Fenland", "the Sunken Fen", "Fen", },
{ BRANCH_TEMPLE, BRANCH_DUNGEON, 2, 3, 1, 4, x, "Temple", "the Temple", "Temple", },
""",
    "mon-place.cc": """
static const int bands_by_leader = {
    { MONS_FEN_HOUND_LEADER, { {}, {{ BAND_HOUNDS, {2, 4} }}}},
    { MONS_BOG_SENTRY, { {0, 0, [](){ return wet(); }}, {{ BAND_HOUNDS, {1, 2} }}}},
};
static const int band_membership = {
    { BAND_HOUNDS, {{{MONS_FEN_HOUND, 1}}}},
};
""",
    "l-you.cc": 'luaL_Reg you_clib[] = { { "shoe_size", f }, { "depth", f } };',
    "l-dgn.cc": 'luaL_Reg dgn_dlib[] = { { "smudge", f } };',
    "rltiles/dc-floor.txt": "%sdir floor\nmud0 FLOOR_MUD\nmud1\n",
    "dat/descript/items.txt": "%%%%\nboat hook\n\nLong.\n%%%%\noilskin\n%%%%\nflask of tea\n",
    "dat/descript/gods.txt": "%%%%\nThe Heron\n",
    "dat/dlua/util.lua": "util = {}\nfunction util.twice(text) return text .. text end\n",
    "dat/dlua/dungeon.lua": 'local spread = table.unpack\ndgn.picnic = "flask of tea"\n',
    "dat/dlua/luamark.lua": 'function mist(t) return { thick = t.thick or error("no thick") } end',
    "dat/dlua/mapinit.lua": 'register_flags("transparent no_exits unrand")\n',
    "dat/dlua/reeds.lua": "function reeds(e) e.subst('r = t') end\n",
    "dat/des/shipped.des": """\
{{ crawl_require("dlua/reeds.lua")
function jetty(e) e.subst("j = W") end }}
NAME: shipped_well
: tags("we" .. "ll unrand")
KITEM: T = boat hook ego:keen
KFEAT: T = T
MAP
T
ENDMAP
""",
}


def make_checkout(folder, lua="5.4", masks_closets=False):
    """Write the game, and return its `source` folder."""
    files = dict(_FILES)
    for name, more in _MONSTERS.items():
        files[f"dat/mons/{name.replace(' ', '-')}.yaml"] = f'name: "{name}"\n{more}\n'
    if lua == "5.1":
        files["dat/dlua/dungeon.lua"] = files["dat/dlua/dungeon.lua"].replace("table.", "")
    files["dungeon.cc"] = "int _count_tele_closets() {}" if masks_closets else ""
    source = folder / "crawl-ref" / "source"
    for name, text in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text(text)
    return source


def hut(header, *rows, depth="DEPTH: D:2-6"):
    """Return a map that the game would load, but for what the header does on line 3."""
    return "\n".join(["NAME: hut", depth, header, "MAP", *(rows or ["@..x"]), "ENDMAP", ""])
