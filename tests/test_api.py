import subprocess
import sys

import delvewright as dw


def test_the_public_names_are_all_there():
    assert [getattr(dw, name).__name__ for name in dw.__all__] == dw.__all__


def test_using_the_library_imports_no_screen():
    program = "import sys, delvewright as dw; dw.generate(); dw.open_vaults; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "delvewright.dungeon.build" in modules
    assert not {"textual", "rich", "numpy"} & set(modules)
