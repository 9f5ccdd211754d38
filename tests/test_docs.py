import re
from pathlib import Path

from delvewright.workspace.recipe import load_recipe
from docs.tools.constants_page import page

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
