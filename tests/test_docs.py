import ast
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from textual.keys import Keys

from delvewright.analysis.check import CheckOptions, InputFile, check_file
from delvewright.analysis.recipe import load_recipe
from delvewright.cli import main
from delvewright.ui.app import WorkbenchApp
from delvewright.vault.lint.rule import rule_names
from delvewright.workspace.workspace import Workspace
from docs.tools import constants_page, keys_page
from tests.conversions import VALIDATOR
from tests.screens import until

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
JOBS = (ROOT / "docs/walkthroughs.md").read_text("utf-8").split("\n## ")[1:]


@pytest.mark.parametrize(("name", "tool"), [("constants", constants_page), ("keys", keys_page)])
def test_a_made_page_is_up_to_date(name, tool):
    assert (ROOT / f"docs/{name}.md").read_text("utf-8") == tool.page(), "run ./dev docs"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for folder in ("vaults", "dungeons"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def commands_in(text):
    """Those that need no screen, and no file of a game or of the reader's own."""
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        for found in re.finditer(r"^(?:delvewright|\./dev run) (.*)", block, re.MULTILINE):
            words = shlex.split(found[1], comments=True)
            if words[1:] and not re.search(r"dat/des|--game|--scheduler", found[1]):
                yield words


@pytest.mark.parametrize(
    "page",
    [each for each in PAGES if list(commands_in(each.read_text("utf-8")))],
    ids=lambda page: page.name,
)
def test_the_commands_of_a_page_run_as_they_are_printed(page, checkout):
    for words in commands_in(page.read_text("utf-8")):
        with pytest.raises(SystemExit) as exit_:
            main(words)
        assert exit_.value.code == 0, words


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.partition("\n")[0])
async def test_a_walkthrough_shows_what_it_says(job, checkout):
    shutil.copytree("vaults", "mine")
    workspace = Workspace([Path(re.search(r"^delvewright (.*)", job, re.MULTILINE)[1])])
    steps = re.findall(r"^\| (`.*?) \| `(.*?)` \|", job, re.MULTILINE)
    async with WorkbenchApp(workspace).run_test(notifications=True) as pilot:
        for presses, words in steps:
            for key, times in re.findall(r"`(.+?)`(?: \((\d+) times\))?", presses):
                keys = [key] if key in Keys._value2member_map_ or key == "backspace" else key
                await pilot.press(*list(keys) * int(times or 1))
            await until(pilot, words)
    assert len(steps) > 5


def test_every_link_leads_to_a_file_and_a_heading():
    links = [
        (page.parent / file if file else page, heading)
        for page in PAGES
        for file, heading in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
        if not file.startswith("https:")
    ]
    assert [file for file, _ in links if not file.exists()] == [] != links
    for file, heading in (link for link in links if link[1]):
        titles = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
        assert heading in [
            re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
        ]


def test_the_manuals_sheet_runs_as_it_is_printed(write):
    example = (ROOT / "docs/sheets.md").read_text("utf-8").split("```")[1].removeprefix("toml")
    recipe, warnings = load_recipe(write("example.toml", example))
    world = recipe.create_world()
    assert len(world.monsters) == 2
    assert warnings == []
    assert world.warnings == []


def test_the_manuals_python_runs_as_it_is_printed(checkout, capsys):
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
    report = check_file(InputFile(write("a.vault.toml", example), named=True), CheckOptions())
    assert report.vaults == 1
    assert report.findings == []
    VALIDATOR.validate(tomllib.loads(example))


def test_the_manual_lists_every_rule():
    page = (ROOT / "docs/checking.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([a-z-]+)` \| (?:error|warning)", page, re.MULTILINE)) == set(
        rule_names()
    )


def test_the_flows_of_the_architecture_are_traced_by_real_names():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    flows = page.partition("## Three flows")[2].partition("## Decisions")[0]
    defined = set()
    for path in ROOT.glob("editor/**/*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                methods = (each.name for each in node.body if hasattr(each, "name"))
                defined |= {node.name, f"{path.stem}.{node.name}"}
                defined |= {f"{node.name}.{method}" for method in methods}
    names = set(re.findall(r"`([\w.]+)`", flows))
    assert names
    assert names - defined == set()
