"""Fuzzes the files of each dialect of vaults."""

from contextlib import suppress
from pathlib import Path

from delvewright.analysis.pack_checks import check_packs
from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.dungeon.bestiary import built_in_bestiary
from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.library import open_vaults, read_book
from delvewright.vault.lint.linter import check_book
from tests import samples
from tests.fuzz.harness import Target, examples

_WRITTEN_DIALECTS = ("common", "crawl", "angband4", "nxd", "frog", "kharne", "plain")
_ANGBANDS = (samples.ANGBAND, samples.TEMPLATE, samples.NXD, samples.FROG)
_DATABASE = samples.database(("Nook", 3, 2, ["X+X", "X&X"]))


def vaults(data):
    book = read_book(data, Path("fuzzed"))
    assert book.to_bytes() == data
    assert all(problem.message for problem in book.problems)
    check_book(book, rolls=2)
    for vault in book.vaults[:3]:
        assert vault.legend.keys() >= set("".join(vault.rows))
        assert len(vault.keywords) == 2
        assert len(vault.roll(1, book).rows) == vault.height
        if book.dialect == "common":
            check_packs(vault, 1, built_in_bestiary())
        with suppress(InputError):
            assert vault.with_glyph(0, 0, "+").rows[0][0] == "+"
    target = target_for(book, _WRITTEN_DIALECTS[len(data) % len(_WRITTEN_DIALECTS)])
    for _, converted in convert_book(book, book.vaults[:3], target).files:
        read_book(converted, None, target.full_name)


def _shipped(*names):
    """Return each vault as a file of its own, since a small input is tried many times faster."""
    books = (open_vaults(shipped.VAULTS / name) for name in names)
    return [
        "".join(book.preamble + vault.lines).encode() for book in books for vault in book.vaults
    ]


TARGETS = {
    "crawl": Target(
        vaults, [samples.CRAWL.encode(), *_shipped("crawl_sample.des", "crawl_lua_sample.des")]
    ),
    "angband": Target(
        vaults,
        [
            *map(str.encode, _ANGBANDS),
            *_shipped("frog_sample.txt", "sil_sample.txt", "hengband_sample.txt"),
        ],
    ),
    "plain": Target(
        vaults,
        [
            b'Den\n#####\n# g ~\n##+##\n\nm = [\n  "#a#",\n  "#.#",\n]\n',
            *examples("quarry_grids.txt"),
        ],
    ),
    "kharne": Target(vaults, [samples.KHARNE.encode(), _DATABASE]),
    "common": Target(
        vaults, [samples.COMMON.encode(), *examples("mill.vault.toml", "quarry/quarry.vault.toml")]
    ),
}
