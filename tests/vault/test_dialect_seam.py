"""No code outside a dialect's folder knows which dialect it has."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import delvewright
from delvewright.vault.dialects.base import DIALECTS

PACKAGE = Path(delvewright.__file__).parent
PREFIX = "delvewright.vault.dialects."
FOLDERS = {path.parent.name for path in PACKAGE.glob("vault/dialects/*/__init__.py")}
# The common format is the project's own: packs are edited in it, and conversion goes through it.
PACKS = f"{PREFIX}common.packs"
CONVERTER = "vault/convert/through_common.py"


def imported_names(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def compared_constants(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare | ast.MatchValue | ast.Dict):
            yield from (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))


def breaches(path, source):
    """List what a module, at a path below the package, knows of dialects that are not its own."""
    tree = ast.parse(source)
    foreign = {folder for folder in FOLDERS if not path.startswith(f"vault/dialects/{folder}/")}
    if path == CONVERTER:
        foreign.remove("common")
    packages = tuple(f"{PREFIX}{folder}." for folder in foreign)
    imports = [name for name in imported_names(tree) if f"{name}.".startswith(packages)]
    names = {name for name, dialect in DIALECTS.items() if dialect.__module__.startswith(packages)}
    compared = [value for value in compared_constants(tree) if value in names]
    return [name for name in imports if not name.startswith(PACKS)] + compared


def test_no_module_imports_from_another_dialects_folder_or_compares_its_name():
    found = {}
    for file in PACKAGE.rglob("*.py"):
        path = file.relative_to(PACKAGE).as_posix()
        if known := breaches(path, file.read_text(encoding="utf-8")):
            found[path] = known
    assert found == {}


@pytest.mark.parametrize(
    "source",
    [
        "from delvewright.vault.dialects import crawl",
        "from delvewright.vault.dialects.kharne.grid import Kharne",
        "vault.dialect in ('nxd', 'other')",
        "{'frog': 1}.get(vault.dialect)",
    ],
)
def test_a_breach_is_noticed(source):
    assert breaches("ui/app.py", source)


def test_opening_vaults_loads_nothing_that_only_rolling_or_writing_them_needs():
    path = Path(__file__).parents[2] / "vaults"
    program = f"import sys, delvewright as dw; dw.open_library({str(path)!r}); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    unneeded = (
        "angband.glyphs",
        "crawl.directives",
        "crawl.legend",
        "crawl.places",
        "crawl.writer",
    )
    assert f"{PREFIX}crawl.dialect" in modules
    assert not modules & {"sqlite3", *(PREFIX + name for name in unneeded)}


def test_checking_and_rolling_a_vault_loads_no_other_games_rules_roller_or_guide():
    path = Path(__file__).parents[2] / "vaults/angband_sample.txt"
    program = f"""
import sys, delvewright as dw
from delvewright.vault.guide import guide_for
from delvewright.vault.lint.linter import check_vault
from delvewright.vault.rolling.context import RollContext, check_branch, parse_level
parse_level(None, None)
check_branch(None, ())
vault = dw.open_vaults({str(path)!r}).vaults[0]
check_vault(vault)
vault.roll()
guide_for(vault, RollContext())
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    parts = {name.removeprefix(PREFIX) for name in modules}
    assert {"angband.rules.checks", "angband.guide"} <= parts
    assert {part for part in parts if part.startswith("crawl.")} == {
        "crawl.dialect",
        "crawl.glyphs",
        "crawl.syntax",
    }
