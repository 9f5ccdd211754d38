import pytest

import delvewright as dw
from delvewright.analysis import check
from delvewright.analysis.check import find_flagged
from delvewright.core.cancellation import Cancelled, is_wanted
from delvewright.vault.rolling.context import RollContext
from tests.cli.test_lua_commands import HELPER, USER


@pytest.mark.parametrize("run_lua", [True, False])
def test_flagging_uses_the_librarys_lua_and_opens_no_file_here(write, monkeypatch, run_lua):
    helper = write("helper.des", HELPER)
    user = write("user.des", USER)
    library = [dw.open_vaults(helper)]
    monkeypatch.setattr(check, "_FILES_AT_ONCE", 1)
    monkeypatch.delattr(check, "open_vaults")
    flagged = {(user, "test")} if run_lua else set()
    steps = list(find_flagged([helper, user], None, RollContext(tuple(library), run_lua=run_lua)))
    assert steps == [(0.5, set(), []), (1, flagged, [])]


def test_flagging_stops_when_it_is_cancelled(write):
    token = is_wanted.set(lambda: False)
    try:
        with pytest.raises(Cancelled):
            next(find_flagged([write("user.des", USER)], None, RollContext()))
    finally:
        is_wanted.reset(token)
