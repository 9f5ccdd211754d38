import ast
import re
import shlex
import shutil
import time
import tomllib
from pathlib import Path

import pytest
from textual.events import Key

from delvewright.analysis.check import CheckOptions, InputFile, check_file
from delvewright.analysis.recipe import load_recipe
from delvewright.cli import main
from delvewright.vault.lint.rule import rule_names
from delvewright.workspace.workspace import Workspace
from docs.tools import constants_page, keys_page
from tests.conversions import VALIDATOR
from tests.games import needs_crawl
from tests.pilots import piloted
from tests.repositories import commit, needs_git
from tests.screens import PATIENCE, until

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = [page for page in PAGES if page.name.startswith("tutorial-")]
STEP = re.compile(r"^\d+\. .*(?:\n   .*)*", re.MULTILINE)
ACTION = re.compile(
    r"<kbd>(?P<key>.+?)</kbd>(?: (?P<times>twice|\w+ times))?"
    r"|\b[Tt]ype `(?P<typed>.+?)`"
    r"|\*\*(?P<seen>.+?)\*\*"
)
TIMES = {None: 1, "twice": 2, "four times": 4, "six times": 6, "seven times": 7, "ten times": 10}
QUICKER = {"20": "1"}
"""What the tests type in place of a tutorial's number of runs."""


@pytest.mark.parametrize(("name", "tool"), [("constants", constants_page), ("keys", keys_page)])
def test_a_made_page_is_up_to_date(name, tool):
    assert (ROOT / f"docs/{name}.md").read_text("utf-8") == tool.page(), "run ./dev docs"


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """The results are the same on any number, and each worker takes a second to start."""
    for module in ("analysis.runners.processes", "cli.batches"):
        monkeypatch.setattr(f"delvewright.{module}.count_cores", lambda: 1)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for folder in ("vaults", "dungeons"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def all_commands_in(text):
    for block in re.findall(r"```sh\n(.*?)```", text, re.DOTALL):
        for found in re.finditer(r"^(?:delvewright|\./dev run) (.*)", block, re.MULTILINE):
            yield shlex.split(found[1], comments=True)


def commands_in(text):
    """Those that need no screen, and no file of a game or of the reader's own."""
    for words in all_commands_in(text):
        if words[1:] and not re.search(r"dat/des|--game|--scheduler", " ".join(words)):
            yield words


def run_command(words):
    with pytest.raises(SystemExit) as exit_:
        main(words)
    assert exit_.value.code == 0, words


@pytest.mark.parametrize(
    "page",
    [each for each in PAGES if each not in TUTORIALS and any(commands_in(each.read_text("utf-8")))],
    ids=lambda page: page.name,
)
def test_the_commands_of_a_page_run_as_they_are_printed(page, checkout):
    for words in commands_in(page.read_text("utf-8")):
        run_command(words)


async def follow_the_steps(tutorial, workspace, monkeypatch):
    """Press the keys of the numbered steps, type their texts, and wait for their bold words."""
    # F10 hands the terminal to Crawl, and Pilot has no terminal.
    steps = [" ".join(step.split()) for step in STEP.findall(tutorial) if "F10" not in step]
    async with piloted(workspace, monkeypatch) as (app, pilot):
        for action in ACTION.finditer("\n".join(steps)):
            if key := action["key"]:
                name = key if len(key) == 1 else key.lower().replace("esc", "escape")
                await pilot.press(*[name] * TIMES[action["times"]])
            elif typed := action["typed"]:
                await type_in_a_burst(pilot, QUICKER.get(typed, typed))
            else:
                await until(pilot, action["seen"])
                await until_the_batch_ends(pilot)
        assert app.return_code == 0, "the last step should quit, with nothing left unsaved"


async def type_in_a_burst(pilot, text):
    """Pilot waits for the app to be idle after every key, which makes a long text slow."""
    for character in text[:-1]:
        pilot.app.post_message(Key(character, character))
    await pilot.press(text[-1])


async def until_the_batch_ends(pilot):
    deadline = time.monotonic() + PATIENCE
    while getattr(pilot.app.screen, "is_busy", False):
        assert time.monotonic() < deadline
        await pilot.pause(0.05)


async def test_the_game_tutorial_shows_what_it_says(tmp_path, monkeypatch):
    tutorial = (ROOT / "docs/tutorial-game.md").read_text("utf-8")
    new, opening, *exports = all_commands_in(tutorial)
    monkeypatch.chdir(tmp_path)
    run_command(new)
    await follow_the_steps(tutorial, Workspace([Path(*opening)]), monkeypatch)
    for words in exports:
        run_command(words)
    assert Path("raid.cast").exists()
    assert "Raiders" in Path("barrow.json").read_text("utf-8")


@needs_git
@needs_crawl
async def test_the_vault_tutorial_shows_what_it_says(tmp_path, monkeypatch):
    tutorial = (ROOT / "docs/tutorial-vaults.md").read_text("utf-8")
    (file, _, game), *reports = all_commands_in(tutorial)
    monkeypatch.chdir(tmp_path)
    Path(file).write_text(re.search(r"```text\n(.*?)```", tutorial, re.DOTALL)[1], "utf-8")
    commit(tmp_path)
    workspace = Workspace([Path(file)])
    workspace.analyser.choose_game(Path(game))
    await follow_the_steps(tutorial, workspace, monkeypatch)
    for words in reports:
        run_command(words)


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
