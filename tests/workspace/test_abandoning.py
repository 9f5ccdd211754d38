from contextvars import copy_context

import pytest

import delvewright as dw
from delvewright.core import shipped
from delvewright.core.cancellation import Cancelled, is_wanted
from delvewright.vault.lint.linter import check_vault


def test_a_check_that_nobody_wants_stops():
    vault = dw.open_vaults(shipped.VAULTS / "crawl_sample.des").vaults[0]
    unwanted = copy_context()
    unwanted.run(is_wanted.set, lambda: False)
    with pytest.raises(Cancelled):
        unwanted.run(check_vault, vault)
    assert check_vault(vault) == []
