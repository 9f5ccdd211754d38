"""The shape of the package, as far as import-linter cannot hold it."""

import ast
from pathlib import Path

import grimp

from delvewright.ui.commands import COMMANDS, bindings

PACKAGE = Path(__file__).parents[1] / "editor/delvewright"
LARGEST_CYCLE = 3


def import_cycles():
    """Return the sets of modules that import each other, for types and inside functions too."""
    graph = grimp.build_graph("delvewright", cache_dir=None)
    reach = {module: graph.find_upstream_modules(module) for module in graph.modules}
    cycles = {
        frozenset({module, *(other for other in reached if module in reach[other])})
        for module, reached in reach.items()
    }
    return [sorted(cycle) for cycle in cycles if len(cycle) > 1]


def test_no_import_cycle_is_in_the_screen_or_is_large():
    for cycle in import_cycles():
        assert len(cycle) <= LARGEST_CYCLE, cycle
        assert not any(module.startswith("delvewright.ui") for module in cycle), cycle


def test_only_the_background_worker_starts_threads_for_the_app():
    sources = [*PACKAGE.glob("ui/**/*.py"), *PACKAGE.glob("workspace/**/*.py")]
    starters = {
        path.name
        for path in sources
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute | ast.Name)
        and ast.unparse(node).rpartition(".")[2] in ("Thread", "run_worker", "Popen")
    }
    assert starters == {"background.py"}


def test_no_key_or_menu_letter_of_a_scope_has_two_commands():
    for scope, commands in COMMANDS.items():
        keys = [key for binding in bindings(scope) for key in binding.key.split(",")]
        letters = [command.menu[:2] for command in commands if command.menu]
        assert len(keys) == len(set(keys)), scope
        assert len(letters) == len(set(letters)), scope
