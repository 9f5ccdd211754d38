"""Which lines of a file are one vault's own, and that no edit reaches any others."""

import pytest

import delvewright as dw
from delvewright.vault import editing
from delvewright.vault.excerpts import excerpt_of, may_hide_others
from delvewright.vault.library import read_book
from delvewright.vault.retyping import retyped

RULE = "#" * 30
BODIES = {
    "crawl": "NAME: {}\nMAP\n...\nENDMAP\n",
    "angband4": "name:{}\ntype:Lesser vault\nD:%%%\n",
    "nxd": "N:1:{}\nX:7:5:1:3\nD:%%%\n",
    "frog": "N:{}\nT:ROOM:NORMAL\nM:%%%\n",
    "common": "[[vault]]\nname = \"{}\"\nmap = '''\n#.#\n###\n'''\n",
}
CORPUS_FILES = [
    "crawl/branches/lair.des",
    "crawl-0.4.5/lair.des",
    "angband/vault.txt",
    "angband-3.0.6/vault.txt",
    "faangband/themed.txt",
    "frogcomposband/v_info.txt",
    "hengband/VaultDefinitions.txt",
    "oangband/vault.txt",
    "sil-q/vault.txt",
    "unangband/vault.txt",
]


def book_of(dialect, text):
    """Read a text in which `<a>`, `<b>` and `<c>` stand for vaults of those names."""
    return read_book(spelt(dialect, text).encode(), None, dialect)


def spelt(dialect, text):
    for name in "abc":
        text = text.replace(f"<{name}>", BODIES[dialect].format(name))
    return text


def shown(book):
    return ["".join(excerpt_of(book, vault.index).lines) for vault in book.vaults]


def retype(book, index, old, new):
    excerpt = excerpt_of(book, index)
    text = "".join(excerpt.lines).replace(old, new, 1)
    return retyped(book, index, excerpt, text.splitlines(keepends=True))


@pytest.mark.parametrize("dialect", BODIES)
@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("# A\n<a>\n# B\n# More\n<b>", ["# A\n<a>", "# B\n# More\n<b>"]),
        ("<a># B\n<b>", ["<a>", "# B\n<b>"]),
        ("<a># After A\n\n<b># After B\n", ["<a># After A\n", "<b># After B\n"]),
        ("# Top\n\n<a>\n# Section\n\n<b>\n# The end\n", ["<a>", "<b>"]),
        ("# Copyright me\n<a>\n<b>", ["<a>", "<b>"]),
        (f"<a>\n{RULE}\n# B\n<b>", ["<a>", f"{RULE}\n# B\n<b>"]),
        (f"{RULE}\n# Section\n{RULE}\n# A\n<a>\n<b>", ["# A\n<a>", "<b>"]),
        (f"<a>\n{RULE}\n# Section\n{RULE}\n<b>", ["<a>", "<b>"]),
        ("<a>\n### Greater ones ###\n# B\n<b>", ["<a>", "# B\n<b>"]),
    ],
)
def test_a_vault_has_its_own_comment_and_no_banner(dialect, text, own):
    assert shown(book_of(dialect, text)) == [spelt(dialect, each) for each in own]


@pytest.mark.parametrize(
    "between", ["default-depth: Lair\n{{ x = 1 }}\n", "{{\nfunction help(e)\nend\n}}\n"]
)
def test_defaults_and_helpers_between_maps_are_the_files(between):
    book = book_of("crawl", f"<a>\n{between}\n<b>")
    assert shown(book) == [spelt("crawl", "<a>"), spelt("crawl", "<b>")]
    assert editing.without(book, 0).to_bytes().decode() == spelt("crawl", f"{between}\n<b>")


def test_a_vault_that_loses_its_map_does_not_take_in_the_helper_below():
    book = book_of("crawl", "<a>\n{{ function help(e) end }}\n<b>")
    with pytest.raises(dw.InputError, match="would take in the text that follows"):
        retype(book, 0, "MAP\n...\nENDMAP\n", "")


def test_lua_that_follows_a_map_and_defines_nothing_is_that_maps():
    book = book_of("crawl", "<a>validate {{ return true }}\n\n<b>")
    assert shown(book)[0].endswith("true }}\n")


@pytest.mark.parametrize("dialect", BODIES)
def test_a_copy_has_the_comment_too(dialect):
    book, index = editing.duplicated(book_of(dialect, "# A\n<a>\n# B\n<b>"), 0, "c")
    assert shown(book)[index].startswith("# A\n")
    assert book.to_bytes().count(b"# B\n") == 1
    assert spelt(dialect, "# B\n<b>") in shown(book)


