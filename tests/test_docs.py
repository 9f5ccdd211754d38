import re
import shutil
import tomllib
from pathlib import Path

from delvewright.vault.lint.findings import RULES
from delvewright.workspace.checking import Job, Settings, check_file
from delvewright.workspace.recipe import load_recipe
from docs.tools.constants_page import page
from tests.conversions import VALIDATOR

ROOT = Path(__file__).parents[1]


def test_the_constants_page_is_up_to_date():
    assert (ROOT / "docs/constants.md").read_text("utf-8") == page(), "run ./dev docs"


def test_every_link_leads_somewhere():
    links = [
        document.parent / target
        for document in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for target in re.findall(r"\]\(([^)#]+)", document.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_the_manuals_sheet_runs_as_it_is_printed(write):
    example = (ROOT / "docs/sheets.md").read_text("utf-8").split("```")[1].removeprefix("toml")
    recipe, warnings = load_recipe(write("example.toml", example))
    world = recipe.stage()
    assert (len(world.monsters), warnings, world.warnings) == (2, [], [])


def test_the_manuals_python_runs_as_it_is_printed(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "vaults", tmp_path / "vaults")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text("utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert 0 < names["seen"].sum() < names["seen"].size
    assert f"```text\n{capsys.readouterr().out}```" in page


def test_the_manuals_common_vault_gets_no_finding(write):
    example = (
        (ROOT / "docs/common-format.md").read_text("utf-8").split("```")[1].removeprefix("toml")
    )
    report = check_file(Job(write("a.vault.toml", example), named=True), Settings())
    assert (report.vaults, report.findings) == (1, [])
    VALIDATOR.validate(tomllib.loads(example))


def test_the_manual_lists_every_rule():
    page = (ROOT / "docs/checking.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)` \| (?:error|warning)", page, re.MULTILINE)) == set(
        RULES
    )
