import io
import pickle

import delvewright as dw
from delvewright.core import shipped
from delvewright.vault.model import Source


def test_a_vault_is_pickled_whole_though_it_caches_more_half_way_through():
    vault = dw.open_vaults(shipped.VAULTS / "crawl_sample.des").vaults[0]

    class Interrupted(pickle.Pickler):
        def reducer_override(self, value):
            if isinstance(value, Source):  # Another thread could come in here.
                assert vault.legend
            return NotImplemented

    Interrupted(file := io.BytesIO()).dump(vault)
    assert pickle.loads(file.getvalue()) == vault