@pytest.mark.parametrize("dialect", BODIES)
@pytest.mark.parametrize("index", [0, 1])
def test_a_comment_can_be_typed_above_a_vault(dialect, index):
    book, excerpt = retype(book_of(dialect, "<a>\n<b>"), index, "", "# New\n")
    expected = ["# New\n<a>\n<b>", "<a>\n# New\n<b>"][index]
    assert book == book_of(dialect, expected)
    assert excerpt == excerpt_of(book, index)


@pytest.mark.parametrize(
    ("dialect", "old", "new", "cause"),
    [
        ("common", "###\n'''", "###\n''", "map = ''' is not closed"),
        ("common", "map", 'author = """\nmap', "is not closed"),
        ("common", "[[vault]]", "[[vault]", "no line of it begins a vault"),
        ("crawl", "ENDMAP", "ENDMA", "has no ENDMAP"),
        ("crawl", "MAP", "{{\nMAP", "has no closing }}"),
        ("crawl", "NAME", "WEIGHT: 5\nNAME", "line 1 is above"),
        ("crawl", "ENDMAP\n", "ENDMAP\nNAME: d\n", "holds 2 vaults"),
        ("angband4", "name", "D:%%%\nname", "line 1 is above"),
    ],
)
def test_text_that_reaches_another_vault_is_refused(dialect, old, new, cause):
    with pytest.raises(dw.InputError, match=cause):
        retype(book_of(dialect, "<a>\n<b>\n<c>"), 1, old, new)


@pytest.mark.parametrize(
    ("old", "new"), [("###\n'''", "###\n''"), ("###\n'''", "###"), ("'''", "")]
)
def test_a_string_left_open_in_a_file_hides_no_vault(write, old, new):
    text = spelt("common", "format = 1\n\n<a>\n# B\n<b>\n<c>").replace(old, new, 1)
    book = dw.open_vaults(write("a.vault.toml", text))
    assert [(vault.name, bool(vault.problems)) for vault in book.vaults] == [
        ("a", True),
        ("b", False),
        ("c", False),
    ]
    assert editing.without(book, 0).to_bytes().decode() == spelt(
        "common", "format = 1\n\n# B\n<b>\n<c>"
    )


def test_a_header_in_a_closed_string_begins_no_vault():
    book = book_of("common", "<a>author = '''\n[[vault]]\n'''\n<b>")
    assert [vault.name for vault in book.vaults] == ["a", "b"]


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("crawl", "NAME: d\n{{\n\nNAME: e\n: f({{1}}\n\n<a>"),
        ("crawl", "<a>\nNAME d\nMAP\n.\nENDMAP\n"),
        ("angband4", "<a>\nnam:d\nD:%%%\n"),
        ("common", "<a>\n[[vault]\nname = 'd'\n"),
    ],
)
def test_a_slip_that_joins_two_vaults_is_noticed(dialect, text):
    assert may_hide_others(book_of(dialect, text).vaults[0])
    assert not may_hide_others(book_of(dialect, "<a>").vaults[0])


def written(lines):
    return [line for line in lines if line.strip()]


@pytest.mark.parametrize("name", CORPUS_FILES)
def test_deleting_a_real_vault_removes_what_was_shown_and_no_more(corpus, name):
    book = dw.open_vaults(corpus / name)
    texts = shown(book)
    lines = book.lines
    for vault in book.vaults[:: 1 if "lair" in name else 9]:
        above, own = excerpt_of(book, vault.index)
        start = vault.line - 1 - above
        smaller = editing.without(book, vault.index)
        assert tuple(lines[start : start + len(own)]) == own
        assert written(smaller.lines) == written(lines[:start] + lines[start + len(own) :])
        near = slice(max(0, vault.index - 1), vault.index + 1)
        others = texts[: vault.index] + texts[vault.index + 1 :]
        after = ["".join(excerpt_of(smaller, each.index).lines) for each in smaller.vaults[near]]
        assert after == others[near]


def test_the_banner_above_a_real_vault_is_not_its_comment(corpus):
    above, lines = excerpt_of(dw.open_vaults(corpus / "crawl/branches/lair.des"), 0)
    assert above == 1
    assert "lair_entry_dummy" in lines[1]
    assert lines[-1] == "ENDMAP\n"
