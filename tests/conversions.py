import json
import tomllib
from pathlib import Path

from jsonschema import Draft202012Validator

from delvewright.vault.convert.converter import convert_book, target_for
from delvewright.vault.library import read_book

SCHEMA = json.loads((Path(__file__).parents[1] / "docs/vault.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)


def converted(book, to):
    """The new book, and the losses' messages."""
    book = read_book(book.encode()) if isinstance(book, str) else book
    result = convert_book(book, book.vaults, target := target_for(book, to))
    ((_, data),) = result.files
    return read_book(data, None, target.full_name), [loss.message for loss in result.losses]


def tiles_of(vault, book, seed=5):
    return [tile._replace(glyph=None) for _, tile in vault.roll(seed, book).squares()]


def assert_survives_common(book):
    common, lost_there = converted(book, "common")
    back, lost_back = converted(common, book.source.reader.full_name)
    assert (common.problems, lost_there, lost_back) == ((), [], [])
    assert not book.vaults or VALIDATOR.is_valid(tomllib.loads(common.to_bytes().decode()))
    for own, between, again in zip(book.vaults, common.vaults, back.vaults, strict=True):
        assert tiles_of(own, book) == tiles_of(between, common)
        assert (own.name, own.facts, own.script.skipped) == (
            between.name,
            between.facts,
            between.script.skipped,
        )
        assert (own.rows, own.text) == (again.rows, again.text) or own.dialect == "crawl"
        assert (own.rows, own.script, own.facts) == (again.rows, again.script, again.facts)
