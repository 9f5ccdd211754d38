"""A plug-in's lint rules, run through the installed program."""

import json

import pytest
from pytest import approx

import delvewright as dw
from tests.samples import crawl

RISKY = crawl("SUBST: a = l .:30", "@.{a.")
SHOUTED = crawl("", "@.").replace("test", "Hall")


def findings(installed, *arguments, status=0):
    output = installed.command("check", "--json", *arguments, status=status).stdout
    return json.loads(output)["findings"]


def test_a_rule_of_the_map_gets_its_rate_and_a_seed_that_shows_it(plugin, write):
    path = write("a.des", RISKY)
    (found,) = findings(plugin("rule"), path)
    vault = dw.open_vaults(path).vaults[0]
    has_lava = ["l" in vault.roll(seed).rows[0] for seed in range(1, 201)]
    assert found["rule"] == "hot-stairs"
    assert found["severity"] == "warning"
    assert found["message"].startswith("stairs next to lava at 2,0 in ")
    assert found["rate"] == approx(sum(has_lava) / 200)
    assert found["seed"] == has_lava.index(True) + 1


def test_a_rule_of_the_text_fails_the_check_and_its_repair_is_made(plugin, write):
    installed = plugin("rule")
    path = write("a.des", SHOUTED)
    (found,) = findings(installed, path, status=1)
    assert (found["rule"], found["line"], found["column"]) == ("capital-name", 1, 7)
    assert findings(installed, path, "--fix") == []
    assert dw.open_vaults(path).vaults[0].name == "hall"


def test_a_rule_applies_only_to_the_dialects_that_it_names(plugin, write):
    text = "format = 1\n[[vault]]\nname = 'Hall'\nmap = ['+<L']\nlegend.L = { terrain = 'lava' }\n"
    found = findings(plugin("rule"), write("a.vault.toml", text))
    assert [finding["rule"] for finding in found] == ["hot-stairs"]


def test_a_rule_is_turned_off_by_the_flag_and_by_a_comment(plugin, write):
    installed = plugin("rule")
    ignored = write("b.des", "# delvewright: ignore hot-stairs\n" + RISKY)
    assert findings(installed, write("a.des", RISKY), "--disable", "hot-stairs") == []
    assert findings(installed, ignored) == []


def test_a_dialects_own_rule_replaces_the_general_one_of_its_name(plugin, write):
    installed = plugin("rule")
    source = """import delvewright as dw
@dw.register_rule("hot-stairs", "warning", checks="file", dialects=["crawl"])
def whole_file(book, context):
    yield dw.Finding(book.path, None, 1, 1, "hot-stairs", "warning", "see the manual")
"""
    installed.install("crawl_stairs", source)
    found = findings(installed, write("a.des", RISKY))
    assert [finding["message"] for finding in found] == ["see the manual"]


def test_registering_a_rule_loads_no_numpy(plugin):
    program = "import sys, rule_example; print('numpy' in sys.modules)"
    assert plugin("rule").python(program).stdout == "False\n"


@pytest.mark.parametrize(
    ("arguments", "culprit"),
    [
        (("two words", "error", "map"), "name"),
        (("mine", "fatal", "map"), "severity"),
        (("mine", "error", "rolls"), "checks"),
        (("mine", "error", "map", "crawl"), "dialects"),
    ],
)
def test_a_bad_registration_names_the_argument(arguments, culprit):
    with pytest.raises(dw.InputError, match=culprit):
        dw.register_rule(*arguments)


def test_a_rule_that_raises_is_blamed_on_its_plug_in(plugin, write):
    installed = plugin("rule")
    rule = "dw.register_rule('broken', 'error', checks='text')(lambda check: {}['x'])"
    installed.install("my_rules", f"import delvewright as dw\n{rule}\n")
    result = installed.command("check", write("a.des", "NAME: a\nMAP\n.\nENDMAP\n"), status=70)
    assert "the plug-in 'my_rules' failed: KeyError" in result.stderr
